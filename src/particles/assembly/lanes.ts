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

/** V8 builds a constant afresh in each turn of a loop, which costs more than loading it. */
export function constant(table: usize, index: i32): v128 {
  return v128.load32_splat(table + (index << 2));
}

const SINE = memory.data<f32>([-16, 8, 0.225, 0.775]);

/** The sine of an angle in turns, within 0.002. */
export function sine(turns: v128): v128 {
  const t = f32x4.sub(turns, f32x4.nearest(turns));
  const arch = f32x4.mul(t, mad(f32x4.abs(t), constant(SINE, 0), constant(SINE, 1)));
  return f32x4.mul(arch, mad(f32x4.abs(arch), constant(SINE, 2), constant(SINE, 3)));
}
