import type { Faults } from '../../../../files/faults.ts';
import { latin1, viewOf } from '../../../../files/images/inspect.ts';
import { gridIndices } from '../../corrections.ts';
import type { WarpMesh } from '../../types.ts';
import { MeshBuilder, type MeshReader } from './mesh.ts';

/** Three floats for each point of a grid, in the file's order. */
export interface FloatMap {
  columns: number;
  rows: number;
  at(column: number, row: number): number[];
}

/** A map with a point for each pixel is thinned to this many on a side. */
const FINEST = 513;

export function readFloatMap(bytes: Uint8Array, faults: Faults): FloatMap {
  const header = /^PF\s+(\d+)\s+(\d+)\s+([-+]?[\d.]+(?:e[-+]?\d+)?)[ \t]*(\r?\n|\s)/.exec(latin1(bytes, 0, 100));
  if (!header) throw faults.malformed('byte 0', 'it does not start as a PFM of three channels does');
  const [columns, rows, scale] = header.slice(1).map(Number);
  if (columns < 2 || rows < 2) throw faults.malformed('byte 3', `a grid cannot have ${columns} by ${rows} points`);
  const start = header[0].length;
  if (bytes.length < start + columns * rows * 12)
    throw faults.truncated(`byte ${bytes.length}`, `${columns} by ${rows} points do not fit`);
  const view = viewOf(bytes);
  const at = (column: number, row: number): number[] =>
    [0, 4, 8].map((channel) => view.getFloat32(start + (row * columns + column) * 12 + channel, scale < 0));
  return { columns, rows, at };
}

/** The map's points, thinned, each with its place in the grid from 0 to 1. */
export function samplesOf({ columns, rows, at }: FloatMap): { s: number; t: number; point: number[] }[] {
  const [across, down] = [columns, rows].map((count) => {
    const length = Math.min(count, FINEST);
    return Array.from({ length }, (_, i) => Math.round((i * (count - 1)) / (length - 1)));
  });
  return down.flatMap((row) =>
    across.map((column) => ({ s: column / (columns - 1), t: row / (rows - 1), point: at(column, row) })),
  );
}

/** `vertex` gives x, y, u and v for a point and its place in the grid. */
export function warpOfMap(
  map: FloatMap,
  faults: Faults,
  vertex: (point: number[], s: number, t: number) => [number, number, number, number],
): WarpMesh {
  const mesh = new MeshBuilder(faults);
  for (const { point, s, t } of samplesOf(map)) mesh.add(...vertex(point, s, t));
  return mesh.finish(gridIndices(Math.min(map.columns, FINEST), Math.min(map.rows, FINEST)));
}

/**
 * MPCDI's: each point is the place in the picture that the projector shows there. Those made for SGCT hold instead how
 * far each place of the picture moves, with Y up, and so they lie about 0 and not about a half.
 */
export const readMpcdiPfm: MeshReader = (bytes, faults) => {
  const map = readFloatMap(bytes, faults);
  const points = samplesOf(map).filter(({ point }) => Number.isFinite(point[0] + point[1]));
  const mean = (axis: number): number => points.reduce((sum, { point }) => sum + point[axis], 0) / points.length;
  const holdsMoves = Math.max(Math.abs(mean(0)), Math.abs(mean(1))) < 0.2;
  return { warp: warpOfMap(map, faults, ([x, y], s, t) => (holdsMoves ? [s + x, t - y, s, t] : [s, t, x, y])) };
};

/** For SGCT's TextureMappedProjection: the place in the picture, with Y up. */
export const readTexturePfm: MeshReader = (bytes, faults) => ({
  warp: warpOfMap(readFloatMap(bytes, faults), faults, ([x, y], s, t) => [s, t, x, 1 - y]),
});

/** SGCT's other: where each texel goes, for two eyes side by side. Like SGCT, it takes the left half for both. */
export const readEyesPfm: MeshReader = (bytes, faults) => {
  const whole = readFloatMap(bytes, faults);
  const map = { ...whole, columns: Math.max(2, whole.columns >> 1) };
  const centred = (share: number, count: number): number => (share * (count - 1) + 0.5) / count;
  return {
    // Exporters leave zeros where a texel misses the projector.
    warp: warpOfMap(map, faults, ([x, y], s, t) => [
      x === 0 && y === 0 ? Number.NaN : x,
      1 - y,
      centred(s, map.columns),
      centred(t, map.rows),
    ]),
  };
};
