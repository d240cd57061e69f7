import { Random } from 'cyclorama';
import { MathUtils } from 'cyclorama/three';

export const { clamp, lerp } = MathUtils;

const random = new Random('bay');
const LOTS = Float32Array.from({ length: 256 * 256 }, () => random.next());

/** From 0 at `from` to 1 at `to`, which may be the less. */
export function ramp(value: number, from: number, to: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

/** From 0 to 1, the same all over each whole cell. */
export const lot = (x: number, y: number): number => LOTS[((Math.floor(y) & 255) << 8) | (Math.floor(x) & 255)];

/** Smooth, from -0.5 to 0.5. It repeats after so many cells each way, which must be powers of two. */
export function noise(x: number, y: number, across = 256, down = 256): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const u = (x - column) ** 2 * (3 - 2 * (x - column));
  const v = (y - row) ** 2 * (3 - 2 * (y - row));
  const left = column & (across - 1);
  const right = (column + 1) & (across - 1);
  const top = (row & (down - 1)) << 8;
  const bottom = ((row + 1) & (down - 1)) << 8;
  const upper = LOTS[top | left] + (LOTS[top | right] - LOTS[top | left]) * u;
  return upper + (LOTS[bottom | left] + (LOTS[bottom | right] - LOTS[bottom | left]) * u - upper) * v - 0.5;
}

/** Three octaves, turned against each other so that no grid shows. */
export const rolling = (x: number, y: number): number =>
  noise(x, y) +
  0.5 * noise(1.6 * x + 1.2 * y + 9, 1.6 * y - 1.2 * x) +
  0.25 * noise(1.1 * x - 3.9 * y, 3.9 * x + 1.1 * y);

/** From 0 in gullies to about 1 on crests. Spurs grow on the higher ground, as on eroded land. */
export function ridges(x: number, y: number, octaves: number): number {
  let [sum, height, weight] = [0, 0.55, 1];
  for (let octave = 0; octave < octaves; octave++) {
    const crest = 1 - Math.min(Math.abs(1.5 * (noise(x, y) + noise(0.8 * x - 0.6 * y + 31.5, 0.6 * x + 0.8 * y))), 1);
    sum += height * weight * crest;
    weight = 0.45 + 0.55 * crest;
    height *= 0.5;
    const turned = 1.7 * x + 1.15 * y + 17;
    y = 1.7 * y - 1.15 * x;
    x = turned;
  }
  return sum;
}
