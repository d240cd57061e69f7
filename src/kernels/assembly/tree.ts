// Keeps the bounding-volume tree: balanced, 16 wide, and split as a B-tree is.
import {
  ALL_FLAGS,
  ANY_FLAGS,
  AREAS,
  boxAt,
  branchAt,
  branches,
  CHILDREN,
  COUNT,
  childBox,
  childOf,
  countOf,
  DIRTY,
  FANOUT,
  facesOf,
  flags,
  HEIGHT,
  HIGH,
  isLeaf,
  LONGEST,
  LOW,
  leaves,
  maxOfThree,
  PARENT,
  REST,
  SLACK,
  SLOTS,
  SPOILT,
  STATE,
  sidesOf,
  sumOfThree,
  TRIANGLES,
} from './rows';

// Row 0 is no branch. It holds the first free row and the highest row ever used.
const FIRST_FREE = PARENT;
const HIGHEST = SLOTS;
/** A branch that has grown to this many times its girth gives up the slots that moved. */
const SPOILT_GROWTH: f32 = 2;
const XYZ = i32x4(-1, -1, -1, 0);

export function newBranch(height: u32): u32 {
  let branch = load<u32>(branches, FIRST_FREE);
  if (branch !== 0) store<u32>(branches, load<u32>(branchAt(branch), PARENT), FIRST_FREE);
  else {
    branch = load<u32>(branches, HIGHEST) + 1;
    store<u32>(branches, branch, HIGHEST);
  }
  memory.fill(branchAt(branch), 0, 128);
  store<u8>(branchAt(branch), height, HEIGHT);
  store<u32>(branchAt(branch), DIRTY, STATE);
  return branch;
}

export function freeBranch(branch: u32): void {
  store<u32>(branchAt(branch), load<u32>(branches, FIRST_FREE), PARENT);
  store<u32>(branches, branch, FIRST_FREE);
}

export function adopt(branch: u32, child: u32): void {
  const row = branchAt(branch);
  const count = countOf(row);
  store<u32>(row + (count << 2), child, CHILDREN);
  store<u8>(row, count + 1, COUNT);
  if (isLeaf(row)) store<u32>(leaves + (child << 2), branch);
  else store<u32>(branchAt(child), branch, PARENT);
}

export function soil(branch: u32): void {
  for (let at = branch; at !== 0; at = load<u32>(branchAt(at), PARENT)) {
    if ((load<u32>(branchAt(at), STATE) & DIRTY) !== 0) return;
    store<u32>(branchAt(at), DIRTY, STATE);
  }
}

/** Marks the branches above the listed slots as out of date. */
export function touchSlots(list: usize, count: u32): void {
  for (let i: u32 = 0; i < count; i++) soil(load<u32>(leaves + (load<u32>(list + (i << 2)) << 2)));
}

/**
 * Widens the branches above the listed slots to hold them, which reads no other slot. Only a branch that has grown
 * too much is marked as out of date.
 */
export function followSlots(list: usize, count: u32): void {
  for (let i: u32 = 0; i < count; i++) {
    const slot = load<u32>(list + (i << 2));
    const leaf = load<u32>(leaves + (slot << 2));
    const low = v128.load(boxAt(slot), LOW);
    const high = v128.load(boxAt(slot), HIGH);
    for (let at = leaf; at !== 0; at = load<u32>(branchAt(at), PARENT)) {
      const row = branchAt(at);
      const state = load<u32>(row, STATE);
      const lower = v128.and(f32x4.lt(low, v128.load(row, LOW)), XYZ);
      const higher = v128.and(f32x4.gt(high, v128.load(row, HIGH)), XYZ);
      const grows = v128.any_true(v128.or(lower, higher));
      if (!grows && (state & SLACK) !== 0) break;
      store<u32>(row, (state & DIRTY) | SLACK, STATE);
      if (!grows) continue;
      v128.store(row, v128.bitselect(low, v128.load(row, LOW), lower), LOW);
      v128.store(row, v128.bitselect(high, v128.load(row, HIGH), higher), HIGH);
      if (sumOfThree(sidesOf(row)) > load<f32>(row, REST) * SPOILT_GROWTH) soil(leaf);
    }
  }
}

/** Takes the slack out of a branch and those below it. */
export function tighten(row: usize): void {
  const state = load<u32>(row, STATE);
  if ((state & SLACK) === 0) return;
  if (!isLeaf(row)) for (let place: u32 = 0; place < countOf(row); place++) tighten(childBox(row, place));
  store<f32>(row, min(load<f32>(row, REST), gather(row)), REST);
  store<u32>(row, state & DIRTY, STATE);
}

