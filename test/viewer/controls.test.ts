import { Plane, Ray, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Pose } from '../../src/cameras/pose.ts';
import { Gestures } from '../../src/viewer/controls/gestures.ts';
import { Navigator } from '../../src/viewer/controls/navigator.ts';

/** A 90 degree camera 10 m from a wall at z = 0, so that the spot (x, y) shows the point (10x, 10y, 0). */
function facingWall(solid = true) {
  const pose = Object.assign(new Pose(), { fov: 90, focus: 4 });
  pose.position.set(0, 0, 10);
  const wall = new Plane(new Vector3(0, 0, 1), 0);
  const navigator = new Navigator(pose, (origin, direction) =>
    solid ? new Ray(origin, direction).intersectPlane(wall, new Vector3()) : null,
  );
  const spotOf = (...point: number[]) => {
    const { x, y, z } = new Vector3(...point).sub(pose.position).applyQuaternion(pose.rotation.invert());
    return [x / -z, y / -z];
  };
  return { pose, navigator, gestures: new Gestures(navigator), spotOf };
}

const close = (...values: number[]) => values.map((value) => expect.closeTo(value, 9));

test('orbiting keeps the point under the cursor in its place and at its distance', () => {
  const { pose, gestures, spotOf } = facingWall();
  gestures.press(1, { x: 0.3, y: 0.4 }, 'turn');
  gestures.move(1, { x: 0.5, y: 0.3 });
  gestures.move(1, { x: 0.6, y: 0.2 });
  expect(spotOf(3, 4, 0)).toEqual(close(0.3, 0.4));
  expect(pose.position.distanceTo(new Vector3(3, 4, 0))).toBeCloseTo(Math.hypot(3, 4, 10), 9);
  // The scene follows the hand, so the camera goes the other way: left and up.
  expect(pose.position.x).toBeLessThan(0);
  expect(pose.position.y).toBeGreaterThan(0);
});

test('over empty space, it orbits the middle of the view, and never goes over the top', () => {
  const { pose, gestures } = facingWall(false);
  gestures.press(1, { x: 0.9, y: 0.9 }, 'turn');
  gestures.move(1, { x: 0.9, y: -9 });
  expect(pose.position.toArray()).toEqual(close(0, 4, 6));
});

test('panning keeps the point under the cursor', () => {
  const { gestures, spotOf } = facingWall();
  gestures.press(1, { x: 0.3, y: 0.4 }, 'pan');
  gestures.move(1, { x: -0.2, y: 0.1 });
  expect(spotOf(3, 4, 0)).toEqual(close(-0.2, 0.1));
});

test('the wheel zooms on the point under the cursor, and neither passes it nor sticks there', () => {
  const { pose, gestures, spotOf } = facingWall();
  gestures.wheel({ x: 0.3, y: 0.4 }, -2, 0);
  expect(pose.position.z).toBeCloseTo(10 / 1.2 ** 2, 9);
  expect(spotOf(3, 4, 0)).toEqual(close(0.3, 0.4));
  for (let time = 0; time < 500; time++) gestures.wheel({ x: 0.3, y: 0.4 }, -3, time);
  expect(pose.position.z).toBeGreaterThan(0);
  for (let time = 500; time < 530; time++) gestures.wheel({ x: 0.3, y: 0.4 }, 3, time);
  expect(pose.position.z).toBeGreaterThan(1);
});

test('a pinch keeps what is between the fingers there, and scales it as they spread', () => {
  const { pose, gestures, spotOf } = facingWall();
  gestures.press(1, { x: 0.1, y: 0.2 }, 'turn');
  gestures.press(2, { x: 0.3, y: 0.2 }, 'turn');
  gestures.move(2, { x: 0.5, y: 0.2 });
  expect(spotOf(1, 2, 0)).toEqual(close(0.1, 0.2));
  expect(spotOf(3, 2, 0)).toEqual(close(0.5, 0.2));
  expect(pose.yaw).toBe(0);
});

test('flying looks around on the spot, and covers speed times time in any direction', () => {
  const { pose, navigator, gestures } = facingWall();
  Object.assign(navigator, { mode: 'fly', speed: 2 });
  gestures.press(1, { x: 0, y: 0 }, 'turn');
  gestures.move(1, { x: Math.PI / 4, y: 0 });
  expect(pose.forward.toArray()).toEqual(close(1, 0, 0));
  gestures.wheel({ x: 0, y: 0 }, -1, 0);
  gestures.keys.add('KeyW').add('KeyE');
  gestures.tick(2);
  expect(pose.position.toArray()).toEqual(close(5 * Math.SQRT1_2, 5 * Math.SQRT1_2, 10));
});

test('the arrow keys orbit, and no key moves nothing', () => {
  const { pose, gestures, spotOf } = facingWall();
  gestures.tick(1);
  expect(pose.position.toArray()).toEqual([0, 0, 10]);
  gestures.keys.add('ArrowLeft');
  gestures.tick(1);
  expect(pose.position.x).toBeGreaterThan(1);
  expect(spotOf(0, 0, 6)).toEqual(close(0, 0));
});
