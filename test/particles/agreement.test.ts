import { box, Mesh } from 'cyclorama';
import { Emitter, ParticleEffect, Sprite } from 'cyclorama/particles';
import { Body, Collider, ForceField, Physics, physics } from 'cyclorama/physics';
import { encode, restore, snapshot } from 'cyclorama/saving';
import { describe, expect, test } from 'vitest';
import { burst, expectTwins, gap, stage } from './kit.ts';

const PRESETS = ParticleEffect.schema.fields.get('preset').choices;
const ground = (world) => world.spawn({ position: [0, -0.6, 0] }, Mesh({ geometry: box(50, 1, 50) }));
const FOUNTAIN = { rate: 90, life: 1.5, lifeVariation: 0.3, speed: 4, spread: 0.6, gravity: 1, drag: 0.4 };

const SCENES = {
  ...Object.fromEntries(
    PRESETS.map((preset) => [
      preset,
      ({ world }) => ground(world) && [world.spawn({}, ParticleEffect({ preset })).rotateZ(0.7)],
    ]),
  ),
  'fields and sub-emitters': ({ world, emitter }) => {
    world.spawn({ position: [1, 1, 0] }, ForceField({ type: 'vortex', radius: 3, gusts: 0.5 }));
    const from = emitter({ ...FOUNTAIN, turbulence: 3 });
    return [
      from,
      emitter({ from, count: 1.5, life: 0.4, spread: 3 }),
      emitter({ from, on: 'life', rate: 3, life: 0.3 }),
    ];
  },
};

describe('at 30 and at 144 frames a second', () => {
  const CHANGING = {
    'a moving emitter': ({ engine, emitter }) => {
      const node = emitter({ ...FOUNTAIN, inherit: 0.5, turbulence: 1 });
      engine.on('update', ({ time }) => node.setPosition(3 * time, 0, -time));
      return [node];
    },
    'an emitter that fixed steps move': ({ engine, emitter }) => {
      const node = emitter({ ...FOUNTAIN, inherit: 1 });
      engine.on('fixed', ({ time }) => node.setPosition(3 * Math.sin(time), 0, 3 * Math.cos(time) - 3));
      return [node];
    },
    'an emitter that jumps': ({ engine, emitter }) => {
      const node = emitter(FOUNTAIN);
      engine.on('fixed', () => engine.clock.tick === 91 && node.setPosition(5, 0, 0));
      return [node];
    },
    'edits between frames': ({ engine, emitter }) => {
      const node = emitter(FOUNTAIN);
      engine.clock.after(1.105, () => node.set(Emitter, { rate: 200, wind: [3, 0, 0] }));
      const late = engine.world.spawn();
      engine.clock.after(1.303, () => late.add(Emitter({ ...FOUNTAIN, duration: 0.3 })));
      return [node, late];
    },
  };

  test.each(Object.entries({ ...SCENES, ...CHANGING }))('particles are in the same places: %s', async (_, build) => {
    const [slow, fast] = await Promise.all(
      [30, 144].map(async (rate) => {
        const kit = await stage();
        const nodes = build(kit);
        kit.run(2, rate, () => kit.of(nodes[0]));
        return nodes.flatMap(kit.of);
      }),
    );
    expectTwins(slow, fast, 1e-4);
  });

  test('a jet pushes a body to the very same place, watched or not', async () => {
    const hashes = [];
    for (const [rate, watched] of [
      [30, true],
      [144, true],
      [60, false],
    ]) {
      const { engine, world, of, run } = await stage({ plugins: [physics()] });
      ground(world);
      const crate = world.spawn({ position: [2, 0.4, 0] }, Body({ mass: 3 }), Collider({ size: [1, 1, 1] }));
      const jet = world.spawn({ position: [0, 0.5, 0] }, ParticleEffect({ preset: 'waterJet', push: true, start: 0 }));
      jet.rotateZ(-1.45);
      run(1.5, rate, () => watched && of(jet));
      expect(crate.position[0]).toBeGreaterThan(2.3);
      hashes.push(engine.get(Physics).hash());
    }
    expect(new Set(hashes).size).toBe(1);
  });
});

