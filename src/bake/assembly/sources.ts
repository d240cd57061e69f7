// Next-event estimation: the light that lamps, glowing triangles and the sky send straight to a point.
import { filtered, isOpen } from './rays';
import { emissionAt, paintOf, scene, TWO_SIDED, triangleAt } from './scene';
import { about, along, dot, FAR, larger, PI, sine, sum, times, unit, wOf, xOf, yOf, zOf } from './vectors';

@unmanaged
class Lamp {
  position: v128;
  aim: v128;
  color: v128;
  across: v128;
  up: v128;
  kind: f32;
  range: f32;
  radius: f32;
  coneScale: f32;
  coneOffset: f32;
  area: f32;
  layer: f32;
  /** How many lamps of its layer there are, from it on. */
  peers: f32;
}

const DIRECTIONAL: f32 = 1;
const AREA: f32 = 2;
const LAMP_BYTES: usize = 112;
/** Of more lamps in a layer, an even spread of this many is weighed at each point. */
const CANDIDATES = 32;
export const FIXED_LAYER = 0;
/** All of it counts as bounced: a ray that misses the sky finds a bounce, so the noise of the two cancels. */
export const SKY_LAYER = 1;

/** For each layer, the direct irradiance and then the bounced. */
export const sums = memory.data(32 * 32, 16);

/* inline */ export function add(layer: i32, bounced: bool, light: v128): void {
  const at = sums + ((<usize>layer) << 5) + ((<usize>bounced) << 4);
  v128.store(at, f32x4.add(v128.load(at), light));
}

/** The power heuristic. */
/* inline */ export function share(own: f32, other: f32): f32 {
  const ratio = other / own;
  return 1 / (1 + ratio * ratio);
}

