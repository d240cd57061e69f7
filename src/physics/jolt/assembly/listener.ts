// @ts-nocheck AssemblyScript, which its own compiler checks.
// Jolt's `ContactListener`, in WebAssembly: one in JavaScript could not be called from its threads.
import {
  BODY_FRICTION,
  BODY_ID,
  BODY_LAYER,
  BODY_MOTION,
  BODY_MOTION_TYPE,
  BODY_POSITION,
  BODY_USER_DATA,
  DYNAMIC,
  FLUSH,
  LISTENER_CAPACITY,
  LISTENER_CONTACTS,
  LISTENER_COUNTING,
  LISTENER_LOG,
  LISTENER_LOGGED,
  LISTENER_OPENINGS,
  LISTENER_PAIRS,
  MANIFOLD_BASE,
  MANIFOLD_DEPTH,
  MANIFOLD_NORMAL,
  MANIFOLD_PART,
  MANIFOLD_POINT_COUNT,
  MANIFOLD_POINTS,
  MOTION_INVERSE_MASS,
  MOTION_SPIN,
  MOTION_VELOCITY,
  OPENING_BYTES,
  PARALLEL,
  PART_BYTES,
  PART_LAYER,
  RECORD_BYTES,
  RECORD_NORMAL,
  RECORD_POINT,
  RECORD_SPEED,
  RESULT_AXIS,
  RESULT_PART,
  RESULT_POINTS,
  SETTINGS_FRICTION,
  SETTINGS_IS_SENSOR,
  SURFACE_PART_MASK,
  SURFACE_PARTS,
  SURFACE_REPORTS,
  SURFACE_YIELDS,
} from '../layout';

function layerOf(body: usize, shapeId: u32): u32 {
  const surface = load<usize>(body + BODY_USER_DATA);
  return load<u32>(surface ? partOf(surface, shapeId) + PART_LAYER : body + BODY_LAYER);
}

/** 0 if the body is at no portal. */
function planeOf(self: usize, body: usize): usize {
  for (let i: u32 = 0; i < load<u32>(self + LISTENER_OPENINGS); i++) {
    const opening = self + LISTENER_OPENINGS + 4 + i * OPENING_BYTES;
    if (load<usize>(opening) === body) return opening + 4;
  }
  return 0;
}

function dot(a: usize, b: usize): f32 {
  return load<f32>(a) * load<f32>(b) + load<f32>(a + 4) * load<f32>(b + 4) + load<f32>(a + 8) * load<f32>(b + 8);
}

/** Whether a contact, at `point` from `offset` on the other body, is with a wall in or behind a portal's plane. */
function isWall(plane: usize, other: usize, offset: usize, point: usize, axis: usize): bool {
  if (plane === 0 || load<u8>(other + BODY_MOTION_TYPE) === DYNAMIC) return false;
  const height = dot(plane, offset) + dot(plane, point) + load<f32>(plane + 12);
  return height < f32(FLUSH) && abs(dot(plane, axis)) > f32(PARALLEL) * sqrt(dot(axis, axis));
}

/** Returns Jolt's `ValidateResult`: 0 takes all contacts of the pair, 1 takes this one, and 2 refuses it. */
export function accept(self: usize, first: usize, second: usize, offset: usize, result: usize): i32 {
  const plane1 = planeOf(self, first);
  const plane2 = planeOf(self, second);
  if (isWall(plane1, second, offset, result + RESULT_POINTS + 16, result + RESULT_AXIS)) return 2;
  if (isWall(plane2, first, offset, result + RESULT_POINTS, result + RESULT_AXIS)) return 2;
  if ((plane1 | plane2 | load<usize>(first + BODY_USER_DATA) | load<usize>(second + BODY_USER_DATA)) === 0) return 0;
  const a = layerOf(first, load<u32>(result + RESULT_PART));
  const b = layerOf(second, load<u32>(result + RESULT_PART + 4));
  const bit = (max(a, b) * (max(a, b) + 1)) / 2 + min(a, b);
  return (load<u8>(load<usize>(self + LISTENER_PAIRS) + (bit >> 3)) >> u8(bit & 7)) & 1 ? 1 : 2;
}

export function ignore(_self: usize, _pair: usize): void {}

function partOf(surface: usize, shapeId: u32): usize {
  return surface + SURFACE_PARTS + (shapeId & load<u32>(surface + SURFACE_PART_MASK)) * PART_BYTES;
}

