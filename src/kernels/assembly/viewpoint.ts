// Where detail is judged from.
import { HIGH, LOW, sumOfThree } from './rows';

export let eye = f32x4.splat(0);
/** Of an orthographic view; otherwise zero. */
export let gaze = f32x4.splat(0);
export let perMetre: f32 = 0;
export let atAnyDistance: f32 = 0;

/** What may go unnoticed is `toleranceAtAnyDistance + tolerancePerMetre * distance` metres. Zeros give full detail. */
export function setViewpoint(
  x: f32,
  y: f32,
  z: f32,
  gazeX: f32,
  gazeY: f32,
  gazeZ: f32,
  tolerancePerMetre: f32,
  toleranceAtAnyDistance: f32,
): void {
  eye = f32x4(x, y, z, 0);
  gaze = f32x4(gazeX, gazeY, gazeZ, 0);
  perMetre = tolerancePerMetre;
  atAnyDistance = toleranceAtAnyDistance;
}

export function lengthOf(v: v128): f32 {
  return sqrt<f32>(sumOfThree(f32x4.mul(v, v)));
}

/** Metres that may go unnoticed at the nearest point of a box. */
export function toleranceAt(box: usize): f32 {
  const outside = f32x4.pmax(f32x4.sub(v128.load(box, LOW), eye), f32x4.sub(eye, v128.load(box, HIGH)));
  return atAnyDistance + perMetre * lengthOf(f32x4.pmax(outside, f32x4.splat(0)));
}
