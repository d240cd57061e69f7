// Walks the tree from front to back, testing rectangles and drawing occluders only once something lies behind them.
import { columns, isCovered, tileRows } from './coverage';
import { levelsOf, steadyLevel } from './levels';
import { merge } from './merge';
import { classifyChildren, loadBoxes, QUAD, weighted } from './quad';
import { drawOccluder } from './raster';
import {
  ANY_FLAGS,
  boxAt,
  branchAt,
  childOf,
  countOf,
  flags,
  HIGH,
  isLeaf,
  LOW,
  OCCLUDES,
  OVERHANGS,
  SLOTS,
  sumOfThree,
  TRIANGLES,
  TWO_SIDED,
} from './rows';
import { isWanted, take, walk, wanted } from './walk';

// Byte offsets in the block that `occlude` is given; see `OcclusionField` in ../layout.ts.
const PROJECTION: usize = 0;
const MARGIN: usize = 64;
const DEPTH_SLACK: usize = 68;
const MIN_AREA: usize = 72;
const AREA_PER_TRIANGLE: usize = 76;
const TRIANGLE_BUDGET: usize = 80;
const TEST_BUDGET: usize = 84;
const HANDEDNESS: usize = 88;
const FRAME: usize = 92;
const MAX_MISSING: usize = 96;
const TESTS: usize = 100;
const HIDDEN_SLOTS: usize = 104;
const HIDDEN_TRIANGLES: usize = 108;
const OCCLUDERS: usize = 112;
const MISSING: usize = 116;

/** An item is a nearness, a slot or branch, and a rectangle as four 16-bit numbers. */
const HEAP_ITEMS: u32 = 16384;
const QUEUE_ITEMS: u32 = 128;
const IS_BRANCH: u32 = 1 << 31;
/** The nearness of a box that reaches the near plane, which nothing hides. */
const NEAREST: f32 = 4;
/** A few steps of a 24-bit depth buffer, within which either of two surfaces may show. */
const DEPTH_STEPS: f32 = 1e-6;
const MIRRORED: u32 = 1;
/** In a shape's row: no occluder has been made yet; none will be, or one is on its way. */
const UNMADE: u32 = 0;
const NO_OCCLUDER: u32 = 1;

const ITEMS = memory.data(64, 16);
const MATRIX = memory.data(64, 16);
let block: usize = 0;
let heap: usize = 0;
let heapSize: u32 = 0;
let queue: usize = 0;
let queueSize: u32 = 0;
let matrices: usize = 0;
let states: usize = 0;
let pool: usize = 0;
let scratch: usize = 0;
let slotSeen: usize = 0;
let branchSeen: usize = 0;
let cuts: usize = 0;
let cutsEnd: usize = 0;

/** `items` has room for the heap and the queue. Surfaces that cross any of the `cutCount` planes hide nothing. */
export function bindOcclusion(
  settings: usize,
  items: usize,
  slotMatrices: usize,
  slotStates: usize,
  occluders: usize,
  vertexScratch: usize,
  slotHistory: usize,
  branchHistory: usize,
  cutPlanes: usize,
  cutCount: u32,
): void {
  block = settings;
  heap = items;
  queue = items + (HEAP_ITEMS << 4);
  matrices = slotMatrices;
  states = slotStates;
  pool = occluders;
  scratch = vertexScratch;
  slotSeen = slotHistory;
  branchSeen = branchHistory;
  cuts = cutPlanes;
  cutsEnd = cutPlanes + (cutCount << 4);
}

function tally(field: usize, amount: f32): void {
  store<f32>(block + field, load<f32>(block + field) + amount);
}

/** One row of the projection, applied to the four boxes' centres. */
function centresAlong(row: usize): v128 {
  const centres = weighted(QUAD, v128.load32_splat(row, 0), v128.load32_splat(row, 16), v128.load32_splat(row, 32));
  return f32x4.add(centres, v128.load32_splat(row, 48));
}

function cornersAlong(row: usize, centres: v128, x: v128, y: v128, z: v128): v128 {
  const xy = f32x4.add(f32x4.mul(x, v128.load32_splat(row, 0)), f32x4.mul(y, v128.load32_splat(row, 16)));
  return f32x4.add(centres, f32x4.add(xy, f32x4.mul(z, v128.load32_splat(row, 32))));
}

