import { Vector3 } from 'three/webgpu';
import type { PartTools } from '../../../render/parts/part.ts';
import { skylights } from '../../../scene/skylight.ts';
import type { View } from '../../../scene/view.ts';
import { INDEX } from './optics.ts';

/** The light that enters a sector's water, exposed. */
export interface Daylight {
  /** What matt white shows in the open. */
  readonly white: Vector3;
  /** What the brightest directional light gives level ground, as a mean, and the way up to it within the water. */
  readonly direct: Vector3;
  readonly toLight: Vector3;
}

/** About what matt white shows in the studio, or by an image. */
const AMBIENT = 0.6;

export function daylightIn({ lights, surroundings, engine }: PartTools, view: View): Daylight {
  const sector = view.sector ?? null;
  const { exposure, intensity, studio, image } = surroundings.of(sector).values;
  const sky = surroundings.skyOver(sector) && skylights.get(engine.world.store)?.();
  const [direct, toLight] = [new Vector3(), new Vector3(0, 1, 0)];
  const white = new Vector3().setScalar(image || studio ? AMBIENT * intensity * (image ? exposure : 1) : 0);
  if (sky) {
    white.fromArray(sky.diffuse).multiplyScalar((exposure * intensity) / Math.PI);
    direct.fromArray(sky.direct).multiplyScalar(exposure);
    toLight.fromArray(sky.direction);
  } else
    for (const light of lights.placed.reaching(sector, [])) {
      if (light.type !== 'directional') continue;
      const way = new Vector3().setFromMatrixColumn(light.pose, 2);
      const lux = new Vector3(...light.color).multiplyScalar(light.intensity * Math.max(way.y, 0) * exposure);
      if (lux.length() <= direct.length()) continue;
      direct.copy(lux);
      toLight.copy(way);
    }
  toLight.divideScalar(INDEX).setY(Math.sqrt(1 - toLight.x ** 2 - toLight.z ** 2));
  return { white: white.addScaledVector(direct, 1 / Math.PI), direct, toLight };
}
