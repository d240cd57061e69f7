// The kinds of value that a device file is made of.
import { type Field, field, invalid } from '../../core/fields.ts';
import { custom, name, point, read } from '../../display/layout/fields.ts';
import { rotationOf, TURNING } from '../../display/layout/turn.ts';
import type { Pose } from '../roles.ts';
import { NO_OFFSET } from './setup.ts';

export const SENSOR: Field<number> = field.number({ min: 0, max: 2 ** 31, integer: true });

export const VERSION: Field<number, never> = custom(1, (input: number, path) => {
  if (input !== 1) throw invalid(path, '1, or update Cyclorama', input);
  return input;
});

export const POSE: Field<Pose, never> = custom(NO_OFFSET, (input: unknown, path) => {
  if (Array.isArray(input)) return { ...NO_OFFSET, position: point(1).parse(input as never, path) };
  const given = read({ position: point(1), ...TURNING }, input, path);
  return { position: given.position, rotation: rotationOf(given) };
});

/** It may end up on a terminal. */
export function label(initial: string): Field<string, never> {
  return custom(initial, (input: string, path) => {
    if (!/\p{Cc}/u.test(name('').parse(input as never, path))) return input;
    throw invalid(path, 'a name with no control characters', input);
  });
}

export function listOf<T>(
  most: number,
  initial: readonly T[],
  item: (input: never, path: string) => T,
): Field<readonly T[], never> {
  return custom(initial, (input: never[], path) => {
    if (!Array.isArray(input) || input.length > most) throw invalid(path, `an array of at most ${most} items`, input);
    return input.map((each, index) => item(each, `${path}[${index}]`));
  });
}
