// Points, directions and colours are the first three lanes of a v128. The fourth is ignored.

export const PI: f32 = Mathf.PI;
export const FAR: f32 = 1e30;

/* inline */ export function xOf(v: v128): f32 {
  return f32x4.extract_lane(v, 0);
}
/* inline */ export function yOf(v: v128): f32 {
  return f32x4.extract_lane(v, 1);
}
/* inline */ export function zOf(v: v128): f32 {
  return f32x4.extract_lane(v, 2);
}
/* inline */ export function wOf(v: v128): f32 {
  return f32x4.extract_lane(v, 3);
}
/* inline */ export function sum(v: v128): f32 {
  return xOf(v) + yOf(v) + zOf(v);
}
/* inline */ export function larger(a: f32, b: f32): f32 {
  return a > b ? a : b;
}
/* inline */ export function peak(v: v128): f32 {
  return larger(xOf(v), larger(yOf(v), zOf(v)));
}
/* inline */ export function dot(a: v128, b: v128): f32 {
  return sum(f32x4.mul(a, b));
}
/* inline */ export function times(v: v128, factor: f32): v128 {
  return f32x4.mul(v, f32x4.splat(factor));
}
/* inline */ export function along(from: v128, step: v128, count: f32): v128 {
  return f32x4.add(from, times(step, count));
}
/* inline */ export function unit(v: v128): v128 {
  return times(v, 1 / sqrt<f32>(dot(v, v)));
}

/** Of a share of a full turn, to within a thousandth. */
/* inline */ export function sine(turns: f32): f32 {
  const x = turns - nearest<f32>(turns);
  const parabola: f32 = 8 * x - 16 * x * abs<f32>(x);
  return parabola + 0.225 * (parabola * abs<f32>(parabola) - parabola);
}

/** The unit vector at `cosine` to the unit `axis`, some `turns` about it. */
/* inline */ export function about(axis: v128, cosine: f32, turns: f32): v128 {
  const x = xOf(axis);
  const y = yOf(axis);
  const sign = copysign<f32>(1, zOf(axis));
  const a: f32 = -1 / (sign + zOf(axis));
  const first = f32x4(1 + sign * x * x * a, sign * x * y * a, -sign * x, 0);
  const second = f32x4(x * y * a, sign + y * y * a, -y, 0);
  const c = sine(turns + 0.25);
  const s = sine(turns);
  const radius = sqrt<f32>(larger(0, 1 - cosine * cosine) / (c * c + s * s));
  return along(along(times(axis, cosine), first, radius * c), second, radius * s);
}
