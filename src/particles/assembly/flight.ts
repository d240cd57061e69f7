// Flight under a steady acceleration and drag, in closed form: a particle can be placed at any time with no steps.
import { AGE_STEPS, BORN, ID, LIFE, RANDOM_SHIFT, SINCE, STYLE_SHIFT, VX, WORD_MARK, X } from '../layout';
import { all, along, constant, end, first, get, mad, onto, put } from './lanes';

/** The series of (u - 1 + e^-u) / u², highest power first. */
const CARRY = memory.data<f32>([-1.0 / 5040, 1.0 / 720, -1.0 / 120, 1.0 / 24, -1.0 / 6, 0.5]);
/** The series of 2^x, and then what turns u into a power of 2. */
const POWER = memory.data<f32>([
  1.540353e-4,
  1.3333558e-3,
  9.6181291e-3,
  5.5504109e-2,
  0.24022651,
  Mathf.LN2,
  1,
  80,
  -Mathf.LOG2E,
  8388608 + 127,
]);

function polynomial(terms: usize, x: v128): v128 {
  const high = mad(x, mad(x, constant(terms, 0), constant(terms, 1)), constant(terms, 2));
  return mad(x, mad(x, mad(x, high, constant(terms, 3)), constant(terms, 4)), constant(terms, 5));
}

/** How far a unit acceleration carries a thing in `dt`, against drag. A unit velocity carries it dt - drag * that. */
function fallIn(dt: v128, drag: v128, perDrag: v128): v128 {
  const u = f32x4.mul(dt, drag);
  const small = f32x4.lt(u, constant(CARRY, 5));
  let early = small;
  if (v128.any_true(small)) {
    early = f32x4.mul(f32x4.mul(dt, dt), inline.always(polynomial(CARRY, u)));
    if (i32x4.all_true(small)) return early;
  }
  const halvings = f32x4.mul(f32x4.pmin(u, constant(POWER, 7)), constant(POWER, 8));
  const whole = f32x4.nearest(halvings);
  const part = f32x4.sub(halvings, whole);
  // Adding 2^23 leaves a whole number in the low bits, from where it is shifted into the exponent.
  const halved = i32x4.shl(f32x4.add(whole, constant(POWER, 9)), 23);
  const kept = f32x4.mul(mad(part, inline.always(polynomial(POWER, part)), constant(POWER, 6)), halved);
  return v128.bitselect(early, f32x4.mul(mad(f32x4.sub(kept, constant(POWER, 6)), perDrag, dt), perDrag), small);
}

/** Moves each particle's state on to `time`. */
export function advance(time: f32, ax: f32, ay: f32, az: f32, drag: f32): void {
  const perDrag = all(1 / drag);
  for (let row = first; row < end; row += 4) {
    const since = get(SINCE, row);
    const dt = f32x4.pmax(f32x4.sub(all(time), since), all(0));
    const fall = inline.always(fallIn(dt, all(drag), perDrag));
    const coast = f32x4.sub(dt, f32x4.mul(fall, all(drag)));
    const kept = f32x4.sub(all(1), f32x4.mul(coast, all(drag)));
    for (let axis = 0; axis < 3; axis++) {
      const push = all(axis === 0 ? ax : axis === 1 ? ay : az);
      const velocity = get(VX + axis, row);
      put(X + axis, row, mad(velocity, coast, mad(push, fall, get(X + axis, row))));
      put(VX + axis, row, mad(velocity, kept, f32x4.mul(push, coast)));
    }
    put(SINCE, row, f32x4.pmax(since, all(time)));
  }
}

/** A whole life, its steps, and what leaves a whole number in the low bits. */
const AGE = memory.data<f32>([1, (AGE_STEPS - 1) as f32, 8388608]);
const AGE_MASK = memory.data<i32>([AGE_STEPS - 1]);

