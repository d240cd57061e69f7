import { box, capsule, cone, cylinder, geometry, Mesh, plane, Sector, sphere, torus } from 'cyclorama';
import { Body, Collider, PhysicsSettings } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { G, near, stage, turn } from './kit.ts';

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
