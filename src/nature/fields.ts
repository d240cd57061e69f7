// Kinds of field that the components of nature share.
import { type Field, field, invalid } from '../core/fields.ts';
import type { Vec2 } from '../core/math.ts';
import type { Texture } from '../scene/texture.ts';

export const share = (initial: number): Field<number> => field.number({ default: initial, min: 0, max: 1 });
export const length = (initial: number): Field<number> =>
  field.number({ default: initial, min: 0.001, max: 1e8, unit: 'm' });
export const image = (): Field<Texture | null> => field.asset<Texture>('texture');

export function narrowed<Value, Input>(
  of: Field<Value, Input>,
  expected: string,
  accepts: (value: Value) => boolean,
): Field<Value, Input> {
  return {
    ...of,
    parse(input, path) {
      const value = of.parse(input, path);
      if (!accepts(value)) throw invalid(path, expected, input);
      return value;
    },
  };
}

export const range = (): Field<Vec2 | null> =>
  field.optional(narrowed(field.vec2(), 'the lower limit and then the upper', ([from, to]) => from <= to));

/** Along X and Z. */
export const sides = (): Field<Vec2 | null> =>
  field.optional(
    narrowed(field.vec2(), 'two lengths from 0.001 to 1e8', (both) =>
      both.every((side) => side >= 0.001 && side <= 1e8),
    ),
  );

export const SOILS = ['grass', 'rock', 'sand', 'snow', 'dirt', 'gravel'] as const;