export function tightenTree(root: u32): void {
  tighten(branchAt(root));
}

/** The root above a slot, or 0 if it is in no tree. */
export function rootOf(slot: u32): u32 {
  let root: u32 = 0;
  for (let at = load<u32>(leaves + (slot << 2)); at !== 0; at = load<u32>(branchAt(at), PARENT)) root = at;
  return root;
}

export function removeSlot(slot: u32): void {
  let child = slot;
  let branch = load<u32>(leaves + (slot << 2));
  store<u32>(leaves + (slot << 2), 0);
  while (true) {
    const row = branchAt(branch);
    const last = countOf(row) - 1;
    let place: u32 = 0;
    while (childOf(row, place) !== child) place++;
    store<u32>(row + (place << 2), childOf(row, last), CHILDREN);
    store<u32>(row + (last << 2), 0, CHILDREN);
    store<u8>(row, last, COUNT);
    const parent = load<u32>(row, PARENT);
    if (last === 0 && parent === 0) store<u8>(row, 0, HEIGHT);
    if (last > 0 || parent === 0) break;
    freeBranch(branch);
    child = branch;
    branch = parent;
  }
  soil(branch);
}

/** Sums up a branch's children, and returns its girth. */
function gather(row: usize): f32 {
  let low = f32x4.splat(f32.POSITIVE_INFINITY);
  let high = f32x4.splat(f32.NEGATIVE_INFINITY);
  let areas = f32x4.splat(0);
  let longest = f32x4.splat(0);
  let triangles: f32 = 0;
  let any: u32 = 0;
  let all: u32 = 255;
  let slots: u32 = 0;
  const leaf = isLeaf(row);
  for (let place: u32 = 0, count = countOf(row); place < count; place++) {
    const child = childOf(row, place);
    const box = leaf ? boxAt(child) : branchAt(child);
    low = f32x4.pmin(low, v128.load(box, LOW));
    high = f32x4.pmax(high, v128.load(box, HIGH));
    triangles += load<f32>(box, TRIANGLES);
    areas = f32x4.add(areas, leaf ? facesOf(sidesOf(box)) : v128.load(box, AREAS));
    longest = f32x4.pmax(longest, leaf ? sidesOf(box) : v128.load32_splat(box, LONGEST));
    any |= leaf ? load<u8>(flags + child) : load<u8>(box, ANY_FLAGS);
    all &= leaf ? load<u8>(flags + child) : load<u8>(box, ALL_FLAGS);
    slots += leaf ? 1 : load<u32>(box, SLOTS);
  }
  v128.store(row, f32x4.replace_lane(low, 3, load<f32>(row, REST)), LOW);
  v128.store(row, f32x4.replace_lane(high, 3, triangles), HIGH);
  v128.store(row, f32x4.replace_lane(areas, 3, maxOfThree(longest)), AREAS);
  store<u8>(row, any, ANY_FLAGS);
  store<u8>(row, all, ALL_FLAGS);
  store<u32>(row, slots, SLOTS);
  return sumOfThree(f32x4.sub(high, low));
}

/** Brings the marked branches on and below one up to date. Returns whether any of them is now spoilt. */
export function refit(branch: u32): bool {
  const row = branchAt(branch);
  if ((load<u32>(row, STATE) & DIRTY) === 0) return false;
  let below = false;
  let slack: u32 = 0;
  for (let place: u32 = 0; !isLeaf(row) && place < countOf(row); place++) {
    if (refit(childOf(row, place))) below = true;
    slack |= load<u32>(childBox(row, place), STATE) & SLACK;
  }
  const girth = gather(row);
  const rest = load<f32>(row, REST);
  const spoilt = rest > 0 && girth > rest * SPOILT_GROWTH && load<u32>(row, PARENT) !== 0;
  if (spoilt || !(girth >= rest && rest > 0)) store<f32>(row, spoilt ? 0 : girth, REST);
  store<u32>(row, (spoilt ? SPOILT : 0) | slack, STATE);
  return spoilt || below;
}

/** Lists those of the slots that lie below a spoilt branch, and returns how many. */
export function findStrays(list: usize, count: u32, out: usize): u32 {
  let strays: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const slot = load<u32>(list + (i << 2));
    let at = load<u32>(leaves + (slot << 2));
    while (at !== 0 && (load<u32>(branchAt(at), STATE) & SPOILT) === 0) at = load<u32>(branchAt(at), PARENT);
    if (at !== 0) store<u32>(out + (strays++ << 2), slot);
  }
  return strays;
}

