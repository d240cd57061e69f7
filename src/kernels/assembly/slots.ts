// Row layouts are in ../layout.ts.
import { maxOfThree, rotateLanes } from './rows';

const WORLD_BYTES: usize = 96;
const SHAPE_BYTES: usize = 88;
const MIRRORED: u32 = 1;
const BROKEN: u32 = 2;
const COLLAPSED: u32 = 4;
/** Boxes grow by this share of their distance from the origin, which is more than rounding can take from them. */
const PADDING: f32 = 4e-7;
/** Sums and products of coordinates below this stay finite. */
const FARTHEST: f32 = 1e18;

/** One row of a slot's matrix. Its translation is worked out in doubles, since that is where large numbers cancel. */
function slotRow(row: usize, shape: usize, origin: f64): v128 {
  const left = v128.load(row, 0);
  const right = v128.load(row, 16);
  const terms = f64x2.add(f64x2.mul(left, v128.load(shape)), f64x2.mul(right, f64x2(load<f64>(shape, 16), 1)));
  const offset = f64x2.extract_lane(terms, 0) + f64x2.extract_lane(terms, 1) - origin;
  const high = f32x4.demote_f64x2_zero(f64x2.replace_lane(right, 1, offset));
  return v128.shuffle<f32>(f32x4.demote_f64x2_zero(left), high, 0, 1, 4, 5);
}

function combine(x: v128, y: v128, z: v128, weights: usize): v128 {
  const xy = f32x4.add(
    f32x4.mul(x, f32x4.splat(load<f64>(weights, 0) as f32)),
    f32x4.mul(y, f32x4.splat(load<f64>(weights, 8) as f32)),
  );
  return f32x4.add(xy, f32x4.mul(z, f32x4.splat(load<f64>(weights, 16) as f32)));
}

function determinant(x: v128, y: v128, z: v128): f32 {
  const cross = rotateLanes(f32x4.sub(f32x4.mul(y, rotateLanes(z)), f32x4.mul(rotateLanes(y), z)));
  const terms = f32x4.mul(x, cross);
  return f32x4.extract_lane(terms, 0) + f32x4.extract_lane(terms, 1) + f32x4.extract_lane(terms, 2);
}

/**
 * Writes each listed slot's matrix and box in single precision, relative to the origin at (ox, oy, oz).
 * Slots that became or ceased to be mirrored, broken or collapsed are listed in `flipped`; returns how many.
 */
export function placeSlots(
  list: usize,
  count: u32,
  worlds: usize,
  shapeOf: usize,
  shapes: usize,
  ox: f64,
  oy: f64,
  oz: f64,
  matrices: usize,
  boxes: usize,
  states: usize,
  flipped: usize,
): u32 {
  let flips: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const slot = load<u32>(list + (i << 2));
    const shape = shapes + load<u32>(shapeOf + (slot << 2)) * SHAPE_BYTES;
    const world = worlds + slot * WORLD_BYTES;
    const row0 = slotRow(world, shape, ox);
    const row1 = slotRow(world + 32, shape, oy);
    const row2 = slotRow(world + 64, shape, oz);
    const matrix = matrices + slot * 48;
    v128.store(matrix, row0, 0);
    v128.store(matrix, row1, 16);
    v128.store(matrix, row2, 32);

    const front = v128.shuffle<f32>(row0, row1, 0, 4, 1, 5);
    const back = v128.shuffle<f32>(row0, row1, 2, 6, 3, 7);
    const x = v128.shuffle<f32>(front, row2, 0, 1, 4, 4);
    const y = v128.shuffle<f32>(front, row2, 2, 3, 5, 5);
    const z = v128.shuffle<f32>(back, row2, 0, 1, 6, 6);
    const centre = f32x4.add(combine(x, y, z, shape + 24), v128.shuffle<f32>(back, row2, 2, 3, 7, 7));
    const extent = combine(f32x4.abs(x), f32x4.abs(y), f32x4.abs(z), shape + 48);
    const reach = f32x4.add(extent, f32x4.mul(f32x4.add(f32x4.abs(centre), extent), f32x4.splat(PADDING)));
    const stretch = f32x4.add(f32x4.add(f32x4.mul(row0, row0), f32x4.mul(row1, row1)), f32x4.mul(row2, row2));
    const scale = sqrt<f32>(maxOfThree(stretch));
    const box = boxes + (slot << 5);
    v128.store(box, f32x4.replace_lane(f32x4.sub(centre, reach), 3, scale * (load<f64>(shape, 80) as f32)), 0);
    v128.store(box, f32x4.replace_lane(f32x4.add(centre, reach), 3, load<f64>(shape, 72) as f32), 16);

    const finite = i32x4.all_true(f32x4.lt(f32x4.add(f32x4.abs(centre), reach), f32x4.splat(FARTHEST)));
    const state: u32 = !finite ? BROKEN : scale === 0 ? COLLAPSED : determinant(x, y, z) < 0 ? MIRRORED : 0;
    if (state !== load<u8>(states + slot)) {
      store<u8>(states + slot, state);
      store<u32>(flipped + (flips++ << 2), slot);
    }
  }
  return flips;
}

/** Copies the matrices of the listed slots to `out`, end to end. */
export function packMatrices(list: usize, count: u32, matrices: usize, out: usize): void {
  for (let i: u32 = 0; i < count; i++) {
    const from = matrices + load<u32>(list + (i << 2)) * 48;
    const to = out + i * 48;
    v128.store(to, v128.load(from, 0), 0);
    v128.store(to, v128.load(from, 16), 16);
    v128.store(to, v128.load(from, 32), 32);
  }
}
