import { Box3, Matrix4, Ray, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { readMatrix } from '../core/tree.ts';
import type { World } from '../core/world.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { forEachShownMesh, worldBox } from './meshes.ts';

export interface Hit {
  node: Node;
  /** In the world. */
  point: Vec3;
  /** Metres along the ray. */
  distance: number;
}

/** The nearest triangle on a ray, from either side, as the world is drawn. It visits every mesh's box. */
export function raycast(scope: World | Node, origin: Vec3, direction: Vec3): Hit | null {
  const ray = new Ray(new Vector3(...origin), new Vector3(...direction).normalize());
  const [corners, box, point] = [new Float64Array(6), new Box3(), new Vector3()];
  const candidates: { node: Node; geometry: Geometry; matrix: Matrix4; entry: number }[] = [];
  forEachShownMesh(scope, true, (node, geometry, rows) => {
    if (geometry.triangleCount === 0) return;
    worldBox(geometry, rows, corners);
    box.min.fromArray(corners);
    box.max.fromArray(corners, 3);
    if (!ray.intersectBox(box, point)) return;
    const entry = box.containsPoint(ray.origin) ? 0 : point.distanceTo(ray.origin);
    candidates.push({ node, geometry, matrix: new Matrix4().fromArray(readMatrix(rows, 0)), entry });
  });
  let hit: Hit | null = null;
  for (const { node, geometry, matrix, entry } of candidates.sort((a, b) => a.entry - b.entry)) {
    if (hit && hit.distance <= entry) break;
    const local = nearestPoint(geometry, ray.clone().applyMatrix4(matrix.clone().invert()));
    const distance = local?.applyMatrix4(matrix).distanceTo(ray.origin) ?? Infinity;
    if (local && distance < (hit?.distance ?? Infinity)) hit = { node, point: local.toArray(), distance };
  }
  return hit;
}

function nearestPoint(geometry: Geometry, ray: Ray): Vector3 | null {
  const { positions, indices } = geometry.values;
  const [a, b, c, point] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  let nearest: Vector3 | null = null;
  for (let i = 0, end = geometry.triangleCount * 3; i < end; i += 3) {
    a.fromArray(positions, (indices ? indices[i] : i) * 3);
    b.fromArray(positions, (indices ? indices[i + 1] : i + 1) * 3);
    c.fromArray(positions, (indices ? indices[i + 2] : i + 2) * 3);
    if (!ray.intersectTriangle(a, b, c, false, point)) continue;
    if (!nearest || point.distanceToSquared(ray.origin) < nearest.distanceToSquared(ray.origin))
      nearest = point.clone();
  }
  return nearest;
}
