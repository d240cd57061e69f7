// What has to hold after things are moved, edited or left to sleep in mid-run.
import { box, Mesh, plane } from 'cyclorama';
import { Body, Character, Collider, Joint, SoftBody, Vehicle, Walkable, Wheel } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { G, near, stage, turn } from './kit.ts';

function carOn({ crate, world }, options = {}) {
  const car = crate([0, 0, 0], { mass: 1200 }, { size: [1.6, 0.5, 4], offset: [0, 0.7, 0] }, options).add(Vehicle());
  for (const x of [-0.8, 0.8])
    for (const z of [-1.3, 1.3]) world.spawn({ parent: car, position: [x, 0.3, z] }, Wheel({ radius: 0.3 }));
  return car;
}

describe('what sleeps wakes', () => {
  test('when the hook that it hangs from is moved', async () => {
    const { block, crate, run, sim } = await stage();
    const hook = block([0, 5, 0], [0.2, 0.2, 0.2]);
    const load = crate([0, 2, 0]).add(Joint({ type: 'distance', other: hook }));
    run(2);
    expect(sim.isAwake(load)).toBe(false);
    hook.setPosition(0, 6, 0);
    run(1);
    near(load.position, [0, 3, 0], 0.01);
  });

  test('when a collider is put where it is', async () => {
    const { block, crate, floor, run } = await stage();
    floor();
    const load = crate([0, 0.5, 0]);
    run(2);
    block([0, 0, 0], [3, 0.6, 3]);
    run(1);
    near(load.position[1], 0.8, 0.01);
  });

  test('when it is thick cloth, and its ground goes', async () => {
    const { floor, run, sim, world } = await stage();
    const ground = floor();
    const mesh = Mesh({ geometry: plane(2, 2, { segments: 4 }) });
    const quilt = world.spawn({ position: [0, 0.2, 0] }, mesh, SoftBody({ skin: 0.1 }));
    run(3);
    expect(sim.isAwake(quilt)).toBe(false);
    ground.destroy();
    run(1);
    expect(quilt.position[1]).toBeLessThan(-3);
  });

  test('when it is a car, and its brake is let off or its ground goes', async () => {
    const kit = await stage();
    const rotation = turn([1, 0, 0], 0.2);
    const ground = kit.floor({}, { rotation });
    const car = carOn(kit, { rotation });
    const park = () => {
      car.set(Vehicle, { brake: 1 });
      kit.run(5);
      expect(kit.sim.isAwake(car)).toBe(false);
    };
    park();
    car.set(Vehicle, { brake: 0 });
    kit.run(1);
    near(Math.hypot(...kit.sim.velocity(car)), G * Math.sin(0.2), 0.2);
    ground.setRotation(0, 0, 0, 1).setPosition(0, -2, 0);
    park();
    ground.destroy();
    kit.run(1);
    near(kit.sim.velocity(car)[1], -G, 0.1);
  });
});

test.each(['hinge', 'slider'])('the slow motor of a %s keeps running', async (type) => {
  const { crate, run, sim } = await stage();
  const hand = crate([0, 2, 0]).add(Joint({ type, motor: 'velocity', target: 0.02 }));
  run(5);
  near(sim.jointPosition(hand), 0.1, 0.002);
});

test('a body that is let go with a velocity has it', async () => {
  const { crate, steps, sim } = await stage();
  const thrown = crate([0, 2, 0], { type: 'kinematic', gravityScale: 0 });
  steps(5);
  thrown.set(Body, { type: 'dynamic', velocity: [5, 0, 0] });
  near(sim.velocity(thrown), [5, 0, 0], 1e-6);
  thrown.remove(Body);
  thrown.add(Body({ velocity: [0, 0, 3] }));
  near(sim.velocity(thrown), [0, 0, 3], 1e-6);
});

test('a ball rolls straight over the triangles of a flat floor', async () => {
  const { ball, run, world } = await stage();
  world.spawn({}, Collider({ shape: 'mesh', geometry: plane(60, 60, { segments: 60 }) }));
  const rolling = ball([-20, 0.2, -3.1], { velocity: [6, 0, 0] }, { radius: 0.2 });
  run(4, () => near(rolling.position[1], 0.2, 0.004));
  near(rolling.position[2], -3.1, 0.05);
});

test.each([90, 130])('a crate slides over the seams between the patches of a floor of %i rows', async (segments) => {
  const { crate, run, world } = await stage();
  world.spawn({}, Mesh({ geometry: plane(60, 60, { segments }) }), Walkable());
  const sliding = crate([-20, 0.5, 3], { velocity: [6, 0, 0] }, { friction: 0 });
  const outside = crate([32, 0, 0], { velocity: [-2, 0, 0], gravityScale: 0 });
  run(4);
  near(sliding.position, [4, 0.5, 3], 0.05);
  // The floor's own edge still stops things.
  expect(outside.position[0]).toBeGreaterThan(30);
});

