import { expect } from 'vitest';

/** One seed, so that a failure repeats. `SEED=n RUNS=n` searches further. */
export const seeded = (numRuns: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? numRuns),
});

/** Within `tolerance` of each value, relative to the largest of them or to 1. */
export function expectNear(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-9) {
  const [got, wanted] = [Array.from(actual), Array.from(expected)];
  const allowed = tolerance * Math.max(1, ...wanted.map(Math.abs));
  const near = got.length === wanted.length && got.every((value, i) => Math.abs(value - wanted[i]) <= allowed);
  if (!near) expect(got).toEqual(wanted);
}

/** The code of the error that `action` throws. */
export function codeOf(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return error.code ?? error;
  }
  return 'nothing was thrown';
}
