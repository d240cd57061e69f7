import { box, Camera, Look, Mesh, Portal, querySphere, Sector, sectorOf, Traveller } from 'cyclorama';
import { ChaseCamera, FirstPersonCamera, FlyCamera, OrbitCamera, TrackingCamera } from 'cyclorama/cameras';
import { Body, Character } from 'cyclorama/physics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { desk, drawnAt, forward } from '../input/desk.ts';

const RATES = [20, 60, 144];

test('first person starts the way its target faces, turns by `look`, and hides the target from this user alone', async () => {
  const { engine, world, input, look, run } = await desk();
  const me = world
    .spawn({ position: [1, 0, 2], scale: 2 }, Character(), Mesh({ geometry: box(1) }))
    .rotateY(Math.PI / 2);
  const camera = world.spawn({}, Camera(), FirstPersonCamera({ target: me }));
  run(0.05);
  expectNear([...camera.worldPosition, ...forward(camera)], [1, 3.28, 2, -1, 0, 0]);
  look(Math.PI / 2, 9);
  me.set(Character, { stance: 'crouch' });
  run(2);
  expectNear([camera.worldPosition[1], ...forward(camera)], [2 * 0.94, 0, 1, 0]);
  expect([me.drawn(Look).opacity, me.get(Look), input.pointerLock]).toEqual([0, undefined, true]);
  engine.observer.camera = world.spawn({}, Camera());
  run(0.05);
  expect([me.drawn(Look), input.pointerLock]).toEqual([undefined, false]);
});

test('a mounted camera tilts with its parent, and cameras follow the drawn pose', async () => {
  const { world, run } = await desk();
  const plane = world.spawn({}).rotateX(0.5);
  const camera = world.spawn({ parent: plane }, Camera(), FirstPersonCamera({ mounted: true, offset: [1, 0, 0] }));
  const chase = world.spawn({}, Camera(), ChaseCamera({ target: plane, lag: 0, pitch: 0, height: 0 }));
  plane.override({ position: [0, 7, 0] });
  run(0.05);
  expectNear([...drawnAt(camera), ...forward(camera)], [1, 7, 0, 0, Math.sin(0.5), -Math.cos(0.5)]);
  expectNear(chase.worldPosition, [0, 7, 4]);
});

test.each(RATES)('at %i frames a second, a chase camera trails as x′ = (goal - x) / lag says', async (rate) => {
  const { engine, world, run } = await desk();
  const car = world.spawn({});
  const camera = world.spawn({}, Camera(), ChaseCamera({ target: car, lag: 0.5, pitch: 0, height: 0 }));
  engine.on('update', ({ time }) => car.setPosition(0, 0, -6 * time));
  engine.step(0);
  run(1, rate);
  expectNear(camera.worldPosition, [0, 0, -6 + 4 + 6 * 0.5 * (1 - Math.exp(-1 / 0.5))]);
});

test.each(RATES)('at %i frames a second, it swings behind a turning target by the same law', async (rate) => {
  const { engine, world, run } = await desk();
  const car = world.spawn({});
  const camera = world.spawn({}, Camera(), ChaseCamera({ target: car, swing: 0.5 }));
  engine.on('update', ({ dt }) => car.rotateY(2 * dt));
  engine.step(0);
  run(2, rate);
  const yaw = 4 - 2 * 0.5 * (1 - Math.exp(-2 / 0.5));
  const { yaw: found } = camera.get(ChaseCamera);
  expectNear([Math.sin(found), Math.cos(found)], [Math.sin(yaw), Math.cos(yaw)]);
});