/** `which` is 0 for friction and 4 for restitution. The rules count as `COMBINE_RULES` does. */
function combine(first: usize, part1: usize, second: usize, part2: usize, which: usize): f32 {
  const a = load<f32>((part1 ? part1 : first + BODY_FRICTION) + which);
  const b = load<f32>((part2 ? part2 : second + BODY_FRICTION) + which);
  const rule = max(part1 ? load<i32>(part1 + 8 + which) : 0, part2 ? load<i32>(part2 + 8 + which) : 0);
  if (rule === 1) return a * b;
  if (rule === 3) return min(a, b);
  if (rule === 4) return (a + b) * 0.5;
  return rule === 0 && which === 0 ? sqrt(a * b) : max(a, b);
}

function yieldsTo(surface: usize, other: usize): bool {
  const motion = load<usize>(other + BODY_MOTION);
  return surface !== 0 && motion !== 0 && load<f32>(motion + MOTION_INVERSE_MASS) < load<f32>(surface + SURFACE_YIELDS);
}

/** Of the point in a record, along its normal. */
function speedOf(body: usize, record: usize): f32 {
  const motion = load<usize>(body + BODY_MOTION);
  let speed: f32 = 0;
  for (let i: usize = 0; motion !== 0 && i < 12; i += 4) {
    const j = (i + 4) % 12;
    const k = (i + 8) % 12;
    const armJ = load<f32>(record + RECORD_POINT + j) - load<f32>(body + BODY_POSITION + j);
    const armK = load<f32>(record + RECORD_POINT + k) - load<f32>(body + BODY_POSITION + k);
    const turning = load<f32>(motion + MOTION_SPIN + j) * armK - load<f32>(motion + MOTION_SPIN + k) * armJ;
    speed += (load<f32>(motion + MOTION_VELOCITY + i) + turning) * load<f32>(record + RECORD_NORMAL + i);
  }
  return speed;
}

function log(self: usize, first: usize, second: usize, manifold: usize): void {
  const place = atomic.add<u32>(self + LISTENER_LOGGED, 1);
  if (place >= load<u32>(self + LISTENER_CAPACITY)) return;
  const record = self + LISTENER_LOG + place * RECORD_BYTES;
  const count = load<u32>(manifold + MANIFOLD_POINT_COUNT);
  store<u32>(record, load<u32>(first + BODY_ID));
  store<u32>(record + 4, load<u32>(second + BODY_ID));
  for (let axis: usize = 0; axis < 12; axis += 4) {
    let sum: f32 = 0;
    for (let i: u32 = 0; i < count; i++) sum += load<f32>(manifold + MANIFOLD_POINTS + i * 16 + axis);
    store<f32>(record + RECORD_POINT + axis, load<f32>(manifold + MANIFOLD_BASE + axis) + sum / f32(max(count, 1)));
    store<f32>(record + RECORD_NORMAL + axis, load<f32>(manifold + MANIFOLD_NORMAL + axis));
  }
  store<f32>(record + RECORD_SPEED, speedOf(first, record) - speedOf(second, record));
}

/** For a contact that is new, and for one that goes on. */
export function touch(self: usize, first: usize, second: usize, manifold: usize, settings: usize): void {
  if (load<u32>(self + LISTENER_COUNTING)) atomic.add<u32>(self + LISTENER_CONTACTS, 1);
  const surface1 = load<usize>(first + BODY_USER_DATA);
  const surface2 = load<usize>(second + BODY_USER_DATA);
  if ((surface1 | surface2) === 0) return;
  // Jolt looks ahead for contacts. That keeps bodies apart, but a trigger must not fire early.
  const early = load<u8>(settings + SETTINGS_IS_SENSOR) !== 0 && load<f32>(manifold + MANIFOLD_DEPTH) < 0;
  const part1 = surface1 ? partOf(surface1, load<u32>(manifold + MANIFOLD_PART)) : 0;
  const part2 = surface2 ? partOf(surface2, load<u32>(manifold + MANIFOLD_PART + 4)) : 0;
  for (let which: usize = 0; which <= 4; which += 4)
    store<f32>(settings + SETTINGS_FRICTION + which, combine(first, part1, second, part2, which));
  if (yieldsTo(surface1, second) || yieldsTo(surface2, first)) store<u8>(settings + SETTINGS_IS_SENSOR, 1);
  const reports =
    (surface1 ? load<u32>(surface1 + SURFACE_REPORTS) : 0) | (surface2 ? load<u32>(surface2 + SURFACE_REPORTS) : 0);
  if (reports && !early) log(self, first, second, manifold);
}
