// Finds the slots inside some planes. They are kept as bits, so that they come out in the order of their numbers.
import { dropRepeatedStandIns, merge } from './merge';
import { classifyChildren } from './quad';
import { ALL_FLAGS, ANY_FLAGS, boxAt, branchAt, childBox, childOf, countOf, flags, HIGH, isLeaf, LOW } from './rows';

export let found: usize = 0;
export let wanted: u32 = 0;

/** `bits` has one for each slot, and is clear. Only slots with the wanted flag are taken. */
export function beginWalk(bits: usize, wantedFlag: u32): void {
  found = bits;
  wanted = wantedFlag;
}

export function take(slot: u32): void {
  store<u8>(found + (slot >> 3), (load<u8>(found + (slot >> 3)) as u32) | (1 << (slot & 7)));
}

export function isWanted(slot: u32): bool {
  return (load<u8>(flags + slot) & wanted) !== 0;
}

/** Takes what lies below a branch. `inside` says that all of its box is within the planes. */
export function walk(branch: u32, inside: bool): void {
  const row = branchAt(branch);
  if ((load<u8>(row, ANY_FLAGS) & wanted) === 0 || merge(row, wanted)) return;
  const count = countOf(row);
  const leaf = isLeaf(row);
  if (leaf && inside && (load<u8>(row, ALL_FLAGS) & wanted) !== 0) {
    for (let place: u32 = 0; place < count; place++) take(childOf(row, place));
    return;
  }
  for (let first: u32 = 0; first < count; first += 4) {
    const lanes = inside ? 0xf0 | ((1 << min(count - first, 4)) - 1) : classifyChildren(row, first);
    for (let rest = lanes & 15; rest !== 0; rest &= rest - 1) {
      const child = childOf(row, first + ctz(rest));
      if (!leaf) walk(child, (lanes & (16 << ctz(rest))) !== 0);
      else if (isWanted(child)) take(child);
    }
  }
}

/** Adds what an earlier walk listed to what this one has taken. */
export function joinWalks(list: usize, count: u32): void {
  for (let i: u32 = 0; i < count; i++) take(load<u32>(list + (i << 2)));
  dropRepeatedStandIns(found);
}

/** Lists the slots that were taken, in order, and clears their bits. Returns the count. */
export function listFound(slotCount: u32, out: usize): u32 {
  let end = out;
  for (let first: u32 = 0; first < slotCount; first += 64) {
    let bits = load<u64>(found + (first >> 3));
    if (bits === 0) continue;
    store<u64>(found + (first >> 3), 0);
    for (; bits !== 0; bits &= bits - 1, end += 4) store<u32>(end, first + (ctz(bits) as u32));
  }
  return ((end - out) >> 2) as u32;
}

/** Widens the box at `out` to hold the slots below a branch that have the wanted flag. */
export function enclose(branch: u32, wantedFlag: u32, out: usize): void {
  const row = branchAt(branch);
  for (let place: u32 = 0; place < countOf(row); place++) {
    const child = childOf(row, place);
    const box = isLeaf(row) ? boxAt(child) : childBox(row, place);
    if (((isLeaf(row) ? load<u8>(flags + child) : load<u8>(box, ALL_FLAGS)) & wantedFlag) !== 0) {
      v128.store(out, f32x4.pmin(v128.load(out, LOW), v128.load(box, LOW)), LOW);
      v128.store(out, f32x4.pmax(v128.load(out, HIGH), v128.load(box, HIGH)), HIGH);
    } else if (!isLeaf(row) && (load<u8>(box, ANY_FLAGS) & wantedFlag) !== 0) enclose(child, wantedFlag, out);
  }
}
