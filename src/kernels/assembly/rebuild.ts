// Builds a whole tree at once, by halving along the widest axis.
import {
  boxAt,
  branchAt,
  CHILDREN,
  COUNT,
  childOf,
  countOf,
  DIRTY,
  FANOUT,
  HEIGHT,
  HIGH,
  isLeaf,
  LOW,
  STATE,
} from './rows';
import { adopt, freeBranch, newBranch, widestAxis } from './tree';

/** Leaves room for later slots, and is a whole number of SIMD steps. */
const FILL: u32 = 12;

/** Frees all below a branch, last first so that rows are reused in order, and lists its slots. Returns the list's end. */
function dismantle(branch: u32, out: usize): usize {
  const row = branchAt(branch);
  let end = out;
  for (let place = countOf(row); place > 0; place--) {
    const child = childOf(row, place - 1);
    if (isLeaf(row)) {
      store<u32>(end, child);
      end += 4;
    } else {
      end = dismantle(child, end);
      freeBranch(child);
    }
  }
  return end;
}

function keyAt(item: usize, axis: usize): f32 {
  const box = boxAt(load<u32>(item)) + axis;
  return load<f32>(box, LOW) + load<f32>(box, HIGH);
}

/** Reorders the slots from `first` to `end` so that those before `middle` lie to one side of the rest. */
function halve(first: usize, middle: usize, end: usize): void {
  let low = f32x4.splat(f32.POSITIVE_INFINITY);
  let high = f32x4.splat(f32.NEGATIVE_INFINITY);
  // A sample is enough to choose an axis.
  for (let item = first, step = (((end - first) >> 10) | 1) << 2; item < end; item += step) {
    const centre = f32x4.add(v128.load(boxAt(load<u32>(item)), LOW), v128.load(boxAt(load<u32>(item)), HIGH));
    low = f32x4.pmin(low, centre);
    high = f32x4.pmax(high, centre);
  }
  const axis = widestAxis(low, high) << 2;
  let from = first;
  let to = end - 4;
  let seed: u32 = 1;
  while (from < to) {
    seed = seed * 1664525 + 1013904223;
    const pivot = keyAt(from + (((seed >> 8) % (((to - from) >> 2) + 1)) << 2), axis);
    let left = from;
    let right = to;
    while (left <= right) {
      while (keyAt(left, axis) < pivot) left += 4;
      while (keyAt(right, axis) > pivot) right -= 4;
      if (left > right) break;
      const slot = load<u32>(left);
      store<u32>(left, load<u32>(right));
      store<u32>(right, slot);
      left += 4;
      right -= 4;
    }
    if (middle <= right) to = right;
    else if (middle >= left) from = left;
    else return;
  }
}

/** Gives a branch the listed slots, in children of at most `each`. */
function distribute(branch: u32, first: usize, count: u32, each: u32): void {
  if (each === 1) {
    for (let i: u32 = 0; i < count; i++) adopt(branch, load<u32>(first + (i << 2)));
  } else if (count <= each) {
    const child = newBranch(load<u8>(branchAt(branch), HEIGHT) - 1);
    adopt(branch, child);
    distribute(child, first, count, each / FILL);
  } else {
    const children = (count + each - 1) / each;
    const left = (((count as u64) * (children >> 1)) / children) as u32;
    halve(first, first + (left << 2), first + (count << 2));
    distribute(branch, first, left, each);
    distribute(branch, first + (left << 2), count - left, each);
  }
}

/** Builds a root's tree anew, from its slots and the `added` ones that start `list`, which has room for them all. */
export function rebuild(root: u32, list: usize, added: u32): void {
  const row = branchAt(root);
  const count = ((dismantle(root, list + (added << 2)) - list) >> 2) as u32;
  let each: u32 = 1;
  let height: u32 = 0;
  for (; count > each * FANOUT; height++) each *= FILL;
  memory.fill(row + CHILDREN, 0, FANOUT << 2);
  store<u8>(row, 0, COUNT);
  store<u8>(row, height, HEIGHT);
  store<u32>(row, DIRTY, STATE);
  distribute(root, list, count, each);
}
