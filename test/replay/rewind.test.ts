import { createEngine } from 'cyclorama';
import { Rewind, rewinding, stateHash } from 'cyclorama/replay';
import { expect, test } from 'vitest';
import { near, stage } from '../physics/kit.ts';
import { meddler, savedText } from './kit.ts';

test('a world goes back, and runs on as it did', async () => {
  const { engine, floor, crate, run, sim } = await stage({}, [rewinding({ share: 1, seconds: 3 })]);
  floor();
  for (let i = 0; i < 10; i++) crate([0.3 * (i % 3), 1 + 2 * i, 0]);
  run(4);
  const [hash, state, rewind] = [stateHash(engine), sim.hash(), engine.get(Rewind)];
  near(rewind.reach, 3.25, 0.26);
  near(rewind.back(2.2), 2.5, 1e-6);
  expect(stateHash(engine)).not.toBe(hash);
  run(2.5);
  expect([stateHash(engine), sim.hash()]).toEqual([hash, state]);
  engine.clock.after(0.1, () => rewind.back(1));
  run(0.2);
  near(engine.clock.time, 3.1, 0.02);
});

test('checkpoints that share their unchanged parts are still whole, after any seeded edits', async () => {
  for (let seed = 0; seed < 3; seed++) {
    const engine = await createEngine({ plugins: [rewinding({ share: 1, interval: 1 })] });
    engine.reporter.listen(() => {});
    for (let i = 0; i < 400; i++) engine.world.spawn({ name: `still ${i}` });
    const [meddle, texts] = [meddler(engine.world, seed), []];
    for (const back of [3, 1, 5, 2]) {
      for (let i = 0; i < 6; i++) {
        meddle(i);
        texts[Math.round(engine.clock.time)] = await savedText(engine);
        engine.step(1);
      }
      expect(engine.get(Rewind).back(back)).toBe(back);
      expect(await savedText(engine)).toBe(texts[Math.round(engine.clock.time)]);
    }
  }
});

test('it keeps within its memory, and a still world costs next to none', async () => {
  const engine = await createEngine({ plugins: [rewinding({ share: 1, megabytes: 2, interval: 1 })] });
  const nodes = Array.from({ length: 4000 }, () => engine.world.spawn());
  const rewind = engine.get(Rewind);
  for (let i = 0; i < 30; i++) engine.step(1);
  expect([rewind.reach, rewind.bytes < 600_000]).toEqual([30, true]);
  for (let i = 0; i < 10; i++) {
    for (const node of nodes) node.rotateY(1);
    engine.step(1);
  }
  expect(rewind.bytes).toBeLessThanOrEqual(2 * 2 ** 20);
  expect(rewind.reach).toBeLessThan(5);
  for (let i = 0; i < 12_000; i++) engine.world.spawn();
  engine.step(1);
  expect([rewind.bytes, rewind.back(5)]).toEqual([0, 0]);
});
