import { box, Change, capsule, cone, cylinder, geometry, Mesh, plane, Sector, sphere, torus, tween } from 'cyclorama';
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

describe('shapes', () => {
  const volumes = [
    ['box', box(1, 2, 3), 6, 1],
    ['sphere', sphere(0.4), (4 / 3) * Math.PI * 0.064, 0.4],
    ['cylinder', cylinder(0.5, 0.6), Math.PI * 0.25 * 0.6, 0.3],
    ['cone', cone(0.6, 0.9), (Math.PI * 0.36 * 0.9) / 3, 0.45],
    ['capsule', capsule(0.5, 1.5), Math.PI * 0.25 * 0.5 + Math.PI / 6, 0.75],
  ];
  test.each(volumes)('a body takes the exact shape of a %s', async (_, shape, volume, rest) => {
    const { world, floor, run, sim } = await stage();
    floor();
    const body = world.spawn({ position: [0, rest + 0.2, 0] }, Mesh({ geometry: shape }), Body());
    near(sim.mass(body) / 1000, volume, volume * 0.002);
    run(0.6);
    near(body.position[1], rest, 0.006);
  });

  test.each([
    [{ size: [1, 1, 1] }, [2, 3, 4], 24, 1.5],
    [{ size: [1, 1, 1] }, [2, -3, 4], 24, 1.5],
    [{ radius: 0.5 }, [2, 2, 2], (4 / 3) * Math.PI, 1],
    [{ radius: 0.5 }, [4, 1, 4], (4 / 3) * Math.PI * 2, 0.5],
    [{ shape: 'cylinder', radius: 1, height: 1 }, [1, 0.5, 2], Math.PI, 0.25],
  ])('%j follows a world scale of %j', async (collider, scale, volume, rest) => {
    const { world, floor, run, sim } = await stage();
    floor();
    const parent = world.spawn({ scale, position: [1, rest + 0.3, 2] });
    const body = world.spawn({ parent }, Collider(collider), Body());
    near(sim.mass(body) / 1000, volume, volume * 0.06);
    run(2);
    near(body.worldPosition, [1, rest, 2], 0.03);
    parent.setScale(...scale.map((part) => part * 2));
    near(sim.mass(body) / 8000, volume, volume * 0.06);
  });

  test('a body keeps its size as it turns under a stretched parent', async () => {
    const { world, crate, run } = await stage();
    const body = crate(
      [0, 0, 0],
      { gravityScale: 0, angularVelocity: [0, 0, 1] },
      {},
      { parent: world.spawn({ scale: [3, 1, 1] }) },
    );
    run(1);
    const m = body.worldMatrix;
    near([Math.hypot(m[0], m[1], m[2]), Math.hypot(m[4], m[5], m[6])], [3, 1], 1e-5);
    near(Math.atan2(m[1], m[0]), 0.975, 0.01);
  });

  test('a compound has the mass and the centre of its parts, and says which part is hit', async () => {
    const { world, sim, run } = await stage();
    const body = world.spawn({}, Body({ gravityScale: 0, angularVelocity: [0, Math.PI, 0], angularDamping: 0 }));
    const light = world.spawn({ parent: body }, Collider({ size: [1, 1, 1] }));
    const heavy = world.spawn({ parent: body, position: [4, 0, 0] }, Collider({ size: [1, 1, 1], density: 3000 }));
    near(sim.mass(light), 4000, 0.01);
    expect(sim.raycast([4, 5, 0], [0, -1, 0])).toMatchObject({ node: body, collider: heavy });
    run(1);
    near(body.position, [6, 0, 0], 0.01);
    heavy.destroy();
    near(sim.mass(body), 1000, 0.01);
    world.spawn({ parent: light, position: [0, 2, 0] }, Collider({ size: [2, 1, 1] }));
    near(sim.mass(body), 3000, 0.01);
  });

  test('a static mesh keeps its hole, and its hull does not', async () => {
    const { world, ball, run } = await stage();
    const drop = (x, shape) => {
      world.spawn({ position: [x, 0, 0], visible: false }, Mesh({ geometry: torus(2, 0.5) }), Collider({ shape }));
      return ball([x, 2, 0]);
    };
    const [through, onTop] = [drop(0, 'mesh'), drop(10, 'convex')];
    run(1.5);
    expect(through.position[1]).toBeLessThan(-5);
    near(onTop.position[1], 1, 0.02);
  });

  test('a height field lies along X and Z as its rows do', async () => {
    const { world, sim, ball, run } = await stage();
    const heights = Array.from({ length: 15 }, (_, i) => (i % 5) * 0.1 + Math.floor(i / 5));
    world.spawn({ position: [10, 0, 0], scale: [1, 2, 1] }, Collider({ heights, columns: 5, size: [8, 0, 20] }));
    for (const [x, z] of [
      [-3.9, -9.9],
      [3, -5],
      [1, 9],
    ])
      near(sim.raycast([10 + x, 20, z], [0, -1, 0]).point[1], 2 * ((x + 4) * 0.05 + (z + 10) / 10), 0.02);
    expect(sim.raycast([10, 20, 10.5], [0, -1, 0])).toBeNull();
    const roller = ball([10, 3, 0]);
    run(2);
    expect(roller.position[2]).toBeLessThan(-1);
    expect(roller.position[1]).toBeGreaterThan(1);
  });

  test('fitted boxes, offsets, planes and collision meshes', async () => {
    const { world, sim } = await stage();
    const top = (x) => sim.raycast([x, 20, 0], [0, -1, 0]).point[1];
    const wedge = geometry({ positions: [0, 0, -1, 2, 0, -1, 2, 3, 1] });
    world.spawn({}, Mesh({ geometry: wedge }), Collider({ shape: 'box' }));
    world.spawn(
      { position: [5, 0, 0] },
      Collider({ size: [4, 1, 1], offset: [0, 1, 0], rotation: turn([0, 0, 1], Math.PI / 2) }),
    );
    world.spawn({ position: [10, 0, 0] }, Mesh({ geometry: box(1) }), Collider({ geometry: box(1, 8, 1) }));
    world.spawn({ position: [15, 1, 0] }, Mesh({ geometry: plane(2) }), Collider());
    world.spawn({ position: [0, -2, 0] }, Collider({ shape: 'plane' }));
    near([0.1, 5, 10, 15, 900].map(top), [3, 3, 4, 1, -2], 1e-3);
  });

  test('skin rounds the corners and leaves the faces where they are', async () => {
    const { block, sim } = await stage();
    block([0, 0, 0], [2, 2, 2], { skin: 0.02 });
    const probe = { shape: 'sphere', radius: 0.1 };
    near(sim.shapecast(probe, [0, 5, 0], [0, -1, 0]).distance, 3.9, 1e-3);
    near(sim.shapecast(probe, [3, 3, 0], [-1, -1, 0]).distance, 2.02 * Math.SQRT2 - 0.12, 2e-3);
  });

  test('a fast body does not tunnel, unless told that it may', async () => {
    const { block, ball, run } = await stage();
    block([20.3, 0, 0], [0.01, 50, 50]);
    const [swept, stepped] = [true, false].map((continuous, i) =>
      ball([0, i, 0], { continuous, gravityScale: 0, velocity: [900, 0, 0] }, { radius: 0.02 }),
    );
    run(0.2);
    expect(swept.position[0]).toBeLessThan(20.3);
    expect(stepped.position[0]).toBeGreaterThan(100);
  });
});