test('a wall brings it in by the corner of its near plane, at once, and it backs off slowly', async () => {
  const { engine, world, run } = await desk();
  const me = world.spawn({}, Mesh({ geometry: box(1) }));
  const camera = world.spawn({}, Camera({ fov: 90, near: 0.1 }), ChaseCamera({ target: me, pitch: 0, height: 0 }));
  const wall = world.spawn({ position: [0, 0, 2.5] }, Mesh({ geometry: box(9, 9, 1) }));
  engine.step();
  expectNear(camera.worldPosition, [0, 0, 2 - 0.1 * Math.hypot(1, 1, 2)], 0.002);
  wall.destroy();
  engine.step();
  expect(camera.worldPosition[2]).toBeLessThan(2);
  run(4);
  expectNear(camera.worldPosition, [0, 0, 4]);
});

test('it looks through a crate that tumbles by, but not through a van', async () => {
  const { world, run } = await desk();
  const camera = world.spawn({}, Camera(), ChaseCamera({ target: world.spawn({}), pitch: 0, height: 0 }));
  const thing = world.spawn({ position: [0, 0, 3] }, Mesh({ geometry: box(1) }), Body());
  run(0.05);
  expect(camera.worldPosition[2]).toBe(4);
  thing.setScale(2);
  run(0.05);
  expect(camera.worldPosition[2]).toBeLessThan(2);
});

