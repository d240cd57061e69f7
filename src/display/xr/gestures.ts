import type { HAND_GESTURES } from '../../input/controls.ts';
import type { DeviceFeed } from '../../input/devices.ts';
import { FINGERS, jointAt, palmLengthOf, WRIST } from './joints.ts';

export type Gestures = Record<(typeof HAND_GESTURES)[number], boolean>;

export const NO_GESTURES: Gestures = { pinch: false, fist: false, point: false, middlePinch: false };

/** Each begins below its first figure and ends above its second, so that a trembling hand does not let go. Between tips, in metres. */
const PINCH = [0.02, 0.04];
/** From the wrist to the farthest fingertip, in palm lengths. */
const FIST = [1.15, 1.4];
/** A hand points while its other fingers are as in a fist, and its index reaches this far. It begins above the first. */
const POINT = [1.7, 1.5];

/** What a hand is doing, given what it was doing a frame ago. */
export function gesturesOf(joints: Float32Array, before: Gestures): Gestures {
  const [thumb, ...tips] = Object.values(FINGERS).map((finger) => jointAt(joints, finger[finger.length - 1]));
  const [toIndex, toMiddle] = tips.map((tip) => tip.distanceTo(thumb));
  const wrist = jointAt(joints, WRIST);
  const [reach, ...others] = tips.map((tip) => tip.distanceTo(wrist) / palmLengthOf(joints));
  const spread = Math.max(reach, ...others);
  const holds = (was: boolean, value: number, limits: number[]): boolean => value < limits[was ? 1 : 0];
  // It teleports, so it neither begins in a hand that may be holding something, nor turns into a grab.
  if (before.middlePinch) return { ...NO_GESTURES, middlePinch: holds(true, toMiddle, PINCH) };
  const fist = holds(before.fist, spread, FIST);
  const pinch = !fist && holds(before.pinch, toIndex, PINCH);
  const point = !pinch && !holds(before.point, reach, POINT) && holds(before.point, Math.max(...others), FIST);
  // The thumb of a hand that points rests on its middle finger.
  const isFree = !before.pinch && !before.fist && !point && toIndex > PINCH[1] && spread > FIST[1];
  return { pinch, fist, point, middlePinch: isFree && holds(false, toMiddle, PINCH) };
}

/** Those that begin go first, so that a pinch that closes into a fist does not let go in between. */
export function feedGestures(feed: DeviceFeed, gestures: Gestures): void {
  for (const value of [1, 0])
    for (const [name, isOn] of Object.entries(gestures)) if (Number(isOn) === value) feed.set(name, value);
}
