// Only operations that IEEE 754 rounds exactly, so that every machine gets the same land.

export interface Noise {
  readonly seed: number;
  readonly wavelength: number;
  readonly roughness: number;
  readonly ridges: number;
  readonly spacing: number;
}

const MOST_OCTAVES = 16;
/** Sixteen directions, as x and z. */
const GRADIENTS = Float64Array.from(
  [
    [1, 0],
    [0.924, 0.383],
    [Math.SQRT1_2, Math.SQRT1_2],
    [0.383, 0.924],
  ].flatMap(([x, z]) => [x, z, -z, x, -x, -z, z, -x]),
);

export function hash(column: number, row: number, seed: number): number {
  let bits = Math.imul(column | 0, 0x27d4eb2d) ^ Math.imul(row | 0, 0x165667b1) ^ Math.imul(seed | 0, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

function corner(column: number, row: number, seed: number, x: number, z: number): number {
  const at = (hash(column, row, seed) & 15) * 2;
  return GRADIENTS[at] * x + GRADIENTS[at + 1] * z;
}

export const eased = (t: number): number => t * t * t * (t * (t * 6 - 15) + 10);

/** From -1 to 1. It repeats after `mask + 1` cells, a power of two. */
export function gradientNoise(x: number, z: number, seed: number, mask = -1): number {
  const column = Math.floor(x);
  const row = Math.floor(z);
  const u = x - column;
  const v = z - row;
  const west = column & mask;
  const east = (column + 1) & mask;
  const north = row & mask;
  const south = (row + 1) & mask;
  const a = corner(west, north, seed, u, v);
  const b = corner(east, north, seed, u - 1, v);
  const c = corner(west, south, seed, u, v - 1);
  const d = corner(east, south, seed, u - 1, v - 1);
  const s = eased(u);
  return 1.41 * (a + (b - a) * s + (c - a + (a - b - c + d) * s) * eased(v));
}

/** From 0 to 1. Each octave counts for less in the hollows of those before it, so valleys are smooth and crests rough. */
export function fractal({ seed, wavelength, roughness, ridges, spacing }: Noise, east: number, south: number): number {
  const u = east / wavelength + 0.37;
  const v = south / wavelength + 0.61;
  const first = Math.imul(seed, 32);
  // Bent, so that crests do not follow the lattice.
  let x = u + 0.16 * gradientNoise(u * 1.7, v * 1.7, first + 20);
  let z = v + 0.16 * gradientNoise(u * 1.7, v * 1.7, first + 21);
  let sum = 0;
  let total = 0;
  let amplitude = 1;
  let weight = 1;
  for (let octave = 0, width = wavelength; octave === 0 || (width >= 2 * spacing && octave < MOST_OCTAVES); octave++) {
    const plain = gradientNoise(x, z, first + octave);
    const crest = 1 - Math.min(Math.sqrt(plain * plain + 0.0009), 1);
    const value = (0.5 + 0.5 * plain) * (1 - ridges) + crest * crest * ridges;
    sum += value * weight * amplitude;
    total += amplitude;
    weight = Math.min(0.12 + weight * value * 1.45, 1);
    amplitude *= roughness;
    width /= 2;
    const turned = 1.6 * x - 1.2 * z + 17.3;
    z = 1.2 * x + 1.6 * z + 5.9;
    x = turned;
  }
  const massif = 0.72 + 0.28 * gradientNoise(u * 0.45, v * 0.45, first + 22);
  const height = Math.min((1.2 * massif * sum) / total, 1);
  return height * height;
}
