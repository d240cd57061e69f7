const ENDS = memory.data(512 * 4);

function takePlace(bucket: u32): usize {
  const place = load<u32>(ENDS + (bucket << 2));
  store<u32>(ENDS + (bucket << 2), place + 1);
  return place;
}

/**
 * Copies records to `out`, farthest first: from a point, or if `parallel` against a direction that points at the eye.
 * Equals keep their order. `work` needs 12 bytes for each.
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
  const pairs = work + (count << 2);
  let least = f32.MAX_VALUE;
  let most = -f32.MAX_VALUE;
  for (let i = 0; i < count; i++) {
    const at = records + step * i;
    const dx = load<f32>(at) - x;
    const dy = load<f32>(at, 4) - y;
    const dz = load<f32>(at, 8) - z;
    const nearness = parallel ? dx * x + dy * y + dz * z : -Mathf.sqrt(dx * dx + dy * dy + dz * dz);
    store<f32>(work + (i << 2), nearness);
    if (nearness < least) least = nearness;
    if (nearness > most) most = nearness;
  }

  // Two passes of a radix sort, over keys of 16 bits.
  const scale: f32 = most > least ? (65535 as f32) / (most - least) : 0;
  memory.fill(ENDS, 0, 512 * 4);
  for (let i = 0; i < count; i++) {
    const key = min<u32>(((load<f32>(work + (i << 2)) - least) * scale) as u32, 65535);
    store<u32>(work + (i << 2), key);
    takePlace(key & 255);
    takePlace(256 + (key >> 8));
  }
  let start: u32 = 0;
  for (let bucket = 0; bucket < 512; bucket++) {
    if (bucket === 256) start = 0;
    const size = load<u32>(ENDS + (bucket << 2));
    store<u32>(ENDS + (bucket << 2), start);
    start += size;
  }
  for (let i = 0; i < count; i++) {
    const key = load<u32>(work + (i << 2));
    const pair = pairs + (takePlace(key & 255) << 3);
    store<u32>(pair, i);
    store<u32>(pair, key >> 8, 4);
  }
  for (let i = 0; i < count; i++) {
    const from = records + step * load<u32>(pairs + (i << 3));
    const to = out + step * takePlace(256 + load<u32>(pairs + (i << 3), 4));
    v128.store(to, v128.load(from));
    if (texels === 2) v128.store(to, v128.load(from, 16), 16);
  }
}
