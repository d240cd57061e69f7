// From how far fingers are bent to a hand's 25 joints, and back.
import { MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { Side } from '../../display/immersion/room.ts';
import { FINGERS, JOINT_COUNT, jointAt, WRIST } from '../../display/xr/joints.ts';

/** Two for each finger from the thumb on: at its knuckle, and beyond that. 0 is flat and 1 is a fist. */
export type Bends = readonly number[];

const CHAINS = Object.values(FINGERS);
/** Of an adult's right hand, palm down, in millimetres: each finger's base and knuckle from the wrist, and its bones. */
const SHAPES = [
  { base: [-18, -8, -35], knuckle: [-24, -6, -94], bones: [39, 24, 22], splay: 0.1 },
  { base: [-3, -7, -34], knuckle: [-2, -3, -96], bones: [43, 27, 24], splay: 0 },
  { base: [12, -6, -34], knuckle: [18, -6, -90], bones: [39, 26, 24], splay: -0.1 },
  { base: [22, -9, -33], knuckle: [36, -11, -80], bones: [31, 20, 21], splay: -0.24 },
];
/** The angles at a finger's three joints, in a fist and when it meets the thumb. */
const [FIST, MEETING] = [
  [80, 95, 55],
  [60, 48, 20],
].map((degrees) => degrees.map(MathUtils.degToRad));
/** The thumb's bones, and which way each lies on a flat hand and across a fist. */
const THUMB_BASE = [-24, -15, -33];
const THUMB = [
  { length: 35, flat: [-0.66, -0.24, -0.71], shut: [-0.42, -0.6, -0.68] },
  { length: 33, flat: [-0.6, -0.16, -0.78], shut: [0.1, -0.62, -0.78] },
  { length: 25, flat: [-0.58, -0.1, -0.81], shut: [0.8, -0.42, -0.42] },
].map(({ length, flat, shut }) => ({
  length,
  flat: new Vector3(...flat).normalize(),
  shut: new Vector3(...shut).normalize(),
}));
/** Between the middles of two fingertips that touch. */
const TOUCHING = 12;
const [X, Y, AHEAD] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, -1)];

export const curlsOf = (bends: Bends): number[] => CHAINS.map((_, at) => (bends[2 * at] + bends[2 * at + 1]) / 2);

/**
 * A bend sensor cannot tell where the thumb points. So a bent thumb is taken to meet the index or the middle finger,
 * as far as that alone is bent.
 */
function meetingsOf([thumb, index, middle, ring, little]: readonly number[]): number[] {
  const { smoothstep } = MathUtils;
  const bent = (curl: number): number => smoothstep(curl, 0.2, 0.5);
  const reaching = smoothstep(thumb, 0.1, 0.35);
  const toIndex = Math.min(reaching, bent(index), smoothstep(index - (middle + ring + little) / 3, 0.1, 0.3));
  const toMiddle = Math.min(reaching, bent(middle), smoothstep(middle - Math.max(index, little), 0.2, 0.45));
  return toIndex >= toMiddle ? [toIndex, 0, 0, 0] : [0, toMiddle, 0, 0];
}

function fingerOf(at: number, bends: Bends, meeting: number): Vector3[] {
  const { base, knuckle, bones, splay } = SHAPES[at];
  const [near, far] = bends.slice(2 * at + 2);
  const points = [new Vector3(...base), new Vector3(...knuckle)];
  let angle = 0;
  for (const [joint, length] of bones.entries()) {
    angle += MathUtils.lerp(FIST[joint] * (joint === 0 ? near : far), MEETING[joint], meeting);
    // Fingers fan out when they are flat, and come together as they curl.
    const way = AHEAD.clone().applyAxisAngle(X, -angle).applyAxisAngle(AHEAD, -splay).applyAxisAngle(Y, splay);
    points.push(way.multiplyScalar(length).add(points[joint + 1]));
  }
  return points;
}

function thumbOf([near, far]: Bends): Vector3[] {
  const points = [new Vector3(...THUMB_BASE)];
  for (const [bone, { length, flat, shut }] of THUMB.entries()) {
    // It swings in late, or it would run through the index finger on the way to a fist.
    const way = flat.clone().lerp(shut, (bone < 2 ? near : far) ** 2);
    points.push(way.setLength(length).add(points[bone]));
  }
  return points;
}

/** Brings the thumb's tip to a point, keeping its base and its bones' lengths: a pass from each end, a few times. */
function reach(points: Vector3[], goal: Vector3): void {
  const follow = (joint: number, leader: number): void => {
    const { length } = THUMB[Math.min(joint, leader)];
    points[joint].sub(points[leader]).setLength(length).add(points[leader]);
  };
  for (let pass = 0; pass < 6; pass++) {
    points[3].copy(goal);
    for (const joint of [2, 1]) follow(joint, joint + 1);
    for (const joint of [1, 2, 3]) follow(joint, joint - 1);
  }
}

/** As WebXR has them, with the wrist at the origin: palm down, and fingers along -Z. */
export function jointsOf(bends: Bends, side: Side): Float32Array {
  const meetings = meetingsOf(curlsOf(bends));
  const [thumb, fingers] = [thumbOf(bends), meetings.map((meeting, at) => fingerOf(at, bends, meeting))];
  const met = meetings.findIndex(Boolean);
  if (met >= 0) {
    const beside = new Vector3(-0.5, -0.2, 0.85).setLength(TOUCHING).add(fingers[met][4]);
    reach(thumb, thumb[3].clone().lerp(beside, meetings[met]));
  }
  const joints = new Float32Array(16 * JOINT_COUNT);
  const [matrix, scale] = [new Matrix4(), new Vector3(side === 'left' ? -1e-3 : 1e-3, 1e-3, 1e-3)];
  matrix.toArray(joints, 16 * WRIST);
  for (const [finger, points] of [thumb, ...fingers].entries()) {
    const [rotation, before] = [new Quaternion(), AHEAD.clone()];
    for (const point of points) point.multiply(scale);
    for (const [at, point] of points.entries()) {
      const way = points[at + 1]?.clone().sub(point).normalize() ?? before;
      rotation.premultiply(new Quaternion().setFromUnitVectors(before, way));
      before.copy(way);
      matrix.makeRotationFromQuaternion(rotation).setPosition(point);
      matrix.toArray(joints, 16 * CHAINS[finger][at]);
    }
  }
  return joints;
}

/** Of joints in any space. They pass 1 in a fist that is tighter than the model's. */
export function bendsOf(joints: Float32Array): number[] {
  return CHAINS.flatMap((chain, finger) => {
    const bones = chain.slice(1).map((joint, at) => jointAt(joints, joint).sub(jointAt(joints, chain[at])));
    const angles = bones.slice(1).map((bone, at) => bone.angleTo(bones[at]));
    if (finger > 0) return [angles[0] / FIST[0], (angles[1] + angles[2]) / (FIST[1] + FIST[2])];
    return angles.map((angle, at) => angle / THUMB[at].shut.angleTo(THUMB[at + 1].shut));
  });
}
