import { Vector3 } from 'three';

/** A hand's 25 joints, as 16 numbers each, in the order of WebXR's `XRHand`. */
export const JOINT_COUNT = 25;
export const WRIST = 0;
/** Each from its metacarpal to its tip. */
export const FINGERS = {
  thumb: [1, 2, 3, 4],
  index: [5, 6, 7, 8, 9],
  middle: [10, 11, 12, 13, 14],
  ring: [15, 16, 17, 18, 19],
  little: [20, 21, 22, 23, 24],
} as const;

export const jointAt = (joints: Float32Array, joint: number): Vector3 =>
  new Vector3().fromArray(joints, 16 * joint + 12);

/** From the wrist to the middle knuckle. */
export const palmLengthOf = (joints: Float32Array): number =>
  jointAt(joints, WRIST).distanceTo(jointAt(joints, FINGERS.middle[1]));
