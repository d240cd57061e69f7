// One square of a quadtree as a mesh. It runs in the worker.
import type { GeometryData } from '../../../geometry/geometry.ts';
import { stepsOf, writeCells, writeNormal } from '../grid.ts';
import { type Heights, within } from '../heights.ts';
import { occluderOf } from './occluder.ts';

/** Cells along a side, at every level. */
export const CHUNK = 32;
/** Beyond its edge, for the normals of the next level and for its occluder. */
const MARGIN = 4;

/** Of a whole chunk, with its walls. */
export const [CHUNK_VERTICES, CHUNK_INDICES] = [(CHUNK + 1) * (CHUNK + 5), 6 * CHUNK * (CHUNK + 4)];

/** Level 0 is the finest, and each is twice as wide as the last. */
export interface ChunkPlace {
  readonly level: number;
  readonly column: number;
  readonly row: number;
}

export interface ChunkData {
  /**
   * Its `uvs` are X and Z in the terrain's space. Its `colors` say what a vertex becomes at the next level: the change of height,
   * the normal's X and Z, and then its own level, which is a half more at the foot of the land's rim.
   */
  readonly mesh: GeometryData;
  readonly occluder: Uint32Array | null;
}

/** Samples each height only once. */
function remembering(
  heights: Heights,
  left: number,
  top: number,
  step: number,
): (column: number, row: number) => number {
  const side = CHUNK + 2 * MARGIN + 1;
  const known = new Float32Array(side * side).fill(Number.NaN);
  return (column, row) => {
    const [across, down] = [(column - left) / step + MARGIN, (row - top) / step + MARGIN];
    if (!Number.isInteger(across) || !Number.isInteger(down) || across < 0 || down < 0)
      return heights.sample(column, row);
    const at = down * side + across;
    if (Number.isNaN(known[at])) known[at] = heights.sample(column, row);
    return known[at];
  };
}

/** For each line of vertices: the two of the next level that it lies between, and how far along. */
function spansOf(lines: readonly number[]): [number, number, number][] {
  return lines.map((line, i) => {
    const isKept = i % 2 === 0 || i === lines.length - 1;
    return isKept ? [i, i, 0] : [i - 1, i + 1, (line - lines[i - 1]) / (lines[i + 1] - lines[i - 1])];
  });
}

/** The vertices of its west, south, east and north edges, in the order that makes a wall below them face outwards. */
function edgesOf(across: number, down: number): number[][] {
  const [last, along] = [across * down - 1, (count: number) => Array.from({ length: count }, (_, i) => i)];
  return [
    along(down).map((i) => i * across),
    along(across).map((i) => (down - 1) * across + i),
    along(down).map((i) => last - i * across),
    along(across).map((i) => across - 1 - i),
  ];
}

/**
 * Morphing makes neighbours meet exactly. Walls hang from its edges too, for the moments when a neighbour is still being built.
 * At the rim of the land they go down to `floor`.
 */
export function buildChunk(heights: Heights, { level, column, row }: ChunkPlace, floor: number): ChunkData {
  const step = 2 ** level;
  const [left, top] = [column * CHUNK * step, row * CHUNK * step];
  const [right, bottom] = [heights.clamp(left + CHUNK * step, 0), heights.clamp(top + CHUNK * step, 1)];
  const [columns, rows] = [stepsOf(left, right, step), stepsOf(top, bottom, step)];
  const [across, down, west, north] = [columns.length, rows.length, heights.xOf(left), heights.zOf(top)];
  const [onTop, count] = [across * down, across * down + 2 * (across + down)];
  const [positions, normals, uvs, colors] = [3, 3, 2, 4].map((size) => new Float32Array(count * size));
  const [coarse, sample] = [new Float32Array(onTop * 3), remembering(heights, left, top, step)];
  const [columnSpans, rowSpans] = [spansOf(columns), spansOf(rows)];
  let lowest = Infinity;
  for (let j = 0, at = 0; j < down; j++) {
    for (let i = 0; i < across; i++, at++) {
      uvs[at * 2] = heights.xOf(columns[i]);
      uvs[at * 2 + 1] = heights.zOf(rows[j]);
      positions[at * 3] = heights.xOf(columns[i]) - west;
      positions[at * 3 + 1] = sample(columns[i], rows[j]);
      positions[at * 3 + 2] = heights.zOf(rows[j]) - north;
      lowest = Math.min(lowest, positions[at * 3 + 1]);
      writeNormal(heights, sample, [columns[i], rows[j], step], normals, at * 3);
      if (columnSpans[i][2] + rowSpans[j][2] === 0)
        writeNormal(heights, sample, [columns[i], rows[j], 2 * step], coarse, at * 3);
    }
  }
  for (let j = 0, at = 0; j < down; j++) {
    for (let i = 0; i < across; i++, at++) {
      const [w, e, u] = columnSpans[i];
      const [n, s, v] = rowSpans[j];
      const between = (values: Float32Array, axis: number): number =>
        within(
          values[(n * across + w) * 3 + axis],
          values[(n * across + e) * 3 + axis],
          values[(s * across + w) * 3 + axis],
          values[(s * across + e) * 3 + axis],
          u,
          v,
        );
      colors[at * 4] = between(positions, 1) - positions[at * 3 + 1];
      colors[at * 4 + 1] = between(coarse, 0);
      colors[at * 4 + 2] = between(coarse, 2);
      colors[at * 4 + 3] = level;
    }
  }

  const indices = new Uint16Array(6 * ((across - 1) * (down - 1) + 2 * (across + down - 2)));
  const atRim = [left === heights.first, bottom === heights.last[1], right === heights.last[0], top === heights.first];
  const hem = Math.max(lowest - (CHUNK / 4) * step * Math.max(...heights.relief.spacing), floor);
  let [corner, below] = [writeCells(indices, across, down), onTop];
  for (const [side, edge] of edgesOf(across, down).entries()) {
    for (const [i, above] of edge.entries()) {
      positions.set([positions[above * 3], atRim[side] ? floor : hem, positions[above * 3 + 2]], below * 3);
      normals.copyWithin(below * 3, above * 3, above * 3 + 3);
      uvs.copyWithin(below * 2, above * 2, above * 2 + 2);
      colors.copyWithin(below * 4, above * 4, above * 4 + 4).fill(0, below * 4, below * 4 + 1);
      if (atRim[side]) colors[below * 4 + 3] += 0.5;
      if (i > 0) {
        indices.set([edge[i - 1], below - 1, below, edge[i - 1], below, above], corner);
        corner += 6;
      }
      below++;
    }
  }
  return {
    mesh: { topology: 'triangles', origin: [west, 0, north], positions, normals, uvs, colors, indices },
    occluder: occluderOf({ heights, sample, columns, rows, step, colors }),
  };
}