test('in a room with a pillar, it stays inside and its near plane touches nothing, however it looks', async () => {
  const { engine, world } = await desk();
  world.spawn({}, Mesh({ geometry: box(5, 3, 4) }));
  world.spawn({ position: [1, 0, 1] }, Mesh({ geometry: box(0.1, 3, 0.1) }));
  const me = world.spawn({});
  const camera = world.spawn({}, Camera({ near: 0.2 }), ChaseCamera({ target: me, height: 0, swing: 0 }));
  const share = fc.integer({ min: -100, max: 100 }).map((n) => n / 100);
  const corner = 0.2 * Math.hypot(1, Math.tan(Math.PI / 6), 2 * Math.tan(Math.PI / 6));
  const property = fc.property(share, share, share, (yaw, pitch, x) => {
    me.setPosition(2 * x, 0, -0.5);
    camera.set(ChaseCamera, { yaw: Math.PI * yaw, pitch: 1.5 * pitch });
    engine.step();
    const [cx, cy, cz] = camera.worldPosition.map(Math.abs);
    expect(Math.min(2.5 - cx, 1.5 - cy, 2 - cz)).toBeGreaterThan(corner - 1e-6);
    expect(querySphere(world, camera.worldPosition, corner - 1e-6, { exact: true }).length).toBe(0);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

/** A walker who goes north at 2 m/s, through a door at z = -2 that comes out at x = 50, facing east. */
async function doorway() {
  const all = await desk();
  const { engine, world } = all;
  const hall = world.spawn({}, Sector());
  const door = world.spawn({ position: [0, 1, -2] });
  const exit = world
    .spawn({ parent: hall, position: [50, 1, 0] }, Portal({ exit: door, size: [2, 4] }))
    .rotateY(Math.PI / 2);
  door.add(Portal({ exit, size: [2, 4] }));
  // Flush with the door, and with no hole.
  world.spawn({ position: [0, 1, -2.5] }, Mesh({ geometry: box(9, 9, 1) }));
  const me = world.spawn({ position: [0, 0, 0.01] }, Traveller({ offset: [0, 1, 0] }));
  engine.on('update', ({ dt }) => me.setPosition(...me.position.map((value, i) => value + 2 * dt * forward(me)[i])));
  return { ...all, hall, me };
}

test('first person passes a portal in the same frame as its target, and comes out turned', async () => {
  const { engine, world, hall, me } = await doorway();
  const camera = world.spawn({ parent: me }, Camera(), FirstPersonCamera({ height: 1.5 }));
  for (let frame = 0; frame < 90; frame++) {
    engine.step();
    expectNear(camera.worldPosition, [me.worldPosition[0], 1.5, me.worldPosition[2]]);
  }
  expect(sectorOf(camera)).toBe(hall);
  expectNear(forward(camera), [1, 0, 0]);
});

test.each([
  ['chase', (target) => ChaseCamera({ target, pitch: 0, distance: 3, lag: 0.1 })],
  ['orbit', (target) => OrbitCamera({ target, center: [0, 1, 0], yaw: 0, pitch: 0, distance: 3, lag: 0.1 })],
])('a %s camera follows through the portal after its target, with no jolt', async (_name, follows) => {
  const { engine, world, hall, me } = await doorway();
  const camera = world.spawn({}, Camera(), follows(me));
  engine.step(0);
  const sides = new Set();
  for (let frame = 1; frame <= 240; frame++) {
    engine.step();
    const [x, , z] = camera.worldPosition;
    const gone = sectorOf(camera) === hall ? x - 48 : -z;
    const time = frame / 60;
    expect(gone).toBeCloseTo(2 * time - 3.01 - 0.2 * (1 - Math.exp(-time / 0.1)), 4);
    sides.add(`${sectorOf(me) === hall} ${sectorOf(camera) === hall}`);
  }
  expect([...sides]).toEqual(['false false', 'true false', 'true true']);
});

test('a tracking camera stays put, keeps its subject one size, and sees it on through a portal', async () => {
  const { world, me, run } = await doorway();
  const camera = world.spawn(
    { position: [0, 1, 2.01] },
    Camera(),
    TrackingCamera({ target: me, lag: 0, frameHeight: 4 }),
  );
  run(3);
  const distance = Math.hypot(1, 8);
  expectNear([...camera.worldPosition, ...forward(camera)], [0, 1, 2.01, 0, -1 / distance, -8 / distance]);
  expect(camera.get(Camera).fov).toBeCloseTo((360 / Math.PI) * Math.atan(2 / distance), 6);
});

test('an orbit starts where its camera stands, turns, zooms and pans within its limits, and comes to rest', async () => {
  const { world, mouse, look, run } = await desk();
  const camera = world.spawn({ position: [0, 0, 10] }, Camera(), OrbitCamera({ minDistance: 4, maxPitch: 0 }));
  run(0.05);
  expectNear(camera.worldPosition, [0, 0, 10]);
  look(Math.PI / 4, 0.3);
  mouse.move('wheel', 50);
  run(2);
  expectNear([...camera.worldPosition, ...forward(camera)], [-4, 0, 0, 1, 0, 0]);
  mouse.set('right', 1);
  look(0.2);
  run(2);
  expect(camera.worldPosition[2]).toBeLessThan(-0.4);
  expectNear(forward(camera), [1, 0, 0]);
  const cursor = world.cursor();
  cursor.take();
  run(0.1);
  expect(cursor.take().count).toBe(0);
});

test.each(RATES)(
  'at %i frames a second, flight covers v (t - lag (1 - e^(-t / lag))), through a portal',
  async (rate) => {
    const { world, hall, keyboard, run } = await doorway();
    const camera = world.spawn({ position: [0, 1, 0] }, Camera(), FlyCamera({ speed: 6, lag: 0.25 }));
    keyboard.set('KeyW', 1);
    run(1, rate);
    expectNear(camera.worldPosition, [48 + 6 * (1 - 0.25 * (1 - Math.exp(-4))), 1, 0]);
    expect(sectorOf(camera)).toBe(hall);
  },
);

test('a camera whose target is destroyed stays where it was, and only the active one hears the user', async () => {
  const { engine, world, look, run } = await desk();
  const me = world.spawn({});
  const [first, second] = [0, 1].map(() => world.spawn({}, Camera(), ChaseCamera({ target: me, swing: 0 })));
  look(1);
  run(0.05);
  expectNear([first.get(ChaseCamera).yaw, second.get(ChaseCamera).yaw], [-1, 0]);
  const before = first.worldPosition;
  me.destroy();
  run(0.1);
  expect([first.worldPosition, engine.reporter.reports]).toEqual([before, []]);
});
