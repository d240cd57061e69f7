import { box, Camera, geometry, Mesh, Sector } from 'cyclorama';
import { Billboard, Emitter } from 'cyclorama/particles';
import { Body, Collider, Physics, physics } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { burst, gap, stage } from './kit.ts';

describe.each([
  ['meshes', () => []],
  ['physics', () => [physics()]],
])('against %s', (_, plugins) => {
  async function room() {
    const kit = await stage({ plugins: plugins() });
    const floor = kit.world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(40, 1, 40) }));
    return { ...kit, floor };
  }
  const DROP = { ...burst(1), life: 9, speed: 0, gravity: 1, collision: 'bounce' };

  test('a bounce rises to the square of the restitution, and ends at rest', async () => {
    const { emitter, of, run } = await room();
    const node = emitter({ ...DROP, restitution: 0.7 }, { position: [0, 2, 0] });
    const heights = [];
    run(6, 120, () => heights.push(of(node)[0]?.position[1] ?? 2));
    expect(Math.max(...heights.slice(90, 170))).toBeCloseTo(2 * 0.49, 1);
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(0);
    expect(new Set(heights.slice(-30))).toEqual(new Set([expect.closeTo(0, 2)]));
  });

  test('they stick or die where they hit, and sub-emitters and listeners hear of it', async () => {
    const { world, emitter, of, run, floor } = await room();
    const fields = { ...DROP, spread: 0, speed: 3, reportHits: true };
    const [sticks, dies] = ['stick', 'die'].map((collision) =>
      emitter({ ...fields, collision }, { position: [0, 2, 0] }).rotateZ(-Math.PI / 2),
    );
    const splash = emitter({ from: dies, on: 'hit', count: 2, spread: 0, speed: 1, life: 5 });
    const hits = [];
    world.events.on(Emitter.events.hit, ({ value }) => hits.push(value));
    run(2);
    const fallen = Math.sqrt(4 / 9.81);
    expect(gap(of(sticks)[0].position, [3 * fallen, 0, 0])).toBeLessThan(0.01);
    expect(of(dies)).toEqual([]);
    expect(of(splash).map(({ position }) => gap(position, [3 * fallen, 2 - 1 / 60 - fallen, 0]) < 0.01)).toEqual([
      true,
      true,
    ]);
    expect(hits.map(({ other, normal, speed }) => [other, normal[1], speed])).toEqual(
      Array(2).fill([floor, expect.closeTo(1, 4), expect.closeTo(9.81 * fallen, 1)]),
    );
  });

  test('none escapes a box of thin sheets, however fast and stirred', async () => {
    const { world, emitter, of, run } = await stage({ plugins: plugins() });
    const { positions, indices } = box(2, 2, 2).values;
    world.spawn({}, Mesh({ geometry: geometry({ positions, indices: indices.toReversed() }) })).rotateX(0.5);
    const fields = { ...burst(60), spread: Math.PI, speed: 40, speedVariation: 1, turbulence: 30, restitution: 0.8 };
    const node = emitter({ ...DROP, ...fields });
    let farthest = 0;
    run(2, 144, () => {
      for (const {
        position: [x, y, z],
      } of of(node)) {
        const [c, s] = [Math.cos(0.5), Math.sin(0.5)];
        farthest = Math.max(farthest, Math.abs(x), Math.abs(c * y + s * z), Math.abs(c * z - s * y));
      }
    });
    expect(of(node)).toHaveLength(60);
    expect(farthest).toBeGreaterThan(0.99);
    // Rays follow the chords of a path, so a bend may reach a little through a sheet before it is turned back.
    expect(farthest).toBeLessThan(1.15);
  });

  test('a jet leaves the nozzle that it lies in', async () => {
    const { world, emitter, of, run } = await stage({ plugins: plugins() });
    const parent = world.spawn({}, Mesh({ geometry: box(0.1, 0.3, 0.1) }));
    const node = emitter({ ...burst(1), speed: 2, spread: 0, collision: 'die' }, { parent });
    run(1);
    expect(of(node)[0].position[1]).toBeCloseTo(2 * (59 / 60), 3);
  });

  test("they pass through their emitter's own meshes, and through other sectors", async () => {
    const { world, emitter, of, run } = await room();
    const own = emitter(DROP, { position: [0, 5, 0] });
    world.spawn({ parent: own, position: [0, -1, 0] }, Mesh({ geometry: box(1, 0.1, 1) }));
    const elsewhere = emitter(DROP, { position: [0, 1, 0], parent: world.spawn({}, Sector()) });
    run(0.9);
    expect(of(own)[0].position[1]).toBeLessThan(2);
    expect(of(elsewhere)[0].position[1]).toBeLessThan(-2);
  });
});

test.each([
  ['die', 1],
  ['bounce', 1.5],
])('particles that %s give a free body their momentum', async (collision, factor) => {
  const { engine, world, emitter, run } = await stage({ plugins: [physics()] });
  const body = world.spawn(
    { position: [0, 3, 0] },
    Body({ mass: 500, gravityScale: 0, sleeps: false }),
    Collider({ size: [2, 1, 2] }),
  );
  emitter({
    rate: 100,
    duration: 1,
    life: 0.5,
    spread: 0,
    speed: 10,
    mass: 0.05,
    collision,
    restitution: 0.5,
    push: true,
  });
  run(2);
  expect((engine.get(Physics).velocity(body)[1] * 500) / (100 * 0.05 * 10 * factor)).toBeCloseTo(1, 1);
});

test('a jet cannot drive a body faster than itself', async () => {
  const { engine, world, emitter, run } = await stage({ plugins: [physics()] });
  const body = world.spawn(
    { position: [0, 1, 0] },
    Body({ mass: 0.01, gravityScale: 0 }),
    Collider({ size: [4, 0.2, 4] }),
  );
  emitter({ start: 0, rate: 300, spread: 0, speed: 5, mass: 0.1, collision: 'die', push: true });
  run(1.5);
  expect(engine.get(Physics).velocity(body)[1]).toBeGreaterThan(4);
  expect(engine.get(Physics).velocity(body)[1]).toBeLessThanOrEqual(5.01);
});

test('a billboard is drawn facing the camera, and its shared pose is left alone', async () => {
  const { world, run } = await stage();
  world.spawn({ position: [3, 4, 0] }, Camera());
  const parent = world.spawn().rotateY(1);
  const [free, upright] = [false, true].map((upright) => world.spawn({ parent }, Billboard({ upright })));
  run(1 / 60);
  expect(gap(free.drawnMatrix.slice(8, 11), [0.6, 0.8, 0])).toBeLessThan(1e-9);
  expect(gap(upright.drawnMatrix.slice(8, 11), [1, 0, 0])).toBeLessThan(1e-9);
  expect(free.rotation).toEqual([0, 0, 0, 1]);
  const cursor = world.cursor({ drawn: true });
  cursor.take();
  run(0.1);
  expect(cursor.take().empty).toBe(true);
  free.remove(Billboard);
  run(1 / 60);
  expect(free.drawnMatrix).toEqual(free.worldMatrix);
});
