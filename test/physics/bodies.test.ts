import { Change, geometry, Mesh, tween } from 'cyclorama';
import { Body, Collider, ForceField, PhysicsSettings } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { G, near, stage, turn } from './kit.ts';

describe('against formulas', () => {
  test('free fall', async () => {
    const { ball, run, sim } = await stage();
    const stone = ball([0, 100, 0], { velocity: [3, 0, 0] });
    run(2);
    // Stepping velocity first puts it ahead by half a step.
    near(stone.position, [6, 100 - (G * 2 * (2 + 1 / 60)) / 2, 0], 1e-3);
    near(sim.velocity(stone), [3, -2 * G, 0], 1e-3);
  });

  test.each([0.2, 0.4, 0.7])('sliding on an incline of 30 degrees with friction %f', async (friction) => {
    const { block, crate, run, sim } = await stage();
    const angle = Math.PI / 6;
    const rotation = turn([0, 0, 1], -angle);
    block([0, 0, 0], [100, 1, 10], { friction }, { rotation });
    const sled = crate(
      [0.6 * Math.sin(angle), 0.6 * Math.cos(angle), 0],
      {},
      { size: [1, 0.2, 1], friction },
      { rotation },
    );
    run(2);
    near(Math.hypot(...sim.velocity(sled)), Math.max(2 * G * (Math.sin(angle) - friction * Math.cos(angle)), 0), 0.03);
  });

  test.each([0, 0.5, 1])('momentum in a collision with restitution %f', async (restitution) => {
    const { ball, run, sim } = await stage();
    const a = ball([-2, 0, 0], { mass: 2, gravityScale: 0, velocity: [5, 0, 0] }, { restitution });
    const b = ball([2, 0, 0], { mass: 3, gravityScale: 0, velocity: [-1, 0, 0] }, { restitution });
    run(1);
    const [va, vb] = [a, b].map((one) => sim.velocity(one)[0]);
    near(2 * va + 3 * vb, 2 * 5 - 3 * 1, 1e-4);
    near(vb - va, restitution * 6, 1e-3);
  });

  test('a ball rolls down an incline at 5/7 g sin a', async () => {
    const { block, ball, run, sim } = await stage();
    block([0, 0, 0], [100, 1, 10], { friction: 1 }, { rotation: turn([0, 0, 1], -0.3) });
    const roller = ball([Math.sin(0.3), Math.cos(0.3), 0], { angularDamping: 0 }, { friction: 1 });
    run(2);
    near(Math.hypot(...sim.velocity(roller)), (5 / 7) * G * Math.sin(0.3) * 2, 0.03);
  });

  test('substeps, damping, and a given centre of mass and inertia', async () => {
    const { world, ball, crate, run, sim } = await stage();
    world.spawn({}, PhysicsSettings({ substeps: 4 }));
    const [stone, slowed] = [ball([0, 0, 0]), ball([5, 0, 0], { gravityScale: 0, damping: 0.5, velocity: [2, 0, 0] })];
    const top = crate([-5, 0, 0], { gravityScale: 0, mass: 1, centerOfMass: [0.25, 0, 0], inertia: [1, 4, 0] });
    sim.applyImpulse(top, [0, 2, 2], [-5, 0, 0]);
    near(sim.angularVelocity(top), [0, 0.5 / 4, 0], 1e-5);
    run(1);
    near(stone.position[1], (-G * (1 + 1 / 240)) / 2, 1e-3);
    near(sim.velocity(slowed)[0], 2 * Math.exp(-0.5), 2e-3);
  });

  test('impulses, forces and torques', async () => {
    const { crate, run, sim, world } = await stage();
    world.spawn({}, PhysicsSettings({ gravity: [0, 0, 0] }));
    const [hit, pushed] = [0, 5].map((x) => crate([x, 0, 0], { mass: 6, angularDamping: 0 }));
    sim.applyImpulse(hit, [0, 0, 3], [0.5, 0, 0]);
    near(sim.velocity(hit), [0, 0, 0.5], 1e-6);
    near(sim.angularVelocity(hit), [0, -1.5, 0], 1e-5);
    near(sim.velocity(hit, [0.5, 0, 0]), [0, 0, 1.25], 1e-5);
    for (let step = 0; step < 60; step++) {
      sim.applyForce(pushed, [12, 0, 0]);
      sim.applyTorque(pushed, [2, 0, 0]);
      run(1 / 60);
    }
    near(sim.velocity(pushed), [2, 0, 0], 1e-4);
    near(sim.angularVelocity(pushed), [2, 0, 0], 1e-3);
  });
});

