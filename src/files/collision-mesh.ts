import { type Matrix4, Vector3 } from 'three';
import type { GeometryData } from '../geometry/geometry.ts';
import { recentre } from './recentre.ts';
import { Slabs } from './slabs.ts';

export interface PlacedGeometry {
  data: GeometryData;
  matrix: Matrix4;
}

export function sizeOf(parts: readonly PlacedGeometry[]): { vertices: number; corners: number } {
  const size = { vertices: 0, corners: 0 };
  for (const { data } of parts) {
    size.vertices += data.positions.length / 3;
    if (data.topology === 'triangles') size.corners += data.indices?.length ?? data.positions.length / 3;
  }
  return size;
}

/** Several meshes as one, with positions alone. Lines and points give only their vertices, which a hull can use. */
export function joinedGeometry(parts: readonly PlacedGeometry[]): GeometryData {
  const { vertices, corners } = sizeOf(parts);
  const slabs = new Slabs();
  const [points, indices] = [new Float64Array(vertices * 3), slabs.indices(corners, vertices)];
  const point = new Vector3();
  let [first, corner] = [0, 0];
  for (const { data, matrix } of parts) {
    const count = data.positions.length / 3;
    const origin = new Vector3(...data.origin);
    for (let i = 0; i < count; i++) {
      point.fromArray(data.positions, i * 3).add(origin);
      point.applyMatrix4(matrix).toArray(points, (first + i) * 3);
    }
    const order = matrix.determinant() < 0 ? [0, 1, -1] : [0, 0, 0];
    const length = data.topology === 'triangles' ? (data.indices?.length ?? count) : 0;
    for (let i = 0; i < length; i++) {
      const from = i + order[i % 3];
      indices[corner++] = first + (data.indices ? data.indices[from] : from);
    }
    first += count;
  }
  const placed = recentre(points, slabs);
  return corners > 0 ? { topology: 'triangles', ...placed, indices } : { topology: 'points', ...placed };
}
