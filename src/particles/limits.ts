import { FIXED_RATE } from '../core/clock.ts';
import type { EmitterValues } from './components.ts';
import { longestLife, type Stream } from './stream.ts';

/** Live particles of one emitter. */
const MOST_PARTICLES = 1_000_000;
/** In one view. */
export const MOST_DRAWN = 2_000_000;
/** Colliding particles, which each need rays: of one emitter, and of the whole world. */
const MOST_COLLIDING = 4_000;
export const MOST_COLLIDING_IN_ALL = 12_000;
/** Of one emitter with sub-emitters, and of one sub-emitter. */
const MOST_LINKED = 100_000;
/** Particles times the steps of their life, which is the work of taking a stepped emitter up late. */
const MOST_STEPS = 1e8;
const MOST_COLLIDING_STEPS = 1e6;
/** A shorter life counts as this, so that births a second are limited too. */
const SHORTEST = 0.25;
/** Of sub-emitters below sub-emitters. */
export const MOST_DEPTH = 8;

/** Births as a steady rate, and all at once. */
interface Supply {
  readonly rate: number;
  readonly burst: number;
}

/** Before its own share is taken, but after its parents'. */
function supplyOf({ values, parent }: Stream, seconds: number): Supply {
  const { rate, duration, bursts, repeat, on, count } = values;
  if (parent) {
    const { share } = parent.schedule;
    const life = Math.max(longestLife(parent.values), SHORTEST);
    const theirs = supplyOf(parent, on === 'life' ? life : seconds);
    return on === 'life'
      ? { rate: (theirs.rate * life + theirs.burst) * share * rate, burst: 0 }
      : { rate: theirs.rate * share * count, burst: theirs.burst * share * count };
  }
  const cycles = repeat === null ? 1 : Math.ceil(seconds / repeat);
  // Bursts that come later than `repeat` overlap those of other cycles.
  const overlaps = repeat !== null && bursts.some(({ time }) => time >= repeat);
  const burst = mostWithin(bursts, overlaps ? Infinity : seconds) * cycles;
  const emitting = (duration ?? Infinity) * cycles;
  return emitting < seconds ? { rate: 0, burst: burst + rate * emitting } : { rate, burst };
}

/** The most particles that bursts give in any stretch of that length. */
function mostWithin(bursts: EmitterValues['bursts'], seconds: number): number {
  const sorted = bursts.toSorted((a, b) => a.time - b.time);
  let [first, sum, most] = [0, 0, 0];
  for (const { time, count } of sorted) {
    for (sum += count; sorted[first].time <= time - seconds; first++) sum -= sorted[first].count;
    most = Math.max(most, sum);
  }
  return most;
}

/** The most particles that a stream would have out at once, if nothing held it back. */
export function demandOf(stream: Stream): number {
  const life = Math.max(longestLife(stream.values), SHORTEST);
  const { rate, burst } = supplyOf(stream, life);
  return rate * life + burst;
}

/** The most that it may have. */
export function limitOf({ values, collides, parent, children, stepped }: Stream): number {
  const steps = longestLife(values) * FIXED_RATE;
  if (collides) return Math.floor(Math.min(MOST_COLLIDING, MOST_COLLIDING_STEPS / steps));
  const most = parent || children.length > 0 ? MOST_LINKED : MOST_PARTICLES;
  return Math.floor(stepped ? Math.min(most, MOST_STEPS / steps) : most);
}
