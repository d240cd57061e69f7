import { Camera, createEngine, Look, UNSAVED } from 'cyclorama';
import { behavior } from 'cyclorama/behavior';
import { checkpoint } from 'cyclorama/replay';
import { expect, test } from 'vitest';
import { startOf } from '../../src/viewer/replay/start.ts';
import { stage } from '../physics/kit.ts';
import { meddler, savedText } from './kit.ts';

test('after any seeded edits, a restore gives the same file and the same handles, each time', async () => {
  for (let seed = 0; seed < 12; seed++) {
    const engine = await createEngine();
    const meddle = meddler(engine.world, seed);
    engine.reporter.listen(() => {});
    meddle(60);
    const [text, nodes, saved] = [await savedText(engine), engine.world.store.subtree(0), checkpoint(engine)];
    for (let round = 0; round < 2; round++) {
      meddle(50);
      expect(await savedText(engine)).not.toBe(text);
      saved.restore();
      expect(await savedText(engine), `seed ${seed}`).toBe(text);
      expect(engine.world.store.subtree(0).every((node, index) => node === nodes[index])).toBe(true);
    }
  }
});

test('it writes only differences, and leaves what is unsaved or private', async () => {
  const engine = await createEngine();
  const { world } = engine;
  const nodes = Array.from({ length: 300 }, () => world.spawn());
  const camera = world.spawn({ tags: [UNSAVED] }, Camera());
  engine.clock.paused = true;
  const saved = checkpoint(engine);
  nodes[0].destroy();
  nodes[200].setPosition(1, 2, 3).override(Look, { opacity: 0.5 });
  camera.setPosition(0, 0, 9);
  const newcomer = world.spawn();
  const cursor = world.cursor();
  cursor.take();
  saved.restore();
  const written = [];
  cursor.take().forEachNode((node) => written.push(node.id));
  expect(written.sort()).toEqual([nodes[0].id, nodes[200].id].sort());
  expect([newcomer.alive, camera.position, nodes[200].drawn(Look).opacity]).toEqual([false, [0, 0, 9], 0.5]);
  expect(world.spawn().id).not.toBe(newcomer.id);
  saved.restore({ reuseIds: true });
  expect(world.spawn().id).toBe(newcomer.id);
});

test('a transaction from before it can still be reverted after a restore', async () => {
  const engine = await createEngine();
  const node = engine.world.spawn({ name: 'old' });
  const edit = engine.world.transaction(() => Object.assign(node, { name: 'new' }));
  const saved = checkpoint(engine);
  node.destroy();
  saved.restore();
  edit.revert();
  expect(node.name).toBe('old');
});

test('physics, timers and randomness go on exactly as they did', async () => {
  const { engine, world, floor, crate, steps, sim } = await stage();
  floor();
  const crates = Array.from({ length: 12 }, (_, i) => crate([0.3 * (i % 3), 1 + 1.1 * i, 0.2 * (i % 2)]));
  engine.clock.every(0.35, () => crate([engine.random.next(), 6, 0]));
  engine.clock.after(1, () => crates[3].destroy());
  for (const lead of [0, 40]) {
    steps(lead);
    const saved = checkpoint(engine);
    const run = () => {
      steps(70);
      const poses = world.roots.map(({ id, position, rotation }) => [id, position, rotation]);
      saved.restore({ reuseIds: true });
      return poses;
    };
    const hash = sim.hash();
    expect(run()).toEqual(run());
    expect(sim.hash()).toBe(hash);
  }
});

test('the viewer takes none of a large scene that nothing changes', async () => {
  const engine = await createEngine();
  expect(startOf(engine)).toBeDefined();
  for (let i = 0; i <= 20_000; i++) engine.world.spawn();
  expect(startOf(engine)).toBeUndefined();
  await engine.use(behavior());
  expect(startOf(engine)).toBeDefined();
});