describe('following the world', () => {
  test('only bodies that moved touch the journal', async () => {
    const { world, floor, crate, run, sim } = await stage();
    floor();
    const resting = crate([0, 0.5, 0]);
    run(2);
    const falling = crate([5, 50, 0]);
    const cursor = world.cursor();
    cursor.take();
    run(0.1);
    const changed = [];
    cursor.take().forEachNode((node, bits) => changed.push([node, bits]));
    expect(changed).toEqual([[falling, Change.Position | Change.Rotation]]);
    expect(sim.isAwake(resting)).toBe(false);
  });

  test('what sleeps wakes when its support goes or moves', async () => {
    const { block, crate, run } = await stage();
    const [gone, lowered] = [0, 5].map((x) => block([x, -0.5, 0], [2, 1, 2]));
    const crates = [0, 5].map((x) => crate([x, 0.5, 0]));
    run(2);
    gone.destroy();
    lowered.setPosition(5, -1.5, 0);
    run(2);
    expect(crates[0].position[1]).toBeLessThan(-10);
    near(crates[1].position[1], -0.5, 0.01);
  });

  test('a body that is moved, edited or reparented keeps its velocity', async () => {
    const { world, ball, run, sim } = await stage();
    const body = ball([0, 0, 0], { gravityScale: 0, velocity: [1, 0, 0] });
    run(1);
    sim.setVelocity(body, [0, 2, 0]);
    body.setPosition(10, 0, 0).set(Body, { mass: 3 });
    run(1);
    body.setParent(world.spawn({ position: [1, 1, 1], scale: 2, rotation: turn([0, 1, 0], 1) }), {
      keepWorldPose: true,
    });
    run(1);
    near(body.worldPosition, [10, 4, 0], 1e-4);
    body.remove(Body);
    run(1);
    near(body.worldPosition, [10, 4, 0], 1e-4);
    expect(sim.mass(body)).toBe(Infinity);
  });

  test('a body below a body goes its own way', async () => {
    const { floor, crate, run } = await stage();
    floor();
    const parent = crate([0, 5, 0], { gravityScale: 0, velocity: [2, 0, 0], angularVelocity: [0, 1, 0] });
    const child = crate([0, -4.5, 3], {}, {}, { parent });
    run(3);
    near(child.worldPosition, [0, 0.5, 3], 0.01);
    near(child.worldRotation.map(Math.abs), [0, 0, 0, 1], 1e-3);
  });

  test.each(['script', 'tween', 'velocity'])('a kinematic body that a %s moves carries a crate', async (by) => {
    const { engine, crate, run } = await stage();
    const deck = crate(
      [0, -0.5, 0],
      { type: 'kinematic', velocity: by === 'velocity' ? [1, 0, 0] : undefined },
      { size: [4, 1, 4], friction: 1 },
    );
    const load = crate([0, 0.5, 0], {}, { friction: 1 });
    if (by === 'script') engine.on('fixed', ({ time }) => deck.setPosition(time, -0.5, 0));
    if (by === 'tween') tween(deck, { position: [10, -0.5, 0] }, { duration: 10, easing: 'linear' });
    run(3);
    near(deck.position, [3, -0.5, 0], 1e-3);
    near(load.position, [3 - 1 / (2 * G), 0.5, 0], 0.02);
  });

  test('poses are drawn between steps, and the world keeps the stepped ones', async () => {
    const { engine, ball } = await stage({ interpolate: true });
    const body = ball([0, 0, 0], { gravityScale: 0, velocity: [6, 0, 0] });
    engine.step(1 / 60);
    for (let frame = 1; frame < 30; frame++) {
      engine.step(1 / 144);
      near(body.drawnMatrix[12], 6 * (engine.clock.time - 1 / 60), 1e-5);
      near(body.worldPosition[0], engine.clock.tick / 10, 1e-5);
    }
    body.setPosition(50, 0, 0);
    engine.step(1e-4);
    expect(body.drawnMatrix[12]).toBe(50);
  });

  test('it is as exact millions of metres out', async () => {
    const { world, crate, run } = await stage();
    const [x, z] = [512_345.678, -5_432_109.876];
    const positions = [-5, 5, 5, 5, 5, -5, -5, -5].flatMap((value, i) => (i % 2 ? [300, value + z] : [value + x]));
    world.spawn({}, Mesh({ geometry: geometry({ positions, indices: [0, 1, 2, 0, 2, 3] }) }), Collider());
    const body = crate([x + 0.001, 300.06, z], {}, { size: [0.1, 0.1, 0.1] });
    run(1);
    near(body.position, [x + 0.001, 300.05, z], 0.0045);
  });

  test('the origin follows a body that travels far', async () => {
    const { ball, run, sim } = await stage();
    const body = ball([0, 0, 0], { gravityScale: 0, velocity: [1500, 0, 0] });
    run(100);
    sim.setVelocity(body, [0.06, 0, 0]);
    const [start] = body.position;
    run(0.4);
    near(start, 150_000, 0.5);
    near(body.position[0] - start, 0.024, 0.003);
  });
});

