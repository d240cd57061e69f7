import { Vector3 } from 'three';
import { LIMITS } from '../limits.ts';
import type { Element } from '../xml.ts';
import { type ColladaDocument, numbersOf, type Table } from './document.ts';
import { triangulateWithHoles } from './holes.ts';

export const SURFACES = ['triangles', 'polylist', 'polygons', 'tristrips', 'trifans'];
export const LINES = ['lines', 'linestrips'];

/** An input of a primitive: a table, and which of each corner's indices is a row of it. */
export interface Stream {
  table: Table;
  offset: number;
}

export type Attribute = 'positions' | 'normals' | 'uvs' | 'uvs1' | 'colors';

/** A primitive, as plain polygons or chains. */
export interface Primitive {
  streams: Partial<Record<Attribute, Stream>> & { positions: Stream };
  /** `width` for each corner. */
  indices: ArrayLike<number>;
  width: number;
  /** The corners of each polygon. */
  sizes: ArrayLike<number>;
  /** The `set` of its second texture coordinates. */
  secondSet: string | undefined;
}

export function readPrimitive(element: Element, mesh: Element, document: ColladaDocument): Primitive {
  const streams: Partial<Record<Attribute, Stream>> = {};
  let width = 1;
  let secondSet: string | undefined;
  for (const outer of element.all('input')) {
    const offset = Number(outer.attributes.offset ?? 0);
    if (!(Number.isInteger(offset) && offset >= 0 && offset < 1000))
      throw document.fault(outer, `has the offset ${outer.attributes.offset}`);
    width = Math.max(width, offset + 1);
    const isVertex = outer.attributes.semantic === 'VERTEX';
    const vertices = isVertex ? (mesh.child('vertices') ?? document.sourceOf(outer, mesh)) : undefined;
    for (const input of vertices?.all('input') ?? [outer]) {
      const uvs = streams.uvs ? 'uvs1' : 'uvs';
      const names: Record<string, Attribute> = {
        POSITION: 'positions',
        NORMAL: 'normals',
        COLOR: 'colors',
        TEXCOORD: uvs,
      };
      const { semantic = '', set } = input.attributes;
      if (!Object.hasOwn(names, semantic) || streams[names[semantic]]) continue;
      streams[names[semantic]] = { table: document.table(document.sourceOf(input, mesh)), offset };
      if (names[semantic] === 'uvs1') secondSet = set;
    }
  }
  const { positions } = streams;
  if (!positions) throw document.fault(element, 'has no positions');
  return { streams: { ...streams, positions }, width, secondSet, ...polygonsOf(element, positions, width, document) };
}

function polygonsOf(
  element: Element,
  positions: Stream,
  width: number,
  document: ColladaDocument,
): Pick<Primitive, 'indices' | 'sizes'> {
  function listOf(list: Element | undefined, group = 1): Float64Array {
    const numbers = numbersOf(list);
    if (numbers.length % (width * group) === 0) return numbers;
    throw document.fault(list ?? element, `has ${numbers.length} indices, which are not in groups of ${width * group}`);
  }
  const lists = element.all('p');
  if (element.name === 'polylist') {
    const [indices, sizes] = [listOf(lists[0]), numbersOf(element.child('vcount'))];
    let sum = 0;
    for (const size of sizes) sum += Number.isInteger(size) && size >= 0 ? size : Number.NaN;
    if (sum * width === indices.length) return { indices, sizes };
    throw document.fault(element, `lists ${indices.length / width} corners, but its <vcount> adds up to ${sum}`);
  }
  const size = element.name === 'triangles' ? 3 : element.name === 'lines' ? 2 : 0;
  if (size > 0 && lists.length === 1) {
    const indices = listOf(lists[0], size);
    return { indices, sizes: new Uint8Array(indices.length / width / size).fill(size) };
  }

  const indices: number[] = [];
  const sizes: number[] = [];
  function add(list: ArrayLike<number>, corners: number[]): void {
    for (const corner of corners) for (let i = 0; i < width; i++) indices.push(list[corner * width + i]);
    sizes.push(corners.length);
  }
  const run = (from: number, length: number) => Array.from({ length }, (_, i) => from + i);
  for (const each of lists) {
    const list = listOf(each, size || 1);
    const count = list.length / width;
    if (element.name === 'tristrips')
      for (let i = 2; i < count; i++) add(list, i % 2 ? [i - 1, i - 2, i] : [i - 2, i - 1, i]);
    else if (element.name === 'trifans') for (let i = 2; i < count; i++) add(list, [0, i - 1, i]);
    else for (let i = 0; i < count; i += size || count) add(list, run(i, size || count));
  }
  for (const holed of element.all('ph')) {
    const rings = [holed.child('p'), ...holed.all('h')].map((ring) => [...listOf(ring)]);
    const list = rings.flat();
    if (list.length / width > LIMITS.polygonCorners)
      document.faults.limit('polygonCorners', list.length / width, '<ph>');
    let start = 0;
    const starts = rings.map(({ length }) => (start += length / width)).slice(0, -1);
    const { values, stride } = positions.table;
    const points = run(0, start).map((corner) =>
      new Vector3().fromArray(values, list[corner * width + positions.offset] * stride),
    );
    if (!points.every((point) => Number.isFinite(point.length())))
      throw document.fault(holed, 'uses a vertex that is not there');
    const triangles =
      start > 2
        ? triangulateWithHoles(
            points,
            [...new Set(starts)].filter((at) => at < start),
          )
        : [];
    for (let i = 0; i < triangles.length; i += 3) add(list, triangles.slice(i, i + 3));
  }
  return { indices, sizes };
}