/** The first of some running sums that is above `value`. */
/* inline */ function search(sums: usize, count: i32, value: f32): i32 {
  let low = 0;
  for (let high = count - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (load<f32>(sums + ((<usize>middle) << 2)) > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** One shadow ray for each layer, to a lamp chosen by what it would give. */
export function fromLamps(at: v128, normal: v128, weight: v128, bounced: bool, u: f32, v: f32, pick: f32): void {
  for (let first = 0; first < scene.lampCount; ) {
    const leader = changetype<Lamp>(scene.lamps + <usize>first * LAMP_BYTES);
    const count = <i32>leader.peers;
    const stride = (count + CANDIDATES - 1) / CANDIDATES;
    const skipped = <i32>(pick * <f32>stride);
    let chance = pick * <f32>stride - <f32>skipped;
    let total: f32 = 0;
    let chosen = leader.color;
    let way = normal;
    let reach: f32 = 0;
    for (let i = skipped; i < count; i += stride) {
      const lamp = changetype<Lamp>(scene.lamps + <usize>(first + i) * LAMP_BYTES);
      let toward = f32x4.neg(lamp.aim);
      let distance = FAR;
      let strength: f32 = 1;
      if (lamp.kind === DIRECTIONAL) {
        if (lamp.radius > 0) toward = about(toward, 1 - u * lamp.radius, v);
      } else {
        let offset = f32x4.sub(lamp.position, at);
        if (lamp.kind === AREA) offset = along(along(offset, lamp.across, u - 0.5), lamp.up, v - 0.5);
        const squared = larger(dot(offset, offset), 1e-8);
        distance = sqrt<f32>(squared);
        toward = times(offset, 1 / distance);
        const ramp = -dot(lamp.aim, toward) * lamp.coneScale + lamp.coneOffset;
        if (ramp <= 0) continue;
        // Right beside an area, a sample's inverse square has no bound.
        strength = (lamp.kind === AREA ? ramp : ramp < 1 ? ramp * ramp : 1) / larger(squared, lamp.area * 0.004);
        if (lamp.range > 0) {
          const far = squared / (lamp.range * lamp.range);
          strength *= larger(0, 1 - far * far);
        }
        if (lamp.radius > 0) {
          const blocked = (lamp.radius * lamp.radius) / squared;
          toward = about(toward, 1 - u * (1 - sqrt<f32>(larger(0, 1 - blocked))), v);
          distance -= lamp.radius;
        }
      }
      const light = times(lamp.color, strength * dot(normal, toward));
      const worth = sum(light);
      if (!(worth > 0)) continue;
      total += worth;
      const odds = worth / total;
      if (chance < odds || odds >= 1) {
        chance /= odds;
        chosen = times(light, 1 / worth);
        way = toward;
        reach = distance;
      } else chance = (chance - odds) / (1 - odds);
    }
    if (total > 0 && isOpen(at, way, reach - 2 * scene.gap))
      add(
        <i32>leader.layer,
        bounced,
        f32x4.mul(f32x4.mul(weight, v128.load(filtered)), times(chosen, total * <f32>stride)),
      );
    first += count;
  }
}

export function fromEmitters(at: v128, normal: v128, weight: v128, bounced: bool, u: f32, v: f32, pick: f32): void {
  const emitter = scene.emitters + <usize>search(scene.emitterSums, scene.emitterCount, pick) * 48;
  const corner = v128.load(emitter);
  const root = sqrt<f32>(u);
  const a = root * v;
  const b = root - a;
  const offset = f32x4.sub(along(along(corner, v128.load(emitter, 16), a), v128.load(emitter, 32), b), at);
  const squared = dot(offset, offset);
  const distance = sqrt<f32>(squared);
  const toward = times(offset, 1 / distance);
  const cosine = dot(normal, toward);
  if (!(cosine > 0)) return;
  const triangle = triangleAt(<i32>wOf(corner));
  const paint = paintOf(triangle);
  let facing = -dot(triangle.normal, toward);
  if (<i32>paint.flags & TWO_SIDED) facing = abs<f32>(facing);
  if (!(facing > 1e-6) || !isOpen(at, toward, distance - scene.gap / facing)) return;
  const density = (wOf(triangle.normal) * squared) / facing;
  const light = times(emissionAt(triangle, paint, a, b), (cosine / density) * share(density, cosine / PI));
  add(FIXED_LAYER, bounced, f32x4.mul(f32x4.mul(weight, v128.load(filtered)), light));
}

/** Its radiance, and in the fourth lane the density with which `fromSky` takes that direction. */
export function skyAt(direction: v128): v128 {
  const width = scene.skyWidth;
  const column = <i32>((Mathf.atan2(xOf(direction), -zOf(direction)) / (2 * PI) + 0.5) * <f32>width) & (width - 1);
  const row = max(0, min(width / 2 - 1, <i32>((<f32>1 - yOf(direction)) * 0.25 * <f32>width)));
  return v128.load(scene.sky + ((<usize>(row * width + column)) << 4));
}

export function fromSky(at: v128, normal: v128, weight: v128, u: f32, v: f32, pick: f32): void {
  const width = scene.skyWidth;
  const cell = search(scene.skySums, (width * width) / 2, pick);
  const sky = v128.load(scene.sky + ((<usize>cell) << 4));
  const y: f32 = 1 - ((<f32>(cell / width) + v) * 4) / <f32>width;
  const turns = (<f32>(cell & (width - 1)) + u) / <f32>width - 0.5;
  const radius = sqrt<f32>(larger(0, 1 - y * y));
  const toward = unit(f32x4(radius * sine(turns), y, -radius * sine(turns + 0.25), 0));
  const cosine = dot(normal, toward);
  if (!(cosine > 0 && wOf(sky) > 0) || !isOpen(at, toward, FAR)) return;
  const light = times(sky, (cosine / wOf(sky)) * share(wOf(sky), cosine / PI));
  add(SKY_LAYER, true, f32x4.mul(f32x4.mul(weight, v128.load(filtered)), light));
}
