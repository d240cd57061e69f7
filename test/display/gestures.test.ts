import { expect, test } from 'vitest';
import { pinchHandPose } from '../../node_modules/iwer/lib/device/configs/hand/pinch.js';
import { pointHandPose } from '../../node_modules/iwer/lib/device/configs/hand/point.js';
import { relaxedHandPose } from '../../node_modules/iwer/lib/device/configs/hand/relaxed.js';
import { gesturesOf, NO_GESTURES } from '../../src/display/xr/gestures.ts';
import { controlsOf, sourceFor } from '../../src/display/xr/source.ts';

/** iwer's poses list their joints in WebXR's order. */
const jointsOf = ({ jointTransforms }) =>
  Float32Array.from(Object.values(jointTransforms).flatMap((joint) => joint.offsetMatrix));
const [THUMB, INDEX, MIDDLE] = [4, 9, 14];
const doing = (gestures) =>
  Object.keys(gestures)
    .filter((name) => gestures[name])
    .join();

function withTip(pose, tip, beside, gap) {
  const joints = jointsOf(pose);
  joints.copyWithin(16 * tip + 12, 16 * beside + 12, 16 * beside + 15)[16 * tip + 13] -= gap;
  return joints;
}

function play(frames) {
  let gestures = NO_GESTURES;
  return frames.map((joints) => {
    gestures = gesturesOf(joints, gestures);
    return doing(gestures);
  });
}

test("iwer's hands: the pinch and the point are known, and resting is nothing", () => {
  const poses = [relaxedHandPose, pinchHandPose, relaxedHandPose, pointHandPose];
  expect(play(poses.map(jointsOf))).toEqual(['', 'pinch', '', 'point']);
});

test('a pointing hand that folds its forefinger as it has the middle one is a fist', () => {
  expect(play([withTip(pointHandPose, INDEX, MIDDLE, 0)])[0]).toContain('fist');
});

test('a pinch that trembles does not let go', () => {
  const frames = [0.03, 0.015, 0.03, 0.019, 0.035, 0.05, 0.03].map((gap) =>
    withTip(relaxedHandPose, INDEX, THUMB, gap),
  );
  expect(play(frames)).toEqual(['', 'pinch', 'pinch', 'pinch', 'pinch', '', '']);
});

test('the middle finger on the thumb aims a teleport, but not in a hand that pinches', () => {
  const middle = (pose) => withTip(pose, MIDDLE, THUMB, 0.01);
  expect(play([middle(relaxedHandPose), middle(pinchHandPose)])).toEqual(['middlePinch', 'middlePinch']);
  expect(play([jointsOf(pinchHandPose), middle(pinchHandPose)])).toEqual(['pinch', 'pinch']);
});

test('sources go by handedness, and a tap on a screen serves an empty right hand', () => {
  const [right, left] = ['right', 'left'].map((handedness) => ({ handedness, targetRayMode: 'tracked-pointer' }));
  const tap = { handedness: 'none', targetRayMode: 'screen' };
  const chosen = (sources) => ['left', 'right'].map((side) => sourceFor(side, sources));
  expect(chosen([right, tap, left])).toEqual([left, right]);
  expect(chosen([left, tap])).toEqual([left, tap]);
  expect(chosen([tap])).toEqual([null, tap]);
});

test('a touchpad is a stick while it is pressed', () => {
  const pad = (pressed) =>
    controlsOf({ buttons: [{ value: 0 }, { value: 0 }, { value: +pressed, pressed }], axes: [0.5, -1] });
  expect([pad(false), pad(true)]).toMatchObject([
    { stickX: 0, stickY: 0 },
    { stickX: 0.5, stickY: 1 },
  ]);
});
