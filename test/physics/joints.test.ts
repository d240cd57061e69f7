import { Body, Joint, PhysicsSettings } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { G, near, stage, turn } from './kit.ts';

/** From the times at which a value rises through zero. */
function periodOf(samples) {
  const rises = samples.flatMap((value, i) =>
    samples[i - 1] < 0 && value >= 0 ? i - value / (value - samples[i - 1]) : [],
  );
  return (rises.at(-1) - rises[0]) / (rises.length - 1) / 60;
}

describe('pendulums', () => {
  test.each(['hinge', 'distance', 'point', 'cone'])('on a %s joint, the period is 2π √(L/g)', async (type) => {
    const { world, ball, run } = await stage();
    const [length, angle] = [2, 0.1];
    const rotation = turn([0, 0, 1], angle);
    const bob = ball(
      [length * Math.sin(angle), -length * Math.cos(angle), 0],
      { angularDamping: 0, sleeps: false },
      { radius: 0.02 },
      { rotation },
    );
    bob.add(
      Joint(type === 'distance' ? { type, other: world.spawn() } : { type, anchor: [0, length, 0], axis: [0, 0, 1] }),
    );
    const places = [];
    run(15, () => places.push(bob.position[0]));
    near(periodOf(places), 2 * Math.PI * Math.sqrt(length / G) * (1 + angle ** 2 / 16), 0.003);
  });

  test('a rod on a hinge swings as 2π √(2L/3g)', async () => {
    const { crate, run, sim } = await stage();
    const rod = crate(
      [0, -1, 0],
      { angularDamping: 0, sleeps: false, velocity: [0.1, 0, 0] },
      { size: [0.02, 2, 0.02] },
    );
    rod.add(Joint({ type: 'hinge', anchor: [0, 1, 0], axis: [0, 0, 1] }));
    const angles = [];
    run(10, () => angles.push(sim.jointPosition(rod)));
    near(periodOf(angles), 2 * Math.PI * Math.sqrt(4 / (3 * G)), 0.004);
  });

  test('a soft distance joint is a spring, which hangs at mg/k and rings at 2π √(m/k)', async () => {
    const { world, ball, run } = await stage();
    const weight = ball([0, -1, 0], { mass: 2, sleeps: false }).add(
      Joint({ type: 'distance', other: world.spawn(), stiffness: 20 }),
    );
    const heights = [];
    run(8, () => heights.push(weight.position[1] + 1 + (2 * G) / 20));
    near(periodOf(heights), 2 * Math.PI * Math.sqrt(2 / 20), 0.02);
  });
});

describe('limits and motors', () => {
  test.each([
    [-0.5, 0.3],
    [-2, -1],
    [-2.8, 2.8],
  ])('a hinge stops at %f and %f, counted anticlockwise', async (min, max) => {
    const { crate, run, sim } = await stage();
    const door = crate([1, 0, 0], { gravityScale: 0 }).add(
      Joint({ type: 'hinge', anchor: [-1, 0, 0], min, max, motor: 'velocity', maxForce: 2e4 }),
    );
    for (const [target, limit] of [
      [3, max],
      [-3, min],
    ]) {
      door.set(Joint, { target });
      run(3);
      near(sim.jointPosition(door), limit, 0.01);
      near(door.position, [Math.cos(limit), 0, -Math.sin(limit)], 0.015);
    }
  });

  test('motors keep a speed, hold a position, and stall at their most', async () => {
    const { crate, run, sim } = await stage();
    const wheel = crate([0, 0, 0]).add(Joint({ type: 'hinge', axis: [1, 0, 0], motor: 'velocity', target: 4 }));
    const lift = crate([5, 0, 0], { mass: 10 }).add(
      Joint({ type: 'slider', motor: 'position', target: 2, min: -1, max: 3 }),
    );
    const weak = crate([9, 0, 0], { mass: 10 }).add(
      Joint({ type: 'slider', motor: 'velocity', target: 2, maxForce: 50 }),
    );
    run(1);
    near(sim.angularVelocity(wheel), [4, 0, 0], 1e-3);
    near([lift.position[1], sim.jointPosition(lift)], [2, 2], 0.01);
    near(sim.velocity(weak)[1], 50 / 10 - G, 0.01);
    lift.set(Joint, { motor: 'off' });
    run(2);
    near(lift.position, [5, -1, 0], 0.01);
  });

  test("friction takes its force off a slider's fall, and a cone twists only so far", async () => {
    const { crate, run, sim } = await stage();
    const load = crate([0, 0, 0], { mass: 10 }).add(Joint({ type: 'slider', friction: 40 }));
    const knob = crate([5, 0, 0]).add(
      Joint({ type: 'cone', max: 0.1, twist: 0.6, motor: 'velocity', target: 2, maxForce: 3000 }),
    );
    run(1);
    near(sim.velocity(load)[1], 4 - G, 0.01);
    near(knob.rotation, turn([0, 1, 0], 0.6), 0.01);
  });

  test('a cone holds a rod at its half angle, and a rope at its length', async () => {
    const { world, crate, ball, run, sim } = await stage();
    const rod = crate([1, 0, 0], { angularDamping: 2 }, { size: [2, 0.1, 0.1] }).add(
      Joint({ type: 'cone', anchor: [-1, 0, 0], axis: [1, 0, 0], max: 0.5 }),
    );
    const weight = ball([5, -1, 0]).add(
      Joint({ type: 'distance', other: world.spawn({ position: [5, 0, 0] }), max: 3 }),
    );
    run(0.5);
    near(weight.position[1], -1 - G / 8, 0.05);
    run(3);
    near([sim.jointPosition(rod), rod.position[1]], [0.5, -Math.sin(0.5)], 0.01);
    near([sim.jointPosition(weight), weight.position[1]], [3, -3], 0.01);
  });

  test('a custom joint limits and drives the other frame, as glTF has it', async () => {
    const { world, crate, run } = await stage();
    world.spawn({}, PhysicsSettings({ gravity: [0, 0, 0] }));
    const held = (kind, ...axes) => axes.map((axis) => ({ kind, axes: [axis], min: 0, max: 0 }));
    const [spun, slid] = [0, 5].map((x) => crate([x, 0, 0]));
    const drive = { mode: 'acceleration', stiffness: 400, damping: 40 };
    world.spawn(
      {},
      Joint({
        type: 'custom',
        other: spun,
        limits: [...held('linear', 0, 1, 2), ...held('angular', 0, 1)],
        drives: [{ ...drive, kind: 'angular', axis: 2, position: 1 }],
      }),
    );
    const limits = [
      ...held('linear', 0, 2),
      ...held('angular', 0, 1, 2),
      { kind: 'linear', axes: [1], min: -1, max: 0.7 },
    ];
    world.spawn(
      { position: [5, 0, 0] },
      Joint({ type: 'custom', other: slid, limits, drives: [{ ...drive, axis: 1, position: 2 }] }),
    );
    run(2);
    near(spun.rotation, turn([0, 0, 1], 1), 0.01);
    near(slid.position, [5, 0.7, 0], 0.01);
  });
});