test('a force outlasts an edit to its body', async () => {
  const { crate, steps, sim } = await stage();
  const pushed = crate([0, 0, 0], { gravityScale: 0, mass: 1 });
  sim.applyForce(pushed, [60, 0, 0]);
  pushed.set(Body, { mass: 2 });
  steps(1);
  near(sim.velocity(pushed), [0.5, 0, 0], 1e-6);
});

test('a snapshot is exact just after something in a trigger is destroyed', async () => {
  const { block, crate, steps, sim } = await stage();
  block([0, 0, 0], [4, 4, 4], { role: 'trigger' });
  const inside = crate([0, 0, 0]);
  steps(2);
  inside.destroy();
  const hash = sim.hash();
  sim.restore(sim.snapshot());
  expect(sim.hash()).toBe(hash);
});

test('a car that is built again at speed drives on as one that is not', async () => {
  const speeds = [];
  for (const mass of [1200, 1200.01]) {
    const kit = await stage();
    kit.floor();
    const car = carOn(kit);
    car.set(Vehicle, { throttle: 1 });
    kit.run(5);
    car.set(Body, { mass });
    kit.run(1);
    speeds.push(kit.sim.velocity(car));
  }
  near(speeds[1], speeds[0], 0.1);
});

describe('the origin', () => {
  test('stays with what rests, though most has fallen off the world', async () => {
    const { block, crate, run } = await stage();
    block([0, -0.5, 0], [3, 1, 3]);
    const left = crate([0, 0.05, 0], {}, { size: [0.1, 0.1, 0.1] });
    for (const x of [9, 19]) crate([x, 0, 0], { velocity: [0, -1900, 0] });
    run(100);
    near(left.position, [0, 0.05, 0], 0.001);
  });

  test('goes at once to a far site, for casts, and for a character that is sent there', async () => {
    const { block, run, sim, world } = await stage();
    const far = 5e6 + 0.3;
    block([far, -0.5, 0], [30, 1, 30]);
    near(sim.raycast([far + 20.1, -0.2, 0], [-1, 0, 0]).distance, 5.1, 0.001);
    block([0, -0.5, 0], [30, 1, 30]);
    const me = world.spawn({}, Character({ move: [1, 0, 0] }));
    run(0.1);
    me.setPosition(far, 0, 0);
    run(0.3);
    near(me.position, [far + 0.3, 0, 0], 0.002);
  });
});

describe('a character', () => {
  const floors = {
    collider: () => [Collider({ size: [20, 1, 20] })],
    mesh: () => [Mesh({ geometry: box(20, 1, 20) })],
    'kinematic body': () => [Collider({ size: [20, 1, 20] }), Body({ type: 'kinematic' })],
  };

  test.each(Object.keys(floors))('goes once with a group that holds it and the %s under it', async (floor) => {
    const { run, world } = await stage();
    const parent = world.spawn({});
    const me = world.spawn({ parent, position: [1, 0, 0] }, Character());
    world.spawn({ parent, position: [0, -0.5, 0] }, ...floors[floor]());
    run(0.2);
    run(0.5, (step) => parent.setPosition((step + 1) / 60, step / 100, 0).rotateY(0.01));
    run(0.2);
    near([...me.position, ...me.rotation], [1, 0, 0, 0, 0, 0, 1], 0.01);
  });

  test.each(['kinematic', 'dynamic'])('keeps its place on a %s boat that is its parent', async (type) => {
    const { crate, run, world, sim } = await stage();
    const motion = { velocity: [10, 0, 0], angularVelocity: [0, 0.5, 0], gravityScale: 0 };
    const parent = crate([0, -0.5, 0], { type, ...motion }, { size: [20, 1, 20] });
    const me = world.spawn({ parent, position: [0, 0.5, 0] }, Character());
    run(1);
    near([...me.position, ...me.rotation], [0, 0.5, 0, 0, 0, 0, 1], 0.02);
    const saved = sim.snapshot();
    run(0.5);
    const hash = sim.hash();
    sim.restore(saved);
    run(0.5);
    expect(sim.hash()).toBe(hash);
  });

  test('can be sent away from ground that is being moved', async () => {
    const { block, steps, world } = await stage();
    const raft = block([0, -0.5, 0], [4, 1, 4]);
    block([50, -0.5, 0], [4, 1, 4]);
    const me = world.spawn({}, Character());
    steps(5);
    raft.setPosition(0.1, -0.5, 0);
    me.setPosition(50, 0, 0);
    steps(1);
    near(me.position, [50, 0, 0], 0.01);
  });

  test('with a maxSlope of 0 climbs nothing', async () => {
    const { block, floor, run, world } = await stage();
    floor();
    block([0, 0, -3], [4, 0.2, 20], {}, { rotation: turn([1, 0, 0], 0.6) });
    const me = world.spawn({}, Character({ maxSlope: 0, stepHeight: 0, move: [0, 0, -2] }));
    run(3);
    near(me.position[1], 0, 0.01);
  });
});
