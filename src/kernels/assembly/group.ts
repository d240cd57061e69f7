const SLOT_MASK: u32 = 0xffffff;

function keyOf(entry: u32, batchOf: usize): u32 {
  return batchOf === 0 ? entry >> 24 : load<u32>(batchOf + ((entry & SLOT_MASK) << 2));
}

/**
 * A stable counting sort of entries by their slot's batch or, if `batchOf` is 0, by their top byte.
 * Afterwards key `k` fills `out` from `ends[k - 1]` to `ends[k]`.
 */
export function groupEntries(list: usize, count: u32, batchOf: usize, keyCount: u32, ends: usize, out: usize): void {
  memory.fill(ends, 0, keyCount << 2);
  for (let i: u32 = 0; i < count; i++) {
    const tally = ends + (keyOf(load<u32>(list + (i << 2)), batchOf) << 2);
    store<u32>(tally, load<u32>(tally) + 1);
  }
  let start: u32 = 0;
  for (let key: u32 = 0; key < keyCount; key++) {
    const size = load<u32>(ends + (key << 2));
    store<u32>(ends + (key << 2), start);
    start += size;
  }
  for (let i: u32 = 0; i < count; i++) {
    const entry = load<u32>(list + (i << 2));
    const cursor = ends + (keyOf(entry, batchOf) << 2);
    const at = load<u32>(cursor);
    store<u32>(out + (at << 2), entry);
    store<u32>(cursor, at + 1);
  }
}
