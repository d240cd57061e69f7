import {
  box,
  Camera,
  Components,
  clip,
  defineComponent,
  field,
  geometry,
  Light,
  Look,
  Mesh,
  material,
  play,
  sphere,
  stop,
  tween,
} from 'cyclorama';
import { Emitter, Particles, particles } from 'cyclorama/particles';
import { Body, physics } from 'cyclorama/physics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Display } from '../../src/display/service.ts';
import { cluster } from './kit.ts';

const crate = (color = 'red') => Mesh({ geometry: box(1), material: material({ color }) });
const watched = ({ world }) => world.spawn({ position: [0, 1.6, 5] }, Camera());

test('a wall has the time, the vantage and the poses that physics draws between two steps', async () => {
  const { engine, world, open, run, expectAgreement } = await cluster(
    (engine) => {
      watched(engine);
      engine.world.spawn({ name: 'crate', position: [0, 50, 0] }, crate(), Body());
    },
    { plugins: () => [physics()] },
  );
  const wall = await open('left');
  await run(41);
  const [own, copy] = [world.find('crate'), wall.world.find('crate')];
  expect(own.drawnMatrix[13]).toBeGreaterThan(own.worldMatrix[13]);
  expect(copy.drawnMatrix).toEqual(own.drawnMatrix);
  expect(copy.drawnMatrix[13]).toBeCloseTo(50 - 4.905 * engine.clock.time ** 2, 0);
  expect(wall.engine.clock.time).toBe(engine.clock.time);
  // The camera stands at the resting head, so the room's floor is 1.6 m below it.
  expect(wall.engine.get(Display).vantage.position).toEqual([0, 0, 5]);
  expectAgreement(wall);
});

test('after any edits, a wall that followed them and one that came last equal the leader', async () => {
  const { world, open, run, expectAgreement } = await cluster(watched);
  const early = await open('left');
  const paints = [material({ color: 'red' }), material({ color: 'blue' })];
  const nodes = [];
  const edits = [
    (node, n) =>
      nodes.push(
        world.spawn({ parent: node, position: [n, 0, 1] }, Mesh({ geometry: box(n + 1), material: paints[n % 2] })),
      ),
    (node, n) =>
      nodes.push(
        world.spawn({ parent: node }, Mesh({ geometry: geometry({ positions: new Float32Array(9 * 4000).fill(n) }) })),
      ),
    (node) => node?.destroy(),
    (node, n) => node?.setPosition(n, 2, 3).rotateY(n),
    (node, n) => node?.setScale(n + 1),
    (node) => node?.setParent(null),
    (node, n) => node?.override(Look, { opacity: n / 10 }),
    (node, n) => node?.override(Mesh, { geometry: sphere(n + 1) }),
    (node) => node?.clearOverride(Look).clearOverride(Mesh),
    (node, n) => node?.override({ position: [0, n, 0], visible: n % 2 === 0 }),
    (node) => node?.clearOverride(),
    (node, n) => node?.set(Light, { intensity: n }),
    (node) => node?.remove(Mesh),
    (_, n) => paints[n % 2].set({ roughness: n / 10 }),
  ];
  const edit = fc.tuple(fc.nat(edits.length - 1), fc.nat(), fc.nat(9));
  const [frames] = fc.sample(fc.array(fc.array(edit, { maxLength: 8 }), { minLength: 120, maxLength: 120 }), {
    seed: 8,
    numRuns: 1,
  });
  for (const frame of frames) {
    for (const [which, pick, n] of frame) {
      const living = nodes.filter(({ alive }) => alive);
      edits[which](living[pick % living.length] ?? null, n);
    }
    await run();
    expectAgreement(early);
  }
  expect(world.size).toBeGreaterThan(5);
  expectAgreement(early, await open('right'));
});

test.each([
  ['a pose', ({ world }) => world.find('crate').setPosition(0, 0.001, 0)],
  ['a field', ({ world }) => world.find('crate').set(Look, { opacity: 0.5 })],
  ['a material', ({ world }) => world.find('crate').get(Mesh).material.set({ roughness: 0.123 })],
  ['a lost node', ({ world }) => world.find('crate').destroy()],
  ['the time', ({ clock }) => clock.jump(9)],
])("a wall's hash is its own: it differs by %s", async (_, tamper) => {
  const { open } = await cluster(({ world }) => world.spawn({ name: 'crate' }, crate()));
  const [left, right] = [await open('left'), await open('right')];
  expect(left.hash).toBe(right.hash);
  tamper(left.engine);
  expect(left.hash).not.toBe(right.hash);
});

