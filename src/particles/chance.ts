// A particle's every random value is a function of its id, so none depends on what was drawn before it.

/** Mixes two whole numbers into 32 bits, with MurmurHash3's finishing constants. */
export function mix(a: number, b: number): number {
  let h = (Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + Math.imul(b | 0, 0x9e3779b1)) | 0;
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return h ^ (h >>> 16);
}

/** What each of a particle's random values is for. */
export const Draw = {
  Moment: 1,
  Life: 2,
  Speed: 3,
  Tilt: 4,
  Turn: 5,
  U: 6,
  V: 7,
  W: 8,
  Part: 9,
  Children: 10,
} as const;

/** From 0 up to 1. */
export function chance(id: number, draw: number): number {
  return (mix(id, draw) >>> 0) / 2 ** 32;
}

/** `value`, give or take a share of it. */
export function varied(value: number, variation: number, id: number, draw: number): number {
  return variation === 0 ? value : value * (1 + variation * (2 * chance(id, draw) - 1));
}