function toPixels(value: v128, limit: i32, whole: v128, ifNear: v128): v128 {
  const clamped = f32x4.pmin(f32x4.pmax(f32x4.splat(0), value), f32x4.splat((limit << 3) as f32));
  return i32x4.trunc_sat_f32x4_s(v128.bitselect(clamped, ifNear, whole));
}

/** Writes an item, less its number, for each of the four boxes. */
function projectBoxes(): void {
  const rows = block + PROJECTION;
  const atX = centresAlong(rows);
  const atY = centresAlong(rows + 4);
  const atNearness = centresAlong(rows + 8);
  const atW = centresAlong(rows + 12);
  let left = f32x4.splat(f32.POSITIVE_INFINITY);
  let right = f32x4.neg(left);
  let bottom = left;
  let top = right;
  let nearest = right;
  let whole = i32x4.splat(-1);
  for (let corner = 0; corner < 8; corner++) {
    const x = (corner & 1) === 0 ? v128.load(QUAD, 48) : f32x4.neg(v128.load(QUAD, 48));
    const y = (corner & 2) === 0 ? v128.load(QUAD, 64) : f32x4.neg(v128.load(QUAD, 64));
    const z = (corner & 4) === 0 ? v128.load(QUAD, 80) : f32x4.neg(v128.load(QUAD, 80));
    const w = cornersAlong(rows + 12, atW, x, y, z);
    const nearness = cornersAlong(rows + 8, atNearness, x, y, z);
    const inverse = f32x4.div(f32x4.splat(1), w);
    const across = f32x4.mul(cornersAlong(rows, atX, x, y, z), inverse);
    const up = f32x4.mul(cornersAlong(rows + 4, atY, x, y, z), inverse);
    whole = v128.and(whole, f32x4.lt(nearness, w));
    nearest = f32x4.pmax(nearest, f32x4.mul(nearness, inverse));
    left = f32x4.pmin(left, across);
    right = f32x4.pmax(right, across);
    bottom = f32x4.pmin(bottom, up);
    top = f32x4.pmax(top, up);
  }
  const margin = v128.load32_splat(block, MARGIN);
  const zero = f32x4.splat(0);
  const corner = v128.or(
    toPixels(f32x4.sub(left, margin), columns, whole, zero),
    i32x4.shl(toPixels(f32x4.sub(bottom, margin), tileRows, whole, zero), 16),
  );
  const beyond = v128.or(
    toPixels(f32x4.ceil(f32x4.add(right, margin)), columns, whole, f32x4.splat((columns << 3) as f32)),
    i32x4.shl(toPixels(f32x4.ceil(f32x4.add(top, margin)), tileRows, whole, f32x4.splat((tileRows << 3) as f32)), 16),
  );
  nearest = f32x4.add(f32x4.mul(nearest, v128.load32_splat(block, DEPTH_SLACK)), f32x4.splat(DEPTH_STEPS));
  nearest = v128.bitselect(nearest, f32x4.splat(NEAREST), whole);
  const firstTwo = v128.shuffle<i32>(corner, beyond, 0, 4, 1, 5);
  const lastTwo = v128.shuffle<i32>(corner, beyond, 2, 6, 3, 7);
  v128.store(ITEMS, v128.shuffle<i32>(nearest, firstTwo, 0, 0, 4, 5), 0);
  v128.store(ITEMS, v128.shuffle<i32>(nearest, firstTwo, 1, 1, 6, 7), 16);
  v128.store(ITEMS, v128.shuffle<i32>(nearest, lastTwo, 2, 2, 4, 5), 32);
  v128.store(ITEMS, v128.shuffle<i32>(nearest, lastTwo, 3, 3, 6, 7), 48);
}

function push(item: v128): void {
  let at = heapSize++;
  for (; at > 0 && load<f32>(heap + (((at - 1) >> 1) << 4)) < f32x4.extract_lane(item, 0); at = (at - 1) >> 1) {
    v128.store(heap + (at << 4), v128.load(heap + (((at - 1) >> 1) << 4)));
  }
  v128.store(heap + (at << 4), item);
}

