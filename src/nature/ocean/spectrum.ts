// How high each wave is in a wind: Pierson and Moskowitz's spectrum, held back by JONSWAP's laws where the fetch is short.
import type { Vec2 } from '../../core/math.ts';
import { BANDS, FEWEST_CRESTS, GRAVITY, MOVING_BANDS, TURN, WAVES, type Wave } from './lattice.ts';

/** No real gale lasts long enough, over enough water, to raise a higher sea than this wind's. */
export const STRONGEST_WIND = 25;
/** The commonest waves are never shorter than this, or a pool's would be too small to see. */
const SHORTEST_PEAK = 0.6;
/** Crests would curl through themselves if the surface were squeezed more than this, as a root mean square. */
const MOST_SQUEEZE = 0.26;
const SHARPEST = 1.7;
/** Waves of less slope than this are left out. */
const FLAT = 2e-5;

export interface SeaState {
  /** The way that the air moves, in metres a second along X and Z. */
  readonly wind: Vec2;
  readonly fetch: number;
  readonly choppiness: number;
  readonly swell: number;
  readonly swellLength: number;
  readonly swellHeading: number;
}

export interface Raised extends Wave {
  readonly amplitude: number;
}

export interface Spectrum {
  /** Those that have any height, in the order of `WAVES`. */
  readonly waves: readonly Raised[];
  /** How many of them move the surface. */
  readonly moving: number;
  /** For each band: its significant height, and its mean squared slope. */
  readonly heights: readonly number[];
  readonly slopes: readonly number[];
  /** Four times the surface's deviation. */
  readonly height: number;
  /** How far water moves sideways for each metre that it rises. */
  readonly sway: number;
  readonly windSpeed: number;
  readonly windHeading: number;
}

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** Shares each wave's variance out by direction, and keeps the sum of each band. */
function aimed(variances: readonly number[], heading: number, spreadOf: (wave: Wave) => number): number[] {
  const [wanted, given] = [BANDS.map(() => 0), BANDS.map(() => 1e-30)];
  const shares = WAVES.map((wave, at) => {
    const turn = wave.heading - heading;
    const off = Math.abs(turn - TURN * Math.round(turn / TURN)) / spreadOf(wave);
    const share = off < 1 ? variances[at] * Math.cos((off * Math.PI) / 2) ** 2 : 0;
    wanted[wave.band] += variances[at];
    given[wave.band] += share;
    return share;
  });
  return shares.map((share, at) => (share * wanted[WAVES[at].band]) / given[WAVES[at].band]);
}

function windSea(speed: number, fetch: number): number[] {
  if (speed === 0) return WAVES.map(() => 0);
  const variance = Math.min(((0.21 * speed ** 2) / GRAVITY / 4) ** 2, (1.6e-7 * speed ** 2 * fetch) / GRAVITY);
  const pace = Math.max((0.877 * GRAVITY) / speed, 22 * Math.cbrt(GRAVITY ** 2 / (speed * fetch)));
  const peak = Math.min(pace ** 2 / GRAVITY, TURN / SHORTEST_PEAK);
  const variances = WAVES.map(({ number, width }) => {
    const ratio = (peak / number) ** 2;
    return 2.5 * variance * ratio * Math.exp(-1.25 * ratio) * width;
  });
  // What belongs to waves longer than any that there are goes to the longest band.
  const beyond = variance * Math.exp(-1.25 * ((peak * BANDS[0].tile) / (TURN * FEWEST_CRESTS)) ** 2);
  const gain = 1 + beyond / (total(variances.slice(0, BANDS[0].count)) + 1e-30);
  return variances.map((value, at) => (WAVES[at].band === 0 ? value * gain : value));
}

function swellOf({ swell, swellLength }: SeaState): number[] {
  const weights = WAVES.map(({ number, band }) =>
    band < MOVING_BANDS ? Math.exp(-((Math.log((number * swellLength) / TURN) / 0.35) ** 2)) : 0,
  );
  const scale = (swell / 4) ** 2 / total(weights);
  return weights.map((weight) => weight * scale);
}

export function spectrumOf(state: SeaState): Spectrum {
  const [windSpeed, windHeading] = [Math.hypot(...state.wind), Math.atan2(state.wind[1], state.wind[0])];
  const raised = windSea(Math.min(windSpeed, STRONGEST_WIND), state.fetch);
  const blown = aimed(raised, windHeading, ({ band }) => BANDS[band].spread);
  const rolling = state.swell > 0 ? aimed(swellOf(state), state.swellHeading, () => 0.7) : null;
  const [variances, slopes] = [BANDS.map(() => 0), BANDS.map(() => 0)];
  const waves: Raised[] = [];
  for (const [at, wave] of WAVES.entries()) {
    const { band, x, z, number, heading, pace, phase, width } = wave;
    const variance = blown[at] + (rolling?.[at] ?? 0);
    const amplitude = Math.sqrt(2 * variance);
    if (amplitude * number < FLAT) continue;
    variances[band] += variance;
    slopes[band] += variance * number ** 2;
    waves.push({ band, x, z, number, heading, pace, phase, width, amplitude });
  }
  const squeeze = Math.sqrt(total(slopes.slice(0, MOVING_BANDS)));
  return {
    ...{ waves, slopes, windSpeed, windHeading },
    moving: waves.filter(({ band }) => band < MOVING_BANDS).length,
    heights: variances.map((variance) => 4 * Math.sqrt(variance)),
    height: 4 * Math.sqrt(total(variances)),
    sway: state.choppiness * Math.min(SHARPEST, MOST_SQUEEZE / squeeze),
  };
}
