import { Mesh, plane, Sector } from 'cyclorama';
import { Wind, windAt } from 'cyclorama/nature';
import { Emitter, Particles, particles } from 'cyclorama/particles';
import { Body, Collider, Physics, physics, SoftBody } from 'cyclorama/physics';
import { restore, snapshot } from 'cyclorama/saving';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { expectTwins, mean } from '../particles/kit.ts';
import { near } from '../physics/kit.ts';
import { start } from './plot-kit.ts';

const [NORTH, EAST] = [0, Math.PI / 2];

describe('windAt', () => {
  test('it blows from its compass direction, in its own sector, while it is shown', async () => {
    const { engine, world } = await start();
    const at = (options) => windAt(engine, [3, 4, 5], options);
    expect(at()).toEqual([0, 0, 0]);
    world.spawn({}, Wind({ gusts: 0 })).rotateY(1);
    near(at(), [5, 0, 0], 1e-9);
    const later = world.spawn({}, Wind({ gusts: 0, speed: 2, direction: NORTH }));
    const sector = world.spawn({}, Sector());
    near([...at(), ...at({ sector })], [0, 0, 2, 0, 0, 0], 1e-9);
    world.spawn({ parent: sector }, Wind({ gusts: 0, speed: 3, direction: EAST }));
    later.visible = false;
    near([...at(), ...at({ sector })], [5, 0, 0, -3, 0, 0], 1e-9);
  });

  test.each([0, 1, -7.7])(
    'gusts from %d keep its mean, stay within their share, and travel downwind',
    async (direction) => {
      const { engine, world, run } = await start();
      world.spawn({}, Wind({ speed: 10, gusts: 0.4, direction }));
      const speed = (ahead, time) =>
        Math.hypot(...windAt(engine, [-Math.sin(direction) * ahead, 0, Math.cos(direction) * ahead], { time }));
      const times = Array.from({ length: 1500 }, (_, i) => i * 0.7);
      const speeds = times.map((time) => speed(0, time));
      near(mean(speeds), 10, 0.05);
      near([Math.min(...speeds), Math.max(...speeds)], [6.25, 13.75], 0.2501);
      const unlike = (ahead) => mean(times.map((time, i) => Math.abs(speed(ahead, time + 0.5) - speeds[i])));
      expect(unlike(4)).toBeLessThan(unlike(-4) / 3);
      run(1);
      expect(Math.hypot(...windAt(engine, [0, 0, 0]))).toBe(speed(0, engine.clock.time));
    },
  );

  test('bad input is named', async () => {
    const { engine, world } = await start();
    expect(() => Wind({ speed: -1 })).toThrow(/Wind.speed/);
    expect(() => windAt(world, [0, 0, 0])).toThrow(/an engine/);
    expect(() => windAt(engine, [0, Number.NaN, 0])).toThrow(/point/);
    expect(() => windAt(engine, [0, 0, 0], { tim: 1 })).toThrow(/tim/);
  });
});

describe('particles', () => {
  const PUFF = { rate: 0, bursts: [{ count: 1 }], speed: 0, drag: 2, life: 60, seed: 1 };
  const of = (engine, node) => engine.get(Particles).of(node);

  test.each([
    ['in closed form', {}],
    ['stepped', { turbulence: 1e-6 }],
  ])('they take up its speed as drag says, %s, and follow it when it turns', async (_, more) => {
    const { engine, world, run } = await start(particles());
    const wind = world.spawn({}, Wind({ speed: 6, gusts: 0 }));
    const [open, half, indoors, local] = [
      {},
      { windShare: 0.5, wind: [0, 1, 0] },
      { windShare: 0 },
      { local: true },
    ].map((own) => world.spawn({}, Emitter({ ...PUFF, ...more, ...own })));
    run(1);
    const [{ age, position, velocity }] = of(engine, open);
    const share = 1 - Math.exp(-2 * age);
    near([...velocity, ...position], [6 * share, 0, 0, 6 * (age - share / 2), 0, 0], 0.01);
    near(of(engine, half)[0].velocity, [3 * share, share, 0], 0.01);
    for (const node of [indoors, local]) near(of(engine, node)[0].position, [0, 0, 0], 0.001);
    wind.set(Wind, { direction: NORTH });
    run(1 / 60);
    near(of(engine, open)[0].position, position, 0.11);
    run(4);
    near(of(engine, open)[0].velocity, [0, 0, 6], 0.01);
    wind.destroy();
    run(4);
    near(of(engine, open)[0].velocity, [0, 0, 0], 0.01);
  });

  test('light ones with turbulence keep pace with the gusts, at any frame rate and for a latecomer', async () => {
    const runs = [];
    for (const [rate, watches] of [
      [60, true],
      [25, true],
      [60, false],
    ]) {
      const { engine, world } = await start(particles());
      world.spawn({}, Wind({ speed: 8, gusts: 0.6 }));
      const node = world.spawn(
        { position: [40, 0, 9] },
        Emitter({ speed: 0, rate: 20, life: 2, drag: 12, turbulence: 1e-6, seed: 1 }),
      );
      for (let frame = 1; frame <= 6 * rate; frame++) {
        engine.step(1 / rate);
        if (!watches || frame % rate) continue;
        const oldest = of(engine, node).sort((a, b) => b.age - a.age)[0];
        // Gusts reach 4.8 m/s. They come as a push at each step, of which drag has taken a tenth by its end.
        near(oldest.velocity, windAt(engine, [40, 0, 9], { time: engine.clock.time - 1 / 12 }), 0.5);
      }
      runs.push(of(engine, node));
    }
    for (const other of runs.slice(1)) expectTwins(runs[0], other, 0.005);
  });
});

