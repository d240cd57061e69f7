// Row layouts are in ../layout.ts.
const WORLD_BYTES: usize = 96;
const SHAPE_BYTES: usize = 80;
const MIRRORED: u32 = 1;
const BROKEN: u32 = 2;

function sum(v: v128): f64 {
  return f64x2.extract_lane(v, 0) + f64x2.extract_lane(v, 1);
}

function dot(left: v128, right: v128, vector: usize, last: f64): f64 {
  return sum(f64x2.add(f64x2.mul(left, v128.load(vector)), f64x2.mul(right, f64x2(load<f64>(vector, 16), last))));
}

/**
 * Writes each listed slot's matrix and box in single precision, relative to the origin at (ox, oy, oz).
 * Slots that became or ceased to be mirrored or broken are listed in `flipped`; returns how many.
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
    const box = boxes + (slot >> 2) * 96 + ((slot & 3) << 2);
    let zeroIfFinite: f32 = 0;
    for (let axis: u32 = 0; axis < 3; axis++) {
      const left = v128.load(world + (axis << 5), 0);
      const right = v128.load(world + (axis << 5), 16);
      const offset = dot(left, right, shape, 1) - (axis === 0 ? ox : axis === 1 ? oy : oz);
      const low = f32x4.demote_f64x2_zero(left);
      const high = f32x4.demote_f64x2_zero(f64x2.replace_lane(right, 1, offset));
      v128.store(matrices + slot * 48 + (axis << 4), v128.shuffle<f32>(low, high, 0, 1, 4, 5));
      const centre = (offset + dot(left, right, shape + 24, 0)) as f32;
      const extent = dot(f64x2.abs(left), f64x2.abs(right), shape + 48, 0) as f32;
      store<f32>(box + (axis << 4), centre, 0);
      store<f32>(box + (axis << 4), extent, 48);
      zeroIfFinite += centre * 0 + extent * 0;
    }
    const determinant =
      load<f64>(world, 0) *
        (load<f64>(world, 40) * load<f64>(world, 80) - load<f64>(world, 48) * load<f64>(world, 72)) -
      load<f64>(world, 8) *
        (load<f64>(world, 32) * load<f64>(world, 80) - load<f64>(world, 48) * load<f64>(world, 64)) +
      load<f64>(world, 16) *
        (load<f64>(world, 32) * load<f64>(world, 72) - load<f64>(world, 40) * load<f64>(world, 64));
    const state: u32 = zeroIfFinite !== 0 ? BROKEN : determinant < 0 ? MIRRORED : 0;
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
