import { ATTRIBUTE_SIZES, type AttributeName, type Geometry, type GeometryData } from '../../geometry/geometry.ts';

/** A geometry in the form that is sent to the GPU. */
export type VertexArrays = Pick<GeometryData, AttributeName | 'indices'>;

/** How triangles are drawn: as they are, as their edges, or twice over with the reversed copy first. */
export type Form = 'plain' | 'edges' | 'bothSides';

export function cornersOf({ indices, positions }: VertexArrays): number {
  return indices?.length ?? positions.length / 3;
}

/** Points become squares. Nothing is copied that need not be. */
export function arraysOf(geometry: Geometry, form: Form): VertexArrays {
  const { values, cornerCount } = geometry;
  const vertexAt = (corner: number): number => values.indices?.[corner] ?? corner;
  if (form === 'bothSides') {
    const corners = geometry.triangleCount * 3;
    const indices = new Uint32Array(corners * 2);
    for (let i = 0; i < corners; i++) indices[corners + i] = indices[corners - 1 - i] = vertexAt(i);
    return { ...values, indices };
  }
  if (form === 'edges') {
    const edges = [0, 1, 1, 2, 2, 0];
    const indices = new Uint32Array(geometry.triangleCount * 6).map((_, i) =>
      vertexAt(Math.floor(i / 6) * 3 + edges[i % 6]),
    );
    return { ...values, indices };
  }
  if (values.topology !== 'points') return values;

  const square = [0, 1, 2, 2, 1, 3];
  const indices = new Uint32Array(cornerCount * 6).map((_, i) => Math.floor(i / 6) * 4 + square[i % 6]);
  const arrays: VertexArrays = { positions: values.positions, indices };
  for (const [name, size] of Object.entries(ATTRIBUTE_SIZES) as [AttributeName, number][]) {
    const source = values[name];
    if (!source) continue;
    arrays[name] = new Float32Array(cornerCount * 4 * size).map(
      (_, i) => source[vertexAt(Math.floor(i / size) >> 2) * size + (i % size)],
    );
  }
  return arrays;
}
