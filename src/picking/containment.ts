import { Matrix3, Matrix4, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Geometry, GeometryData } from '../geometry/geometry.ts';
import { weld } from '../geometry/weld.ts';
import { PlacedMesh } from './placed-mesh.ts';

/** Surfaces may leave this share of the directions from a point open, and still count as closed around it. */
const LEAK = 1e-4;
/** No modelled edge or face lines up with this. */
const ODD_TURN = new Matrix3().setFromMatrix4(
  new Matrix4().makeRotationAxis(new Vector3(0.41, 0.87, 0.29).normalize(), 1.1),
);

const pieces = new WeakMap<GeometryData, number[]>();

/** One vertex of each connected piece of a mesh. */
export function vertexOfEachPiece({ values, triangleCount }: Geometry): number[] {
  let found = pieces.get(values);
  if (found) return found;
  const { positions, indices } = values;
  const leaders = weld(positions);
  const leaderOf = (corner: number): number => {
    let at = indices ? indices[corner] : corner;
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  };
  for (let i = 0; i < triangleCount * 3; i += 3) {
    for (const corner of [i + 1, i + 2]) leaders[leaderOf(corner)] = leaderOf(i);
  }
  const distinct = new Set<number>();
  for (let i = 0; i < triangleCount * 3; i += 3) distinct.add(leaderOf(i));
  found = [...distinct];
  pieces.set(values, found);
  return found;
}

/**
 * Whether a mesh closes around a world point: whether it winds round it a whole number of times, other than none.
 * That needs no shared edges, so seams and T-junctions do no harm.
 */
export function encloses({ node, geometry }: PlacedMesh, point: Vec3): boolean {
  const mesh = new PlacedMesh(node, geometry, point, ODD_TURN);
  // One ray settles most points without reading the whole mesh.
  let crossings = 0;
  mesh.alongZ(0, Infinity, (_z, facing) => {
    crossings += facing ? -1 : 1;
    return Infinity;
  });
  if (crossings === 0) return false;
  const cross = new Vector3();
  let halfAngles = 0;
  for (let triangle = 0; triangle < geometry.triangleCount; triangle++) {
    const { a, b, c } = mesh.corners(triangle);
    const [la, lb, lc] = [a.length(), b.length(), c.length()];
    // Van Oosterom and Strackee's formula for a triangle's solid angle.
    const below = la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb;
    halfAngles += Math.atan2(a.dot(cross.crossVectors(b, c)), below);
  }
  const turns = halfAngles / (2 * Math.PI);
  return Math.round(turns) !== 0 && Math.abs(turns - Math.round(turns)) < LEAK;
}
