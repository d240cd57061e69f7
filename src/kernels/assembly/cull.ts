// Row layouts are in ../layout.ts. Boxes come four to a block, so each instruction tests four slots.
const BLOCK_BYTES: usize = 96;
const RUN: u32 = 64;
const DRAWN = 1;

/** All ones in the lanes whose slot has every wanted flag. */
function lanesWith(flags: usize, slot: u32, wanted: v128): v128 {
  const bytes = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(flags + slot)));
  return i32x4.eq(v128.and(bytes, wanted), wanted);
}

function weighted(block: usize, x: v128, y: v128, z: v128): v128 {
  return f32x4.add(
    f32x4.add(f32x4.mul(v128.load(block, 0), x), f32x4.mul(v128.load(block, 16), y)),
    f32x4.mul(v128.load(block, 32), z),
  );
}

/** All ones in the lanes whose box is not wholly behind any plane. */
function reachesInside(block: usize, planes: usize, planesEnd: usize): v128 {
  let inside = i32x4.splat(-1);
  for (let plane = planes; plane < planesEnd; plane += 16) {
    const x = v128.load32_splat(plane, 0);
    const y = v128.load32_splat(plane, 4);
    const z = v128.load32_splat(plane, 8);
    const distance = f32x4.add(weighted(block, x, y, z), v128.load32_splat(plane, 12));
    const reach = weighted(block + 48, f32x4.abs(x), f32x4.abs(y), f32x4.abs(z));
    inside = v128.and(inside, f32x4.ge(distance, f32x4.neg(reach)));
  }
  return inside;
}

/** 1 if a run's box is wholly in front of every plane, -1 if it is empty or wholly behind one, and otherwise 0. */
function sideOfRun(run: usize, planes: usize, planesEnd: usize): i32 {
  const low = v128.load(run, 0);
  const high = v128.load(run, 16);
  if (f32x4.extract_lane(low, 0) > f32x4.extract_lane(high, 0)) return -1;
  let side = 1;
  for (let plane = planes; plane < planesEnd; plane += 16) {
    const a = f32x4.mul(low, v128.load(plane));
    const b = f32x4.mul(high, v128.load(plane));
    const offset = load<f32>(plane, 12);
    if (sumOfThree(f32x4.max(a, b)) + offset < 0) return -1;
    if (!(sumOfThree(f32x4.min(a, b)) + offset >= 0)) side = 0;
  }
  return side;
}

function sumOfThree(v: v128): f32 {
  return f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + f32x4.extract_lane(v, 2);
}

/**
 * Lists, in order, the slots with the wanted flags whose box is not wholly behind any plane. Returns the count.
 * Most runs of 64 slots are settled by the box around them. That only grows as slots move, so it is made tight
 * again here whenever it fails to settle its run.
 */
export function cullBoxes(
  boxes: usize,
  runs: usize,
  flags: usize,
  slotCount: u32,
  wantedFlags: i32,
  planes: usize,
  planeCount: u32,
  out: usize,
): u32 {
  const wanted = i32x4.splat(wantedFlags);
  const planesEnd = planes + (planeCount << 4);
  let end = out;
  for (let first: u32 = 0; first < slotCount; first += RUN) {
    const side = sideOfRun(runs + first, planes, planesEnd);
    if (side < 0) continue;
    const last = min(first + RUN, slotCount);
    for (let slot = first; slot < last; slot += 4) {
      let inside = lanesWith(flags, slot, wanted);
      if (side === 0) inside = v128.and(inside, reachesInside(boxes + (slot >> 2) * BLOCK_BYTES, planes, planesEnd));
      // Every lane is written and only those inside are kept, which leaves no branch to mispredict.
      const lanes = i32x4.bitmask(inside);
      store<u32>(end, slot);
      end += (lanes & 1) << 2;
      store<u32>(end, slot + 1);
      end += (lanes & 2) << 1;
      store<u32>(end, slot + 2);
      end += lanes & 4;
      store<u32>(end, slot + 3);
      end += (lanes & 8) >> 1;
    }
    if (side === 0) union(boxes, flags, first, last, DRAWN, runs + first, runs + first + 16);
  }
  return ((end - out) >> 2) as u32;
}

/** Writes the minimum and maximum corner (six floats) around the slots with the wanted flags. */
export function unionBoxes(boxes: usize, flags: usize, slotCount: u32, wantedFlags: i32, out: usize): void {
  union(boxes, flags, 0, slotCount, wantedFlags, out, out + 12);
}

function union(
  boxes: usize,
  flags: usize,
  first: u32,
  last: u32,
  wantedFlags: i32,
  lowOut: usize,
  highOut: usize,
): void {
  const wanted = i32x4.splat(wantedFlags);
  for (let axis: u32 = 0; axis < 3; axis++) {
    let low = f32x4.splat(f32.POSITIVE_INFINITY);
    let high = f32x4.splat(f32.NEGATIVE_INFINITY);
    for (let slot = first; slot < last; slot += 4) {
      const at = boxes + (slot >> 2) * BLOCK_BYTES + (axis << 4);
      const lanes = lanesWith(flags, slot, wanted);
      low = v128.bitselect(f32x4.pmin(low, f32x4.sub(v128.load(at, 0), v128.load(at, 48))), low, lanes);
      high = v128.bitselect(f32x4.pmax(high, f32x4.add(v128.load(at, 0), v128.load(at, 48))), high, lanes);
    }
    low = f32x4.pmin(low, v128.shuffle<f32>(low, low, 2, 3, 0, 1));
    high = f32x4.pmax(high, v128.shuffle<f32>(high, high, 2, 3, 0, 1));
    store<f32>(lowOut + (axis << 2), min(f32x4.extract_lane(low, 0), f32x4.extract_lane(low, 1)));
    store<f32>(highOut + (axis << 2), max(f32x4.extract_lane(high, 0), f32x4.extract_lane(high, 1)));
  }
}

/** A stable counting sort of slots by batch. Afterwards batch `b` fills `out` from `ends[b - 1]` to `ends[b]`. */
export function groupByBatch(list: usize, count: u32, batchOf: usize, batchCount: u32, ends: usize, out: usize): void {
  memory.fill(ends, 0, batchCount << 2);
  for (let i: u32 = 0; i < count; i++) {
    const tally = ends + (load<u32>(batchOf + (load<u32>(list + (i << 2)) << 2)) << 2);
    store<u32>(tally, load<u32>(tally) + 1);
  }
  let start: u32 = 0;
  for (let batch: u32 = 0; batch < batchCount; batch++) {
    const size = load<u32>(ends + (batch << 2));
    store<u32>(ends + (batch << 2), start);
    start += size;
  }
  for (let i: u32 = 0; i < count; i++) {
    const slot = load<u32>(list + (i << 2));
    const cursor = ends + (load<u32>(batchOf + (slot << 2)) << 2);
    const at = load<u32>(cursor);
    store<u32>(out + (at << 2), slot);
    store<u32>(cursor, at + 1);
  }
}
