import type { Geometry } from '../geometry/geometry.ts';

/** A mesh with more triangles keeps only its large ones. */
const MAX_WHOLE = 65536;
/** A triangle is large if it has this share of the area. Where those make up most of a mesh, the rest are left out. */
const LARGE_SHARE = 1 / 8192;
const MOSTLY = 0.7;
/** Triangles join one patch across creases of up to about 40 degrees. */
const SMOOTH_COSINE = 0.77;
const MAX_PATCHES = 512;
const NONE = 0xffffffff;

interface Welded {
  points: number[];
  /** Three for each triangle. */
  corners: number[];
}

/**
 * A geometry as the occlusion kernel draws it, or null if nothing is left. Its words are: the counts of vertices, triangles
 * and sheets, and whether it is closed; the vertices as floats; for each triangle three vertices and the neighbour across
 * each edge; and for each sheet its first triangle and the one after its last.
 *
 * A sheet is as deep as its farthest layer, so a connected piece that can hide parts of itself is followed by its patches.
 */
export function occluderMesh(geometry: Geometry): Uint32Array | null {
  const mesh = weld(geometry, keptTriangles(geometry));
  const count = mesh.corners.length / 3;
  if (count === 0) return null;
  const neighbours = neighboursOf(mesh);
  const { order, sheets } = arrange(mesh, neighbours);
  const placeOf = new Uint32Array(count);
  for (const [place, triangle] of order.entries()) placeOf[triangle] = place;

  const words = new Uint32Array(4 + mesh.points.length + count * 6 + sheets.length);
  words.set([mesh.points.length / 3, count, sheets.length / 2, Number(!neighbours.includes(NONE))]);
  new Float32Array(words.buffer).set(mesh.points, 4);
  let at = 4 + mesh.points.length;
  for (const triangle of order) {
    for (let edge = 0; edge < 3; edge++) {
      const other = neighbours[triangle * 3 + edge];
      words[at + edge] = mesh.corners[triangle * 3 + edge];
      words[at + 3 + edge] = other === NONE ? NONE : placeOf[other];
    }
    at += 6;
  }
  words.set(sheets, at);
  return words;
}

/** Writes a triangle's normal, twice as long as its area, at `out[at]`, and returns that length. */
function normalOf(points: ArrayLike<number>, a: number, b: number, c: number, out: Float64Array, at: number): number {
  for (let axis = 0; axis < 3; axis++) {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    out[at + axis] =
      (points[b * 3 + u] - points[a * 3 + u]) * (points[c * 3 + v] - points[a * 3 + v]) -
      (points[b * 3 + v] - points[a * 3 + v]) * (points[c * 3 + u] - points[a * 3 + u]);
  }
  return Math.sqrt(out[at] ** 2 + out[at + 1] ** 2 + out[at + 2] ** 2);
}

function keptTriangles({ values: { positions, indices }, triangleCount }: Geometry): number[] {
  const all = (): number[] => Array.from({ length: triangleCount }, (_, triangle) => triangle);
  if (triangleCount <= 2048) return all();
  const [areas, normal] = [new Float32Array(triangleCount), new Float64Array(3)];
  let total = 0;
  for (let i = 0; i < triangleCount * 3; i += 3) {
    areas[i / 3] = indices
      ? normalOf(positions, indices[i], indices[i + 1], indices[i + 2], normal, 0)
      : normalOf(positions, i, i + 1, i + 2, normal, 0);
    total += areas[i / 3];
  }
  const large: number[] = [];
  let largeArea = 0;
  for (let triangle = 0; triangle < triangleCount; triangle++) {
    if (!(areas[triangle] > total * LARGE_SHARE)) continue;
    large.push(triangle);
    largeArea += areas[triangle];
  }
  const fewHoldMost = largeArea > total * MOSTLY && large.length * 4 < triangleCount;
  return triangleCount > MAX_WHOLE || fewHoldMost ? large : all();
}