describe('physics', () => {
  const flagIn = (world, more) =>
    world
      .spawn(
        { position: [0, 5, 0] },
        Mesh({ geometry: plane(1, 1, { segments: 6 }) }),
        SoftBody({ mass: 0.1, pins: [{ min: [-0.5, 0, -0.5], max: [-0.5, 0, 0.5] }], ...more }),
      )
      .rotateX(Math.PI / 2);
  /** From the middle of its hoist to the middle of its cloth. */
  function reachOf(flag) {
    const { min, max } = flag.drawn(Mesh).geometry.bounds;
    const middle = new Vector3(...min)
      .lerp(new Vector3(...max), 0.5)
      .add(new Vector3(...flag.drawn(Mesh).geometry.values.origin));
    return [middle.x + 0.5, -middle.z, middle.y];
  }

  test('a flag hangs in a calm, streams downwind, flutters, and drops when the wind does', async () => {
    const { world, run } = await start(physics());
    const [flag, sheltered] = [flagIn(world), flagIn(world, { windShare: 0 })];
    run(3);
    expect(reachOf(flag)[1]).toBeLessThan(-0.1);
    const wind = world.spawn({}, Wind({ speed: 12, gusts: 0.4, direction: NORTH }));
    run(3);
    const seen = [];
    run(2, () => seen.push(reachOf(flag)));
    near(
      [0, 1, 2].map((axis) => mean(seen.map((reach) => reach[axis]))),
      [0, 0, 0.48],
      0.07,
    );
    const sideways = seen.map(([x]) => x);
    expect(Math.max(...sideways) - Math.min(...sideways)).toBeGreaterThan(0.05);
    expect(reachOf(sheltered)[1]).toBeLessThan(-0.1);
    wind.destroy();
    run(4);
    expect(reachOf(flag)[1]).toBeLessThan(-0.1);
  });

  test('a body that has a share gathers speed by the drag equation, and others feel nothing', async () => {
    const { engine, world, run } = await start(physics());
    world.spawn({}, Wind({ speed: 10, gusts: 0 }));
    const [blown, plain] = [1, 0].map((windShare) =>
      world.spawn(
        { position: [0, 5 * windShare, 0] },
        Collider({ size: [1, 1, 1] }),
        Body({ mass: 20, gravityScale: 0, windShare }),
      ),
    );
    run(3);
    // The air's speed past it falls as 1 / (1 / u + k t), where k is density times mean area over twice the mass.
    const k = (1.2 * 1.5) / (2 * 20);
    near(engine.get(Physics).velocity(blown), [10 - 1 / (1 / 10 + 3 * k), 0, 0], 0.03);
    expect(plain.position).toEqual([0, 0, 0]);
  });

  test('gusts come again the same after a restore, and after physics alone is rewound', async () => {
    const { engine, world, run } = await start(physics());
    world.spawn({}, Wind({ speed: 9 }));
    flagIn(world);
    world.spawn({}, Collider({ radius: 1 }), Body({ mass: 2, gravityScale: 0, windShare: 1 }));
    run(1);
    const sim = engine.get(Physics);
    const [whole, alone] = [await snapshot(engine), sim.snapshot()];
    run(1);
    const end = sim.hash();
    for (const rewind of [() => sim.restore(alone), () => restore(engine, whole)]) {
      await rewind();
      run(1);
      expect(sim.hash()).toBe(end);
    }
  });
});