/** Writes the lanes of four columns that `alive` has a bit for, as records `step` bytes apart. */
function scatter(out: usize, step: usize, alive: i32, x: v128, y: v128, z: v128, w: v128): usize {
  const lowXy = v128.shuffle<f32>(x, y, 0, 4, 1, 5);
  const lowZw = v128.shuffle<f32>(z, w, 0, 4, 1, 5);
  const highXy = v128.shuffle<f32>(x, y, 2, 6, 3, 7);
  const highZw = v128.shuffle<f32>(z, w, 2, 6, 3, 7);
  // A dead one is written too, and the next goes over it.
  let at = out;
  v128.store(at, v128.shuffle<f32>(lowXy, lowZw, 0, 1, 4, 5));
  at += step * (alive & 1);
  v128.store(at, v128.shuffle<f32>(lowXy, lowZw, 2, 3, 6, 7));
  at += step * ((alive >> 1) & 1);
  v128.store(at, v128.shuffle<f32>(highXy, highZw, 0, 1, 4, 5));
  at += step * ((alive >> 2) & 1);
  v128.store(at, v128.shuffle<f32>(highXy, highZw, 2, 3, 6, 7));
  return at + step * (alive >> 3);
}

/**
 * Writes a record for each particle that lives at `time`, placed by three rows of a matrix, and returns how many. With 2
 * `texels` each also has its velocity and its age in seconds. `out` needs room for one more than there are.
 */
export function pack(
  time: f32,
  ax: f32,
  ay: f32,
  az: f32,
  drag: f32,
  matrix: usize,
  style: i32,
  texels: i32,
  out: usize,
): i32 {
  const step = (texels as usize) << 4;
  const common = i32x4.splat(WORD_MARK | (style << STYLE_SHIFT));
  const perDrag = all(1 / drag);
  let at = out;
  for (let row = first; row < end; row += 4) {
    const age = f32x4.sub(all(time), get(BORN, row));
    const spent = f32x4.div(age, get(LIFE, row));
    const listed = end - row < 4 ? (1 << (end - row)) - 1 : 15;
    const alive = i32x4.bitmask(v128.and(f32x4.ge(age, all(0)), f32x4.lt(spent, constant(AGE, 0)))) & listed;
    if (alive === 0) continue;

    const dt = f32x4.pmax(f32x4.sub(all(time), get(SINCE, row)), all(0));
    const fall = inline.always(fallIn(dt, all(drag), perDrag));
    const coast = f32x4.sub(dt, f32x4.mul(fall, all(drag)));
    const vx = get(VX, row);
    const vy = get(VX + 1, row);
    const vz = get(VX + 2, row);
    const x = mad(vx, coast, mad(all(ax), fall, get(X, row)));
    const y = mad(vy, coast, mad(all(ay), fall, get(X + 1, row)));
    const z = mad(vz, coast, mad(all(az), fall, get(X + 2, row)));
    if (texels === 2) {
      const kept = f32x4.sub(all(1), f32x4.mul(coast, all(drag)));
      const ux = mad(vx, kept, f32x4.mul(all(ax), coast));
      const uy = mad(vy, kept, f32x4.mul(all(ay), coast));
      const uz = mad(vz, kept, f32x4.mul(all(az), coast));
      const wx = along(matrix, ux, uy, uz);
      scatter(at + 16, step, alive, wx, along(matrix + 16, ux, uy, uz), along(matrix + 32, ux, uy, uz), age);
    }
    const steps = v128.and(mad(spent, constant(AGE, 1), constant(AGE, 2)), constant(AGE_MASK, 0));
    const word = v128.or(v128.or(common, steps), i32x4.shl(i32x4.shr_u(get(ID, row), 24), RANDOM_SHIFT));
    const px = onto(matrix, x, y, z);
    at = inline.always(scatter(at, step, alive, px, onto(matrix + 16, x, y, z), onto(matrix + 32, x, y, z), word));
  }
  return ((at - out) / step) as i32;
}
