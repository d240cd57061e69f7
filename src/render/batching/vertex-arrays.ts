import { ATTRIBUTE_SIZES, type AttributeName, type Geometry, type GeometryData } from '../../geometry/geometry.ts';

/** A geometry in the form that is sent to the GPU. */
export interface VertexArrays extends Pick<GeometryData, AttributeName | 'indices' | 'joints' | 'weights' | 'morphs'> {
  readonly source: GeometryData;
}

/** How triangles are drawn: as they are, as their edges, or twice over with the reversed copy first. */
export type Form = 'plain' | 'edges' | 'bothSides';

export function cornersOf({ indices, positions }: VertexArrays): number {
  return indices?.length ?? positions.length / 3;
}

/** The vertex of each corner of a derived primitive, among those of its source. */
const EDGES = [0, 1, 1, 2, 2, 0];
const SQUARE = [0, 1, 2, 2, 1, 3];

/** Points become squares. Nothing is copied that need not be, and what an edit left alone is taken from `before`. */
export function arraysOf(geometry: Geometry, form: Form, before: VertexArrays | null): VertexArrays {
  const { values } = geometry;
  const points = values.topology === 'points';
  const arrays: VertexArrays = { ...values, source: values };
  if (form === 'plain' && !points) return arrays;
  const { indices, topology, positions } = before?.source ?? {};
  const sameCorners =
    indices === values.indices && topology === values.topology && positions?.length === values.positions.length;
  arrays.indices = sameCorners ? before?.indices : indicesOf(geometry, form);
  for (const [name, size] of points ? (Object.entries(ATTRIBUTE_SIZES) as [AttributeName, number][]) : []) {
    const array = values[name];
    if (array)
      arrays[name] =
        (sameCorners && before?.source[name] === array && before[name]) || fourTimes(geometry, array, size);
  }
  if (!points) return arrays;
  const { joints, weights, morphs } = values;
  return Object.assign(arrays, {
    joints: joints && fourTimes(geometry, joints, 4),
    weights: weights && fourTimes(geometry, weights, 4),
    morphs: morphs?.map(({ name, positions, normals }) => ({
      name,
      positions: fourTimes(geometry, positions, 3),
      normals: normals && fourTimes(geometry, normals, 3),
    })),
  });
}

function indicesOf({ values: { indices, topology }, cornerCount, triangleCount }: Geometry, form: Form): Uint32Array {
  const out = new Uint32Array((topology === 'points' ? cornerCount : triangleCount) * 6);
  const vertexAt = (corner: number): number => (indices ? indices[corner] : corner);
  const half = out.length / 2;
  if (topology === 'points') {
    for (let i = 0; i < out.length; i++) out[i] = Math.floor(i / 6) * 4 + SQUARE[i % 6];
  } else if (form === 'edges') {
    for (let i = 0; i < out.length; i++) out[i] = vertexAt(Math.floor(i / 6) * 3 + EDGES[i % 6]);
  } else {
    for (let i = 0; i < half; i++) out[half + i] = out[half - 1 - i] = vertexAt(i);
  }
  return out;
}

function fourTimes<T extends Float32Array | Uint16Array>(
  { values: { indices }, cornerCount }: Geometry,
  array: T,
  size: number,
): T {
  const out = new (array.constructor as new (length: number) => T)(cornerCount * 4 * size);
  for (let point = 0; point < cornerCount; point++) {
    const from = (indices ? indices[point] : point) * size;
    for (let k = 0, at = point * 4 * size; k < size; k++, at++) {
      out[at] = out[at + size] = out[at + 2 * size] = out[at + 3 * size] = array[from + k];
    }
  }
  return out;
}
