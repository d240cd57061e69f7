// The fixed waves that every sea is a sum of. The wind only weighs them: waves that followed it would leap as it changed.
import { Random } from '../../core/random.ts';

export const GRAVITY = 9.81;
export const TURN = 2 * Math.PI;

export interface Wave {
  /** Its place in `BANDS`. */
  readonly band: number;
  /** Its wave number along X and Z, and in all, in radians a metre. */
  readonly x: number;
  readonly z: number;
  readonly number: number;
  /** The way that it travels, from +X towards +Z. */
  readonly heading: number;
  /** In radians a second. */
  readonly pace: number;
  readonly phase: number;
  /** The stretch of the logarithm of wave numbers that it stands for. */
  readonly width: number;
}

/**
 * Each band has three octaves of waves, which repeat every `tile` metres, so that shaders can read their slopes from a
 * picture. No tile is a multiple of another. `spread` is how far from downwind they travel.
 */
export const BANDS = [
  { tile: 2563, count: 60, spread: 1.45 },
  { tile: 317, count: 66, spread: 1.5 },
  { tile: 41.3, count: 66, spread: 1.75 },
  { tile: 5.11, count: 96, spread: 2.5 },
] as const;
/** The bands that move the surface. The rest, whose waves are under a metre long and a centimetre high, only shade it. */
export const MOVING_BANDS = 3;
/** The crests across a tile of a band's longest waves. */
export const FEWEST_CRESTS = 5;
export const OCTAVES = 3;

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function wavesOf(band: number): Wave[] {
  const { tile, count } = BANDS[band];
  const random = new Random(`waves/${band}`);
  return Array.from({ length: count }, (_, index) => {
    const crests = FEWEST_CRESTS * 2 ** ((OCTAVES * (index + 0.5)) / count);
    const angle = index * GOLDEN_ANGLE + random.range(-0.2, 0.2) + band;
    const [x, z] = [Math.cos(angle), Math.sin(angle)].map((part) => (Math.round(part * crests) * TURN) / tile);
    const number = Math.hypot(x, z);
    return {
      ...{ band, x, z, number, heading: Math.atan2(z, x), pace: Math.sqrt(GRAVITY * number) },
      ...{ phase: random.range(0, TURN), width: (OCTAVES * Math.LN2) / count },
    };
  }).sort((a, b) => a.number - b.number);
}

/** Band by band, and longest first in each. */
export const WAVES: readonly Wave[] = BANDS.flatMap((_, band) => wavesOf(band));
