// Sails that are always trimmed as well as they can be.
import { MathUtils, Vector3 } from 'three';
import { AIR } from './floater.ts';

/** In radians off the apparent wind: where sails stop shaking, where they are full, and where they begin to stall. */
const [LUFF, FULL, STALL] = [0.4, 0.72, 1.5];
/** Coefficients: of the most lift, and of drag when running before the wind, when shaking, and of bare poles. */
const [LIFT, RUNNING, SHAKING, POLES] = [1.35, 1.2, 0.08, 0.04];
const [CLOSEST, SQUARE] = [0.12, 1.45];

/** How far off the bow a wind comes from. `wind` is the air's velocity past the boat, in the boat's axes. */
const offBow = ({ x, z }: Vector3): number => Math.atan2(Math.abs(x), z);

/** The boom's turn about Y. It swings to leeward. */
export function trimIn(wind: Vector3): number {
  return Math.sign(wind.x) * MathUtils.clamp((offBow(wind) - LUFF / 2) / 2, CLOSEST, SQUARE);
}

/** The force on a rig of some area, of which a share is set. */
export function forceOnSails(wind: Vector3, area: number, set: number): Vector3 {
  const angle = offBow(wind);
  const stalled = MathUtils.smoothstep(angle, STALL, Math.PI);
  const lift = LIFT * MathUtils.smoothstep(angle, LUFF, FULL) * (1 - stalled);
  const drag = SHAKING + 0.12 * lift ** 2 + (RUNNING - SHAKING) * MathUtils.smoothstep(angle, FULL, Math.PI);
  // Lift is across the wind, on the side of the bow.
  return new Vector3(wind.z, 0, -wind.x)
    .multiplyScalar(Math.sign(wind.x) * lift * set)
    .addScaledVector(wind, drag * set + POLES)
    .multiplyScalar((AIR * area * wind.length()) / 2);
}
