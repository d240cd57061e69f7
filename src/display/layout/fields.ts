// The kinds of value that a description is made of.
import { type Field, field, invalid, type Json } from '../../core/fields.ts';
import type { Vec2, Vec3 } from '../../core/math.ts';
import type { Fields, ValuesOf } from '../../core/schema.ts';
import { objectAt } from '../../saving/world/json.ts';
import { checkKeys } from '../../saving/world/problems.ts';
import type { Sides } from './description.ts';
import { FARTHEST, LONGEST_NAME, LONGEST_SIDE } from './limits.ts';

/** The values of some fields. A key that is none of them is an error that suggests the nearest. */
export function read<const F extends Fields>(fields: F, input: unknown, path: string): ValuesOf<F> {
  const given = objectAt(input as Json, path);
  checkKeys(given, Object.keys(fields), path);
  const values = Object.entries(fields as Record<string, Field<unknown, never>>).map(([key, of]) => [
    key,
    given[key] === undefined ? of.default : of.parse(given[key] as never, path ? `${path}.${key}` : key),
  ]);
  return Object.fromEntries(values);
}

export function custom<T>(initial: T, parse: (input: never, path: string) => T): Field<T, never> {
  return { kind: 'display', default: initial, parse };
}

/** Left for other code to check. */
export const later = custom<unknown>(undefined, (input) => input);

export function numbers<T extends readonly number[]>(
  initial: T,
  expected: string,
  accepts: (values: T) => boolean,
): Field<T, never> {
  return custom(initial, (input: T, path) => {
    const isList = Array.isArray(input) && input.length === initial.length && input.every(Number.isFinite);
    if (!isList || !accepts(input)) throw invalid(path, expected, input);
    return [...input] as unknown as T;
  });
}

export function choice<const T extends string>(initial: T, choices: readonly T[]): Field<T> {
  return { ...field.choice(...(choices as [T])), default: initial };
}

export function name(initial: string): Field<string, never> {
  return custom(initial, (input: string, path) => {
    if (typeof input === 'string' && input.length <= LONGEST_NAME) return input;
    throw invalid(path, `a string of at most ${LONGEST_NAME} characters`, input);
  });
}

/** `unit` is the metres in each that is given. The default is in metres. */
export function length(unit: number, initial: number, least = 1e-6): Field<number, never> {
  const expected = `a length ${least > 0 ? 'above 0' : least === 0 ? 'from 0' : 'that is'} within ${FARTHEST / 1000} km`;
  return custom(initial, (input: number, path) => {
    if (typeof input === 'number' && input * unit >= least && input * unit <= FARTHEST) return input * unit;
    throw invalid(path, expected, input);
  });
}

export function point(unit: number, initial: Vec3 = [0, 0, 0]): Field<Vec3, never> {
  const near = (values: Vec3): boolean => values.every((value) => Math.abs(value * unit) <= FARTHEST);
  const { parse } = numbers(initial, `3 numbers, within ${FARTHEST / 1000} km of the origin`, near);
  return custom(initial, (input, path) => parse(input, path).map((value) => value * unit) as unknown as Vec3);
}

export function pixels(initial: Vec2): Field<Vec2, never> {
  return numbers(initial, `a width and a height from 1 to ${LONGEST_SIDE}`, (sides) =>
    sides.every((side) => Number.isInteger(side) && side >= 1 && side <= LONGEST_SIDE),
  );
}

export function degrees(initial: number, most: number): Field<number> {
  return field.number({ default: initial, min: 0.01, max: most });
}

/** Shares of a picture at its left, right, bottom and top. */
export function sides(expected: string, accepts: (a: number, b: number) => boolean): Field<Sides, never> {
  return numbers<Sides>(
    [0, 0, 0, 0],
    `shares for left, right, bottom and top, ${expected}`,
    (all) => all.every((share) => share >= 0) && accepts(all[0], all[1]) && accepts(all[2], all[3]),
  );
}

/** One number for all of red, green and blue, or three. */
export function channels(initial: number, most: number): Field<Vec3, never> {
  const three = numbers<Vec3>([initial, initial, initial], `one or three numbers from 0 to ${most}`, (all) =>
    all.every((value) => value >= 0 && value <= most),
  );
  return custom(three.default, (input, path) =>
    three.parse((typeof input === 'number' ? [input, input, input] : input) as never, path),
  );
}