function popNearest(): v128 {
  const nearest = v128.load(heap);
  const last = v128.load(heap + (--heapSize << 4));
  let at: u32 = 0;
  for (let child: u32 = 1; child < heapSize; child = (at << 1) + 1) {
    if (child + 1 < heapSize && load<f32>(heap + (child << 4), 16) > load<f32>(heap + (child << 4))) child++;
    if (load<f32>(heap + (child << 4)) <= f32x4.extract_lane(last, 0)) break;
    v128.store(heap + (at << 4), v128.load(heap + (child << 4)));
    at = child;
  }
  v128.store(heap + (at << 4), last);
  return nearest;
}

function itemIsCovered(item: v128): bool {
  return isCovered(
    i16x8.extract_lane_s(item, 4),
    i16x8.extract_lane_s(item, 5),
    i16x8.extract_lane_s(item, 6),
    i16x8.extract_lane_s(item, 7),
    f32x4.extract_lane(item, 0),
  );
}

function areaOf(item: v128): f32 {
  const sides = i16x8.sub(v128.shuffle<i32>(item, item, 3, 3, 3, 3), v128.shuffle<i32>(item, item, 2, 2, 2, 2));
  return ((i16x8.extract_lane_s(sides, 0) as i32) * i16x8.extract_lane_s(sides, 1)) as f32;
}

function isWorthDrawing(triangles: f32, area: f32): bool {
  const fillsView = area * 4 >= (((columns * tileRows) << 6) as f32);
  return fillsView || area >= triangles * load<f32>(block, AREA_PER_TRIANGLE);
}

function isCut(box: usize): bool {
  for (let plane = cuts; plane < cutsEnd; plane += 16) {
    const least = f32x4.pmin(
      f32x4.mul(v128.load(box, LOW), v128.load(plane)),
      f32x4.mul(v128.load(box, HIGH), v128.load(plane)),
    );
    if (sumOfThree(least) + load<f32>(plane, 12) < 0) return true;
  }
  return false;
}

/** Draws a queued slot at the level that it is shown at. One with no mesh in the pool yet is listed as missing. */
function draw(item: v128): void {
  const slot = i32x4.extract_lane(item, 1) as u32;
  const level = steadyLevel(slot);
  if (level < 0 || itemIsCovered(item)) return;
  const cell = levelsOf(slot) + 32 + (level << 2);
  const address = load<u32>(cell);
  if (address === UNMADE) {
    const missing = load<f32>(block, MISSING);
    const triangles = min<f32>(load<f32>(boxAt(slot), TRIANGLES) / ((1 << level) as f32), 4096);
    if (missing >= load<f32>(block, MAX_MISSING) || !isWorthDrawing(triangles, areaOf(item))) return;
    store<u32>(queue + (QUEUE_ITEMS << 4) + ((missing as u32) << 2), slot | (level << 24));
    store<u32>(cell, NO_OCCLUDER);
    tally(MISSING, 1);
  }
  if (address <= NO_OCCLUDER) return;
  const mesh = pool + (address << 2);
  const triangles = load<u32>(mesh, 4) as f32;
  if (triangles > load<f32>(block, TRIANGLE_BUDGET) || !isWorthDrawing(triangles, areaOf(item))) return;
  tally(TRIANGLE_BUDGET, -triangles);
  tally(OCCLUDERS, 1);
  for (let column: usize = 0; column < 4; column++) {
    const own = matrices + slot * 48 + (column << 2);
    let sum = column === 3 ? v128.load(block, PROJECTION + 48) : f32x4.splat(0);
    for (let row: usize = 0; row < 48; row += 16)
      sum = f32x4.add(sum, f32x4.mul(v128.load(block + row, PROJECTION), v128.load32_splat(own + row)));
    v128.store(MATRIX + (column << 4), sum);
  }
  const reversed = ((load<u8>(states + slot) & MIRRORED) !== 0) !== load<f32>(block, HANDEDNESS) < 0;
  // From outside, the far side of a closed mesh adds nothing.
  const closed = load<u32>(mesh, 12) !== 0 && f32x4.extract_lane(item, 0) < NEAREST;
  const both = (load<u8>(flags + slot) & TWO_SIDED) !== 0 && !closed;
  drawOccluder(mesh, MATRIX, both ? 3 : reversed ? 2 : 1, scratch);
}

