// The records that ../protocol.ts describes.
import { times, wOf } from './vectors';

@unmanaged
export class Triangle {
  /** Its fourth lane is the density, by area, with which it is sampled as an emitter. */
  normal: v128;
  tint: v128;
  /** Of the colour, then of the emission: a corner and two edges each. */
  u: f32;
  v: f32;
  u1: f32;
  v1: f32;
  u2: f32;
  v2: f32;
  s: f32;
  t: f32;
  s1: f32;
  t1: f32;
  s2: f32;
  t2: f32;
  paint: f32;
}

@unmanaged
export class Paint {
  /** With its opacity. */
  color: v128;
  emission: v128;
  cutoff: f32;
  transmission: f32;
  flags: f32;
  unused: f32;
  colorImage: f32;
  opacityImage: f32;
  emissionImage: f32;
}

export const SOLID = 1;
export const TWO_SIDED = 2;
export const SEE_THROUGH = 4;
export const NO_SHADOW = 8;
const IMAGE_SIDE = 128;

@unmanaged
export class Scene {
  nodes: usize;
  packs: usize;
  triangles: usize;
  paints: usize;
  images: usize;
  lamps: usize;
  emitters: usize;
  emitterSums: usize;
  sky: usize;
  skySums: usize;
  lampCount: i32;
  emitterCount: i32;
  skyWidth: i32;
  samplesSky: i32;
  layers: i32;
  bounces: i32;
  samples: i32;
  /** How far rays start from a surface. */
  gap: f32;
}

export const scene = changetype<Scene>(memory.data(128, 16));

/* inline */ export function triangleAt(index: i32): Triangle {
  return changetype<Triangle>(scene.triangles + <usize>index * 96);
}

/* inline */ export function paintOf(triangle: Triangle): Paint {
  return changetype<Paint>(scene.paints + <usize>(<i32>triangle.paint) * 64);
}

function texel(image: f32, u: f32, v: f32): v128 {
  const x = <i32>floor<f32>(u * <f32>IMAGE_SIDE) & (IMAGE_SIDE - 1);
  const y = <i32>floor<f32>(v * <f32>IMAGE_SIDE) & (IMAGE_SIDE - 1);
  return v128.load(scene.images + <usize>((<i32>image * IMAGE_SIDE + y) * IMAGE_SIDE + x) * 16);
}

/** With its opacity, at barycentric coordinates. */
/* inline */ export function colorAt(at: Triangle, paint: Paint, a: f32, b: f32): v128 {
  let color = f32x4.mul(paint.color, at.tint);
  if (paint.colorImage >= 0)
    color = f32x4.mul(color, texel(paint.colorImage, at.u + a * at.u1 + b * at.u2, at.v + a * at.v1 + b * at.v2));
  return f32x4.pmin(color, f32x4.splat(1));
}

/* inline */ export function emissionAt(at: Triangle, paint: Paint, a: f32, b: f32): v128 {
  if (paint.emissionImage < 0) return paint.emission;
  const mapped = texel(paint.emissionImage, at.s + a * at.s1 + b * at.s2, at.t + a * at.t1 + b * at.t2);
  return f32x4.mul(paint.emission, mapped);
}

/** The light that goes straight through, and in the fourth lane the share that the surface scatters. */
export function passage(at: Triangle, paint: Paint, a: f32, b: f32): v128 {
  if (<i32>paint.flags & NO_SHADOW) return f32x4(1, 1, 1, 0);
  const color = colorAt(at, paint, a, b);
  let cover = wOf(color);
  if (paint.opacityImage >= 0) {
    const mapped = texel(paint.opacityImage, at.u + a * at.u1 + b * at.u2, at.v + a * at.v1 + b * at.v2);
    cover *= f32x4.extract_lane(mapped, 1);
  }
  if (paint.cutoff >= 0) cover = cover >= paint.cutoff ? 1 : 0;
  const passed = f32x4.add(f32x4.splat(1 - cover), times(color, cover * paint.transmission));
  return f32x4.replace_lane(passed, 3, cover * (1 - paint.transmission));
}
