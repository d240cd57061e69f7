import { box, Camera, createEngine, Environment, geometry, Light, Mesh, plane } from 'cyclorama';
import { Lake, nature, Ocean } from 'cyclorama/nature';
import fc from 'fast-check';
import { PerspectiveCamera, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { boxOf, clipRange, frame } from '../../src/viewer/stage/framing.ts';
import { typicalLux } from '../../src/viewer/stage/lighting.ts';
import { outlineOf } from '../../src/viewer/stage/outline.ts';
import { STAGE_TAG, Stage } from '../../src/viewer/stage/stage.ts';

const coordinate = fc.integer({ min: -1000, max: 1000 }).map((value) => value / 1000);

test('any cloud of points fills the view, centred and between near and far, by the projection of three.js', () => {
  const cloud = fc.array(fc.tuple(coordinate, coordinate, coordinate), { minLength: 8, maxLength: 30 });
  const placings = fc.constantFrom([1e-4, 0], [1, 0], [1, 1e7], [1e5, 0]);
  const property = fc.property(cloud, placings, fc.constantFrom(0.45, 1, 2.2), (points, [scale, offset], aspect) => {
    const outline = {
      points: Float64Array.from(points.flat(), (value) => value * scale + offset),
      facing: new Vector3(),
    };
    fc.pre(Math.min(...boxOf(outline).getSize(new Vector3()).toArray()) > scale);
    const pose = frame(outline, { aspect });
    const { near, far } = clipRange(pose.position, pose.focus, boxOf(outline));
    const camera = new PerspectiveCamera(pose.fov, aspect, near, far);
    camera.position.copy(pose.position);
    camera.quaternion.copy(pose.rotation);
    camera.updateMatrixWorld();
    const seen = points.map((_, i) => new Vector3().fromArray(outline.points, 3 * i).project(camera));
    const extent = (axis: 'x' | 'y' | 'z') => [
      Math.min(...seen.map((p) => p[axis])),
      Math.max(...seen.map((p) => p[axis])),
    ];
    expect([...extent('x'), ...extent('y'), ...extent('z')].every((value) => Math.abs(value) < 1)).toBe(true);
    expect([extent('x'), extent('y')]).toContainEqual([expect.closeTo(-0.86, 4), expect.closeTo(0.86, 4)]);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

async function directionOf(shape, options = {}) {
  const { world } = await createEngine();
  world.spawn(options, Mesh({ geometry: shape }));
  return frame(outlineOf(world), { aspect: 1 }).forward.toArray();
}

const close = (values: number[]) => values.map((value) => expect.closeTo(value, 6));

test('a flat model is seen face-on, from its front', async () => {
  const triangle = (...positions: number[]) => geometry({ positions: Float32Array.from(positions) });
  expect(await directionOf(triangle(0, 0, 0, 1, 0, 0, 0, 1, 0))).toEqual(close([0, 0, -1]));
  expect(await directionOf(triangle(0, 0, 0, 0, 1, 0, 1, 0, 0))).toEqual(close([0, 0, 1]));
  expect(await directionOf(triangle(0, 0, 0, 1, 0, 0, 0, 1, 0), { scale: [1, 1, -1] })).toEqual(close([0, 0, 1]));
  expect(await directionOf(triangle(1, 0, 0, 0, 1, 0, 0, 0, 1))).toEqual(close([1, 1, 1].map(() => -Math.sqrt(1 / 3))));
  expect(await directionOf(plane(1, 1))).toEqual(close([0, -1, 0]));
  expect(await directionOf(box(0.01, 1, 1))).toEqual(close([-1, 0, 0]));
});

test('a solid is seen from the front, right and above', async () => {
  expect((await directionOf(box(1, 1, 1))).map(Math.sign)).toEqual([-1, -1, -1]);
});

describe('the stage', () => {
  test.each([0, 1])('gives a usable camera to a scene of %i points', async (count) => {
    const engine = await createEngine();
    if (count)
      engine.world.spawn({}, Mesh({ geometry: geometry({ positions: Float32Array.of(5, 5, 5), topology: 'points' }) }));
    new Stage(engine, { aspect: 1 }, false);
    const { near, far } = engine.observer.camera.get(Camera);
    const distance = new Vector3(...engine.observer.camera.worldPosition).distanceTo(
      new Vector3().setScalar(5 * count),
    );
    expect(near > 0 && near < distance && distance < far).toBe(true);
  });

  test("leaves an author's camera, light and environment alone", async () => {
    const engine = await createEngine();
    const camera = engine.world.spawn({ position: [0, 0, 9] }, Camera());
    engine.world.spawn({}, Light({ intensity: 1e6 }), Environment({ exposure: 3 }), Mesh({ geometry: box(1) }));
    new Stage(engine, { aspect: 1 }, true);
    expect(engine.observer.camera).toBe(camera);
    expect(engine.observer.exposure).toBe(3);
    expect(engine.world.findTagged(STAGE_TAG).filter((node) => node.has(Light))).toEqual([]);
  });

  test('frames a lake that is all there is', async () => {
    const engine = await createEngine({ plugins: [nature()] });
    engine.world.spawn({ position: [100, 12, 0] }, Lake({ size: [30, 20], depth: 2 })).rotateY(Math.PI / 2);
    const { box } = new Stage(engine, { aspect: 1 }, false);
    expect([...box.min, ...box.max].map(Math.round)).toEqual([90, 10, -15, 110, 12, 15]);
  });

  test('starts above a lone sea, and keeps the sea behind the near plane when all else is far off', async () => {
    const engine = await createEngine({ plugins: [nature()] });
    engine.world.spawn({ position: [0, 50, 0] }, Ocean());
    expect(new Stage(engine, { aspect: 1 }, false).pose.position.y).toBeGreaterThan(51);
    engine.world.spawn({ position: [0, 50, 0] }, Mesh({ geometry: box(10) }));
    const { camera } = new Stage(engine, { aspect: 1 }, false, { eye: [0, 52, 300] });
    expect(camera.get(Camera).near).toBeLessThan(1);
  });

  test('keeps a part that moves away before the far plane', async () => {
    const engine = await createEngine();
    const part = engine.world.spawn({}, Mesh({ geometry: box(1) }));
    const stage = new Stage(engine, { aspect: 1 }, true);
    part.setPosition(0, 0, -500);
    stage.keepInRange();
    expect(engine.observer.camera.get(Camera).far).toBeGreaterThan(505);
  });
});

test('an area light counts towards exposure by its cosine, and not at all from behind', async () => {
  const engine = await createEngine();
  const lamp = engine.world.spawn({}, Light({ type: 'area', intensity: 100 }));
  const luxAt = (...point) => typicalLux([lamp], { points: Float64Array.from(point), facing: new Vector3() });
  expect(luxAt(4, 0, -3)).toBeCloseTo((100 * 0.6) / 25);
  expect(luxAt(4, 0, 3)).toBe(0);
  engine.dispose();
});
