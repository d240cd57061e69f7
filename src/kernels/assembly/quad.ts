// Four children of a branch at a time, turned so that each instruction works on all four boxes.
import { boxes, branches, childOf, countOf, HIGH, isLeaf, LOW } from './rows';

/** Six vectors: the centres' x, y and z, then the half sides'. */
export const QUAD = memory.data(96, 16);

let planes: usize = 0;
let planesEnd: usize = 0;

/** Each plane is a normal and a constant, and faces inwards. */
export function bindPlanes(first: usize, count: u32): void {
  planes = first;
  planesEnd = first + (count << 4);
}

function storeTurned(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  const front = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const back = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  v128.store(at, v128.shuffle<f32>(front, back, 0, 1, 4, 5), 0);
  v128.store(at, v128.shuffle<f32>(front, back, 2, 3, 6, 7), 16);
  const z = v128.shuffle<f32>(v128.shuffle<f32>(a, b, 2, 6, 2, 6), v128.shuffle<f32>(c, d, 2, 6, 2, 6), 0, 1, 4, 5);
  v128.store(at, z, 32);
}

export function weighted(at: usize, x: v128, y: v128, z: v128): v128 {
  return f32x4.add(
    f32x4.add(f32x4.mul(v128.load(at, 0), x), f32x4.mul(v128.load(at, 16), y)),
    f32x4.mul(v128.load(at, 32), z),
  );
}

export function loadBoxes(a: usize, b: usize, c: usize, d: usize): void {
  storeTurned(QUAD, v128.load(a, LOW), v128.load(b, LOW), v128.load(c, LOW), v128.load(d, LOW));
  storeTurned(QUAD + 48, v128.load(a, HIGH), v128.load(b, HIGH), v128.load(c, HIGH), v128.load(d, HIGH));
  for (let at = QUAD; at < QUAD + 48; at += 16) {
    const low = f32x4.mul(v128.load(at, 0), f32x4.splat(0.5));
    const high = f32x4.mul(v128.load(at, 48), f32x4.splat(0.5));
    v128.store(at, f32x4.add(high, low), 0);
    v128.store(at, f32x4.sub(high, low), 48);
  }
}

/**
 * Loads the four children from `place` on. Bits 0 to 3 of the result are those that reach inside every plane, and
 * bits 4 to 7 those that are wholly inside.
 */
export function classifyChildren(row: usize, place: u32): u32 {
  const base = isLeaf(row) ? boxes : branches;
  const shift: u32 = isLeaf(row) ? 5 : 7;
  loadBoxes(
    base + (childOf(row, place) << shift),
    base + (childOf(row, place + 1) << shift),
    base + (childOf(row, place + 2) << shift),
    base + (childOf(row, place + 3) << shift),
  );
  let outside = i32x4.splat(0);
  let inside = i32x4.splat(-1);
  for (let plane = planes; plane < planesEnd; plane += 16) {
    const x = v128.load32_splat(plane, 0);
    const y = v128.load32_splat(plane, 4);
    const z = v128.load32_splat(plane, 8);
    const distance = f32x4.add(weighted(QUAD, x, y, z), v128.load32_splat(plane, 12));
    const reach = weighted(QUAD + 48, f32x4.abs(x), f32x4.abs(y), f32x4.abs(z));
    outside = v128.or(outside, f32x4.lt(distance, f32x4.neg(reach)));
    inside = v128.and(inside, f32x4.ge(distance, reach));
  }
  const present: u32 = (1 << min(countOf(row) - place, 4)) - 1;
  return (~i32x4.bitmask(outside) & present) | (i32x4.bitmask(inside) << 4);
}
