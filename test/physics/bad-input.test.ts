import { createEngine, geometry, Mesh, plane, torus } from 'cyclorama';
import {
  Body,
  Character,
  Collider,
  ForceField,
  Gait,
  Joint,
  physics,
  Ragdoll,
  SoftBody,
  Vehicle,
} from 'cyclorama/physics';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { near, stage } from './kit.ts';

describe('is refused or repaired, by name', () => {
  test('a NaN', async () => {
    const { crate, floor, run, warnings, sim } = await stage();
    floor();
    const [bad, good] = ['bad', 'good'].map((name, i) => crate([i * 3, 2, 0], {}, {}, { name }));
    run(0.1);
    bad.setPosition(0, Number.NaN, 0);
    run(2);
    expect(warnings()).toEqual(['Node "bad" is left out of physics, as its transform is not finite.']);
    bad.setPosition(0, 1, 0);
    run(2);
    near([bad.position[1], good.position[1]], [0.5, 0.5], 0.01);
    expect(() => bad.set(Body, { velocity: [Number.NaN, 0, 0] })).toThrow(/Body.velocity/);
    expect(() => sim.applyImpulse(bad, [Infinity, 0, 0])).toThrow(/impulse/);
    expect(() => sim.raycast([0, 0, 0], [0, 0, 0])).toThrow(/direction/);
    expect(() => sim.velocity(bad.world.spawn({ name: 'plain' }))).toThrow(/"plain" is in no body/);
  });

  test.each([
    [[Body(), Collider({ size: [1, 0, 1] })], /size of its box is zero/],
    [[Body(), Collider({ radius: 0 })], /size of its sphere is zero/],
    [[Body(), Mesh({ geometry: plane(1) })], /no volume/],
    [
      [Body(), Collider({ shape: 'convex', geometry: geometry({ positions: [0, 0, 0, 1, 1, 1, 2, 2, 2] }) })],
      /no volume/,
    ],
    [[Body(), Collider({ shape: 'mesh', geometry: torus(1, 0.2) })], /triangle mesh cannot be dynamic/],
    [[Body({ mass: 0 }), Collider({ radius: 0.2 })], /needs a mass/],
  ])('repair %#', async (components, message) => {
    const { world, floor, run, warnings } = await stage();
    floor();
    const node = world.spawn({ name: 'odd', position: [0, 1, 0] }, ...components);
    run(2);
    expect(warnings()).toEqual([expect.stringMatching(new RegExp(`^Node "odd": .*${message.source}`))]);
    near(node.position[1], 0, 0.25);
  });

  test.each([
    [[Collider({ heights: [1, 2, 3, 4, 5], columns: 2 })], /5 heights do not make/],
    [[Collider({ size: [1e9, 1, 1] })], /over 1000 km/],
    [[Collider({ shape: 'box' })], /no size and no mesh/],
    [[Collider({ shape: 'mesh', geometry: geometry({ positions: [0, 0, 0, 0, 0, 0, 0, 0, 0] }) })], /cannot be built/],
    [[Body(), Collider({ shape: 'plane' })], /cannot be dynamic/],
    [[Joint()], /neither end/],
    [[Vehicle()], /needs a dynamic Body/],
    [[Body(), Vehicle()], /with a Wheel/],
    [[SoftBody()], /needs a Mesh/],
    [[Ragdoll()], /needs a skin/],
    [[Gait({ walk: 'stroll' })], /no clip named "stroll"/],
  ])('refusal %#', async (components, message) => {
    const { world, run, warnings } = await stage();
    world.spawn({ name: 'odd' }, ...components);
    run(0.1);
    expect(warnings()).toEqual([expect.stringMatching(new RegExp(`^Node "odd".*${message.source}`))]);
  });

  test('a service that has outlived its plugin', async () => {
    const { engine, sim } = await stage();
    engine.remove('physics');
    expect(() => sim.raycast([0, 0, 0], [0, 1, 0])).toThrow(/physics has been removed/);
  });

  test('components with no plugin, and bad options', async () => {
    const engine = await createEngine();
    engine.reporter.listen(() => {});
    engine.world.spawn({}, Body());
    engine.step();
    expect(engine.reporter.reports[0].message).toMatch(/Add physics\(\) from "cyclorama\/physics"/);
    expect(() => physics({ thread: 2 })).toThrow(/no "thread"/);
    expect(() => physics({ memory: 40 })).toThrow(/need \d+ MB/);
  });
});