function enqueue(item: v128): void {
  const slot = i32x4.extract_lane(item, 1) as u32;
  if ((load<u8>(flags + slot) & OCCLUDES) === 0 || areaOf(item) < load<f32>(block, MIN_AREA) || isCut(boxAt(slot)))
    return;
  if (queueSize === QUEUE_ITEMS) drawQueued(v128.load(queue));
  v128.store(queue + (queueSize++ << 4), item);
}

/** Draws the queued occluders whose rectangle meets the item's, and returns whether there were any. */
function drawQueued(item: v128): bool {
  const before = queueSize;
  queueSize = 0;
  for (let at = queue; at < queue + (before << 4); at += 16) {
    const other = v128.load(at);
    const ordered = i16x8.lt_s(v128.shuffle<i32>(item, other, 2, 6, 2, 6), v128.shuffle<i32>(item, other, 7, 3, 7, 3));
    if (i16x8.all_true(ordered)) draw(other);
    else v128.store(queue + (queueSize++ << 4), other);
  }
  return queueSize < before;
}

function isHidden(item: v128): bool {
  tally(TESTS, 1);
  return itemIsCovered(item) || (drawQueued(item) && itemIsCovered(item));
}

/** What was lately seen is taken to be in sight still, for a few frames that differ so that tests are spread out. */
function staysHidden(item: v128, stamp: usize): bool {
  const frame = load<f32>(block, FRAME) as u32;
  if (f32x4.extract_lane(item, 0) >= NEAREST || (frame > 0 && load<u8>(stamp) > frame)) return false;
  if (isHidden(item)) return true;
  if (frame > 0) store<u8>(stamp, frame + 2 + ((i32x4.extract_lane(item, 1) * 0x9e3779b1) >>> 30));
  return false;
}

function open(row: usize): void {
  const leaf = isLeaf(row);
  for (let first: u32 = 0; first < countOf(row); first += 4) {
    const lanes = classifyChildren(row, first) & 15;
    if (lanes !== 0) projectBoxes();
    for (let rest = lanes; rest !== 0; rest &= rest - 1) {
      const child = childOf(row, first + ctz(rest));
      if (leaf ? !isWanted(child) : (load<u8>(branchAt(child), ANY_FLAGS) & wanted) === 0) continue;
      push(i32x4.replace_lane(v128.load(ITEMS + (ctz(rest) << 4)), 1, leaf ? child : child | IS_BRANCH));
    }
  }
}

/** Takes the slots below a root that are inside the planes and may be in sight. */
export function occlude(root: u32): void {
  heapSize = 0;
  queueSize = 0;
  if (!merge(branchAt(root), wanted)) open(branchAt(root));
  while (heapSize > 0) {
    const item = popNearest();
    const isBranch = i32x4.extract_lane(item, 1) < 0;
    const id = (i32x4.extract_lane(item, 1) as u32) & ~IS_BRANCH;
    const row = isBranch ? branchAt(id) : boxAt(id);
    const bounded = ((isBranch ? load<u8>(row, ANY_FLAGS) : load<u8>(flags + id)) & OVERHANGS) === 0;
    if (bounded && staysHidden(item, (isBranch ? branchSeen : slotSeen) + id)) {
      tally(HIDDEN_SLOTS, isBranch ? (load<u32>(row, SLOTS) as f32) : 1);
      tally(HIDDEN_TRIANGLES, load<f32>(row, TRIANGLES));
    } else if (!isBranch) {
      take(id);
      enqueue(item);
    } else if (heapSize + 16 > HEAP_ITEMS || load<f32>(block, TESTS) > load<f32>(block, TEST_BUDGET)) {
      walk(id, false);
    } else if (!merge(row, wanted)) open(row);
  }
}

/** After `occlude`: whether the box at an address is hidden. */
export function hidesBox(box: usize): bool {
  loadBoxes(box, box, box, box);
  projectBoxes();
  return load<f32>(ITEMS) < NEAREST && isHidden(v128.load(ITEMS));
}
