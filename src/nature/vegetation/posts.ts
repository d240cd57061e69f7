// The geometry of solid cylinders.
import { Box3, Vector3 } from 'three';
import { Geometry } from '../../geometry/geometry.ts';
import type { LandHit, Post } from '../../scene/land.ts';

const SIDES = 8;

export function boxOfPost({ middle, rotation, radius, height }: Post): Box3 {
  const axis = new Vector3(0, 1, 0).applyQuaternion(rotation);
  const half = axis
    .toArray()
    .map((part) => (Math.abs(part) * height) / 2 + radius * Math.sqrt(Math.max(1 - part * part, 0)));
  return new Box3(middle.clone(), middle.clone()).expandByVector(new Vector3(...half));
}

/** Prisms that just enclose them. */
export function prismsOf(posts: readonly Post[]): Geometry {
  const origin = posts[0].middle;
  const [positions, indices]: number[][] = [[], []];
  const corner = new Vector3();
  for (const { middle, rotation, radius, height } of posts) {
    const [first, reach] = [positions.length / 3, radius / Math.cos(Math.PI / SIDES)];
    for (let side = 0; side < SIDES; side++) {
      const angle = (side * 2 * Math.PI) / SIDES;
      for (const y of [-height / 2, height / 2]) {
        corner.set(reach * Math.cos(angle), y, reach * Math.sin(angle)).applyQuaternion(rotation);
        positions.push(...corner.add(middle).sub(origin));
      }
      const [here, next] = [first + 2 * side, first + 2 * ((side + 1) % SIDES)];
      indices.push(here, here + 1, next, next, here + 1, next + 1);
      if (side > 0 && side < SIDES - 1) indices.push(first, here, next, first + 1, next + 1, here + 1);
    }
  }
  return new Geometry({
    topology: 'triangles',
    origin: origin.toArray(),
    positions: Float32Array.from(positions),
    indices: Uint32Array.from(indices),
  });
}

/** Where a ray first crosses one's surface within a range, in lengths of `direction`. */
export function castOnPost(
  { middle, rotation, radius, height }: Post,
  origin: Vector3,
  direction: Vector3,
  [from, to]: readonly [number, number],
  backFaces: boolean,
): LandHit | null {
  const back = rotation.clone().conjugate();
  const start = origin.clone().sub(middle).applyQuaternion(back);
  const way = direction.clone().applyQuaternion(back);
  const square = way.x ** 2 + way.z ** 2;
  const closest = square > 0 ? -(start.x * way.x + start.z * way.z) / square : 0;
  const room = radius ** 2 - (start.x + closest * way.x) ** 2 - (start.z + closest * way.z) ** 2;
  if (!(room > 0)) return null;
  const half = Math.sqrt(room / square);
  const caps = [(-height / 2 - start.y) / way.y, (height / 2 - start.y) / way.y];
  const [enters, leaves] = [Math.max(closest - half, Math.min(...caps)), Math.min(closest + half, Math.max(...caps))];
  const front = enters >= from;
  const distance = front ? enters : leaves;
  if (!(enters <= leaves && distance >= from && distance <= to && (front || backFaces))) return null;
  const point = start.addScaledVector(way, distance);
  const normal = caps.includes(distance) ? point.set(0, point.y, 0) : point.setY(0);
  return { distance, front, normal: normal.normalize().applyQuaternion(rotation).toArray() };
}
