// Marks, or clears, every pixel of the sheet that a convex polygon or a line touches at all, eight rows at a time.
import { columns, sheetDepths, sheetMasks, tileRows, widenSheet } from './coverage';

/** Wider than the GPU's rounding of vertices, so that a pixel that is left is covered on the screen too. */
const OUTLINE_MARGIN: f32 = 0.125;
/** Wider than our own, so that neighbouring triangles leave no gap. */
const FILL_MARGIN: f32 = 0.01;

/** Up to 8 edges: the lower end's x and y, the upper end's y, and x's step for each unit of y. */
const EDGES = memory.data(128, 16);
let edgeCount: u32 = 0;
let lowest: f32 = 0;
let highest: f32 = 0;
/** For each of a band's eight rows: the first pixel, and the one after the last. */
let starts = i16x8.splat(0);
let ends = i16x8.splat(0);

export function beginEdges(): void {
  edgeCount = 0;
  lowest = f32.POSITIVE_INFINITY;
  highest = f32.NEGATIVE_INFINITY;
}

/** Both points are x and y in the buffer, then two lanes that are not read. */
export function addEdge(a: v128, b: v128): void {
  const rises = f32x4.extract_lane(a, 1) <= f32x4.extract_lane(b, 1);
  const low = rises ? a : b;
  const high = rises ? b : a;
  const bottom = f32x4.extract_lane(low, 1);
  // A level edge is given a little height, so that it needs no case of its own.
  const top = max<f32>(f32x4.extract_lane(high, 1), bottom + 1e-3);
  const step = (f32x4.extract_lane(high, 0) - f32x4.extract_lane(low, 0)) / (top - bottom);
  v128.store(EDGES + (edgeCount++ << 4), f32x4.replace_lane(f32x4.replace_lane(low, 2, top), 3, step));
  lowest = min(lowest, bottom);
  highest = max(highest, top);
}

/** The spans of four rows, as four starts and then four ends. */
function spansOf(firstRow: f32, margin: f32): v128 {
  const under = f32x4.add(f32x4.splat(firstRow - margin), f32x4(0, 1, 2, 3));
  const over = f32x4.add(under, f32x4.splat(1 + 2 * margin));
  let left = f32x4.splat(30000);
  let right = f32x4.splat(-30000);
  for (let edge = EDGES; edge < EDGES + (edgeCount << 4); edge += 16) {
    const bottom = v128.load32_splat(edge, 4);
    const from = f32x4.pmax(under, bottom);
    const to = f32x4.pmin(over, v128.load32_splat(edge, 8));
    const a = f32x4.add(v128.load32_splat(edge, 0), f32x4.mul(f32x4.sub(from, bottom), v128.load32_splat(edge, 12)));
    const b = f32x4.add(v128.load32_splat(edge, 0), f32x4.mul(f32x4.sub(to, bottom), v128.load32_splat(edge, 12)));
    const crosses = f32x4.le(from, to);
    left = v128.bitselect(f32x4.pmin(left, f32x4.pmin(a, b)), left, crosses);
    right = v128.bitselect(f32x4.pmax(right, f32x4.pmax(a, b)), right, crosses);
  }
  return i16x8.narrow_i32x4_s(
    i32x4.trunc_sat_f32x4_s(f32x4.floor(f32x4.sub(left, f32x4.splat(margin)))),
    i32x4.trunc_sat_f32x4_s(f32x4.ceil(f32x4.add(right, f32x4.splat(margin)))),
  );
}

function leastOfEight(v: v128): i32 {
  let least = i16x8.min_s(v, v128.shuffle<i64>(v, v, 1, 0));
  least = i16x8.min_s(least, v128.shuffle<i32>(least, least, 1, 0, 0, 0));
  return min<i32>(i16x8.extract_lane_s(least, 0), i16x8.extract_lane_s(least, 1));
}

function loadBand(row: i32, margin: f32): void {
  const lower = spansOf((row << 3) as f32, margin);
  const upper = spansOf(((row << 3) + 4) as f32, margin);
  starts = v128.shuffle<i64>(lower, upper, 0, 2);
  ends = v128.shuffle<i64>(lower, upper, 1, 3);
}

/** For two tiles side by side, the bits of each row from its `limit` on. */
function bitsFrom(limit: v128, column: i32): v128 {
  const within = i16x8.sub_sat_s(limit, i16x8.splat((column << 3) as i16));
  const shifts = i8x16.narrow_i16x8_u(within, i16x8.sub_sat_s(within, i16x8.splat(8)));
  return i8x16.swizzle(i8x16(-1, -2, -4, -8, -16, -32, -64, -128, 0, 0, 0, 0, 0, 0, 0, 0), shifts);
}

function firstBand(margin: f32): i32 {
  return max((Mathf.floor(lowest - margin) as i32) >> 3, 0);
}

function endBand(margin: f32): i32 {
  return min(((Mathf.floor(highest + margin) as i32) >> 3) + 1, tileRows);
}

/** Adds the polygon to the sheet. Its nearness is `perX * x + perY * y + atZero`, and never under `farthest`. */
export function fillEdges(perX: f32, perY: f32, atZero: f32, farthest: f32): void {
  const atFarCorner = atZero + perX * (perX < 0 ? 8.25 : -0.25) + perY * (perY < 0 ? 8.25 : -0.25);
  for (let row = firstBand(FILL_MARGIN), last = endBand(FILL_MARGIN); row < last; row++) {
    loadBand(row, FILL_MARGIN);
    const first = max(leastOfEight(starts) >> 3, 0);
    const end = min((7 - leastOfEight(i16x8.neg(ends))) >> 3, columns);
    if (first >= end) continue;
    widenSheet(first, row, end, row + 1);
    for (let column = first; column < end; column += 2) {
      const at = sheetMasks + ((row * columns + column) << 3);
      let pixels = v128.andnot(bitsFrom(starts, column), bitsFrom(ends, column));
      if (column + 1 === end) pixels = i64x2.replace_lane(pixels, 1, 0);
      v128.store(at, v128.or(v128.load(at), pixels));
    }
    const inRow = atFarCorner + perY * ((row << 3) as f32);
    for (let column = first; column < end; column++) {
      const at = sheetDepths + ((row * columns + column) << 2);
      const onPlane = inRow + perX * ((column << 3) as f32);
      const nearness = onPlane > farthest ? onPlane : farthest;
      if (nearness < load<f32>(at)) store<f32>(at, nearness);
    }
  }
}

export function eraseEdges(): void {
  for (let row = firstBand(OUTLINE_MARGIN), last = endBand(OUTLINE_MARGIN); row < last; row++) {
    loadBand(row, OUTLINE_MARGIN);
    const end = min((7 - leastOfEight(i16x8.neg(ends))) >> 3, columns);
    for (let column = max(leastOfEight(starts) >> 3, 0) & ~1; column < end; column += 2) {
      const at = sheetMasks + ((row * columns + column) << 3);
      v128.store(at, v128.andnot(v128.load(at), v128.andnot(bitsFrom(starts, column), bitsFrom(ends, column))));
    }
  }
}
