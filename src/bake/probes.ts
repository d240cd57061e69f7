// A grid of probes, each the irradiance along the six axes. Lamps shine on what moves live, so they hold all but that.
import { type Box3, Vector3 } from 'three';
import { POINT } from './protocol.ts';

export interface Grid {
  readonly corner: Vector3;
  readonly spacing: Vector3;
  readonly counts: Vector3;
  readonly size: number;
}

/** A probe with more than this share of its rays inside something takes its neighbours' light. */
const BURIED = 0.2;
const MOST_ALONG = 32;

/** Probes stand in the middles of cells, so that the outermost are inside a room's walls. */
export function gridOf(box: Box3, budget: number): Grid {
  const size = box.getSize(new Vector3());
  // A flat scene still has things standing on it.
  size.max(new Vector3().setScalar(Math.max(...size) / 8 || 1));
  const side = Math.cbrt((size.x * size.y * size.z) / budget);
  const counts = size.clone().divideScalar(side).round().clampScalar(2, MOST_ALONG);
  const spacing = size.divide(counts);
  return {
    corner: box.min.clone().addScaledVector(spacing, 0.5),
    spacing,
    counts,
    size: counts.x * counts.y * counts.z,
  };
}

function cellOf({ counts }: Grid, probe: number): number[] {
  return [probe % counts.x, Math.floor(probe / counts.x) % counts.y, Math.floor(probe / counts.x / counts.y)];
}

export function probePoints(grid: Grid): Float32Array {
  const points = new Float32Array(grid.size * 6 * POINT);
  for (let face = 0, at = 0; face < 6; face++)
    for (let probe = 0; probe < grid.size; probe++, at += POINT) {
      new Vector3(...cellOf(grid, probe)).multiply(grid.spacing).add(grid.corner).toArray(points, at);
      points[at + 3 + (face >> 1)] = points[at + 6 + (face >> 1)] = face % 2 ? -1 : 1;
      points[at + POINT - 1] = 1;
    }
  return points;
}

/** Gives buried probes the light of those beside them, from the outside in. `light` is RGB for each point. */
export function fillBuried(grid: Grid, light: Float32Array, insideShare: (point: number) => number): void {
  const faces = [0, 1, 2, 3, 4, 5].map((face) => face * grid.size);
  const all = Array.from({ length: grid.size }, (_, probe) => probe);
  const buried = new Set(
    all.filter((probe) => faces.reduce((sum, face) => sum + insideShare(face + probe), 0) > 6 * BURIED),
  );
  const { x, y } = grid.counts;
  const soundBeside = (probe: number): number[] =>
    cellOf(grid, probe)
      .flatMap((place, axis) =>
        [-1, 1]
          .filter((way) => place + way >= 0 && place + way < grid.counts.getComponent(axis))
          .map((way) => probe + way * [1, x, x * y][axis]),
      )
      .filter((other) => !buried.has(other));
  for (let before = 0; buried.size !== before; ) {
    before = buried.size;
    for (const [probe, lenders] of [...buried].map((probe) => [probe, soundBeside(probe)] as const)) {
      if (lenders.length === 0) continue;
      for (const face of faces)
        for (let i = 0; i < 3; i++)
          light[(face + probe) * 3 + i] =
            lenders.reduce((sum, other) => sum + light[(face + other) * 3 + i], 0) / lenders.length;
      buried.delete(probe);
    }
  }
}
