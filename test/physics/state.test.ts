import { box, createEngine, Mesh, Portal, plane, play, Sector, sphere } from 'cyclorama';
import {
  Body,
  Character,
  Collider,
  ForceField,
  Joint,
  Physics,
  physics,
  Ragdoll,
  SoftBody,
  Vehicle,
  Walkable,
  Wheel,
} from 'cyclorama/physics';
import { restore, snapshot } from 'cyclorama/saving';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { figure, wave } from './figure.ts';
import { near, stage, turn } from './kit.ts';

/** Something of every kind, all in each other's way. */
async function fair(options) {
  const kit = await stage(options);
  const { world, crate, ball, engine } = kit;
  world.spawn({}, Mesh({ geometry: plane(60, 60, { segments: 60 }) }), Walkable());
  for (let i = 0; i < 30; i++)
    crate(
      [(i % 3) * 0.7, 1 + i * 0.7, (i % 4) * 0.4],
      { reportContacts: i === 3 },
      { size: [0.6, 0.5, 0.6] },
      { rotation: turn([0, 1, 0], i) },
    );
  let other = null;
  for (let i = 0; i < 5; i++)
    other = ball([4 + i * 0.5, 3, 0], {}, { radius: 0.2 }).add(Joint({ type: 'point', other, anchor: [-0.25, 0, 0] }));
  const deck = crate([-4, 0.2, 0], { type: 'kinematic' }, { size: [2, 0.2, 2] }, { name: 'deck' });
  const me = world.spawn({ name: 'me', position: [-6, 0, 0.2] }, Character({ move: [2, 0, 0], turnSpeed: 3 }));
  world.spawn(
    { position: [0, 3, 4] },
    Mesh({ geometry: plane(2, 2, { segments: 6 }) }),
    SoftBody({ pins: [{ min: [-1, 0, -1], max: [1, 0, -1] }] }),
  );
  world.spawn({ position: [1, 4, -3] }, Mesh({ geometry: sphere(0.4, { segments: 8 }) }), SoftBody({ type: 'solid' }));
  world.spawn({}, ForceField({ mode: 'wind', strength: 4, gusts: 0.5 }));
  world.spawn({ position: [0, 1, 0] }, Collider({ size: [2, 2, 2], role: 'trigger' }));
  const car = crate([0.5, 0.7, 14], { mass: 900 }, { size: [1.6, 0.6, 3] }).add(Vehicle({ throttle: 1, steer: 0.05 }));
  for (const x of [-0.8, 0.8])
    for (const z of [-1, 1])
      world.spawn({ parent: car, position: [x, -0.4, z] }, Wheel({ radius: 0.3, steering: z < 0 ? 0.4 : 0 }));
  play(figure(world, { position: [2, 3, 2] }).add(Ragdoll()), wave);
  const room = world.spawn({}, Sector());
  world.spawn({ position: [10, 5, -6] }, Portal({ size: [4, 20], exit: world.spawn({ parent: room, scale: 2 }) }));
  ball([10, 5, 0], { gravityScale: 0, velocity: [0, 0, -3] });
  engine.on('fixed', () => deck.rotateY(0.01));
  return { ...kit, me };
}

const poses = (world) =>
  world
    .query(Body)
    .concat(world.query(Character), world.query(Ragdoll))
    .map((node) => node.worldMatrix);

function record({ world, sim, steps }, count) {
  const [hashes, events] = [[], []];
  const stop = world.events.on(
    null,
    ({ type, node }) => type.name.startsWith('Animator') || events.push(`${type.name} ${node.id}`),
  );
  steps(count, (step) => step % 10 === 9 && hashes.push(sim.hash()));
  stop();
  return { hashes, events, poses: poses(world) };
}

describe('exact state', () => {
  test('the same inputs give the same state, with or without threads, at any frame rate', async () => {
    const [one, threaded, fast] = [
      await fair({ threads: 0 }),
      await fair({ threads: 2 }),
      await fair({ interpolate: true }),
    ];
    await threaded.engine.ready();
    expect(threaded.sim.statistics.threads).toBe(2);
    const first = record(one, 240);
    expect(new Set(first.hashes).size).toBe(24);
    expect(first.events.length).toBeGreaterThan(10);
    expect(record(threaded, 240)).toEqual(first);
    while (fast.engine.clock.tick < 240) fast.engine.step(1 / 144);
    expect(fast.sim.hash()).toBe(first.hashes.at(-1));
  });

  test.each([0, 45, 100, 170])('a restore to step %i replays to the same hashes, events and poses', async (start) => {
    const kit = await fair();
    kit.steps(start);
    const [saved, hash] = [kit.sim.snapshot(), kit.sim.hash()];
    const first = record(kit, 120);
    kit.sim.restore(saved);
    expect(kit.sim.hash()).toBe(hash);
    expect(record(kit, 120)).toEqual(first);
  });

  test('a saved world goes on exactly, here and in a new engine, though bodies have come and gone', async () => {
    const kit = await fair();
    kit.steps(50);
    for (const node of kit.world.query(Body).slice(2, 8)) node.destroy();
    kit.crate([0, 9, 0]);
    kit.steps(30);
    kit.crate([1, 9, 0]);
    const saved = await snapshot(kit.engine);
    const first = record(kit, 100);
    kit.world.query(Body)[0].destroy();
    kit.crate([0, 3, 0]);
    await restore(kit.engine, saved);
    expect(record(kit, 100)).toEqual(first);
    const fresh = await stage();
    await restore(fresh.engine, saved);
    fresh.engine.on('fixed', () => fresh.world.find('deck').rotateY(0.01));
    expect(record(fresh, 100)).toEqual(first);
  });

  test('reverting a transaction takes back its steps, but undoing an edit rewinds nothing', async () => {
    const kit = await fair();
    const { world, sim, steps, me } = kit;
    steps(30);
    const hash = sim.hash();
    const done = world.transaction(() => {
      sim.applyImpulse(world.query(Body)[0], [500, 0, 0]);
      kit.crate([0, 30, 0]);
      steps(20);
    });
    const after = sim.hash();
    const undone = done.revert();
    expect(sim.hash()).toBe(hash);
    undone.revert();
    expect(sim.hash()).toBe(after);
    const edit = world.transaction(() => (me.name = 'you'));
    steps(20);
    const later = sim.hash();
    edit.revert();
    expect(sim.hash()).toBe(later);
  });

  test('a damaged snapshot is refused, and changes nothing', async () => {
    const { sim, steps } = await fair();
    const { bytes } = sim.snapshot();
    steps(5);
    const hash = sim.hash();
    for (const damaged of [bytes.with(500, bytes[500] ^ 1), bytes.subarray(0, 900), new Uint8Array()])
      expect(() => sim.restore({ bytes: damaged })).toThrow(/saved state of physics is damaged/);
    expect(sim.hash()).toBe(hash);
  });
});

