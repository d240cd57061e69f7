// Splits the triangles about a point, so that a dent has vertices to move.
import { Line3, Vector3 } from 'three';
import { ATTRIBUTE_SIZES, type AttributeName, Geometry, type GeometryData } from '../geometry/geometry.ts';

/** A mesh that would get more than this many new vertices is left as it is. */
const MOST_ADDED = 60_000;

/**
 * Returns a copy whose edges within `radius` of `centre` are no longer than `edge`, or null if they are so already.
 * Whether an edge is split depends on its two ends alone, so neighbours agree and no crack opens.
 */
export function refine(data: GeometryData, centre: Vector3, radius: number, edge: number): Geometry | null {
  const count = data.positions.length / 3;
  /** The two ends of each new vertex's edge, and the new positions. */
  const [parents, added, indices]: number[][] = [[], [], []];
  const middles = new Map<number, number>();
  const [line, nearest] = [new Line3(), new Vector3()];
  const place = (vertex: number, out: Vector3): Vector3 =>
    vertex < count ? out.fromArray(data.positions, vertex * 3) : out.fromArray(added, (vertex - count) * 3);
  const excess = (a: number, b: number): number => {
    const length = place(a, line.start).distanceTo(place(b, line.end));
    if (length <= edge) return 0;
    return length > line.closestPointToPoint(centre, true, nearest).distanceTo(centre) - radius + edge ? length : 0;
  };
  const middle = (a: number, b: number): number => {
    const key = Math.min(a, b) * (count + 2 * MOST_ADDED) + Math.max(a, b);
    if (!middles.has(key)) {
      middles.set(key, count + middles.size);
      parents.push(a, b);
      added.push(...place(a, line.start).add(place(b, line.end)).multiplyScalar(0.5));
    }
    return middles.get(key) as number;
  };
  const split = (a: number, b: number, c: number): void => {
    const [ab, bc, ca] = [excess(a, b), excess(b, c), excess(c, a)];
    if (ab + bc + ca === 0 || middles.size > MOST_ADDED) return void indices.push(a, b, c);
    const [p, q, r] = ab >= bc && ab >= ca ? [a, b, c] : bc >= ca ? [b, c, a] : [c, a, b];
    const m = middle(p, q);
    split(p, m, r);
    split(m, q, r);
  };
  const corner = (at: number): number => data.indices?.[at] ?? at;
  for (let at = 0; at < (data.indices?.length ?? count); at += 3) split(corner(at), corner(at + 1), corner(at + 2));
  if (middles.size === 0 || middles.size > MOST_ADDED) return null;
  const arrays = (Object.keys(ATTRIBUTE_SIZES) as AttributeName[]).flatMap((name) => {
    const array = data[name];
    return array ? [[name, extended(array, ATTRIBUTE_SIZES[name], parents)]] : [];
  });
  return new Geometry({ ...data, ...Object.fromEntries(arrays), indices: Uint32Array.from(indices) });
}

function extended(array: Float32Array, size: number, parents: readonly number[]): Float32Array {
  const longer = new Float32Array(array.length + (parents.length / 2) * size);
  longer.set(array);
  for (let i = 0, at = array.length; i < parents.length; i += 2)
    for (let k = 0; k < size; k++)
      longer[at++] = (longer[parents[i] * size + k] + longer[parents[i + 1] * size + k]) / 2;
  return longer;
}