/** Only equal positions are joined: any gap between others is a slit. */
function weld({ values: { positions, indices } }: Geometry, triangles: readonly number[]): Welded {
  const mesh: Welded = { points: [], corners: [] };
  const byPlace = new Map<string, number>();
  const byVertex = new Map<number, number>();
  const pointOf = (corner: number): number => {
    const vertex = indices ? indices[corner] : corner;
    let point = byVertex.get(vertex);
    if (point !== undefined) return point;
    const [x, y, z] = [positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]];
    const key = `${x} ${y} ${z}`;
    point = byPlace.get(key) ?? mesh.points.push(x, y, z) / 3 - 1;
    byPlace.set(key, point);
    byVertex.set(vertex, point);
    return point;
  };
  for (const triangle of triangles) {
    const [a, b, c] = [pointOf(triangle * 3), pointOf(triangle * 3 + 1), pointOf(triangle * 3 + 2)];
    if (a !== b && b !== c && c !== a) mesh.corners.push(a, b, c);
  }
  return mesh;
}

/** For each corner, the triangle that has the edge from it to the next, the other way round. */
function neighboursOf({ points, corners }: Welded): Uint32Array {
  const neighbours = new Uint32Array(corners.length).fill(NONE);
  const unmatched = new Map<number, number>();
  for (let corner = 0; corner < corners.length; corner++) {
    const [from, to] = [corners[corner], corners[corner % 3 === 2 ? corner - 2 : corner + 1]];
    const twin = unmatched.get(to * points.length + from);
    if (twin === undefined) {
      unmatched.set(from * points.length + to, corner);
    } else {
      unmatched.delete(to * points.length + from);
      neighbours[corner] = Math.floor(twin / 3);
      neighbours[twin] = Math.floor(corner / 3);
    }
  }
  return neighbours;
}

/** Orders the triangles so that each piece, and each patch within it, is one run. */
function arrange({ points, corners }: Welded, neighbours: Uint32Array): { order: number[]; sheets: number[] } {
  const count = corners.length / 3;
  const normals = new Float64Array(count * 3);
  const areas = Float64Array.from({ length: count }, (_, t) =>
    normalOf(points, corners[t * 3], corners[t * 3 + 1], corners[t * 3 + 2], normals, t * 3),
  );
  const dot = (t: number, of: (axis: number) => number): number =>
    normals[t * 3] * of(0) + normals[t * 3 + 1] * of(1) + normals[t * 3 + 2] * of(2);
  /** Positive where the surface folds towards its front. */
  const foldOf = (t: number, other: number, corner: number): number => {
    const centre = (axis: number): number =>
      (points[corners[other * 3] * 3 + axis] +
        points[corners[other * 3 + 1] * 3 + axis] +
        points[corners[other * 3 + 2] * 3 + axis]) /
      3;
    return Math.sign(dot(t, (axis) => centre(axis) - points[corners[corner] * 3 + axis]));
  };

  const order: number[] = [];
  const sheets: number[] = [];
  const placed = new Uint8Array(count);
  for (let start = 0; start < count; start++) {
    if (placed[start]) continue;
    const first = order.length;
    const patches: { first: number; end: number; area: number }[] = [];
    const folds = new Set<number>();
    for (const seeds = [start]; seeds.length > 0; ) {
      const seed = seeds.pop() as number;
      if (placed[seed]) continue;
      const patch = { first: order.push(seed) - 1, end: 0, area: 0 };
      placed[seed] = 1;
      for (let next = patch.first; next < order.length; next++) {
        const t = order[next];
        patch.area += areas[t];
        for (let corner = t * 3; corner < t * 3 + 3; corner++) {
          const other = neighbours[corner];
          if (other === NONE || placed[other]) continue;
          if (dot(t, (axis) => normals[other * 3 + axis]) >= SMOOTH_COSINE * areas[t] * areas[other]) {
            placed[other] = 1;
            order.push(other);
          } else {
            seeds.push(other);
            folds.add(foldOf(t, other, corner));
          }
        }
      }
      patches.push({ ...patch, end: order.length });
    }
    sheets.push(first, order.length);
    // A box, or a room, folds only one way.
    if (!folds.has(1) || !folds.has(-1)) continue;
    for (const patch of patches.sort((a, b) => b.area - a.area).slice(0, MAX_PATCHES))
      sheets.push(patch.first, patch.end);
  }
  return { order, sheets };
}
