// What the properties of a PLY mean, under the names that programs give them.
import type { Column, Table } from './body.ts';

const spellings = (text: string): string[][] => text.split(', ').map((names) => names.split(' '));

export const POSITION = spellings('x y z');
export const NORMAL = spellings('nx ny nz, normal_x normal_y normal_z');
export const UV = spellings('s t, u v, texture_u texture_v, texture_s texture_t');
const COLOR = spellings('red green blue, r g b, diffuse_red diffuse_green diffuse_blue');
const ALPHA = spellings('alpha, a, diffuse_alpha');
export const SPLAT_COLOR = spellings('f_dc_0 f_dc_1 f_dc_2');
export const CORNERS = spellings('vertex_indices, vertex_index');
export const EDGE = spellings('vertex1 vertex2');

export const WANTED: Map<string, Set<string>> = new Map([
  ['vertex', new Set([POSITION, NORMAL, UV, COLOR, ALPHA, SPLAT_COLOR].flat(2))],
  ['face', new Set([CORNERS, COLOR, ALPHA, 'texcoord', 'texnumber'].flat(2))],
  ['tristrips', new Set(CORNERS.flat())],
  ['edge', new Set(EDGE.flat())],
]);

/** The first spelling whose properties are all there. */
export function columnsOf(table: Table | undefined, choices: string[][], areLists = false): Column[] | undefined {
  const isThere = (column?: Column): column is Column => column !== undefined && Boolean(column.starts) === areLists;
  return choices
    .map((names) => names.map((name) => table?.columns.get(name)))
    .find((columns) => columns.every(isThere));
}

export function interleaved<T extends Float32Array | Float64Array | Uint32Array>(
  Type: new (length: number) => T,
  columns: Column[],
  size = columns.length,
): T {
  const out = new Type(columns[0].values.length * size);
  for (const [first, { values }] of columns.entries())
    for (let row = 0, at = first; row < values.length; row++, at += size) out[at] = values[row];
  return out;
}

export function vectorsOf(table: Table, choices: string[][]): Float32Array | undefined {
  const columns = columnsOf(table, choices);
  return columns && interleaved(Float32Array, columns);
}

function largestOf(columns: Column[]): number {
  let largest = 0;
  for (const { values } of columns)
    for (let i = 0; i < values.length; i++) if (values[i] > largest) largest = values[i];
  return largest;
}

/** Bytes run to 255. Other types are used for 0 to 1, 255 or 65,535, and only the values tell which. */
function fullScale(columns: Column[]): number {
  const [{ type }] = columns;
  if (type === 'uint8') return 255;
  const largest = largestOf(columns);
  return type.startsWith('float') && largest < 2 ? 1 : largest < 256 ? 255 : 65_535;
}

/** The constant of the first spherical harmonic. */
const SH0 = 0.5 / Math.sqrt(Math.PI);

/** sRGB and alpha, from 0 to 1. */
export function colorsOf(table: Table | undefined): Float32Array | undefined {
  const plain = columnsOf(table, COLOR);
  const rgb = plain ?? columnsOf(table, SPLAT_COLOR);
  if (!rgb) return undefined;
  const given = columnsOf(table, ALPHA);
  // Programs that have no alpha often write zeros.
  const alpha = given && largestOf(given) > 0 ? given : undefined;
  const colors = interleaved(Float32Array, [...rgb, ...(alpha ?? [])], 4);
  const [scale, offset, opaque] = [plain ? fullScale(rgb) : 1 / SH0, plain ? 0 : 0.5, alpha && fullScale(alpha)];
  for (let at = 0; at < colors.length; at += 4) {
    for (let i = at; i < at + 3; i++) colors[i] = colors[i] / scale + offset;
    colors[at + 3] = opaque ? colors[at + 3] / opaque : 1;
  }
  return colors;
}
