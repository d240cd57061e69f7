// Poses as they are streamed: quantised, and of a fixed size, so that a server copies them without reading them.
import type { Vec3 } from '../core/math.ts';

/** A position and then a rotation. */
export const POSE = 7;
/** A person is a head in the world; each hand's offset from it, in the person's own scale; an eye height; and flags. */
export const [HEAD, LEFT, RIGHT, HEIGHT, FLAGS, PERSON] = [0, POSE, 2 * POSE, 3 * POSE, 3 * POSE + 1, 3 * POSE + 2];
/** `Jumps` flips at each move that is not to be interpolated. */
export const Flag = { Left: 1, Right: 2, Pointing: 4, Walking: 8, Jumps: 16 } as const;

export const PERSON_BYTES = 36;
/** The low bits of a person's first word. */
export const SLOTS = 2048;
/** Before the records of `Pose` and of `Poses`. */
export const [POSE_HEADER, POSES_HEADER] = [4, 8];
export const LARGEST_MOTION = 34;

/** A record keeps its time in 9 bits of this many milliseconds. */
const [STAMP, STAMPS] = [8, 512];
/** A hand's offset is three digits of this base, each a step of 1.5 mm. */
const [DIGITS, HAND_STEP] = [1625, 0.0015];
const HEIGHT_STEP = 0.02;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value || 0, low), high);

/** Leaves out a quaternion's largest part, and visits the others as steps from 0 to twice `half`. Returns which it left out. */
function squeeze(pose: ArrayLike<number>, at: number, half: number, visit: (step: number) => void): number {
  let largest = 0;
  for (let i = 1; i < 4; i++) if (Math.abs(pose[at + i]) > Math.abs(pose[at + largest])) largest = i;
  const length = Math.hypot(pose[at], pose[at + 1], pose[at + 2], pose[at + 3]);
  const factor = (Math.sign(pose[at + largest]) * Math.SQRT2 * half) / length;
  for (let i = 0; i < 4; i++) if (i !== largest) visit(Math.round(clamp(pose[at + i] * factor, -half, half)) + half);
  return largest;
}

function unsqueeze(
  out: Float64Array,
  at: number,
  largest: number,
  half: number,
  a: number,
  b: number,
  c: number,
): void {
  const factor = Math.SQRT1_2 / half;
  const [x, y, z] = [(a - half) * factor, (b - half) * factor, (c - half) * factor];
  const rest = Math.sqrt(Math.max(0, 1 - x * x - y * y - z * z));
  out[at] = largest === 0 ? rest : x;
  out[at + 1] = largest === 1 ? rest : largest < 1 ? x : y;
  out[at + 2] = largest === 2 ? rest : largest < 2 ? y : z;
  out[at + 3] = largest === 3 ? rest : z;
}

function rotationWord(pose: Float64Array, at: number): number {
  let word = 0;
  const largest = squeeze(pose, at, 511, (step) => {
    word = (word << 10) | step;
  });
  return word | (largest << 30);
}

function readRotation(word: number, out: Float64Array, at: number): void {
  unsqueeze(out, at, word >>> 30, 511, (word >> 20) & 1023, (word >> 10) & 1023, word & 1023);
}

/** The head is kept to a millimetre, within 2,147 km of `anchor`. The slot is left as 0, for the server to fill in. */
export function writePerson(person: Float64Array, anchor: Vec3, wall: number, out: DataView, at: number): void {
  const height = Math.round(clamp(person[HEIGHT] / HEIGHT_STEP, 0, 127));
  out.setUint32(at, (person[FLAGS] << 11) | ((Math.round(wall / STAMP) & (STAMPS - 1)) << 16) | (height << 25), true);
  for (let axis = 0; axis < 3; axis++)
    out.setInt32(at + 4 + 4 * axis, Math.round(clamp((person[axis] - anchor[axis]) * 1000, -2147e6, 2147e6)), true);
  out.setUint32(at + 16, rotationWord(person, HEAD + 3), true);
  for (let hand = LEFT, to = at + 20; hand <= RIGHT; hand += POSE, to += 8) {
    let word = 0;
    for (let axis = 2; axis >= 0; axis--)
      word = word * DIGITS + Math.round(clamp(person[hand + axis] / HAND_STEP + (DIGITS - 1) / 2, 0, DIGITS - 1));
    out.setUint32(to, word, true);
    out.setUint32(to + 4, rotationWord(person, hand + 3), true);
  }
}

export const slotAt = (record: DataView, at: number): number => record.getUint16(at, true) & (SLOTS - 1);

/** Returns the time at which it was taken: the one that fits its stamp and is not far past `wall`. */
export function readPerson(record: DataView, at: number, anchor: Vec3, wall: number, out: Float64Array): number {
  const first = record.getUint32(at, true);
  out[FLAGS] = (first >> 11) & 31;
  out[HEIGHT] = (first >>> 25) * HEIGHT_STEP;
  for (let axis = 0; axis < 3; axis++) out[axis] = record.getInt32(at + 4 + 4 * axis, true) / 1000 + anchor[axis];
  readRotation(record.getUint32(at + 16, true), out, HEAD + 3);
  for (let hand = LEFT, from = at + 20; hand <= RIGHT; hand += POSE, from += 8) {
    let word = record.getUint32(from, true);
    for (let axis = 0; axis < 3; axis++, word = Math.floor(word / DIGITS))
      out[hand + axis] = ((word % DIGITS) - (DIGITS - 1) / 2) * HAND_STEP;
    readRotation(record.getUint32(from + 4, true), out, hand + 3);
  }
  const latest = Math.round(wall / STAMP) + STAMPS / 16;
  return (latest - ((latest - (first >> 16)) & (STAMPS - 1))) * STAMP;
}

/** Past this many metres, single floats are coarser than half a millimetre. */
const NARROW = 4096;
const HANDLES = 2 ** 29;
const WIDE = HANDLES;

/** What names a node in a stream of motion. */
export const handleOf = ({ serial }: { serial: number }): number => serial % HANDLES;

/** Writes a node's local pose, and returns where it ends. */
export function writeMotion(handle: number, pose: ArrayLike<number>, out: DataView, at: number): number {
  const wide = !(Math.max(Math.abs(pose[0]), Math.abs(pose[1]), Math.abs(pose[2])) < NARROW);
  let to = at + 4;
  for (let axis = 0; axis < 3; axis++, to += wide ? 8 : 4)
    if (wide) out.setFloat64(to, pose[axis], true);
    else out.setFloat32(to, pose[axis], true);
  const largest = squeeze(pose, 3, 32767, (step) => {
    out.setUint16(to, step, true);
    to += 2;
  });
  out.setUint32(at, handle | (wide ? WIDE : 0) | (largest << 30), true);
  return to;
}

/** Visits each motion from `at` to the end. `pose` is reused. It throws a `RangeError` if the last is cut off. */
export function readMotions(view: DataView, at: number, visit: (handle: number, pose: Float64Array) => void): void {
  const pose = new Float64Array(POSE);
  for (let from = at; from < view.byteLength; from += 6) {
    const first = view.getUint32(from, true);
    from += 4;
    for (let axis = 0; axis < 3; axis++, from += first & WIDE ? 8 : 4)
      pose[axis] = first & WIDE ? view.getFloat64(from, true) : view.getFloat32(from, true);
    const steps = [0, 2, 4].map((offset) => view.getUint16(from + offset, true));
    unsqueeze(pose, 3, first >>> 30, 32767, steps[0], steps[1], steps[2]);
    visit(first & (HANDLES - 1), pose);
  }
}
