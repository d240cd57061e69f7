import type { CornerValues, Soup } from '../soup/soup.ts';
import type { Table } from './document.ts';
import type { Attribute, Primitive } from './primitives.ts';

/** Joins a mesh's primitives into one soup, so that what they share is handled once. `parts` has a number for each. */
export function joinPrimitives(primitives: Primitive[], parts: number[]): Soup {
  const polygonCount = primitives.reduce((sum, { sizes }) => sum + sizes.length, 0);
  const starts = new Uint32Array(polygonCount + 1);
  const partOfPolygon = new Uint32Array(polygonCount);
  let polygon = 0;
  for (const [index, { sizes }] of primitives.entries()) {
    partOfPolygon.fill(parts[index], polygon, polygon + sizes.length);
    for (let i = 0; i < sizes.length; i++, polygon++) starts[polygon + 1] = starts[polygon] + sizes[i];
  }
  const join = (attribute: Attribute, size: number) => joinStreams(primitives, attribute, size, starts[polygonCount]);
  const positions = join('positions', 3);
  return {
    positions: positions?.values ?? new Float64Array(0),
    corners: new Uint32Array(positions?.indices.buffer ?? new ArrayBuffer(0)),
    starts,
    parts: partOfPolygon,
    normals: join('normals', 3),
    uvs: join('uvs', 2),
    uvs1: join('uvs1', 2),
    colors: join('colors', 4),
  };
}

/** Rows of exactly `size` numbers. A missing fourth is an alpha of 1. */
export function resized({ values, stride }: Table, size: number): Float64Array {
  if (stride === size) return values;
  const out = new Float64Array((values.length / stride) * size);
  for (let row = 0; row * stride < values.length; row++) {
    for (let i = 0; i < size; i++) out[row * size + i] = i < stride ? values[row * stride + i] : Number(i === 3);
  }
  return out;
}

function joinStreams(
  primitives: Primitive[],
  attribute: Attribute,
  size: number,
  cornerCount: number,
): (CornerValues & { values: Float64Array; indices: Int32Array<ArrayBuffer> }) | undefined {
  const firstRows = new Map<Table, number>();
  let rows = 0;
  for (const { table } of primitives.flatMap(({ streams }) => streams[attribute] ?? [])) {
    if (firstRows.has(table)) continue;
    firstRows.set(table, rows);
    rows += table.values.length / table.stride;
  }
  if (firstRows.size === 0) return undefined;
  const [only] = firstRows.keys();
  const values = firstRows.size === 1 ? resized(only, size) : new Float64Array(rows * size);
  if (firstRows.size > 1) for (const [table, first] of firstRows) values.set(resized(table, size), first * size);
  const indices = new Int32Array(cornerCount).fill(-1);
  let corner = 0;
  for (const { streams, indices: list, width } of primitives) {
    const stream = streams[attribute];
    const first = (stream && firstRows.get(stream.table)) ?? 0;
    if (!stream) corner += list.length / width;
    else
      for (let at = stream.offset; at < list.length; at += width)
        indices[corner++] = list[at] >= 0 ? first + list[at] : -1;
  }
  return { values, stride: size, indices };
}
