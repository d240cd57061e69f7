// The path tracer. ../protocol.ts describes what it reads and writes.
import { BACK, follow, INSIDE, NEAR } from './path';
import { draw, startPath, startPoint } from './random';
import { scene } from './scene';
import { otherPlace, places, settle } from './settle';
import { sums } from './sources';
import { along, dot, larger, sum, times, wOf } from './vectors';

/** Noise is judged from the means of this many runs, since the samples within one are not independent. */
const RUNS = 8;
/** A texel that spans a wall takes the far side's light if that is below this share of its own. */
const LEAK: f32 = 0.2;
/** A point that has seen no light and mostly back faces for so many paths is shut in. */
const SHUT_IN = 24;
const BURIED: f32 = 0.9;
/** With this share of its rays ending within so many texels, a place is too tight to be a room. */
const CRAMPED: f32 = 0.8;
const NEAR_TEXELS: f32 = 10;
let near: f32 = 0;
const SPARE = memory.data(32 * 32 + 16, 16);

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}

export function sceneAddress(): usize {
  return changetype<usize>(scene);
}

function measure(at: v128, normal: v128, face: v128, across: v128, down: v128, seesLamps: bool, out: usize): void {
  const bytes = (<usize>scene.layers) << 5;
  const paths = (scene.samples + RUNS - 1) / RUNS;
  let runs = 0;
  let backs = 0;
  let insides = 0;
  let nears = 0;
  let total: f32 = 0;
  memory.fill(out, 0, bytes + 16);
  while (runs < RUNS) {
    for (let i: usize = 0; i < bytes; i += 16) v128.store(sums + i, f32x4.splat(0));
    for (let path = 0; path < paths; path++) {
      startPath();
      const met = follow(along(along(at, across, draw() - 0.5), down, draw() - 0.5), normal, face, seesLamps, near);
      if (met & BACK) backs++;
      if (met & INSIDE) insides++;
      if (met & NEAR) nears++;
    }
    for (let i: usize = 0; i < bytes; i += 16) {
      const mean = times(v128.load(sums + i), 1 / <f32>paths);
      const level = sum(mean);
      total += level;
      v128.store(out + i, f32x4.add(v128.load(out + i), f32x4.replace_lane(mean, 3, level * level)));
    }
    runs++;
    if (total === 0 && backs * 2 > runs * paths && backs >= SHUT_IN) break;
  }
  // A double-sided block may be a room, but not if it is pitch dark in there.
  if (total === 0) insides = backs;
  for (let i: usize = 0; i < bytes; i += 16) {
    const mean = times(v128.load(out + i), 1 / <f32>runs);
    v128.store(out + i, f32x4.replace_lane(mean, 3, larger(0, wOf(mean) - sum(mean) * sum(mean)) / <f32>(RUNS - 1)));
  }
  store<f32>(out + bytes, <f32>insides / <f32>(runs * paths));
  store<f32>(out + bytes, <f32>nears / <f32>(runs * paths), 4);
}

/* inline */ function levelAt(layer: usize): f32 {
  return sum(f32x4.add(v128.load(layer), v128.load(layer, 16)));
}

/** Whether one side of a wall is the inside of something, by its result and the other side's. */
function isHidden(own: usize, other: usize): bool {
  const bytes = (<usize>scene.layers) << 5;
  let lead: f32 = 0;
  for (let layer: usize = 0; layer < bytes; layer += 32) lead += levelAt(own + layer) - levelAt(other + layer);
  return load<f32>(own + bytes) > BURIED || (load<f32>(own + bytes, 4) > CRAMPED && lead < 0);
}

/** `seed` is the first point's. Each point has its own, so the result is the same on any number of threads. */
export function trace(points: usize, count: i32, seed: u32, out: usize): void {
  const bytes = (<usize>scene.layers) << 5;
  const none = f32x4.splat(0);
  for (let index = 0; index < count; index++, points += 64, out += bytes + 16) {
    const normal = v128.load(points, 12);
    const face = v128.load(points, 24);
    const across = v128.load(points, 36);
    const down = v128.load(points, 48);
    const at = along(v128.load(points), face, scene.gap);
    const seesLamps = wOf(down) === 0;
    startPoint(seed + index);
    const isTexel = dot(across, across) > 0;
    near = NEAR_TEXELS * sqrt<f32>(dot(across, across));
    if (isTexel) settle(at, face, across, down);
    if (!isTexel || places.isClear) {
      measure(at, normal, face, across, down, seesLamps, out);
      continue;
    }
    measure(places.own, normal, face, none, none, seesLamps, out);
    if (places.others > 0 || v128.any_true(v128.xor(places.own, at))) store<f32>(out + bytes, 1, 8);
    for (let other = 0; other < places.others; other++) {
      measure(otherPlace(other), normal, face, none, none, seesLamps, SPARE);
      if (isHidden(SPARE, out)) continue;
      if (isHidden(out, SPARE)) memory.copy(out, SPARE, bytes + 8);
      for (let layer: usize = 0; layer < bytes; layer += 32)
        if (levelAt(SPARE + layer) < LEAK * levelAt(out + layer)) memory.copy(out + layer, SPARE + layer, 32);
    }
  }
}
