import { box, geometry, Mesh, sphere } from 'cyclorama';
import { Emitter, ParticleEffect, Particles, spawnEmitters } from 'cyclorama/particles';
import { describe, expect, test } from 'vitest';
import { burst, gap, mean, stage } from './kit.ts';

const shareOf = (list, passes) => list.filter(passes).length / list.length;

describe('shapes', () => {
  async function born(fields, build = () => {}) {
    const { world, emitter, of } = await stage();
    const node = emitter({ ...burst(8000), spread: 0, ...fields });
    build(world, node);
    return of(node);
  }

  test('a point spreads evenly over the cap of its cone', async () => {
    const cosines = (await born({ spread: 1, speed: 2 })).map(({ velocity }) => velocity[1] / 2);
    expect(Math.min(...cosines)).toBeCloseTo(Math.cos(1), 2);
    expect(mean(cosines)).toBeCloseTo((1 + Math.cos(1)) / 2, 2);
  });

  test('a box is filled evenly, and a hollow one has as many on each face as its area', async () => {
    const filled = await born({ shape: 'box', box: [2, 4, 6] });
    for (const [axis, side] of [2, 4, 6].entries())
      expect(mean(filled.map(({ position }) => position[axis] ** 2)) / (side ** 2 / 12)).toBeCloseTo(1, 1);
    const hollow = await born({ shape: 'box', box: [2, 4, 6], hollow: true });
    expect(shareOf(hollow, ({ position }) => Math.abs(position[0]) === 1)).toBeCloseTo(24 / 44, 1);
    expect(shareOf(hollow, ({ position }) => Math.abs(position[2]) === 3)).toBeCloseTo(8 / 44, 1);
  });

  test('a sphere is filled evenly, and sends them outwards', async () => {
    const all = await born({ shape: 'sphere', radius: 2 });
    expect(shareOf(all, ({ position }) => Math.hypot(...position) < 1)).toBeCloseTo(1 / 8, 1);
    expect(shareOf(all, ({ position }) => position[1] > Math.hypot(...position) / 2)).toBeCloseTo(1 / 4, 1);
    for (const { position, velocity } of all.slice(0, 50))
      expect(
        gap(
          position.map((part) => part / Math.hypot(...position)),
          velocity,
        ),
      ).toBeLessThan(1e-5);
  });

  test('a cone fans out from its disc, along its node', async () => {
    const all = await born({ shape: 'cone', radius: 2, spread: 0.5, hollow: true }, (_, node) =>
      node.rotateZ(-Math.PI / 2),
    );
    for (const { position, velocity } of all.slice(0, 50)) {
      const outwards = position.map((part) => (part / 2) * Math.sin(0.5));
      expect(Math.hypot(...position)).toBeCloseTo(2, 5);
      expect(gap(velocity, [Math.cos(0.5), outwards[1], outwards[2]])).toBeLessThan(1e-5);
    }
  });

  test('meshes emit by their area, along their normals', async () => {
    const all = await born({ shape: 'mesh' }, (world, parent) => {
      world.spawn({ parent, position: [10, 0, 0], scale: [1, 1, -4] }, Mesh({ geometry: box(1, 1, 1) }));
      world.spawn({ parent }, Mesh({ geometry: sphere(1) }));
    });
    const onBox = all.filter(({ position }) => position[0] > 5);
    expect(onBox.length / all.length).toBeCloseTo(18 / (18 + 4 * Math.PI), 1);
    for (const { position, velocity } of onBox.slice(0, 200)) {
      const fromMiddle = [(position[0] - 10) * 2, position[1] * 2, position[2] / 2];
      expect(
        gap(
          velocity,
          fromMiddle.map((part) => (Math.abs(part) > 0.99999 ? Math.sign(part) : 0)),
        ),
      ).toBeLessThan(1e-5);
    }
  });

  test('a surface is followed when it moves, and when only its emitter does', async () => {
    const { world, emitter, of, run } = await stage();
    const surface = world.spawn({}, Mesh({ geometry: box(0.2) }));
    const node = emitter({ shape: 'mesh', surface, rate: 100, speed: 0, life: 0.2 });
    for (const moved of [surface, node]) {
      run(0.1);
      moved.setPosition(10, 0, moved === node ? 5 : 0);
      run(0.5);
      expect(Math.max(...of(node).map(({ position }) => gap(position, [10, 0, 0])))).toBeCloseTo(0.15, 1);
    }
  });

  test('a surface that has no triangles emits nothing, until it gets some', async () => {
    const { world, emitter, of, run } = await stage();
    const surface = world.spawn();
    const node = emitter({ shape: 'mesh', surface, rate: 100, speed: 0 });
    run(0.5);
    expect(of(node)).toEqual([]);
    surface.add(Mesh({ geometry: geometry({ positions: [0, 7, 0, 1, 7, 0, 0, 7, 1] }) }));
    run(0.5);
    expect(new Set(of(node).map(({ position }) => position[1]))).toEqual(new Set([7]));
  });
});

