import { Ray, Triangle, Vector3 } from 'three';
import { capOf } from '../visibility/caps.ts';
import type { Slots } from '../visibility/slots.ts';
import type { PlacedMesh } from './placed-mesh.ts';

export interface CapHit {
  z: number;
  front: boolean;
  /** In the working space. */
  normal: Vector3;
}

/** Where the Z axis of a mesh's working space first meets its cap, between `from` and `to`. */
export function capAlongZ(slots: Slots, mesh: PlacedMesh, from: number, to: number, bothSides: boolean): CapHit | null {
  const positions = capOf(slots, mesh.node.index)?.positions;
  if (!positions) return null;
  const { a, b, c } = new Triangle();
  const [ray, point] = [new Ray(new Vector3(0, 0, from), new Vector3(0, 0, 1)), new Vector3()];
  let nearest: CapHit | null = null;
  for (let corner = 0; corner * 3 < positions.length; corner += 3) {
    mesh.vertex(corner, a, positions);
    mesh.vertex(corner + 1, b, positions);
    mesh.vertex(corner + 2, c, positions);
    if (!ray.intersectTriangle(a, b, c, false, point) || point.z > (nearest?.z ?? to)) continue;
    const normal = Triangle.getNormal(a, b, c, new Vector3());
    const front = normal.z < 0 !== mesh.mirrored;
    if (front || bothSides) nearest = { z: point.z, front, normal };
  }
  return nearest;
}
