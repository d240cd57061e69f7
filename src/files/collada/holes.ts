import earcut from 'earcut';
import { Vector3 } from 'three';

/**
 * The triangles of a polygon with holes, wound as its outline is. `points` are the outline's corners and then each
 * hole's, and `holeStarts` says where each hole begins among them.
 */
export function triangulateWithHoles(points: Vector3[], holeStarts: number[]): number[] {
  const local = points.map((point) => point.clone().sub(points[0]));
  const normal = new Vector3();
  for (let i = 2; i < (holeStarts[0] ?? local.length); i++) normal.add(local[i - 1].clone().cross(local[i]));
  const sizes = normal.toArray().map(Math.abs);
  const axis = Math.max(0, sizes.indexOf(Math.max(...sizes)));
  const flat = local.flatMap((point) => [point.getComponent((axis + 1) % 3), point.getComponent((axis + 2) % 3)]);
  const triangles = earcut(flat, holeStarts);
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = triangles.slice(i, i + 3).map((corner) => local[corner]);
    if (b.clone().sub(a).cross(c.clone().sub(a)).dot(normal) < 0)
      [triangles[i + 1], triangles[i + 2]] = [triangles[i + 2], triangles[i + 1]];
  }
  return triangles;
}
