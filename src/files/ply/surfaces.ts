import { NumberList } from '../numbers.ts';
import { type CornerValues, evenStarts, type Soup } from '../soup/soup.ts';
import { CORNERS, colorsOf, columnsOf, EDGE, interleaved, NORMAL, UV, vectorsOf } from './attributes.ts';
import type { Column, Table } from './body.ts';

/** The index -1, which starts another strip. */
const RESTART = 0xffffffff;

type Polygons = Pick<Soup, 'corners' | 'starts' | 'topology'>;

function unrolled({ values, starts = new Uint32Array(1) }: Column): Polygons {
  const corners = new NumberList(Uint32Array, values.length * 3);
  for (let row = 0; row + 1 < starts.length; row++) {
    for (let at = starts[row], first = at; at < starts[row + 1]; at++) {
      if (values[at] === RESTART) first = at + 1;
      if (at < first + 2) continue;
      const odd = (at - first) % 2;
      const triangle = [values[at - 2 + odd], values[at - 1 - odd], values[at]];
      // Strips are joined by triangles with no area.
      if (triangle.every((vertex, i) => vertex !== triangle[(i + 1) % 3]))
        for (const vertex of triangle) corners.push(vertex);
    }
  }
  return { corners: corners.values, starts: evenStarts(corners.length / 3, 3) };
}

/** For each corner, what `indexOf` says of it. */
function byCorner({ corners, starts }: Polygons, indexOf: (face: number, corner: number) => number): Int32Array {
  const indices = new Int32Array(corners.length);
  for (let face = 0; face + 1 < starts.length; face++)
    for (let at = starts[face]; at < starts[face + 1]; at++) indices[at] = indexOf(face, at - starts[face]);
  return indices;
}

/** What faces say of their corners, which comes before what vertices say. */
function ofFaces(faces: Table, polygons: Polygons, hasVertexColors: boolean): Partial<Soup> {
  const own: Partial<Soup> = { parts: columnsOf(faces, [['texnumber']])?.[0].values };
  const [{ values, starts } = { values: [], starts: undefined }] = columnsOf(faces, [['texcoord']], true) ?? [];
  if (starts && values.length > 0) {
    const pairOf = (face: number, corner: number): number =>
      starts[face] + corner * 2 < starts[face + 1] ? Math.floor(starts[face] / 2) + corner : -1;
    own.uvs = { values, stride: 2, indices: byCorner(polygons, pairOf) };
  }
  const colors = hasVertexColors ? undefined : colorsOf(faces);
  if (colors) own.colors = { values: colors, stride: 4, indices: byCorner(polygons, (face) => face) };
  return own;
}

/** The faces, strips and edges of a file; none for a cloud of points. */
export function soupsOf(
  tables: Map<string, Table>,
  vertices: Table,
  positions: Soup['positions'],
): [name: string, Soup][] {
  const [faces] = columnsOf(tables.get('face'), CORNERS, true) ?? [];
  const [strips] = columnsOf(tables.get('tristrips'), CORNERS, true) ?? [];
  const edges = columnsOf(tables.get('edge'), EDGE);
  if (![faces, strips, edges?.[0]].some((column) => column?.values.length)) return [];
  const [normals, uvs, colors] = [vectorsOf(vertices, NORMAL), vectorsOf(vertices, UV), colorsOf(vertices)];
  const soupOf = (polygons: Polygons): Soup => {
    const at = (stride: number, values?: Float32Array): CornerValues | undefined =>
      values && { values, stride, indices: polygons.corners };
    return { ...polygons, positions, normals: at(3, normals), uvs: at(2, uvs), colors: at(4, colors) };
  };
  const soups: [string, Soup][] = [];
  if (faces?.values.length) {
    const polygons = { corners: faces.values as Uint32Array, starts: faces.starts as Uint32Array };
    // MeshLab writes white vertices beside coloured faces.
    const hasVertexColors = colors?.some((value, at) => value !== colors[at % 4]) ?? false;
    soups.push(['mesh', { ...soupOf(polygons), ...ofFaces(tables.get('face') as Table, polygons, hasVertexColors) }]);
  }
  if (strips?.values.length) soups.push(['mesh', soupOf(unrolled(strips))]);
  if (edges?.[0].values.length) {
    const corners = interleaved(Uint32Array, edges);
    const lines = soupOf({ topology: 'lines', corners, starts: evenStarts(corners.length / 2, 2) });
    soups.push(['lines', { ...lines, normals: undefined, uvs: undefined }]);
  }
  return soups;
}
