import fc from 'fast-check';
import { Euler, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { viewOfEyes } from '../../src/display/draw/headset/eyes.ts';
import { box } from '../../src/geometry/primitives.ts';
import { Mesh } from '../../src/scene/components.ts';
import { planesOf } from '../../src/scene/view.ts';
import { seeded } from '../core/checks.ts';
import { culledWorld, PIXELS, randomOf } from './kit.ts';

const cube = box(1, 1, 1);
const ROOM = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: 1, sector: null, near: 0.05, far: 900 };

/** A head that is turned any way, whose eyes are far apart and canted. */
function randomEyes({ between, triple }) {
  const [position, orientation] = [
    new Vector3(...triple(-1, 1)),
    new Quaternion().setFromEuler(new Euler(...triple(-0.4, 0.4))),
  ];
  const [apart, cant] = [between(0.03, 0.5), between(0, 0.2)];
  const views = [-1, 1].map((side) => ({
    projectionMatrix: [1, 0, 0, 0, 0, 2, 0, 0, side * 0.2, -0.1, -1, -1, 0, 0, -0.2, 0],
    transform: {
      position: new Vector3(side * apart, 0, 0).applyQuaternion(orientation).add(position),
      orientation: orientation.clone().multiply(new Quaternion().setFromEuler(new Euler(0, -side * cant, 0))),
    },
  }));
  return viewOfEyes({ transform: { position, orientation }, views }, ROOM, PIXELS[1]);
}

test("the view that stands for two eyes holds the corners of each one's", () => {
  const holds = (seed: number) => {
    const view = randomEyes(randomOf(seed));
    const sides = planesOf(view, [0, 0, 0]).slice(0, 4);
    for (const { left, right, bottom, top, pose } of view.eyes) {
      const corners = [0, 0.05, 900].flatMap((depth) =>
        [left, right].flatMap((x) =>
          [bottom, top].map((y) => new Vector3(x, y, -1).multiplyScalar(depth).applyMatrix4(pose)),
        ),
      );
      expect(
        Math.min(...corners.flatMap((corner) => sides.map((side) => side.distanceToPoint(corner)))),
      ).toBeGreaterThan(-1e-9);
    }
  };
  fc.assert(fc.property(fc.integer(), holds), { ...seeded, numRuns: 50 });
});

test('its one list is all that either eye would draw alone, stand-ins too, with none twice', () => {
  let [oneSided, merged, hidden] = [0, 0, 0];
  const agrees = (seed: number) => {
    const random = randomOf(seed);
    const { between, triple } = random;
    const { world, drawn, culling } = culledWorld({ lod: true });
    const put = (position, scale) => world.spawn({ position, scale }, Mesh({ geometry: cube }));
    for (let i = 0; i < 6; i++) put([between(-5, 5), between(-1, 1), between(-7, -4)], [between(0.5, 2), 6, 0.1]);
    for (let i = 0; i < 200; i++) put([between(-30, 30), between(-10, 10), between(-40, -20)], 0.5);
    for (let heap = 0; heap < 20; heap++) {
      const at = [between(-90, 90), between(-30, 30), -150];
      for (let i = 0; i < 64; i++)
        put(
          triple(-0.4, 0.4).map((offset, axis) => offset + at[axis]),
          0.1,
        );
    }
    const view = randomEyes(random);
    const [left, right] = view.eyes.map((eye) => drawn(eye).map(({ index }) => index));
    const both = drawn(view).map(({ index }) => index);
    expect(both.toSorted()).toEqual([...new Set([...left, ...right])].toSorted());
    oneSided += both.length - Math.min(left.length, right.length);
    merged += culling.standInCount;
    hidden += culling.stats.occluded;
    culling.dispose();
  };
  fc.assert(fc.property(fc.integer(), agrees), { ...seeded, numRuns: 12 });
  expect(Math.min(oneSided, merged, hidden)).toBeGreaterThan(50);
});