describe('near a limit it says so, and keeps running', () => {
  test('bodies', async () => {
    const { crate, run, warnings, sim } = await stage({ maxBodies: 20 });
    const crates = Array.from({ length: 40 }, (_, i) => crate([i * 2, 0, 0], {}, {}, { name: `c${i}` }));
    run(1);
    const said = warnings();
    expect(said).toHaveLength(7);
    expect(said.slice(0, 2)).toEqual([
      expect.stringMatching(/near its limit of 20 bodies/),
      expect.stringMatching(/"c20" is left out.*maxBodies/),
    ]);
    expect(crates.map((node) => node.position[1] < -4)).toEqual(crates.map((_, i) => i < 20));
    for (const node of crates.slice(0, 25)) node.destroy();
    run(1);
    expect([sim.statistics.bodies, crates[39].position[1] < -4]).toEqual([15, true]);
  });

  test('contacts', async () => {
    const { floor, crate, run, warnings } = await stage({ maxContacts: 64 });
    floor();
    for (let i = 0; i < 300; i++) crate([(i % 20) * 0.99, 0.5, Math.floor(i / 20) * 0.99]);
    run(1);
    expect(warnings()).toEqual([expect.stringMatching(/limit of 64 contacts/)]);
  });

  test('the heap', async () => {
    const { world, floor, crate, run, warnings, sim } = await stage({ memory: 48, maxBodies: 4000, maxContacts: 1000 });
    floor();
    const body = crate([0, 3, 0]);
    const sheet = plane(50, 50, { segments: 70 });
    const sheets = Array.from({ length: 250 }, (_, i) =>
      world.spawn({ position: [0, -5 - i, 0], scale: 1 + i / 100 }, Collider({ geometry: sheet })),
    );
    world.spawn({ name: 'vast' }, Collider({ geometry: plane(9, 9, { segments: 600 }) }));
    run(2);
    const said = warnings().join('\n');
    expect(said).toMatch(/heap of physics, 48 MB, is nearly full/);
    expect(said).toMatch(/left out of physics, as the heap of physics, 48 MB, has no room/);
    near(body.position[1], 0.5, 0.01);
    expect(sim.statistics.bodies).toBeLessThan(250);
    for (const node of sheets.slice(0, 240)) node.destroy();
    expect(sim.statistics.bodies).toBe(12);
    expect(warnings()).toEqual([expect.stringMatching(/"vast" is left out/)]);
  });
});

test('no values that the schemas let through stop it', async () => {
  const wild = fc.constantFrom(0, 1e-30, 1e-6, 0.5, 3, 1e5, 1e20, 1e300);
  const signed = fc.tuple(wild, fc.boolean()).map(([value, negative]) => (negative ? -value : value));
  const vec = fc.tuple(signed, signed, signed);
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const shape = fc.constantFrom('box', 'sphere', 'capsule', 'cylinder', 'convex', 'mesh', 'plane');
  const thing = fc.record({
    place: some({ position: vec, scale: vec }),
    body: some({
      type: fc.constantFrom('dynamic', 'kinematic'),
      mass: wild,
      velocity: vec,
      angularVelocity: vec,
      inertia: vec,
      centerOfMass: vec,
      gravityScale: signed,
    }),
    collider: some({
      shape,
      size: vec,
      radius: wild,
      topRadius: wild,
      height: wild,
      skin: wild,
      density: wild,
      friction: wild,
      offset: vec,
    }),
    extra: fc.oneof(
      some({
        type: fc.constantFrom('fixed', 'hinge', 'slider', 'cone', 'distance'),
        axis: vec,
        anchor: vec,
        min: signed,
        max: signed,
        stiffness: wild,
        target: signed,
        motor: fc.constant('position'),
      }).map(Joint),
      some({ move: vec, stepHeight: wild, mass: wild, jumpHeight: wild, jump: fc.boolean(), acceleration: wild }).map(
        Character,
      ),
      some({ strength: signed, radius: wild, mode: fc.constantFrom('force', 'wind') }).map(ForceField),
      some({ skin: wild, friction: wild, damping: wild }).map(SoftBody),
      fc.constant(Mesh({ geometry: torus(1, 0.3, { segments: 6 }) })),
    ),
  });
  const { world, floor, crate, steps, warnings, sim } = await stage({ threads: 0 });
  const mesh = Mesh({ geometry: torus(1, 0.3, { segments: 6 }) });
  const check = (things) => {
    floor();
    for (const { place, body, collider, extra } of things)
      world.spawn(place, mesh, Body(body), Collider(collider), extra);
    steps(8);
    sim.restore(sim.snapshot());
    steps(2);
    for (const root of world.roots) expect(root.position.every(Number.isFinite)).toBe(true);
    world.clear();
  };
  fc.assert(fc.property(fc.array(thing, { minLength: 2, maxLength: 4 }), check), {
    seed: 11,
    numRuns: 220,
    endOnFailure: true,
  });
  floor();
  const last = crate([0, 1, 0]);
  steps(60);
  near(last.position[1], 0.5, 0.01);
  warnings();
});