describe('timing', () => {
  test('an endless stream is full from the first frame, with rate times life particles', async () => {
    const { emitter, of } = await stage();
    expect(Math.abs(of(emitter({ rate: 300, life: 2 })).length - 600)).toBeLessThanOrEqual(1);
    const varied = of(emitter({ rate: 3000, life: 2, lifeVariation: 0.5 }));
    expect(varied.length / 6000).toBeCloseTo(1, 1);
    expect(varied[0].age).toBeGreaterThan(2.8);
  });

  test('duration, bursts and repeat', async () => {
    const { emitter, of, run } = await stage();
    const node = emitter({ start: 0, rate: 40, duration: 0.25, repeat: 1, bursts: [{ time: 0.5, count: 7 }], life: 9 });
    const counts = [];
    run(2, 4, () => counts.push(of(node).length));
    expect(counts).toEqual([10, 17, 17, 17, 27, 34, 34, 34]);
  });

  test('one that ends starts when it appears, says when it has finished, and plays again', async () => {
    const { engine, world, of, run } = await stage();
    const heard = [];
    world.events.on(Emitter.events.finished, ({ node }) => heard.push([node, engine.clock.time]));
    run(3);
    const node = world.spawn({}, Emitter({ ...burst(5), life: 1 }));
    run(0.5);
    expect(of(node).map(({ age }) => age)).toEqual(Array(5).fill(0.5));
    run(1);
    expect(of(node)).toEqual([]);
    expect(heard).toEqual([[node, expect.closeTo(4, 1)]]);
    engine.step(0.005);
    engine.get(Particles).play(node);
    run(0.25);
    expect(of(node).map(({ age }) => age)).toEqual(Array(5).fill(expect.closeTo(0.25, 4)));
    run(1);
    expect(heard).toHaveLength(2);
  });

  test('one that has finished turns itself off, and on plays it again with other particles', async () => {
    const { emitter, of, run } = await stage();
    const node = emitter({ ...burst(1), spread: 3, life: 0.5 });
    const [first] = of(node);
    run(1);
    expect(node.get(Emitter)).toMatchObject({ emitting: false, start: null });
    node.set(Emitter, { emitting: true });
    run(0.25);
    expect(of(node)[0].age).toBeCloseTo(0.25, 4);
    expect(gap(of(node)[0].velocity, first.velocity)).toBeGreaterThan(0.01);
  });

  test('one that is edited at each frame still finishes, once', async () => {
    const { engine, world, run } = await stage();
    const node = world.spawn({}, ParticleEffect({ preset: 'explosion' }), Emitter({ rate: 0 }));
    const heard = [];
    for (const type of [ParticleEffect, Emitter]) world.events.on(type.events.finished, () => heard.push(type));
    run(6, 30, () => node.set(ParticleEffect, { wind: [engine.clock.time, 0, 0] }));
    expect(heard).toEqual([ParticleEffect]);
  });

  test.each(['input', 'fixed', 'update'])('one that is placed and played in `%s` goes off there', async (phase) => {
    const { engine, world, emitter, of, run } = await stage();
    const parent = world.spawn();
    const node = emitter({ ...burst(3), speed: 0, emitting: false }, { parent });
    run(1, 30);
    const stop = engine.on(phase, () => {
      engine.get(Particles).play(parent.setPosition(1, 0, 0));
      stop();
    });
    run(0.5, 30);
    expect(of(node).map(({ position }) => position)).toEqual(Array(3).fill([1, 0, 0]));
  });

  test('a jet that is turned off splashes until its last drop is down', async () => {
    const { world, of, run } = await stage();
    world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(9, 1, 9) }));
    const node = world.spawn({ position: [0, 1, 0] }, ParticleEffect({ preset: 'waterJet' }));
    run(0.1, 60, () => of(node));
    node.set(ParticleEffect, { emitting: false });
    run(1);
    expect(of(node).filter(({ age }) => age < 0.2).length).toBeGreaterThan(50);
  });

  test('when it stops emitting, those that are out live on, even if nobody was looking', async () => {
    const { emitter, of, run } = await stage();
    const node = emitter({ rate: 60, life: 8 });
    of(node);
    run(20);
    node.set(Emitter, { emitting: false });
    run(6);
    expect(Math.abs(of(node).length - 121)).toBeLessThanOrEqual(1);
    run(3);
    expect(of(node)).toEqual([]);
    node.set(Emitter, { emitting: true });
    run(1);
    expect(Math.abs(of(node).length - 59)).toBeLessThanOrEqual(1);
  });

  test('a rate that changes at each frame emits its integral', async () => {
    const { engine, emitter, of, run } = await stage();
    const node = emitter({ rate: 0, life: 9 });
    engine.on('update', ({ time }) => node.set(Emitter, { rate: 500 * time }));
    run(2, 60, () => of(node));
    expect(of(node).length / 1000).toBeCloseTo(1, 1);
  });
});

