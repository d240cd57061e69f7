import { box, Camera, createEngine, Look, Mesh, Portal, Sector, sectorOf } from 'cyclorama';
import { Cameras, CameraTransition, ChaseCamera, FirstPersonCamera, TourCamera } from 'cyclorama/cameras';
import { Grabbable, Rig } from 'cyclorama/input';
import { encode } from 'cyclorama/saving';
import { expect, test } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { desk, drawnAt, forward } from '../input/desk.ts';

const smooth = (t: number) => t * t * (3 - 2 * t);

test.each([20, 144])(
  'at %i frames a second, a glide eases pose and lens, stays level, and changes no node',
  async (rate) => {
    const { engine, world, run } = await desk();
    world
      .spawn({}, Camera({ fov: 40 }))
      .rotateY(3)
      .rotateX(-0.5);
    const to = world
      .spawn({ position: [8, 0, 0] }, Camera({ fov: 80 }))
      .rotateY(-3)
      .rotateX(-0.5);
    engine.get(Cameras).switchTo(to, 2);
    run(0.5, rate);
    const share = smooth(0.25);
    const yaw = 3 + share * (2 * Math.PI - 6);
    expectNear([drawnAt(to)[0], to.drawn(Camera).fov, to.drawnMatrix[1]], [8 * share, 40 + 40 * share, 0]);
    expectNear(forward(to), [-Math.sin(yaw) * Math.cos(0.5), -Math.sin(0.5), -Math.cos(yaw) * Math.cos(0.5)]);
    expect([to.position, to.get(Camera).fov, engine.get(Cameras).gliding]).toEqual([[8, 0, 0], 80, true]);
    run(1.5, rate);
    expect([drawnAt(to), to.drawn(Camera).fov, engine.get(Cameras).gliding]).toEqual([[8, 0, 0], 80, false]);
  },
);

test('a change of mind goes on from where the picture is, and `CameraTransition` glides with no call', async () => {
  const { engine, world, run } = await desk();
  const [a, b] = [0, 10].map((x) => world.spawn({ position: [x, 0, 0] }, Camera(), CameraTransition({ seconds: 1 })));
  run(0.05);
  engine.observer.camera = b;
  run(0.5);
  engine.observer.camera = a;
  run(0.5);
  expectNear([drawnAt(a)[0], drawnAt(b)[0]], [2.5, 10]);
});

test('a glide into another sector goes through the door, or cuts if there is none', async () => {
  const { engine, world, run } = await desk();
  const [hall, attic] = [0, 1].map(() => world.spawn({}, Sector()));
  world.spawn({ position: [0, 0, -6] }, Portal({ exit: world.spawn({ parent: hall, position: [50, 0, 0] }) }));
  world.spawn({}, Camera());
  const inHall = world.spawn({ parent: hall, position: [50, 0, 2] }, Camera());
  engine.get(Cameras).switchTo(inHall, 1);
  run(0.5);
  expect(sectorOf(inHall)).toBe(null);
  expectNear(drawnAt(inHall), [0, 0, -4]);
  run(0.3);
  expect(sectorOf(inHall)).toBe(hall);
  expectNear(drawnAt(inHall), [50, 0, 8 * smooth(0.8) - 6]);
  run(0.3);
  const inAttic = world.spawn({ parent: attic }, Camera());
  engine.get(Cameras).switchTo(inAttic, 1);
  run(0.4);
  expect([sectorOf(inAttic) === hall, drawnAt(inAttic)]).toEqual([true, [50, 0, 2]]);
});

test('the action `view` goes round the cameras of one target, and keeps the heading', async () => {
  const { engine, world, tap, look, run } = await desk();
  const me = world.spawn({});
  world.spawn({}, Camera(), FirstPersonCamera({ target: me }));
  const chase = world.spawn({}, Camera(), ChaseCamera({ target: me, swing: 0 }));
  look(1);
  tap('KeyV');
  run(1);
  expect(engine.observer.camera).toBe(chase);
  expectNear([chase.get(ChaseCamera).yaw], [-1]);
});

