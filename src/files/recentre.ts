import type { Triple } from './model-data.ts';
import type { Slabs } from './slabs.ts';

/**
 * The origin that a mesh's single-precision positions are stored against. It lies on a power-of-two grid wider than the
 * mesh, so that subtracting it is exact, and a mesh that is already near zero keeps its numbers.
 */
function originOf(positions: Float32Array | Float64Array): Triple {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let i = axis; i < positions.length; i += 3) {
      if (positions[i] < min) min = positions[i];
      if (positions[i] > max) max = positions[i];
    }
    low[axis] = min;
    high[axis] = max;
  }
  const extent = Math.max(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
  if (!(extent > 0)) return positions.length > 0 ? (low as Triple) : [0, 0, 0];
  const step = 2 ** (Math.ceil(Math.log2(extent)) + 1);
  return low.map((min, axis) => Math.round((min + high[axis]) / 2 / step) * step + 0) as Triple;
}

/** Single-precision input is changed in place. */
export function recentre(
  source: Float32Array | Float64Array,
  slabs: Slabs,
): { origin: Triple; positions: Float32Array } {
  const origin = originOf(source);
  const [x, y, z] = origin;
  const positions = source instanceof Float32Array ? source : slabs.floats(source.length);
  for (let i = 0; i < source.length; i += 3) {
    positions[i] = source[i] - x;
    positions[i + 1] = source[i + 1] - y;
    positions[i + 2] = source[i + 2] - z;
  }
  return { origin, positions };
}
