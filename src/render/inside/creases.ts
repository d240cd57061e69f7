import { Triangle, Vector3 } from 'three/webgpu';
import { Geometry, type GeometryData } from '../../geometry/geometry.ts';
import { weldOf } from '../../geometry/section.ts';

/** The cosine of the angle from which two faces meet in a crease: a little over 30 degrees, so that 12 sides are round. */
const CREASE = 0.85;
/** Ribbons take about 200 bytes a triangle. Past this many, only creases and borders get one. */
const MOST_RIBBONED = 500_000;

/** `from` and `to` are vertices, in the order of the face whose normal is `first`. A border has no `second`. */
type EdgeVisitor = (from: number, to: number, first: Vector3, second: Vector3 | null) => void;

function forEachEdge(values: GeometryData, visit: EdgeVisitor): void {
  const { positions, indices } = values;
  const same = weldOf(values);
  const corners = indices?.length ?? same.length;
  const vertexAt = (corner: number): number => (indices ? indices[corner] : corner);
  const following = (corner: number): number => vertexAt(corner % 3 === 2 ? corner - 2 : corner + 1);
  const [triangle, first, second] = [new Triangle(), new Vector3(), new Vector3()];
  const normals = new Float32Array(corners);
  // For each vertex, a list of the corners whose edge starts there and has found no partner yet.
  const [heads, links] = [new Int32Array(same.length).fill(-1), new Int32Array(corners)];
  for (let face = 0; face < corners; face += 3) {
    for (const [k, point] of [triangle.a, triangle.b, triangle.c].entries())
      point.fromArray(positions, 3 * vertexAt(face + k));
    const [a, b, c] = [0, 1, 2].map((k) => same[vertexAt(face + k)]);
    if (a === b || b === c || c === a) continue;
    triangle.getNormal(first).toArray(normals, face);
    for (let corner = face; corner < face + 3; corner++) {
      const [from, to] = [same[vertexAt(corner)], same[following(corner)]];
      let [before, other] = [-1, heads[to]];
      while (other >= 0 && same[following(other)] !== from) [before, other] = [other, links[other]];
      if (other < 0) {
        [links[corner], heads[from]] = [heads[from], corner];
        continue;
      }
      if (before < 0) heads[to] = links[other];
      else links[before] = links[other];
      second.fromArray(normals, other - (other % 3));
      if (first.lengthSq() * second.lengthSq() > 0) visit(vertexAt(corner), following(corner), first, second);
    }
  }
  for (const head of heads)
    for (let corner = head; corner >= 0; corner = links[corner])
      visit(vertexAt(corner), following(corner), first.fromArray(normals, corner - (corner % 3)), null);
}

/** Some of a mesh's vertices, with all that moves them. A cap's rank is in `uvs1`. */
function gathered(values: GeometryData, vertices: readonly number[]): GeometryData {
  const pick = <T extends Float32Array | Uint16Array>(array: T, size: number): T => {
    const out = new (array.constructor as new (length: number) => T)(vertices.length * size);
    for (let i = 0; i < out.length; i++) out[i] = array[vertices[Math.floor(i / size)] * size + (i % size)];
    return out;
  };
  const { origin, positions, normals, uvs1, joints, weights, morphs } = values;
  return {
    topology: 'lines',
    origin,
    positions: pick(positions, 3),
    normals: normals && pick(normals, 3),
    uvs1: uvs1 && pick(uvs1, 2),
    joints: joints && pick(joints, 4),
    weights: weights && pick(weights, 4),
    morphs: morphs?.map((morph) => ({
      name: morph.name,
      positions: pick(morph.positions, 3),
      normals: morph.normals && pick(morph.normals, 3),
    })),
  };
}

function once(make: (values: GeometryData) => GeometryData): (values: GeometryData) => Geometry {
  const made = new WeakMap<GeometryData, Geometry>();
  return (values) => {
    const result = made.get(values) ?? new Geometry(make(values));
    made.set(values, result);
    return result;
  };
}

/** A line along each crease and border of a mesh. */
export const creasesOf = once((values) => {
  const vertices: number[] = [];
  forEachEdge(values, (from, to, first, second) => {
    if (!second || first.dot(second) < CREASE) vertices.push(from, to);
  });
  return gathered(values, vertices);
});

/**
 * A quad with no width along each edge that can be part of a silhouette. Its normals and tangents are those of the two
 * faces. Its colours are the edge's direction, then 0 for a vertex that stays, or which end a vertex that moves is at.
 */
export const ribbonsOf = once((values) => {
  const [vertices, normals, tangents, colors, indices]: number[][] = [[], [], [], [], []];
  const [along, point] = [new Vector3(), new Vector3()];
  const flattest = (values.indices?.length ?? values.positions.length / 3) > 3 * MOST_RIBBONED ? CREASE : 1 - 1e-7;
  forEachEdge(values, (from, to, first, second) => {
    along
      .fromArray(values.positions, 3 * to)
      .sub(point.fromArray(values.positions, 3 * from))
      .normalize();
    // A valley is never part of the silhouette.
    if (second && (first.dot(second) > flattest || point.crossVectors(along, first).dot(second) < -1e-6)) return;
    const other = second ?? point.copy(first).negate();
    indices.push(...[0, 1, 2, 2, 1, 3].map((corner) => vertices.length + corner));
    vertices.push(from, to, from, to);
    for (const end of [0, 0, -1, 1]) {
      normals.push(first.x, first.y, first.z);
      tangents.push(other.x, other.y, other.z, 1);
      colors.push(along.x, along.y, along.z, end);
    }
  });
  return {
    ...gathered(values, vertices),
    topology: 'triangles',
    normals: Float32Array.from(normals),
    tangents: Float32Array.from(tangents),
    colors: Float32Array.from(colors),
    indices: Uint32Array.from(indices),
  };
});
