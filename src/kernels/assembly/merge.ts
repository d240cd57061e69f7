// A branch of parts that are each under a pixel is drawn as one of them, stretched to cover what they all do.
import {
  ANY_FLAGS,
  AREAS,
  boxAt,
  childBox,
  childOf,
  countOf,
  facesOf,
  flags,
  HIGH,
  isLeaf,
  LONGEST,
  LOW,
  MOTLEY,
  maxOfThree,
  paints,
  SLACK,
  SLOTS,
  STATE,
  sidesOf,
  sumOfThree,
  UNMERGED,
} from './rows';
import { tighten } from './tree';
import { atAnyDistance, eye, gaze, lengthOf, toleranceAt } from './viewpoint';

// In pixels: the most that a stand-in covers, the widest branch, and the most of the two multiplied.
const MAX_AREA: f32 = 3;
const MAX_WIDTH: f32 = 32;
const MAX_AREA_BY_WIDTH: f32 = 10;
/** Parts with more area than this many times their branch's hide one another, so a lot could bring up a buried colour. */
const MAX_LAYERS: f32 = 1.25;
/** A stand-in is a scale for each axis and its slot, then an offset. */
export const STAND_IN_BYTES: usize = 32;

let standIns: usize = 0;
export let standInCount: u32 = 0;
let merged: u32 = 0;

/** Stand-ins are written from `out` on. With 0, nothing is merged. */
export function beginMerging(out: usize): void {
  standIns = out;
  standInCount = 0;
  merged = 0;
}

/** Has the next walk add to the stand-ins that an earlier one left at the same place. */
export function resumeMerging(count: u32): void {
  standInCount = count;
}

/** Drops each stand-in whose slot has an earlier one, or has its bit set in `taken`. */
export function dropRepeatedStandIns(taken: usize): void {
  let kept: u32 = 0;
  for (let i: u32 = 0; i < standInCount; i++) {
    const slot = load<f32>(standIns + i * STAND_IN_BYTES, 12) as u32;
    const bits = load<u8>(taken + (slot >> 3)) as u32;
    if ((bits & (1 << (slot & 7))) !== 0) continue;
    store<u8>(taken + (slot >> 3), bits | (1 << (slot & 7)));
    memory.copy(standIns + kept++ * STAND_IN_BYTES, standIns + i * STAND_IN_BYTES, STAND_IN_BYTES);
  }
  standInCount = kept;
  for (let i: u32 = 0; i < kept; i++) {
    const slot = load<f32>(standIns + i * STAND_IN_BYTES, 12) as u32;
    store<u8>(taken + (slot >> 3), (load<u8>(taken + (slot >> 3)) as u32) & ~(1 << (slot & 7)));
  }
}

export function countStandIns(): u32 {
  return standInCount;
}

/** The slots that those stand for. */
export function countMerged(): u32 {
  return merged;
}

/** The slot with the least of these is chosen with a chance in proportion to its area, so a mass keeps its colour. */
function lotOf(slot: u32): f32 {
  let bits = (slot ^ (slot >> 16)) * 0x7feb352d;
  bits = (bits ^ (bits >> 15)) * 0x846ca68b;
  const even = ((((bits ^ (bits >> 16)) >> 9) as f64) + 0.5) / 8388608;
  // A series for -log(even), which is right where it matters, among the small lots.
  const ratio = (1.0 - even) / (1.0 + even);
  return (
    ((ratio + (ratio * ratio * ratio) / (3.0 - 2.4 * ratio * ratio)) as f32) / sumOfThree(facesOf(sidesOf(boxAt(slot))))
  );
}

function representative(row: usize): u32 {
  let chosen = load<u32>(row, STATE) >> 8;
  if (chosen !== 0) return chosen;
  let least: f32 = 0;
  let state: u32 = load<u8>(row, STATE);
  for (let place: u32 = 0; place < countOf(row); place++) {
    const slot = isLeaf(row) ? childOf(row, place) : representative(childBox(row, place));
    const lot = lotOf(slot);
    if (!isLeaf(row)) state |= load<u8>(childBox(row, place), STATE) & MOTLEY;
    if (place > 0 && load<u8>(paints + slot) !== load<u8>(paints + chosen)) state |= MOTLEY;
    if (place > 0 && !(lot < least)) continue;
    chosen = slot;
    least = lot;
  }
  store<u32>(row, state | (chosen << 8), STATE);
  return chosen;
}

function shownArea(sides: v128, towards: v128): f32 {
  return sumOfThree(f32x4.mul(facesOf(sides), towards));
}

function centreOf(box: usize): v128 {
  return f32x4.mul(f32x4.add(v128.load(box, LOW), v128.load(box, HIGH)), f32x4.splat(0.5));
}

/** A stand-in stays within its branch's box, so that culling holds for it too. */
function standIn(row: usize, slot: u32, area: f32, towards: v128): void {
  const box = boxAt(slot);
  const own = sidesOf(box);
  let sides = own;
  // It keeps its shape until it meets the branch's sides, and then grows along the others.
  for (let round = 0; round < 5; round++) {
    const growth = sqrt<f32>(area / max<f32>(shownArea(sides, towards), area * 1e-4));
    sides = f32x4.pmin(sidesOf(row), f32x4.mul(sides, f32x4.splat(growth)));
  }
  const half = f32x4.mul(sides, f32x4.splat(0.5));
  const lowest = f32x4.add(v128.load(row, LOW), half);
  const centre = f32x4.pmin(f32x4.pmax(centreOf(box), lowest), f32x4.sub(v128.load(row, HIGH), half));
  const scale = v128.bitselect(f32x4.div(sides, own), f32x4.splat(1), f32x4.gt(own, f32x4.splat(0)));
  const out = standIns + standInCount++ * STAND_IN_BYTES;
  v128.store(out, f32x4.replace_lane(scale, 3, slot as f32), 0);
  v128.store(out, f32x4.replace_lane(f32x4.sub(centre, f32x4.mul(centreOf(box), scale)), 3, 0), 16);
}

/** Returns whether a stand-in has taken the branch's place. */
export function merge(row: usize, wanted: u32): bool {
  if (standIns === 0) return false;
  const pixel = toleranceAt(row);
  if (!(load<f32>(row, LONGEST) < pixel) || (load<u8>(row, ANY_FLAGS) & UNMERGED) !== 0) return false;
  if ((load<u32>(row, STATE) & SLACK) !== 0) {
    tighten(row);
    return merge(row, wanted);
  }
  const width = maxOfThree(sidesOf(row)) / pixel;
  if (width > MAX_WIDTH || load<u32>(row, SLOTS) < 2) return false;
  const line = atAnyDistance > 0 ? gaze : f32x4.sub(centreOf(row), eye);
  const towards = f32x4.div(f32x4.abs(line), f32x4.splat(lengthOf(line)));
  const area = sumOfThree(f32x4.mul(v128.load(row, AREAS), towards));
  const pixels = min(area, shownArea(sidesOf(row), towards)) / (pixel * pixel);
  if (!(pixels > 0 && pixels <= MAX_AREA && pixels * width <= MAX_AREA_BY_WIDTH)) return false;
  const slot = representative(row);
  if ((load<u8>(row, STATE) & MOTLEY) !== 0 && area > MAX_LAYERS * shownArea(sidesOf(row), towards)) return false;
  if ((load<u8>(flags + slot) & wanted) !== 0) standIn(row, slot, area, towards);
  merged += load<u32>(row, SLOTS);
  return true;
}
