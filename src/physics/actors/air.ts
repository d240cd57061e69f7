// What moving air does to bodies.
import { Vector3 } from 'three';
import type { Solid } from '../solid.ts';
import { STEP } from './actor.ts';
import type { Soft } from './soft.ts';

/** In kg/m³. */
const AIR = 1.2;

/** Turns the air's velocity into its force on a rigid body. */
export function dragOn(solid: Solid, air: Vector3): Vector3 {
  // On average, a convex body shows a quarter of its surface.
  const area = solid.body.GetShape().GetLocalBounds().GetSurfaceArea() / 4;
  const speed = air.sub(solid.velocity).length();
  return air.multiplyScalar(Math.min((AIR * area * speed) / 2, solid.mass / STEP));
}

/** One step of it on a soft body. `sample` writes the air's velocity at a world point, or returns false where there is none. */
export function blowOn(body: Soft, sample: (point: Vector3, air: Vector3) => boolean): void {
  const points = body.read();
  const areas = areasOf(points, body.mesh.faces);
  const [point, air, velocity, facing] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  for (let i = 0; i < body.count; i++) {
    if (body.pins.has(i) || !sample(point.fromArray(points, i * 3), air)) continue;
    body.velocityOf(i, velocity);
    const area = facing.fromArray(areas, i * 3).length();
    const share = Math.min((AIR * area * air.sub(velocity).length() * STEP * body.count) / 2 / body.mass, 1);
    // It presses on a sheet's face, and only brushes along it.
    velocity.addScaledVector(air, share * 0.1).addScaledVector(facing.normalize(), share * 0.9 * air.dot(facing));
    body.setVelocityOf(i, velocity.clampLength(0, 500));
  }
}

/** For each point, its normal times its share of the area. */
function areasOf(points: Float64Array, faces: Uint32Array): Float64Array {
  const areas = new Float64Array(points.length);
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  for (let i = 0; i < faces.length; i += 3) {
    a.fromArray(points, faces[i] * 3);
    b.fromArray(points, faces[i + 1] * 3)
      .sub(a)
      .cross(c.fromArray(points, faces[i + 2] * 3).sub(a));
    for (let corner = i; corner < i + 3; corner++)
      a.fromArray(areas, faces[corner] * 3)
        .addScaledVector(b, 1 / 6)
        .toArray(areas, faces[corner] * 3);
  }
  return areas;
}