test('a leader that checks lets a wall that differs go, to come back with the whole world', async () => {
  const { open, run, news, states } = await cluster(({ world }) => world.spawn({ name: 'crate' }, crate()), {
    checkSync: true,
  });
  const [left] = [await open('left'), await open('right')];
  await run(3);
  left.world.find('crate').setPosition(1, 0, 0);
  await run();
  expect(left.farewell).toMatchObject({ code: 'diverged', final: false });
  expect(news).toContain("left: its state differs from the leader's in frame 8");
  expect(states()).toEqual({ front: 'absent', left: 'absent', right: 'in step' });
});

test("a plugin's systems, timers and nodes count once, though every machine has it", async () => {
  const Count = defineComponent('Count', { ticks: field.number() });
  const counting = () => [
    {
      name: 'counting',
      setup(context) {
        const { world, clock } = context.engine;
        context.add(Components, Count);
        const counter = world.spawn({ name: 'counter' }, Count());
        context.on('fixed', () => counter.set(Count, { ticks: counter.get(Count).ticks + 1 }));
        context.on('update', () => counter.override(Look, { opacity: Math.random() }));
        clock.every(0.1, () => world.spawn({ position: [Math.random(), 0, 0] }));
      },
    },
  ];
  const { engine, open, run, expectAgreement } = await cluster(watched, { plugins: counting });
  const walls = [await open('left'), await open('front')];
  await run(40);
  for (const { world } of walls) expect(world.find('counter').get(Count).ticks).toBe(engine.clock.tick);
  expectAgreement(...walls);
});

test('clips, tweens and what a script lays over a clip agree, on a late wall too', async () => {
  let arm = null;
  const { engine, world, open, run, expectAgreement } = await cluster((engine) => {
    const root = engine.world.spawn({ name: 'root' });
    arm = engine.world.spawn({ name: 'arm', parent: root }, crate(), Light({ intensity: 7 }));
    tween(engine.world.spawn({}, crate()), { position: [5, 0, 0] }, { duration: 0.5 });
  });
  const early = await open('left');
  const channels = [
    { node: 'arm', property: 'position', times: [0, 2], values: [0, 0, 0, 0, 4, 0] },
    { node: 'arm', property: 'Light.intensity', times: [0, 2], values: [0, 2] },
  ];
  const start = engine.clock.time;
  play(world.find('root'), clip({ name: 'lift', channels }));
  await run(10);
  const late = await open('right');
  expect(late.world.find('arm').drawnMatrix[13]).toBeCloseTo(2 * (engine.clock.time - start), 6);
  expectAgreement(early, late);

  const letGo = engine.on('update', () => arm.setPosition(3, 3, 3));
  await run(2);
  expect(late.world.find('arm').drawnMatrix.slice(12, 15)).toEqual([3, 3, 3]);
  letGo();
  await run(2);
  expectAgreement(early, late);

  stop(world.find('root'));
  await run(40);
  expect(late.world.find('arm').get(Light).intensity).toBe(7);
  expectAgreement(early, late);
});

test('particles agree, on a wall that comes in the middle of a burst too', async () => {
  const { engine, world, open, run } = await cluster(
    ({ world }) => world.spawn({ name: 'fountain' }, Emitter({ rate: 60, life: 2, speed: 3 })),
    { plugins: () => [particles()] },
  );
  const early = await open('left');
  const seenOn = (wall) => wall.engine.get(Particles).of(wall.world.find('fountain'));
  engine.get(Particles).play(world.find('fountain'));
  for (let frame = 0; frame < 50; frame++) await run().then(() => seenOn(early));
  const late = await open('right');
  const [a, b] = [seenOn(early), seenOn(late)].map((list) => list.sort((one, other) => one.age - other.age));
  expect(a.length).toBeGreaterThan(30);
  expect(b.flatMap(({ position }) => position)).toEqual(
    a.flatMap(({ position }) => position.map((x) => expect.closeTo(x, 4))),
  );
});