test('a tour waits at each viewpoint, eases to the next, tells of arrivals and ends at the last', async () => {
  const { world, run, heard } = await desk();
  const tour = world.spawn({}, Camera(), TourCamera({ wait: 1, travel: 2, loop: false }));
  for (const x of [0, 10, 30]) world.spawn({ name: `${x}`, position: [x, 0, 0] }, Camera({ fov: 30 + x }));
  const arrivals = heard(TourCamera.events.arrived);
  const after = (seconds) => {
    run(seconds);
    return [tour.position[0], tour.get(Camera).fov - 30];
  };
  expectNear(
    [after(0.9), after(0.6), after(2), after(1.5), after(9)].flat(),
    [0, 10 * smooth(0.25), 10, 20, 30].flatMap((x) => [x, x]),
  );
  expect(arrivals.map(({ value }) => value.name)).toEqual(['0', '10', '30']);
  expect(tour.get(TourCamera).playing).toBe(false);
});

test('with no wait, a tour is the Catmull-Rom curve that three.js draws', async () => {
  const { CatmullRomCurve3, Vector3 } = await import('three');
  const { world, run } = await desk();
  const points = [
    [0, 0, 0],
    [5, 1, 0],
    [6, 0, 7],
    [-2, 3, 4],
  ];
  const stops = points.map((position) => world.spawn({ position }));
  const tour = world.spawn({}, Camera(), TourCamera({ stops, wait: 0, travel: 1 }));
  const curve = new CatmullRomCurve3(
    points.map((point) => new Vector3(...point)),
    true,
    'catmullrom',
  );
  for (let step = 1; step < 16; step++) {
    run(0.3);
    expectNear(tour.position, curve.getPoint(((0.3 * step) % 4) / 4).toArray());
  }
});

test('with no plugin, the components are kept and the warning names it', async () => {
  const engine = await createEngine();
  engine.reporter.listen(() => {});
  engine.world.spawn({}, Camera(), TourCamera());
  engine.step();
  expect(engine.reporter.reports[0].message).toContain('cyclorama/cameras');
});

test('a saved world opens with its view, its rig and what that holds', async () => {
  const first = await desk();
  const me = first.world.spawn({ name: 'me' }, Rig());
  first.world.spawn({}, Camera(), FirstPersonCamera({ target: me, height: 1 }));
  first.world.spawn({ name: 'crate', position: [0, 1, -2] }, Mesh({ geometry: box(0.4) }), Grabbable());
  first.run(0.05);
  first.tap('KeyG');
  first.look(1);
  first.run(0.05);
  const { files } = await encode(first.engine, 'a.world.json');

  const { engine, world, look, run } = await desk();
  await engine.load(new File([...files.values()], 'a.world.json'));
  run(0.05);
  expectNear(forward(engine.observer.camera), [Math.sin(1), 0, -Math.cos(1)], 1e-6);
  look(Math.PI - 1);
  run(0.05);
  const [x, , z] = world.find('crate').worldPosition;
  expect([Math.abs(x) < 1e-6, z > 1, world.find('me').children.length]).toEqual([true, true, 4]);
});

test('removing the plugin takes back all that it laid over the world', async () => {
  const { engine, world, input, run } = await desk();
  const me = world.spawn({});
  const eyes = world.spawn({}, Camera(), FirstPersonCamera({ target: me }));
  run(0.05);
  expect(me.drawn(Look).opacity).toBe(0);
  engine.get(Cameras).switchTo(world.spawn({ position: [9, 0, 0] }, Camera()));
  run(0.1);
  engine.remove('cameras');
  expect([drawnAt(engine.observer.camera), me.drawn(Look), input.pointerLock]).toEqual([[9, 0, 0], undefined, false]);
  expect(eyes.has(FirstPersonCamera)).toBe(true);
});
