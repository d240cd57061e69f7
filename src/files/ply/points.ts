import type { GeometryData } from '../../geometry/geometry.ts';
import { writeUnit } from '../../geometry/normals.ts';
import { srgbToLinear } from '../color.ts';
import { LARGEST_COORDINATE } from '../limits.ts';
import { clamp } from '../model-data.ts';
import { recentre } from '../recentre.ts';
import { Slabs } from '../slabs.ts';

/** Takes over the arrays. Depth cameras write NaN where they saw nothing, and those points are left out. */
export function pointCloud(
  positions: Float32Array | Float64Array,
  colors?: Float32Array,
  normals?: Float32Array,
): GeometryData {
  let count = 0;
  for (let point = 0, at = 0; at < positions.length; point++, at += 3) {
    if (!(Math.abs(positions[at]) + Math.abs(positions[at + 1]) + Math.abs(positions[at + 2]) <= LARGEST_COORDINATE))
      continue;
    if (count < point) {
      positions.copyWithin(count * 3, at, at + 3);
      normals?.copyWithin(count * 3, at, at + 3);
      colors?.copyWithin(count * 4, point * 4, point * 4 + 4);
    }
    count++;
  }
  const geometry: GeometryData = { topology: 'points', ...recentre(positions.subarray(0, count * 3), new Slabs()) };
  if (colors) {
    for (let i = 0; i < count * 4; i++) colors[i] = (i & 3) === 3 ? 1 : srgbToLinear(clamp(colors[i] || 0));
    // A scan's colours already hold its lighting.
    return { ...geometry, colors: colors.subarray(0, count * 4) };
  }
  let usable = 0;
  for (let i = 0; normals && i < count; i++) {
    if (writeUnit(normals, i, normals[i * 3], normals[i * 3 + 1], normals[i * 3 + 2])) usable++;
    else normals.set([0, 1, 0], i * 3);
  }
  return usable > 0 ? { ...geometry, normals: normals?.subarray(0, count * 3) } : geometry;
}