test.each(Object.entries(SCENES))(
  'a machine that first looks late sees what one that always looked sees: %s',
  async (_, build) => {
    const [always, late] = await Promise.all(
      [true, false].map(async (looks) => {
        const kit = await stage({ seed: 'shared' });
        kit.engine.step(29.5);
        const nodes = build(kit);
        kit.run(3, 20, () => looks && kit.of(nodes[0]));
        return nodes.flatMap(kit.of);
      }),
    );
    expectTwins(always, late, 2e-3);
  },
);

test('the seed and the node decide which particles there are', async () => {
  const first = async (seed, fields, skipped = 0) => {
    const { world, emitter, of } = await stage({ seed });
    for (let i = 0; i < skipped; i++) world.spawn();
    return of(emitter({ ...burst(1), spread: 3, ...fields }))[0].velocity;
  };
  const plain = await first(1, {});
  expect(await first(1, {})).toEqual(plain);
  expect(gap(await first(2, {}), plain)).toBeGreaterThan(0.01);
  expect(gap(await first(1, {}, 1), plain)).toBeGreaterThan(0.01);
  expect(await first(1, { seed: 9 }, 1)).toEqual(await first(1, { seed: 9 }));
});

test('endless emitters that do not push write nothing, and move no body', async () => {
  const hashes = [];
  for (const withParticles of [true, false]) {
    const { engine, world, of, run } = await stage({ plugins: [physics()] });
    ground(world);
    world.spawn({ position: [0, 2, 0] }, Body(), Collider({ radius: 0.5 }));
    const nodes = withParticles
      ? PRESETS.filter((preset) => preset !== 'explosion').map((preset) => world.spawn({}, ParticleEffect({ preset })))
      : [];
    const cursor = world.cursor();
    cursor.take();
    run(1, 30, () => nodes.map(of));
    expect(cursor.take().components.size).toBe(0);
    hashes.push(engine.get(Physics).hash());
  }
  expect(hashes[0]).toBe(hashes[1]);
});

test('a restored world has the particles that it had', async () => {
  const { engine, world, emitter, of, run } = await stage();
  const nodes = [world.spawn({}, ParticleEffect({ preset: 'fire' })), emitter({ ...FOUNTAIN, start: 0.7 })];
  run(2, 30, () => nodes.map(of));
  const [then, saved] = [nodes.flatMap(of), await snapshot(engine)];
  nodes[0].setPosition(5, 0, 0);
  run(1, 30, () => nodes.map(of));
  await restore(engine, saved);
  expectTwins(nodes.flatMap(of), then, 1e-3);
});

test('a burst goes on from where it was in another engine, and one that is spent stays so', async () => {
  const [here, there] = [await stage(), await stage()];
  const blast = (name) => here.world.spawn({ name }, ParticleEffect({ preset: 'explosion' }));
  blast('spent');
  here.run(6, 30);
  const node = blast('fresh');
  here.run(0.5, 30);
  await restore(there.engine, await snapshot(here.engine));
  for (const { run } of [here, there]) run(0.2, 30);
  expect(there.of(there.world.find('spent'))).toEqual([]);
  expectTwins(there.of(there.world.find('fresh')), here.of(node), 1e-3);
});

test('a world file keeps emitters, effects and sprites, with or without the plugin', async () => {
  const { engine, world, emitter } = await stage();
  const fields = { ...FOUNTAIN, overLife: [{ at: 0.5, color: 'gold', size: 2 }], bursts: [{ time: 1, count: 3 }] };
  const from = emitter(fields, { name: 'fountain' });
  emitter({ from, draw: 'mesh', geometry: box(1, 2, 3) }, { name: 'chips' });
  world.spawn({ name: 'fire' }, ParticleEffect({ amount: 2 }), Sprite({ unit: 'px', height: 20 }));
  const { files } = await encode(engine, 'a.world.json');
  const other = await stage();
  other.engine.remove('particles');
  await other.engine.load(files.get('a.world.json'), { name: 'a.world.json' });
  expect(other.world.find('fountain').get(Emitter)).toEqual(from.get(Emitter));
  expect(other.world.find('chips').get(Emitter).from).toBe(other.world.find('fountain'));
  expect(other.world.find('fire').get(Sprite).height).toBe(20);
  other.run(1 / 60);
  expect(other.warnings()).toEqual([expect.stringContaining('Add particles() from "cyclorama/particles"')]);
});