describe('joined bodies', () => {
  test('a fixed joint holds overlapping bodies as one, until it breaks', async () => {
    const { crate, run, heard, sim } = await stage();
    const broke = heard(Joint.events.broke);
    const top = crate([0, 0, 0], { mass: 10 }).add(Joint());
    const load = crate([0, -0.5, 0], { mass: 10 }, {}, { rotation: turn([0, 1, 0], 0.4) }).add(
      Joint({ other: top, breakForce: 120 }),
    );
    run(1);
    near([...load.position, ...load.rotation], [0, -0.5, 0, ...turn([0, 1, 0], 0.4)], 1e-3);
    load.set(Body, { mass: 15 });
    run(1);
    expect(broke).toMatchObject([{ node: load }]);
    near(broke[0].value, 15 * G, 1);
    expect([load.get(Joint).enabled, load.position[1] < -3, sim.statistics.joints]).toEqual([false, true, 1]);
  });

  test('a joint keeps its zero when its body is built again in mid-swing, and follows its group', async () => {
    const { world, crate, run, sim } = await stage();
    const parent = world.spawn({ position: [0, 5, 0], scale: 2 });
    const flap = crate([1, 0, 0], { angularDamping: 3 }, {}, { parent }).add(
      Joint({ type: 'hinge', anchor: [-1, 0, 0], axis: [0, 0, 1], min: -1, max: 0 }),
    );
    run(0.3);
    flap.set(Body, { mass: 5 });
    parent.setPosition(10, 5, 0);
    const twin = parent.clone().setPosition(20, 5, 0).children[0];
    run(3);
    near([sim.jointPosition(flap), sim.jointPosition(twin)], [-1, -1], 0.01);
    near(twin.worldPosition, [20 + 2 * Math.cos(1), 5 - 2 * Math.sin(1), 0], 0.02);
  });

  test.each([1, -1])(
    'a door on a turned and stretched post hangs true, and opens as in a mirror of %i',
    async (mirror) => {
      const { world, crate, block, run } = await stage();
      const parent = world.spawn();
      const post = block(
        [0, 0, 0],
        [1, 1, 1],
        {},
        { parent, scale: [0.1, 3, 0.4], rotation: turn([0.6, 0.8, 0], 0.7) },
      );
      const hinge = Joint({
        type: 'hinge',
        other: world.spawn({ parent: post }),
        anchor: [-0.5, 0, 0],
        motor: 'position',
      });
      const door = crate([1, 0, 0], {}, {}, { parent, scale: [2, 1, 0.1] }).add(hinge);
      run(1);
      near([...door.position, ...door.rotation], [1, 0, 0, 0, 0, 0, 1], 2e-3);
      parent.setScale(mirror, 1, 1);
      door.set(Joint, { target: 1 });
      run(2);
      near(door.worldPosition, [mirror * Math.cos(1), 0, -Math.sin(1)], 0.01);
    },
  );

  test('a joint waits for its bodies, and says when one has gone', async () => {
    const { world, crate, run, warnings } = await stage();
    const [hook, load] = [
      crate([0, 0, 0], { type: 'kinematic', velocity: [1, 0, 0] }),
      world.spawn({ name: 'load', position: [0, -2, 0] }),
    ];
    load.add(Joint({ other: hook }), Body());
    run(1);
    near(load.position, [1, -2, 0], 0.02);
    hook.destroy();
    run(1);
    expect(load.position[1]).toBeLessThan(-6);
    expect(warnings()).toEqual(['Node "load" is left out of physics, as the other end of its joint is gone.']);
  });
});
