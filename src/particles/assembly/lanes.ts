// Arithmetic on four particles at once. It uses only what IEEE 754 fixes, so every machine gets the same bits.

/** A swarm's memory, as `select` left it. */
let base: usize = 0;
let stride: usize = 0;
export let first: i32 = 0;
export let end: i32 = 0;

/** Names the swarm, and the stretch of it, that the next kernels work on. Its columns have three spare rows. */
export function select(at: usize, capacity: i32, from: i32, to: i32): void {
  base = at;
  stride = (capacity as usize) << 2;
  first = from;
  end = to;
}

export function get(column: i32, row: i32): v128 {
  return v128.load(base + stride * column + (row << 2));
}

export function put(column: i32, row: i32, value: v128): void {
  v128.store(base + stride * column + (row << 2), value);
}

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

/** a b + c */
export function mad(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return mad(ax, bx, mad(ay, by, f32x4.mul(az, bz)));
}

/** Three floats at `at`, times a direction. */
export function along(at: usize, x: v128, y: v128, z: v128): v128 {
  return dot(v128.load32_splat(at), v128.load32_splat(at, 4), v128.load32_splat(at, 8), x, y, z);
}

/** A row of a matrix at `at`, times a point. */
export function onto(at: usize, x: v128, y: v128, z: v128): v128 {
  return f32x4.add(along(at, x, y, z), v128.load32_splat(at, 12));
}

/** The sine of an angle in turns, within 0.002. */
export function sine(turns: v128): v128 {
  const t = f32x4.sub(turns, f32x4.nearest(turns));
  const arch = f32x4.mul(t, mad(f32x4.abs(t), all(-16), all(8)));
  return f32x4.mul(arch, mad(f32x4.abs(arch), all(0.225), all(0.775)));
}

/** e to the power -u, for u from 0 up. */
export function decay(u: v128): v128 {
  const halvings = f32x4.mul(f32x4.pmin(u, all(80)), all(-Mathf.LOG2E));
  const whole = f32x4.nearest(halvings);
  const x = f32x4.mul(f32x4.sub(halvings, whole), all(Mathf.LN2));
  const tail = mad(x, mad(x, mad(x, all(1.0 / 720), all(1.0 / 120)), all(1.0 / 24)), all(1.0 / 6));
  const series = mad(x, mad(x, mad(x, tail, all(0.5)), all(1)), all(1));
  // Adding 2^23 leaves a whole number in the low bits, from where it is shifted into the exponent.
  return f32x4.mul(series, i32x4.shl(f32x4.add(whole, all(8388608 + 127)), 23));
}

/** (u - 1 + e^-u) / u², which is how far a steady push carries a thing against drag. */
export function carry(u: v128): v128 {
  const tail = mad(u, mad(u, mad(u, all(-1.0 / 5040), all(1.0 / 720)), all(-1.0 / 120)), all(1.0 / 24));
  const series = mad(u, mad(u, tail, all(-1.0 / 6)), all(0.5));
  const small = f32x4.lt(u, all(0.5));
  if (i32x4.all_true(small)) return series;
  return v128.bitselect(series, f32x4.div(f32x4.add(f32x4.sub(u, all(1)), decay(u)), f32x4.mul(u, u)), small);
}
