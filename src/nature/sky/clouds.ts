// Where a layer's clouds are. Shaders work the same out from the same numbers.
import { MathUtils } from 'three';
import type { Vec2, Vec3 } from '../../core/math.ts';
import { Random } from '../../core/random.ts';
import { EARTH } from './air.ts';
import type { CloudValues } from './components.ts';
import { cloudPattern, PATTERN_CELLS, quantile, readPattern } from './noise.ts';

/** Clouds, banks and wisps: each one's repeats for one of the clouds', its weight, and its pace, which differs so that shapes change. */
export const SCALES = [
  { repeats: 1, weight: 0.8, pace: 1 },
  { repeats: 0.27, weight: 0.6, pace: 0.85 },
  { repeats: 4.3, weight: 0.25, pace: 1.2 },
] as const;
/** How far past the threshold the pattern is where a cloud is thickest. */
export const FULL = 1.8;
/** Past the threshold it counts no more than the first, plus the second times itself, which gives an overcast its mottle. */
export const CEILING = [1.15, 0.24] as const;
/** The height within a layer at which a ray is taken to cross it. */
export const MIDDLE = 0.25;
/** A ray through a layer counts as no flatter than this. */
export const FLATTEST = 0.25;

/** A low light also has to pass the clouds' flanks, which are looked for at these heights within a layer. */
export const FLANKS = [0.45, 0.65, 0.85] as const;
/** The sines of the altitudes below which flanks count in full, and above which they are left out. */
export const LOW_LIGHT = [0.3, 0.5] as const;

/** How far the pattern has to be past the threshold for a cloud to reach a height in the upper part of its layer. */
export const narrowingAt = (share: number): number => FULL * (share - 0.12) ** 2;

export function driftOf({ offset, wind, since }: CloudValues, time: number): Vec2 {
  return [offset[0] + wind[0] * (time - since), offset[1] + wind[1] * (time - since)];
}

export class Cloud {
  readonly values: CloudValues;
  /** Repeats of the pattern in a metre, along X and Z. */
  readonly frequency: Vec2;
  /** There is cloud where the pattern is above it. */
  readonly threshold: number;
  readonly #starts: Vec2[];

  constructor(values: CloudValues, seed: string) {
    const { size, stretch, cover } = values;
    const random = new Random(`${seed}/clouds/${values.seed}`);
    this.values = values;
    this.frequency = [1 / (PATTERN_CELLS * size * stretch), 1 / (PATTERN_CELLS * size)];
    // A cloud's very edge is too thin to count.
    this.threshold = -quantile(MathUtils.clamp(cover, 1e-4, 1 - 1e-4)) - 0.12;
    this.#starts = SCALES.map(() => [random.next(), random.next()]);
  }

  /** Where each scale is read for a place, from 0 to 1. */
  coordinates(x: number, z: number, time: number): Vec2[] {
    const drift = driftOf(this.values, time);
    return SCALES.map(({ repeats, pace }, scale) => {
      const along = (at: number, axis: number): number =>
        MathUtils.euclideanModulo(
          (at - pace * drift[axis]) * this.frequency[axis] * repeats + this.#starts[scale][axis],
          1,
        );
      return [along(x, 0), along(z, 1)];
    });
  }

  /** The share of its thickness that is above a height. */
  above(y: number): number {
    return MathUtils.clamp(1 - (y - this.values.height) / this.values.thickness, 0, 1);
  }

  /** The optical depth on the way from a point, upwards along a unit direction. Wisps are left out, as in shadows. */
  depth([x, y, z]: Vec3, direction: Vec3, time: number): number {
    const { height, thickness, density } = this.values;
    const rise = Math.max(direction[1], 0);
    const excessAt = (share: number): number => {
      const gap = Math.max(0, height + share * thickness - y);
      // The layer curves down with the Earth.
      const run = (2 * gap) / (rise + Math.sqrt(rise ** 2 + gap / (500 * EARTH) + 1e-9));
      const places = this.coordinates(x + run * direction[0], z + run * direction[2], time);
      const [clouds, banks] = [0, 1].map((at) => SCALES[at].weight * readPattern(cloudPattern()[at], ...places[at]));
      return Math.min(clouds + banks - this.threshold, CEILING[0] + CEILING[1] * (clouds + banks));
    };
    const lowness = 1 - MathUtils.smoothstep(rise, ...LOW_LIGHT);
    const flanks = lowness > 0 ? FLANKS.map((share) => lowness * (excessAt(share) - narrowingAt(share))) : [];
    const excess = Math.max(excessAt(MIDDLE), ...flanks);
    return (MathUtils.smoothstep(excess, 0, FULL) * density * thickness * this.above(y)) / Math.max(rise, FLATTEST);
  }
}
