import { draw, random } from './random';
import { cast, hit } from './rays';
import { colorAt, emissionAt, paintOf, passage, SEE_THROUGH, SOLID, scene, TWO_SIDED, triangleAt } from './scene';
import { add, FIXED_LAYER, fromEmitters, fromLamps, fromSky, SKY_LAYER, share, skyAt } from './sources';
import { about, along, dot, FAR, PI, peak, times, wOf } from './vectors';

/** What a path met first. */
export const BACK = 1;
export const INSIDE = 2;
export const NEAR = 4;
/** A front face has to be closer to count as near, since rooms are made of those. */
const NEAR_FRONT: f32 = 0.4;
const MOST_PANES = 64;
/** Among pure whites a path would never fade, so past this many bounces it may end whatever it carries. */
const SURE_BOUNCES = 6;
const LATE_SURVIVAL: f32 = 0.9;
/** The few that are left by then carry the others' share, which must not grow into a speck. */
const MOST_WORTH: f32 = 6;

/** Adds one estimate of the irradiance at a point to `sums`. `face` is the true normal, where `normal` is smoothed. */
export function follow(at: v128, normal: v128, face: v128, seesLamps: bool, near: f32): i32 {
  let weight = f32x4.splat(1);
  let first = 0;
  for (let depth = 0; ; depth++) {
    const bounced = depth > 0;
    const u = draw();
    const v = draw();
    const pick = draw();
    if (scene.lampCount > 0 && (bounced || seesLamps)) fromLamps(at, normal, weight, bounced, u, v, pick);
    if (scene.emitterCount > 0) fromEmitters(at, normal, weight, bounced, u, v, pick);
    if (scene.samplesSky) fromSky(at, normal, weight, u, v, pick);

    const cosine = sqrt<f32>(1 - draw());
    let direction = about(normal, cosine, draw());
    if (!bounced && dot(direction, face) < 0) direction = along(direction, face, -2 * dot(direction, face));
    let travelled: f32 = 0;
    for (let panes = 0; ; panes++) {
      if (!cast(at, direction, FAR)) {
        if (scene.skyWidth === 0) return first;
        const sky = skyAt(direction);
        add(SKY_LAYER, true, f32x4.mul(weight, times(sky, PI * share(cosine / PI, wOf(sky)))));
        return first;
      }
      const triangle = triangleAt(hit.triangle);
      const paint = paintOf(triangle);
      const flags = <i32>paint.flags;
      const facing = -dot(triangle.normal, direction);
      const outward = times(triangle.normal, copysign<f32>(1, facing));
      travelled += hit.distance;
      at = along(at, direction, hit.distance);
      if (wOf(triangle.normal) > 0 && (facing > 0 || flags & TWO_SIDED)) {
        const density = (wOf(triangle.normal) * travelled * travelled) / abs<f32>(facing);
        const light = times(emissionAt(triangle, paint, hit.a, hit.b), PI * share(cosine / PI, density));
        add(FIXED_LAYER, bounced, f32x4.mul(weight, light));
      }
      if (flags & SEE_THROUGH) {
        const passed = passage(triangle, paint, hit.a, hit.b);
        if (random() >= wOf(passed)) {
          if (panes === MOST_PANES) return first;
          weight = f32x4.mul(weight, times(passed, 1 / (1 - wOf(passed))));
          at = along(at, outward, -scene.gap);
          continue;
        }
      }
      if (!bounced && facing < 0) first = BACK | (flags & SOLID ? INSIDE : 0) | (travelled < near ? NEAR : 0);
      else if (!bounced && travelled < near * NEAR_FRONT) first = NEAR;
      weight = f32x4.mul(weight, colorAt(triangle, paint, hit.a, hit.b));
      normal = outward;
      at = along(at, outward, scene.gap);
      break;
    }
    if (depth === scene.bounces) break;
    // Russian roulette, which spares the first bounce all but the darkest surfaces.
    const worth = peak(weight) * (bounced ? 1.25 : 4);
    const survival = depth < SURE_BOUNCES || worth > MOST_WORTH ? worth : min(worth, LATE_SURVIVAL);
    if (survival >= 1) continue;
    if (random() >= survival) break;
    weight = times(weight, 1 / survival);
  }
  return first;
}
