// A tornado's wind: Rankine's vortex, with air drawn in along the ground and up the core.
import { MathUtils, type Vector3 } from 'three';
import type { TornadoValues } from './components.ts';

const { smoothstep } = MathUtils;

/** In radii of the core: how far out it is felt. */
export const REACH = 8;

/** Turns an offset from its foot into the air's velocity there. It turns anticlockwise, as seen from above. */
export function whirlAt({ radius, height, windSpeed }: TornadoValues, offset: Vector3): Vector3 {
  const { x, y, z } = offset;
  const distance = Math.max(Math.hypot(x, z), 1e-9);
  const out = distance / radius;
  const speed =
    windSpeed *
    (1 - smoothstep(out, REACH / 2, REACH)) *
    (1 - smoothstep(y / height, 0.5, 1)) *
    smoothstep(y / radius, -2, -1);
  const round = speed * Math.min(out, 1 / out);
  const inwards = 0.7 * round * (1 - smoothstep(y / height, 0, 0.5));
  const up = speed * (1 - smoothstep(out, 1, 3));
  return offset.set((round * z - inwards * x) / distance, up, (-round * x - inwards * z) / distance);
}
