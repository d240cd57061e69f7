// What shallow water does to waves. Shaders work the same out from the same numbers.
import { MathUtils } from 'three';
import { TURN } from './lattice.ts';

/** Waves break once their significant height passes this share of the depth. */
export const BREAKING = 0.42;
/** Seconds from one breaker to the next, and those that it takes to the shore for each root of a metre's depth. */
export const [SURF_PERIOD, SURF_DELAY] = [7, 13];
/** The share of a breaker's cycle that is its front. */
export const SURF_FRONT = 0.16;
/** The share of its height by which the water between breakers lies low. */
export const SURF_TROUGH = 0.25;
/** Breakers grow no more past this significant height. */
export const HIGHEST_SURF = 1.6;
/** Wave numbers of what bends and breaks their lines. They repeat every 4,096 m, as shaders' patterns do. */
export const SURF_BENDS = [
  [53, 31],
  [-71, 109],
].map((crests) => crests.map((count) => (count * TURN) / 4096));

/** The share of a band's height that is left at a depth. */
export function shoaling(depth: number, height: number): number {
  const room = BREAKING * Math.max(depth, 0) + 0.01;
  return room / Math.sqrt(room * room + height * height);
}

const bendAt = ([alongX, alongZ]: readonly number[], x: number, z: number): number => Math.sin(alongX * x + alongZ * z);

/** From 0, as a breaker's front arrives, to 1. */
export function surfCycle(x: number, z: number, depth: number, time: number): number {
  const delay = SURF_DELAY * Math.sqrt(Math.max(depth + 0.35, 0.01));
  const bent = 0.3 * bendAt(SURF_BENDS[0], x, z) + 0.13 * bendAt(SURF_BENDS[1], x, z);
  return MathUtils.euclideanModulo((time + delay) / SURF_PERIOD + bent, 1);
}

/** The rise of the breakers that run in along the depth's contours, for a sea of that significant height. */
export function surfAt(x: number, z: number, depth: number, time: number, height: number): number {
  const size = Math.min(height, HIGHEST_SURF);
  const outermost = 0.6 + 2.6 * size;
  if (depth >= outermost || depth <= -1.2) return 0;
  const cycle = surfCycle(x, z, depth, time);
  const profile = MathUtils.smoothstep(cycle, 0, SURF_FRONT) * (1 - cycle) ** 2 - SURF_TROUGH;
  const near = MathUtils.smoothstep(depth, -1.2, 0.9) * (1 - MathUtils.smoothstep(depth, 0.4 * outermost, outermost));
  return 0.62 * size * near * (0.8 + 0.2 * bendAt(SURF_BENDS[1], x, z)) * profile;
}