describe('sub-emitters', () => {
  const rocket = { ...burst(1), life: 1, spread: 0, speed: 10, gravity: 1 };
  const heightAt = (time) => 10 * time - 4.905 * time ** 2;

  test('emit at a birth, all through a life, and at a death', async () => {
    const { emitter, of, run } = await stage();
    const from = emitter(rocket);
    const child = (fields) => emitter({ from, life: 5, speed: 0, ...fields });
    const [birth, trail, death] = [
      child({ on: 'birth', count: 3 }),
      child({ on: 'life', rate: 50 }),
      child({ count: 4 }),
    ];
    const grandchild = emitter({ from: child({ life: 0.5, inherit: 1 }), speed: 0, life: 5 });
    run(2);
    expect(of(birth).map(({ position }) => position)).toEqual(Array(3).fill([0, 0, 0]));
    expect(of(death).map(({ position }) => position[1])).toEqual(Array(4).fill(expect.closeTo(heightAt(1), 3)));
    expect(of(trail)).toHaveLength(50);
    for (const { position, age } of of(trail)) expect(position[1]).toBeCloseTo(heightAt(2 - age), 3);
    expect(of(grandchild)[0].position[1]).toBeCloseTo(heightAt(1) + 0.5 * 0.19, 3);
  });

  test('a loop of them emits nothing, and is named', async () => {
    const { emitter, of, run, warnings } = await stage();
    const first = emitter({}, { name: 'hen' });
    first.set(Emitter, { from: emitter({ from: first }, { name: 'egg' }) });
    run(0.1);
    expect(of(first)).toEqual([]);
    expect(warnings()).toEqual([expect.stringContaining('"hen" emits nothing'), expect.stringContaining('"egg"')]);
  });
});

describe('limits', () => {
  test.each([
    [{ rate: 1e12, life: 0.01 }, 1e6],
    [{ ...burst(1e9), life: 1 }, 1e6],
    [{ rate: 1e12, duration: 1e-6, repeat: 0.02 }, 1e6],
    [{ rate: 1e6, life: 100, turbulence: 1 }, 16666],
    [{ rate: 1e6, collision: 'die', life: 1 }, 4000],
  ])('%j is capped, with a warning', async (fields, most) => {
    const { engine, emitter, warnings } = await stage();
    const node = emitter({ ...fields, start: 0 }, { name: 'geyser' });
    engine.step(1 / 60);
    const { length } = engine.get(Particles).of(node);
    expect(length).toBeLessThanOrEqual(most);
    expect(warnings()).toEqual([`emitter "geyser" is held to ${most} particles at once, and emits fewer than it asks`]);
  });

  test('those that are off, or whose particles are never out together, do not count', async () => {
    const { emitter, of, run } = await stage();
    const colliding = { collision: 'bounce', life: 1, start: 0 };
    for (let i = 0; i < 20; i++) emitter({ ...colliding, rate: 1000, emitting: false });
    const bursts = Array.from({ length: 30 }, (_, index) => ({ time: 2 * index, count: 300 }));
    const nodes = [
      emitter({ ...colliding, rate: 0, bursts }),
      emitter({ ...colliding, rate: 20_000, duration: 0.02, repeat: 5 }),
    ];
    run(0.1);
    expect(nodes.map((node) => of(node).length)).toEqual([300, 400]);
  });

  test('a chain of sub-emitters cannot grow without end', async () => {
    const { emitter, of, run, warnings } = await stage();
    let node = emitter({ rate: 100, life: 0.1, start: 0 });
    for (let depth = 0; depth < 4; depth++) node = emitter({ from: node, on: 'birth', count: 1000, life: 0.1 });
    run(0.1);
    expect(of(node).length).toBeGreaterThan(0);
    expect(of(node).length).toBeLessThanOrEqual(200_000);
    expect(warnings().length).toBeGreaterThan(0);
  });

  test('bad values are refused by name', async () => {
    const { engine, world } = await stage();
    expect(() => Emitter({ rate: -1 })).toThrow(/Emitter\.rate/);
    expect(() => Emitter({ overLife: [{ at: 2 }] })).toThrow(/overLife\[0\]\.at/);
    expect(() => ParticleEffect({ preset: 'lava' })).toThrow(/fire, smoke, sparks, steam, waterJet, explosion, dust/);
    expect(() => engine.get(Particles).of(world.spawn({ name: 'rock' }))).toThrow(/"rock" has no particles/);
  });
});

test("an effect's amount scales its particles, and its emitters can be spawned to be edited", async () => {
  const { world, of, run } = await stage();
  const [one, three] = [1, 3].map((amount) => world.spawn({}, ParticleEffect({ preset: 'steam', amount })));
  const parts = spawnEmitters(world.spawn(), { preset: 'waterJet' });
  run(0.1);
  expect(of(three).length / of(one).length).toBeCloseTo(3, 0);
  expect(parts.map((node) => [node.name, node.get(Emitter).from?.name])).toEqual([
    ['jet', undefined],
    ['splash', 'jet'],
    ['mist', 'jet'],
  ]);
});