test.each([
  [null, 0, 0.004],
  [null, 1199, 0.012],
  [0.001, 1199, 0.001],
])('with an overlap of %s and %i others awake, a body is let sink %f m', async (overlap, others, depth) => {
  const { world, floor, crate, ball, run } = await stage({ threads: 0 });
  world.spawn({}, PhysicsSettings({ overlap }));
  floor();
  for (let i = 0; i < others; i++) ball([i % 40, 50, i / 20], { gravityScale: 0, sleeps: false }, { radius: 0.1 });
  const sunk = crate([0, 0.45, 0], { sleeps: false });
  run(1);
  near(sunk.position[1], 0.5 - depth, 2e-4);
});

describe('materials and groups', () => {
  test.each([
    ['auto', Math.sqrt(0.2 * 0.8)],
    ['average', 0.5],
    ['minimum', 0.2],
    ['maximum', 0.8],
    ['multiply', 0.16],
  ])('friction combines by %s', async (frictionCombine, friction) => {
    const { floor, crate, run } = await stage();
    floor({ friction: 0.8 });
    const sled = crate([0, 0.1, 0], { velocity: [5, 0, 0] }, { size: [1, 0.2, 1], friction: 0.2, frictionCombine });
    run(4);
    near(sled.position[0], 25 / (2 * friction * G), 0.07);
  });

  test('each part of a compound has its own material', async () => {
    const { world, ball, run, sim } = await stage();
    const parent = world.spawn({}, Body({ type: 'static' }));
    const balls = [0, 0.9, 0.5].map((restitution, i) => {
      world.spawn({ parent, position: [i * 3, -0.5, 0] }, Collider({ size: [2, 1, 2], restitution }));
      return ball([i * 3, 1, 0], { gravityScale: 0, velocity: [0, -4, 0] });
    });
    run(0.5);
    near(
      balls.map((one) => sim.velocity(one)[1]),
      [0, 3.6, 2],
      0.01,
    );
  });

  test('each part of a compound has its own groups', async () => {
    const { world, floor, run } = await stage();
    floor({ groups: ['ground'] });
    const bodies = [0, 1].map((ghost) => {
      const parent = world.spawn({ position: [ghost * 5, 3, 0] }, Body());
      for (const part of [0, 1])
        world.spawn(
          { parent, position: [0, part * 2 - 1, 0] },
          Collider({ size: [1, 1, 1], ignores: part === ghost ? ['ground'] : [] }),
        );
      return parent;
    });
    run(2);
    near(
      bodies.map(({ position }) => position[1]),
      [-0.5, 1.5],
      0.01,
    );
  });

  test('two things collide only if each accepts the other, and are in one sector', async () => {
    const { world, floor, ball, run } = await stage();
    floor({ groups: ['ground'], ignores: ['ghost'] });
    const filters = [
      {},
      { groups: ['ghost'] },
      { ignores: ['ground'] },
      { collidesWith: ['wall'] },
      { collidesWith: ['wall', 'ground'] },
    ];
    const balls = filters.map((filter, i) => ball([i * 2, 1, 0], {}, filter));
    balls.push(ball([-2, 1, 0], {}, {}, { parent: world.spawn({}, Sector()) }));
    run(1);
    expect(balls.map((one) => one.position[1] > 0)).toEqual([true, false, false, false, true, false]);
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

describe('events', () => {
  test('a trigger tells of each entry and exit once, even for what sleeps in it', async () => {
    const { world, floor, ball, run, heard, sim, engine } = await stage();
    floor();
    const [entered, exited] = [heard(Collider.events.entered), heard(Collider.events.exited)];
    const gate = world.spawn({ position: [0, 5, 0] }, Collider({ size: [2, 1, 2], role: 'trigger' }));
    const pit = world.spawn({ position: [0, 0.5, 0] }, Collider({ size: [2, 1, 2], role: 'trigger' }));
    const body = ball([0, 8, 0]);
    while (entered.length === 0) run(1 / 60);
    near(engine.clock.time, Math.sqrt(4 / G), 0.035);
    run(4);
    expect(entered).toEqual([
      { node: gate, other: body },
      { node: pit, other: body },
    ]);
    expect(exited).toEqual([{ node: gate, other: body }]);
    expect([sim.isAwake(body), sim.touching(pit)]).toEqual([false, [body]]);
    body.destroy();
    run(1 / 60);
    expect(exited.at(-1)).toEqual({ node: pit, other: body });
  });

  test('a contact has its place and its speed, and lasts through sleep', async () => {
    const { floor, ball, run, heard, sim } = await stage();
    const ground = floor();
    const [touched, parted] = [heard(Body.events.touched), heard(Body.events.parted)];
    const body = ball([3, 2.5, 4], { reportContacts: true });
    ball([6, 1, 0]);
    run(3);
    expect(touched).toMatchObject([{ node: body, other: ground }]);
    near(touched[0].point, [3, 0, 4], 0.03);
    near(touched[0].normal, [0, 1, 0], 1e-4);
    near(touched[0].speed, Math.sqrt(4 * G), 0.25);
    expect([parted, sim.isAwake(body)]).toEqual([[], false]);
    sim.setVelocity(body, [0, 5, 0]);
    run(0.2);
    expect(parted).toEqual([{ node: body, other: ground }]);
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

describe('casts', () => {
  test('rays, shapes and overlaps', async () => {
    const { world, floor, ball, sim } = await stage();
    const ground = floor({ groups: ['ground'] });
    const body = ball([0, 3, 0], {}, { radius: 1 });
    const gate = world.spawn({ position: [0, 6, 0] }, Collider({ size: [1, 1, 1], role: 'trigger' }));
    const down = (options) => sim.raycast([0.6, 10, 0], [0, -3, 0], options);
    expect(down().node).toBe(body);
    near([down().distance, ...down().normal, ...down().point], [6.2, 0.6, 0.8, 0, 0.6, 3.8, 0], 2e-3);
    expect(down({ distance: 6 })).toBeNull();
    expect([down({ collidesWith: ['ground'] }).node, down({ filter: (node) => node !== body }).node]).toEqual([
      ground,
      ground,
    ]);
    expect(sim.raycast([0, 10, 0], [0, -1, 0], { triggers: true }).node).toBe(gate);
    const swept = sim.shapecast(
      { shape: 'box', size: [4, 1, 1], rotation: turn([0, 0, 1], Math.PI / 2) },
      [5, 10, 0],
      [0, -1, 0],
    );
    near([swept.distance, ...swept.normal, swept.point[1]], [8, 0, 1, 0, 0], 3e-3);
    expect(sim.overlap({ shape: 'capsule', radius: 0.2, height: 2.2 }, [0, 1, 0])).toEqual([ground, body]);
    expect(sim.overlap({ shape: 'capsule', radius: 0.2, height: 1.8 }, [0, 1, 0])).toEqual([]);
  });

  test('a filter that throws leaves physics working', async () => {
    const { floor, sim, run } = await stage();
    floor();
    const filter = () => JSON.parse('{');
    expect(() => sim.raycast([0, 1, 0], [0, -1, 0], { filter })).toThrow(SyntaxError);
    run(0.1);
    near(sim.raycast([0, 1, 0], [0, -1, 0]).distance, 1, 1e-3);
  });
});
