import { Vector2 } from 'three';
import { CycloramaError } from '../../core/errors.ts';
import { field, invalid, type Json, typedNumbers } from '../../core/fields.ts';
import type { Vec2 } from '../../core/math.ts';
import { type JsonObject, own } from '../../saving/world/json.ts';
import { channels, custom, numbers, read, sides } from './fields.ts';
import { checkLimit } from './limits.ts';
import type { Correction, Mask, WarpMesh } from './types.ts';

/** Two triangles for each cell of a grid whose vertices come in rows, but for those with a vertex that `has` refuses. */
export function gridIndices(columns: number, rows: number, has = (_vertex: number) => true): Uint32Array {
  const indices = new Uint32Array((columns - 1) * (rows - 1) * 6);
  let count = 0;
  const add = (a: number, b: number, c: number): void => {
    if (!has(a) || !has(b) || !has(c)) return;
    indices[count++] = a;
    indices[count++] = b;
    indices[count++] = c;
  };
  for (let row = 0; row < rows - 1; row++) {
    for (let corner = row * columns; corner < (row + 1) * columns - 1; corner++) {
      add(corner, corner + 1, corner + columns + 1);
      add(corner, corner + columns + 1, corner + columns);
    }
  }
  return indices.slice(0, count);
}

/** The places of a regular grid's vertices, from 0 to 1. */
export function gridPlaces(columns: number, rows: number): Float32Array {
  return Float32Array.from({ length: columns * rows * 2 }, (_, i) =>
    i % 2 ? Math.floor((i >> 1) / columns) / (rows - 1) : ((i >> 1) % columns) / (columns - 1),
  );
}

function refuseName(input: unknown, place: string): void {
  if (typeof input !== 'string') return;
  const remedy = 'Open the description as a file, with loadDisplay.';
  throw new CycloramaError('invalid-value', 'only a display file can name another file', { place, remedy });
}

const floats = typedNumbers(Float32Array);
const WARP = {
  positions: floats,
  uvs: field.optional(floats),
  colors: field.optional(floats),
  indices: field.optional(typedNumbers(Float64Array)),
  grid: field.optional(
    numbers<Vec2>([2, 2], 'columns and rows, from 2', (all) => all.every((n) => Number.isInteger(n) && n >= 2)),
  ),
};

/** Vertices on a side, enough for straight lines to stay straight within a pixel. */
const KEYSTONE_SIDE = 33;
const CORNERS = numbers(
  [0, 0, 1, 0, 0, 1, 1, 1],
  'x and y of the top left, top right, bottom left and bottom right',
  () => true,
);

/** The picture in perspective, as a projector that stands askew needs it. */
function keystoneOf(input: unknown, path: string): WarpMesh {
  const corners = read({ keystone: CORNERS }, input, path).keystone;
  const [a, b, c, d] = [0, 2, 4, 6].map((at) => new Vector2().fromArray(corners, at));
  const area = (p: Vector2, q: Vector2, r: Vector2): number => q.clone().sub(p).cross(r.clone().sub(p));
  // A perspective map is a blend of the corners, each weighted by the triangle of the other three.
  const weights = [area(b, d, c), area(a, d, c), area(a, b, d), area(a, b, c)];
  if (!weights.every((weight) => weight * weights[0] > 0))
    throw invalid(
      `${path}.keystone`,
      'the corners of a convex shape: top left, top right, bottom left, bottom right',
      corners,
    );
  const uvs = gridPlaces(KEYSTONE_SIDE, KEYSTONE_SIDE);
  const positions = uvs.map((_, i) => {
    const [u, v] = uvs.subarray(i - (i % 2));
    const shares = [(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v].map((share, k) => share * weights[k]);
    return shares.reduce((sum, share, k) => sum + share * corners[2 * k + (i % 2)], 0) / shares.reduce((x, y) => x + y);
  });
  return { positions, uvs, colors: null, indices: gridIndices(KEYSTONE_SIDE, KEYSTONE_SIDE) };
}

function warpOf(input: unknown, path: string): WarpMesh {
  refuseName(input, path);
  if (own(input as Json, 'keystone') !== undefined) return keystoneOf(input, path);
  const { positions, grid, colors, ...given } = read(WARP, input, path);
  const count = grid ? grid[0] * grid[1] : Math.floor(positions.length / 2);
  checkLimit('vertices', count, { place: path });
  const counted = (key: string, values: Float32Array | null, each: number): Float32Array => {
    if (values?.length === count * each) return values;
    throw invalid(`${path}.${key}`, `${each} numbers for each of ${count} vertices`, values);
  };
  counted('positions', positions, 2);
  const uvs = counted('uvs', given.uvs ?? (grid && gridPlaces(...grid)), 2);
  const indices = given.indices ?? (grid && gridIndices(...grid));
  if (!indices?.length || indices.length % 3 || indices.some((i) => !(Number.isInteger(i) && i >= 0 && i < count)))
    throw invalid(`${path}.indices`, `three numbers below ${count} for each triangle, or a grid`, indices);
  checkLimit('triangles', indices.length / 3, { place: path });
  return { positions, uvs, colors: colors && counted('colors', colors, 3), indices: new Uint32Array(indices) };
}

function maskOf(input: unknown, path: string): Mask {
  refuseName(input, path);
  const side = field.number({ default: 1, min: 1, integer: true });
  const { width, height, data } = read({ width: side, height: side, data: field.bytes() }, input, path);
  checkLimit('maskSide', Math.max(width, height), { place: path });
  if (data.length !== width * height * 4) throw invalid(`${path}.data`, '4 bytes for each pixel', data);
  return { width, height, data };
}

const mask = field.optional(custom<Mask | null>(null, maskOf));
const CORRECTION = {
  warp: field.optional(custom<WarpMesh | null>(null, warpOf)),
  gain: channels(1, 16),
  gamma: field.optional(field.number({ min: 0.1, max: 10 })),
  overlap: sides('each at most 1', (a, b) => a <= 1 && b <= 1),
  blend: mask,
  blackLevel: channels(0, 1),
  blackMask: mask,
};

/** What a path in a correction stands for. `aspect` is the screen's width over its height. */
export type Lookup = (reference: string, kind: 'warp' | 'mask', aspect: number) => unknown;

export function correctionOf(input: JsonObject, path: string, aspect: number, lookup?: Lookup): Correction {
  const given: Record<string, unknown> = { ...input };
  for (const key of ['warp', 'blend', 'blackMask']) {
    const reference = input[key];
    if (lookup && typeof reference === 'string') given[key] = lookup(reference, key === 'warp' ? key : 'mask', aspect);
  }
  return read(CORRECTION, given, path);
}
