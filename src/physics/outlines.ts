// The points and triangles that Jolt's shapes are made from.
import { type Matrix4, Vector3 } from 'three';
import type { GeometryData } from '../geometry/geometry.ts';
import { weld } from '../geometry/weld.ts';
import type { Form, Piece } from './fit.ts';

export interface Triangles {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
}

/** Evenly spread, with the six axes first. */
export function directions(count: number): Vector3[] {
  const axes = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => new Vector3().setComponent(axis, sign)));
  const spread = Array.from({ length: count }, (_, i) => {
    const y = 1 - (2 * i + 1) / count;
    const [radius, angle] = [Math.sqrt(1 - y * y), i * Math.PI * (3 - Math.sqrt(5))];
    return new Vector3(radius * Math.cos(angle), y, radius * Math.sin(angle));
  });
  return [...axes, ...spread];
}

/** Of many points, the farthest in each of some directions. Their hull is nearly that of them all. */
export function extremes(points: ArrayLike<number>, count: number): number[] {
  const chosen = new Set<number>();
  for (const { x, y, z } of directions(count)) {
    let [best, farthest] = [0, -Infinity];
    for (let i = 0; i < points.length; i += 3) {
      const reach = points[i] * x + points[i + 1] * y + points[i + 2] * z;
      if (reach > farthest) {
        farthest = reach;
        best = i;
      }
    }
    chosen.add(best);
  }
  return [...chosen].flatMap((at) => [points[at], points[at + 1], points[at + 2]]);
}

/** Jolt's own builder slows down past this. */
const MOST_HULL_POINTS = 2000;

export function hullPoints(pieces: readonly Piece[], stretch: Matrix4): number[] {
  const point = new Vector3();
  const all = new Float64Array(pieces.reduce((sum, { geometry }) => sum + geometry.values.positions.length, 0));
  let at = 0;
  for (const { geometry, matrix } of pieces) {
    const { positions } = geometry.values;
    const whole = matrix.clone().premultiply(stretch);
    for (let i = 0; i < positions.length; i += 3, at += 3)
      point.fromArray(positions, i).applyMatrix4(whole).toArray(all, at);
  }
  return all.length > MOST_HULL_POINTS * 3 ? extremes(all, 200) : Array.from(all);
}

/** For a round shape that is stretched out of round. */
export function roundPoints(form: Extract<Form, { radius: number }>, stretch: Matrix4): number[] {
  const { radius, topRadius, height } =
    form.shape === 'sphere' ? { ...form, topRadius: form.radius, height: 2 * form.radius } : form;
  const onRims = (_: unknown, i: number): Vector3 => {
    const [size, angle] = [i % 2 ? topRadius : radius, ((i >> 1) * Math.PI) / 16];
    return new Vector3(size * Math.cos(angle), (i % 2 ? height : -height) / 2, size * Math.sin(angle));
  };
  const onCaps = (direction: Vector3): Vector3 => {
    const size = direction.y > 0 ? topRadius : radius;
    const lift = Math.sign(direction.y) * Math.max(height / 2 - size, 0);
    return direction.multiplyScalar(size).setY(direction.y + lift);
  };
  const points = form.shape === 'cylinder' ? Array.from({ length: 64 }, onRims) : directions(160).map(onCaps);
  return points.flatMap((point) => point.applyMatrix4(stretch).toArray());
}

/**
 * Some of a geometry's triangles, or all, moved by `matrix` and with shared corners joined: Jolt smooths only the edges that it
 * knows two triangles share.
 */
export function joinedTriangles(
  { positions, indices }: GeometryData,
  matrix: Matrix4,
  chosen?: Uint32Array,
): Triangles {
  const count = chosen?.length ?? Math.floor((indices?.length ?? positions.length / 3) / 3);
  const mirrored = matrix.determinant() < 0;
  const corners = new Float32Array(count * 9);
  const point = new Vector3();
  for (let corner = 0; corner < count * 3; corner++) {
    const [triangle, turn] = [Math.floor(corner / 3), corner % 3];
    const at = (chosen ? chosen[triangle] : triangle) * 3 + (mirrored ? 2 - turn : turn);
    point
      .fromArray(positions, (indices ? indices[at] : at) * 3)
      .applyMatrix4(matrix)
      .toArray(corners, corner * 3);
  }
  return joinCorners(corners);
}

/** One vertex for each place. `indices` gives the vertex of each point. */
export function joinCorners(points: Float32Array): Triangles {
  const indices = weld(points);
  const positions = new Float32Array(points.length);
  let vertices = 0;
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] !== i) indices[i] = indices[indices[i]];
    else {
      for (let axis = 0; axis < 3; axis++) positions[vertices * 3 + axis] = points[i * 3 + axis];
      indices[i] = vertices++;
    }
  }
  return { positions: positions.subarray(0, vertices * 3), indices };
}

/** Adds a reversed copy. Bodies pass through the backs of triangles, and CAD files are careless of which side is which. */
export function withBacks({ positions, indices }: Triangles): Triangles {
  const both = { positions: new Float32Array(positions.length * 2), indices: new Uint32Array(indices.length * 2) };
  both.positions.set(positions);
  both.positions.set(positions, positions.length);
  both.indices.set(indices);
  both.indices.set(indices.map((index) => index + positions.length / 3).reverse(), indices.length);
  return both;
}
