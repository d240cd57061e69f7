// What decides where plants grow, as plain data that can be posted to a worker. All is in the plot's own space.
import type { Vec2 } from '../../core/math.ts';

/** RGBA bytes, with north at the top. */
export interface PlanMap {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint8ClampedArray;
  /** The metres that it spans along X and Z, about the origin of its space. */
  readonly span: Vec2;
  /** Whether that is the terrain's space. */
  readonly onGround: boolean;
  readonly wraps: readonly ['repeat' | 'clamp' | 'mirror', 'repeat' | 'clamp' | 'mirror'];
}

export interface SpeciesPlan {
  readonly weight: number;
  readonly heights: Vec2 | null;
  readonly slopes: Vec2;
  /** From 0 to 3. */
  readonly channel: number;
  /** A bit for each of the terrain's layers that it grows on. */
  readonly layers: number;
  /** Its shapes, among all of the plot's. */
  readonly firstForm: number;
  readonly forms: number;
  readonly scale: Vec2;
  readonly lean: number;
  readonly wonk: number;
  readonly sink: number;
}

/** How a plot lies on its terrain. */
export interface Footing {
  /** The rows that take X and Z to the terrain's. */
  readonly toGround: readonly [number, number, number, number, number, number];
  /** The factor and the term that take a height from the terrain's space. */
  readonly lift: Vec2;
  /** Where each layer lies, in the terrain's space. A channel of -1 is none. */
  readonly layers: readonly { heights: Vec2 | null; slopes: Vec2 | null; channel: number }[];
  readonly coverage: PlanMap | null;
}

export interface Plan {
  readonly seed: number;
  /** Keeps plots of different kinds, with one seed, off each other's spots. They still share their glades. */
  readonly salt: number;
  readonly spacing: number;
  readonly density: number;
  /** West, north, east and south. They may be infinite. */
  readonly extent: readonly [number, number, number, number];
  readonly map: PlanMap | null;
  readonly glades: number;
  readonly patchSize: number;
  readonly mixing: number;
  readonly clearings: readonly { readonly at: Vec2; readonly radius: number }[];
  readonly species: readonly SpeciesPlan[];
  /** Null on level ground. */
  readonly footing: Footing | null;
}

function wrapped(index: number, count: number, wrap: PlanMap['wraps'][number]): number {
  if (index >= 0 && index < count) return index;
  if (wrap === 'clamp') return index < 0 ? 0 : count - 1;
  const twice = index - Math.floor(index / (2 * count)) * 2 * count;
  return twice < count ? twice : wrap === 'mirror' ? 2 * count - 1 - twice : twice - count;
}

/** From 0 to 1, filtered as a GPU would. */
export function readMap({ width, height, data, span, wraps }: PlanMap, x: number, z: number, channel: number): number {
  const u = (x / span[0] + 0.5) * width - 0.5;
  const v = (z / span[1] + 0.5) * height - 0.5;
  const across = u - Math.floor(u);
  const left = wrapped(Math.floor(u), width, wraps[0]) * 4 + channel;
  const right = wrapped(Math.floor(u) + 1, width, wraps[0]) * 4 + channel;
  const top = wrapped(Math.floor(v), height, wraps[1]) * width * 4;
  const bottom = wrapped(Math.floor(v) + 1, height, wraps[1]) * width * 4;
  const upper = data[top + left] + (data[top + right] - data[top + left]) * across;
  const lower = data[bottom + left] + (data[bottom + right] - data[bottom + left]) * across;
  return (upper + (lower - upper) * (v - Math.floor(v))) / 255;
}
