import {
  box,
  Camera,
  CameraTexture,
  CameraWindow,
  createEngine,
  Look,
  Mesh,
  pick,
  rayAt,
  Sector,
  toScreen,
} from 'cyclorama';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const size = [800, 600] as const;
const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });

test('it gives the pixel of the projection formula', async () => {
  const engine = await createEngine();
  expect(toScreen(engine, [0, 0, 0], { size })).toBeNull();
  engine.world.spawn({ position: [0, 0, 4] }, Camera({ fov: 90, far: 10 }));
  const place = toScreen(engine, [1, 2, 0], { size });
  expect(place).toEqual({ x: expect.closeTo(475), y: expect.closeTo(150), depth: 4, inView: true, hidden: false });
  expect(toScreen(engine, [0, 0, 5], { size })).toMatchObject({ depth: -1, inView: false });
  for (const outside of [
    [6, 0, 0],
    [0, 0, -7],
    [0, 0, 4],
  ])
    expect(toScreen(engine, outside, { size }).inView).toBe(false);
  expect(() => toScreen(engine, [0, Number.NaN, 0], { size })).toThrow(/target/);
  expect(() => toScreen(engine, [0, 0, 0])).toThrow(/size/);
});

test('it is the inverse of rayAt, in any view and far from the origin', async () => {
  const engine = await createEngine();
  const camera = engine.world.spawn({ position: [4e6, 10, -3e6], scale: 3 }, Camera());
  const frustum = { left: -0.2, right: 0.9, bottom: -0.7, top: 0.1 };
  fc.assert(
    fc.property(
      between(201, 599),
      between(61, 359),
      between(1, 900),
      between(0, 7),
      fc.boolean(),
      fc.boolean(),
      (x, y, along, turn, flat, skewed) => {
        camera
          .set(Camera, { projection: flat ? 'orthographic' : 'perspective' })
          .rotateY(turn)
          .rotateX(turn);
        engine.observer.setViews([{ viewport: [0.25, 0.1, 0.5, 0.5], frustum: skewed ? frustum : undefined }]);
        const { origin, direction } = rayAt(engine, x, y, { size });
        const place = toScreen(
          engine,
          origin.map((at, axis) => at + along * direction[axis]),
          { size },
        );
        expect(place).toMatchObject({ x: expect.closeTo(x, 4), y: expect.closeTo(y, 4), inView: true });
      },
    ),
    { seed: 6 },
  );
});

test('a node is hidden by solid things but not by its own mesh, and is not in view from another sector', async () => {
  const engine = await createEngine();
  const { world } = engine;
  world.spawn({ position: [0, 0, 5] }, Camera());
  const crate = world.spawn({}, Mesh({ geometry: box(1) }));
  const hidden = (target) => toScreen(engine, target, { size, occlusion: true }).hidden;
  expect([hidden(crate), hidden([0, 0, 0]), hidden([0.2, 0, 0.5])]).toEqual([false, true, false]);
  const wall = world.spawn({ position: [0, 0, 2] }, Mesh({ geometry: box(1) }));
  expect(hidden(crate)).toBe(true);
  wall.add(Look({ opacity: 0.2 }));
  expect(hidden(crate)).toBe(false);
  expect(toScreen(engine, world.spawn({}, Sector()), { size }).inView).toBe(false);
});

test("cameras of windows and textures are not the observer's, and a window is picked through its own", async () => {
  const engine = await createEngine();
  const { world } = engine;
  world.spawn({}, Camera(), CameraTexture());
  const window = world.spawn(
    { position: [100, 0, 5] },
    Camera(),
    CameraWindow({ left: 0.9, top: 0, width: 0.25, height: 0.5 }),
  );
  expect(engine.observer.camera).toBeNull();
  const own = world.spawn({ position: [0, 0, 5] }, Camera());
  expect(engine.observer.camera).toBe(own);
  const [near, far] = [0, 100].map((x) => world.spawn({ position: [x, 0, 0] }, Mesh({ geometry: box(1) })));
  expect(pick(engine, 400, 300, { size }).node).toBe(near);
  expect(pick(engine, 700, 150, { size }).node).toBe(far);
  expect(toScreen(engine, far, { size, window })).toMatchObject({ x: 700, y: 150, inView: true });
  window.visible = false;
  expect(pick(engine, 700, 150, { size })).toBeNull();
});