test('what was followed edit by edit is what a fresh start builds', async () => {
  const edits = [
    (node, other) =>
      node.world.spawn({ parent: other, position: [node.world.size % 5, 1, 0.3] }, Mesh({ geometry: box(0.8) })),
    (node) => node.parent && node.destroy(),
    (node) => node.add(Body({ gravityScale: 0 })),
    (node) => node.add(Body({ type: 'static' })),
    (node) => node.remove(Body),
    (node) => node.add(Collider()),
    (node) => node.add(Collider({ radius: 0.7, role: 'trigger' })),
    (node) => node.set(Collider, { shape: 'sphere', radius: 0.6, role: 'solid' }),
    (node) => node.remove(Collider),
    (node) => node.add(Mesh({ geometry: sphere(0.9) })),
    (node) => node.remove(Mesh),
    (node) => node.setScale(node.scale[0] * 1.2),
    (node) => node.setPosition(node.position[0] + 1, 0.5, 0),
    (node) => (node.has(Sector) ? node.remove(Sector) : node.add(Sector())),
    (node, other) => node.store.tree.contains(node.index, other.index) || node.setParent(other),
  ];
  const describeAll = (engine) => {
    const sim = engine.get(Physics);
    const rays = Array.from({ length: 40 }, (_, i) =>
      sim.raycast([i * 0.31, 50, 0.1], [0, -1, 0], { triggers: true, distance: 100 }),
    );
    return [
      sim.statistics.bodies,
      rays.map((hit) => hit?.distance.toFixed(2)),
      engine.world.query(Body).map((node) => sim.mass(node).toPrecision(4)),
    ];
  };
  const script = fc.array(fc.tuple(fc.nat(edits.length - 1), fc.nat(9), fc.nat(9)), { minLength: 25, maxLength: 50 });
  const check = async (steps) => {
    const engine = await createEngine({ plugins: [physics()] });
    const { world } = engine;
    engine.reporter.listen(() => {});
    for (let i = 0; i < 6; i++)
      world.spawn({ parent: world.store.nodes[i >> 1], position: [i, 0, 0] }, Mesh({ geometry: box(1) }));
    for (const [edit, a, b] of steps) {
      const nodes = world.store.subtree(0);
      edits[edit](nodes[a % nodes.length], nodes[b % nodes.length]);
      if (b % 3 > 0) engine.step(0);
    }
    const followed = describeAll(engine);
    engine.remove('physics');
    await engine.use(physics());
    expect(followed).toEqual(describeAll(engine));
    engine.dispose();
  };
  await fc.assert(fc.asyncProperty(script, check), { seed: 5, numRuns: 40 });
});

test('10,000 bodies made and destroyed leak nothing', async () => {
  const { world, floor, crate, steps, sim } = await stage({ threads: 0 });
  floor();
  const round = (salt) => {
    const parent = world.spawn();
    let last = null;
    for (let i = 0; i < 10_000; i++) {
      const size = [0.5 + (i + salt) / 1e5, 0.5, 0.5];
      const body = crate(
        [(i % 100) - 50, 0.25, Math.floor(i / 100) - 50],
        { reportContacts: i % 50 === 0 },
        { size, groups: [`g${(i % 9) + salt}`] },
        { parent },
      );
      if (i % 20 === 1) body.add(Joint({ type: ['hinge', 'cone', 'fixed', 'custom', 'slider'][i % 5], other: last }));
      if (i % 100 === 2)
        world.spawn(
          { parent: body },
          Collider({ groups: [`g${(i % 9) + salt}`], shape: 'convex', geometry: sphere(0.2, { segments: 6 }) }),
        );
      last = body;
    }
    world.spawn({ parent, position: [0, 3, 0] }, Character());
    world.spawn({ parent, position: [4, 3, 0] }, Mesh({ geometry: plane(1, 1, { segments: 4 }) }), SoftBody());
    figure(world, { parent, position: [8, 3, 0] }).add(Ragdoll());
    world.spawn({ parent: crate([0, 9, 0], {}, {}, { parent }).add(Vehicle()) }, Wheel({ radius: 0.3 }));
    steps(2);
    expect(sim.statistics.bodies).toBeGreaterThan(10_000);
    parent.destroy();
    steps(3);
    return sim.statistics;
  };
  const first = round(0);
  expect(first).toMatchObject({ bodies: 1, awake: 0, joints: 0 });
  const later = [1, 2].map(round);
  near(
    later.map(({ memory }) => memory),
    [first.memory, first.memory],
    2000,
  );
});
