const SLOT_MASK: u32 = 0xffffff;

function keyOf(entry: u32, batchOf: usize): u32 {
  return batchOf === 0 ? entry >> 24 : load<u32>(batchOf + ((entry & SLOT_MASK) << 2));
}

/** Adds one to a counter, and returns what it was. */
function advance(counter: usize): u32 {
  const before = load<u32>(counter);
  store<u32>(counter, before + 1);
  return before;
}

/**
 * A stable counting sort of entries by their slot's batch or, if `batchOf` is 0, by their top byte.
 * Afterwards key `k` fills `out` from `ends[k - 1]` to `ends[k]`.
 */
export function groupEntries(list: usize, count: u32, batchOf: usize, keyCount: u32, ends: usize, out: usize): void {
  // Four keys are read before any counter is written, so that no read waits to learn where a write goes.
  const fours = list + ((count & ~3) << 2);
  const end = list + (count << 2);
  memory.fill(ends, 0, keyCount << 2);
  for (let at = list; at < fours; at += 16) {
    const a = keyOf(load<u32>(at, 0), batchOf);
    const b = keyOf(load<u32>(at, 4), batchOf);
    const c = keyOf(load<u32>(at, 8), batchOf);
    const d = keyOf(load<u32>(at, 12), batchOf);
    advance(ends + (a << 2));
    advance(ends + (b << 2));
    advance(ends + (c << 2));
    advance(ends + (d << 2));
  }
  for (let at = fours; at < end; at += 4) advance(ends + (keyOf(load<u32>(at), batchOf) << 2));
  let start: u32 = 0;
  for (let key: u32 = 0; key < keyCount; key++) {
    const size = load<u32>(ends + (key << 2));
    store<u32>(ends + (key << 2), start);
    start += size;
  }
  for (let at = list; at < fours; at += 16) {
    const entries = v128.load(at);
    const a = keyOf(i32x4.extract_lane(entries, 0), batchOf);
    const b = keyOf(i32x4.extract_lane(entries, 1), batchOf);
    const c = keyOf(i32x4.extract_lane(entries, 2), batchOf);
    const d = keyOf(i32x4.extract_lane(entries, 3), batchOf);
    const toA = advance(ends + (a << 2));
    const toB = advance(ends + (b << 2));
    const toC = advance(ends + (c << 2));
    const toD = advance(ends + (d << 2));
    v128.store32_lane(out + (toA << 2), entries, 0);
    v128.store32_lane(out + (toB << 2), entries, 1);
    v128.store32_lane(out + (toC << 2), entries, 2);
    v128.store32_lane(out + (toD << 2), entries, 3);
  }
  for (let at = fours; at < end; at += 4)
    store<u32>(out + (advance(ends + (keyOf(load<u32>(at), batchOf) << 2)) << 2), load<u32>(at));
}