function girthWith(row: usize, box: usize): f32 {
  const low = f32x4.pmin(v128.load(row, LOW), v128.load(box, LOW));
  return sumOfThree(f32x4.sub(f32x4.pmax(v128.load(row, HIGH), v128.load(box, HIGH)), low));
}

/** The child that grows least by taking the box; among those that hold it already, the smallest. */
function bestChild(row: usize, box: usize): u32 {
  let best = childOf(row, 0);
  let least = f32.POSITIVE_INFINITY;
  for (let place: u32 = 0; place < countOf(row); place++) {
    const child = childBox(row, place);
    const after = girthWith(child, box);
    const cost = after - sumOfThree(sidesOf(child)) + after * 0.05;
    if (cost < least) best = childOf(row, place);
    if (cost < least) least = cost;
  }
  return best;
}

function centreAlong(box: usize, axis: u32): f32 {
  return load<f32>(box + (axis << 2), LOW) + load<f32>(box + (axis << 2), HIGH);
}

export function widestAxis(low: v128, high: v128): u32 {
  const spread = f32x4.sub(high, low);
  return ctz(i32x4.bitmask(f32x4.ge(spread, f32x4.splat(maxOfThree(spread)))) | 4);
}

/** Moves the farther half of a full branch's children to a new sibling. */
function split(branch: u32): void {
  const row = branchAt(branch);
  let low = f32x4.splat(f32.POSITIVE_INFINITY);
  let high = f32x4.splat(f32.NEGATIVE_INFINITY);
  for (let place: u32 = 0; place < FANOUT; place++) {
    const centre = f32x4.add(v128.load(childBox(row, place), LOW), v128.load(childBox(row, place), HIGH));
    low = f32x4.pmin(low, centre);
    high = f32x4.pmax(high, centre);
  }
  const axis = widestAxis(low, high);
  const sibling = newBranch(load<u8>(row, HEIGHT));
  for (let last = FANOUT - 1; last >= FANOUT / 2; last--) {
    let farthest = last;
    for (let place: u32 = 0; place < last; place++) {
      if (centreAlong(childBox(row, place), axis) > centreAlong(childBox(row, farthest), axis)) farthest = place;
    }
    adopt(sibling, childOf(row, farthest));
    store<u32>(row + (farthest << 2), childOf(row, last), CHILDREN);
    store<u32>(row + (last << 2), 0, CHILDREN);
  }
  store<u8>(row, FANOUT / 2, COUNT);
  store<u32>(row, DIRTY, STATE);
  adopt(load<u32>(row, PARENT), sibling);
  store<f32>(row, gather(row), REST);
  store<f32>(branchAt(sibling), gather(branchAt(sibling)), REST);
}

/** A root keeps its row, so it grows by handing its children down. */
function deepen(root: u32): void {
  const row = branchAt(root);
  const below = newBranch(load<u8>(row, HEIGHT));
  for (let place: u32 = 0; place < FANOUT; place++) adopt(below, childOf(row, place));
  memory.fill(row + CHILDREN, 0, FANOUT << 2);
  store<u8>(row, 0, COUNT);
  store<u8>(row, load<u8>(row, HEIGHT) + 1, HEIGHT);
  adopt(root, below);
  split(below);
}

/** Takes up to two more rows than the root's height. Full branches are split on the way down. */
export function insertSlot(root: u32, slot: u32): void {
  const box = boxAt(slot);
  if (countOf(branchAt(root)) === FANOUT) deepen(root);
  let branch = root;
  store<u32>(branchAt(root), DIRTY, STATE);
  while (!isLeaf(branchAt(branch))) {
    const parent = branchAt(branch);
    branch = bestChild(parent, box);
    if (countOf(branchAt(branch)) === FANOUT) {
      split(branch);
      const sibling = childOf(parent, countOf(parent) - 1);
      if (girthWith(branchAt(sibling), box) < girthWith(branchAt(branch), box)) branch = sibling;
    }
    const row = branchAt(branch);
    const rest = load<f32>(row, REST) + girthWith(row, box) - sumOfThree(sidesOf(row));
    v128.store(row, f32x4.replace_lane(f32x4.pmin(v128.load(row, LOW), v128.load(box, LOW)), 3, rest), LOW);
    v128.store(row, f32x4.pmax(v128.load(row, HIGH), v128.load(box, HIGH)), HIGH);
    store<u32>(row, DIRTY, STATE);
  }
  adopt(branch, slot);
}
