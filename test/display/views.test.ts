import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { FACES, facesOf } from '../../src/display/curved.ts';
import { desktopStereo } from '../../src/display/layout/presets.ts';
import { sightlineOf } from '../../src/display/views.ts';

test.each([
  [360, 3, 0],
  [360, 1, 2],
  [360, 3, 2.9],
  [140, 2, 2.5],
])(
  "a cube's faces hold all of a cylinder of %d degrees, %d m high, for an eye %d m from its axis",
  (arc, height, out) => {
    const toFaces = FACES.map((rotation) => rotation.clone().invert());
    let missed = 0;
    for (const bearing of [0.065, 0.8, 2]) {
      const eye = new Vector3(out * Math.sin(bearing), 0.1, -out * Math.cos(bearing));
      const faces = facesOf({ type: 'cylinder', arc, radius: 3, height }, eye);
      for (let i = 0; i < 400 * 11; i++) {
        const angle = (((i % 400) / 399 - 0.5) * arc * Math.PI) / 180;
        const y = (Math.floor(i / 400) / 10 - 0.5) * height;
        const ray = new Vector3(3 * Math.sin(angle), y, -3 * Math.cos(angle)).sub(eye);
        const isHeld = faces.some(({ index, left, right, bottom, top }) => {
          const { x, y, z } = ray.clone().applyQuaternion(toFaces[index]);
          return z < 0 && x / -z >= left && x / -z <= right && y / -z >= bottom && y / -z <= top;
        });
        if (!isHeld) missed++;
      }
    }
    expect(missed).toBe(0);
  },
);

test.each([1e-6, 2, 1e7])('stereo keeps the field of view of a camera that is %d m from its subject', (focus) => {
  const [{ projection }] = desktopStereo({ fov: 90, focus }).windows[0].screens;
  expect(sightlineOf(projection, new Vector3()).top).toBeCloseTo(1, 9);
});
