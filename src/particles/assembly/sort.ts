import { all, dot, mad } from './lanes';

/** Depth is cut into this many slices for each record, up to a most. */
const SLICES_EACH = 16;
const MOST_SLICES = 4096;
const STARTS = memory.data(MOST_SLICES * 4);

/** Writes how near each record is, and returns the least and the most in lanes 0 and 1. */
function measure(records: usize, count: i32, step: usize, x: f32, y: f32, z: f32, parallel: bool, out: usize): v128 {
  const last = records + step * (count - 1);
  let least = all(f32.MAX_VALUE);
  let most = all(-f32.MAX_VALUE);
  for (let i = 0; i < count; i += 4) {
    const at = records + step * i;
    const a = v128.load(at);
    const b = v128.load(min(at + step, last));
    const c = v128.load(min(at + 2 * step, last));
    const d = v128.load(min(at + 3 * step, last));
    const xyAb = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const xyCd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const zs = v128.shuffle<f32>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 0, 1, 4, 5);
    const dx = f32x4.sub(v128.shuffle<f32>(xyAb, xyCd, 0, 1, 4, 5), all(x));
    const dy = f32x4.sub(v128.shuffle<f32>(xyAb, xyCd, 2, 3, 6, 7), all(y));
    const dz = f32x4.sub(zs, all(z));
    const nearness = parallel
      ? dot(dx, dy, dz, all(x), all(y), all(z))
      : f32x4.neg(f32x4.sqrt(dot(dx, dy, dz, dx, dy, dz)));
    v128.store(out + (i << 2), nearness);
    least = f32x4.pmin(least, nearness);
    most = f32x4.pmax(most, nearness);
  }
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  most = f32x4.pmax(most, v128.shuffle<f32>(most, most, 2, 3, 0, 1));
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 1, 0, 1, 0));
  return v128.shuffle<f32>(least, f32x4.pmax(most, v128.shuffle<f32>(most, most, 1, 0, 1, 0)), 0, 4, 0, 4);
}

/**
 * Copies records to `out`, farthest first: from a point, or if `parallel` against a direction that points at the eye.
 * Those in one slice of depth keep their order. `work` needs 4 bytes for each, and 12 more.
 */
export function sort(
  records: usize,
  count: i32,
  texels: i32,
  x: f32,
  y: f32,
  z: f32,
  parallel: bool,
  work: usize,
  out: usize,
): void {
  const step = (texels as usize) << 4;
  const slices = min(count * SLICES_EACH, MOST_SLICES);
  const range = measure(records, count, step, x, y, z, parallel, work);
  const least = f32x4.extract_lane(range, 0);
  const scale = all(((slices - 1) as f32) / max(f32x4.extract_lane(range, 1) - least, 1e-20));
  for (let i = 0; i < count; i += 4) {
    // Adding 2^23 leaves a whole number in the low bits. Whatever a NaN leaves is kept in range too.
    const rounded = mad(f32x4.sub(v128.load(work + (i << 2)), all(least)), scale, all(8388608));
    v128.store(
      work + (i << 2),
      i32x4.shl(i32x4.min_u(v128.and(rounded, i32x4.splat(0xffff)), i32x4.splat(slices - 1)), 2),
    );
  }

  memory.fill(STARTS, 0, slices << 2);
  for (let i = 0; i < count; i++) {
    const slice = load<u32>(work + (i << 2));
    store<u32>(slice, load<u32>(slice, STARTS) + 1, STARTS);
  }
  let start = out;
  for (let slice = 0; slice < slices << 2; slice += 4) {
    const size = load<usize>(slice, STARTS);
    store<usize>(slice, start, STARTS);
    start += size * step;
  }
  for (let i = 0, from = records; i < count; i++, from += step) {
    const slice = load<u32>(work + (i << 2));
    const to = load<usize>(slice, STARTS);
    store<usize>(slice, to + step, STARTS);
    v128.store(to, v128.load(from));
    if (texels === 2) v128.store(to, v128.load(from, 16), 16);
  }
}