describe('force fields', () => {
  test('by acceleration and by force, within their reach', async () => {
    const { world, ball, run, sim } = await stage();
    world.spawn({}, PhysicsSettings({ gravity: [0, 0, 0] }));
    world.spawn({}, ForceField({ strength: 3, size: [4, 4, 100] }));
    world.spawn({ position: [20, 0, 0] }, ForceField({ type: 'radial', mode: 'force', strength: 8, radius: 8 }));
    const bodies = [
      [0, 0, 0],
      [3, 0, 0],
      [20, 1, 0],
    ].map((position) => ball(position, { mass: 4 }));
    run(1);
    near(
      bodies.flatMap((body) => sim.velocity(body)),
      [0, 0, -3, 0, 0, 0, 0, 2, 0],
      1e-3,
    );
  });

  test('a linear falloff is half way down half way out', async () => {
    const { world, ball, run, sim } = await stage();
    world.spawn({}, ForceField({ strength: 6, radius: 4, falloff: 'linear' }));
    const body = ball([2, 0, 0], { gravityScale: 0 });
    run(0.1);
    near(sim.velocity(body), [0, 0, -0.3], 1e-3);
  });

  test("an inverse square gives Kepler's period", async () => {
    const { world, ball, run } = await stage();
    world.spawn({}, ForceField({ type: 'radial', strength: -100, falloff: 'square' }));
    const moon = ball([10, 0, 0], { gravityScale: 0, velocity: [0, 0, Math.sqrt(10)] });
    run(Math.PI * Math.sqrt(1000 / 100));
    near(moon.position, [-10, 0, 0], 0.15);
  });

  test('a vortex turns anticlockwise, and a wind carries things up to its speed', async () => {
    const { world, ball, run, sim } = await stage();
    world.spawn({}, ForceField({ type: 'vortex', strength: 2, radius: 5 }));
    world.spawn({ position: [50, 0, 0] }, ForceField({ mode: 'wind', strength: 8, size: [5, 5, 500] }));
    const [stirred, blown] = [3, 50].map((x) => ball([x, 0, 0], { gravityScale: 0, mass: 0.05 }));
    run(0.1);
    near(sim.velocity(stirred), [0, 0, -0.2], 1e-3);
    run(3);
    near(sim.velocity(blown), [0, 0, -8], 0.05);
  });
});
