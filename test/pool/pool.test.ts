import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createEngine, Light, Mesh, material } from '../../src/index.ts';
import { createPool, openPool, Pool, PoolBinding, pool as poolPlugin } from '../../src/pool/index.ts';
import { restore, snapshot } from '../../src/saving/index.ts';
import { Text } from '../../src/ui/index.ts';
import { inThread } from './threads.ts';

const SAMPLES = {
  number: -0.1,
  boolean: true,
  vec2: [1, 2],
  vec3: [1e300, 2, 3],
  quat: [0, 0.6, 0, 0.8],
  pose: { position: [4e6, 2, 3], rotation: [0, 0, 0, 1] },
  numbers: [1, 2, 3, 4, 5, 6, 7, 8, 9],
  string: '\ufeffnaïve 🖐',
  json: { list: [1, null, 'two'] },
  bytes: Uint8Array.of(0, 255, 7),
};
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 2 });

function open(options) {
  const pool = createPool(options);
  onTestFinished(() => pool.close());
  return pool;
}

function joined(pool) {
  const other = openPool(pool.invite());
  onTestFinished(() => other.close());
  return other;
}

describe.each([true, false])('a pool with shared: %s', (shared) => {
  it('hands each type to another thread and back, by keys that are added as it runs', async () => {
    const pool = open({ shared });
    const ticket = pool.invite();
    const echo = inThread(
      async ({ openPool }, [ticket, types]) => {
        const pool = openPool(ticket);
        for (const type of types) {
          const reader = pool.reader(type, type);
          while (reader.get() === undefined) await new Promise((resolve) => setTimeout(resolve, 1));
          pool.writer(`echo/${type}`, type).set(reader.get());
        }
        return pool.shared;
      },
      [ticket, Object.keys(SAMPLES)],
      ticket.transfer,
    );
    for (const [type, value] of Object.entries(SAMPLES)) {
      const reader = pool.reader(`echo/${type}`, type);
      pool.writer(type, type).set(value);
      await eventually(() => expect(reader.get()).toEqual(value));
    }
    expect(await echo).toBe(shared);
  });

  it('has one writer a key, until that is released or taken over', async () => {
    const pool = open({ shared });
    const first = pool.writer('speed', 'number');
    first.set(1);
    const [near, far] = [joined(pool), joined(joined(pool))];
    expect(() => far.writer('speed', 'number')).toThrow('the key "speed" has a writer');
    first.release();
    (await eventually(() => far.writer('speed', 'number'))).set(2);
    await eventually(() => expect([near.reader('speed').get(), near.reader('speed').version]).toEqual([2, 2]));
    expect(() => first.set(5)).toThrow('no longer the writer');
    near.writer('speed', 'number', { takeOver: true }).set(3);
    await eventually(() => expect(far.reader('speed').get()).toBe(3));
    near.close();
    await eventually(() => pool.writer('speed', 'number'));
  });

  it('saves as JSON and restores, but for keys that another thread writes', () => {
    const pool = open({ shared });
    for (const [type, value] of Object.entries(SAMPLES)) pool.writer(type, type).set(value);
    pool.writer('__proto__', 'number').set(1);
    const saved = JSON.parse(JSON.stringify(pool.save()));
    const fresh = open({ shared });
    fresh.writer('number', 'number').set(9);
    const other = joined(fresh);
    expect(other.restore(saved)).toEqual(['number']);
    expect(other.reader('number').get()).toBe(9);
    expect(fresh.restore(saved)).toEqual([]);
    for (const [type, value] of Object.entries(SAMPLES)) expect(fresh.reader(type).get()).toEqual(value);
    expect(fresh.reader('__proto__').get()).toBe(1);
    const bad = { number: { type: 'number', value: 4 }, vec2: { type: 'vec2', value: [1] } };
    expect(() => fresh.restore(bad)).toThrow('vec2: [1] is not valid. Give 2 finite numbers.');
    expect(fresh.reader('number').get()).toBe(-0.1);
  });
});

it('lets the side that made a pool of messages win when two claim a key at once', async () => {
  const pool = open({ shared: false });
  const other = joined(pool);
  const [theirs, ours] = [other, pool].map((side) => side.writer('key', 'string'));
  theirs.set('theirs');
  ours.set('ours');
  await eventually(() => expect([other.reader('key').get(), theirs.active]).toEqual(['ours', false]));
  expect([pool.reader('key').get(), ours.active]).toEqual(['ours', true]);
});

it('never shows a torn or an older value to readers that race the writer', async () => {
  const pool = open();
  const writer = pool.writer('row', 'numbers');
  const readers = [0, 1, 2].map(() =>
    inThread(({ openPool }, ticket) => {
      const pool = openPool(ticket);
      const reader = pool.reader('row', 'numbers');
      let [last, faults] = [0, 0];
      for (let seen = 0; seen < 300; ) {
        const row = reader.get() ?? [0];
        if (row[0] < last || row.length !== 1 + (row[0] % 40) || row.some((value) => value !== row[0])) faults++;
        if (row[0] !== last) seen++;
        last = row[0];
      }
      return faults;
    }, pool.invite()),
  );
  let faults: number[] | undefined;
  Promise.all(readers).then((results) => {
    faults = results;
  });
  for (let count = 1; !faults; count++) {
    writer.set(new Array(1 + (count % 40)).fill(count));
    if (count % 5000 === 0) await new Promise(setImmediate);
  }
  expect(faults).toEqual([0, 0, 0]);
});

it('leaves alone what any reader holds, and needs no more room however long it runs', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -3, max: 40 }), { minLength: 500, maxLength: 1500 }), (turns) => {
      const pool = createPool({ bytes: 160_000 });
      const writer = pool.writer('row', 'numbers');
      const views = Array.from({ length: 41 }, () => openPool(pool.invite()).reader('row'));
      let latest: number[] | undefined;
      for (const [count, turn] of turns.entries()) {
        if (turn < 0) latest = new Array(100).fill(count);
        for (let i = 0; i < (turn < 0 ? 50 : 0); i++) writer.set(latest);
        if (turn >= 0) expect(views[turn].get()).toEqual(latest);
      }
    }),
    { seed: 4, numRuns: 5 },
  );
});

it('counts readers rightly once thousands have come and gone', () => {
  const pool = open({ bytes: 140_000 });
  const writer = pool.writer('key', 'number');
  writer.set(1);
  for (let i = 0; i < 5000; i++) {
    const visitor = openPool(pool.invite());
    visitor.reader('key').get();
    visitor.close();
  }
  for (let i = 0; i < 5000; i++) writer.set(i);
  expect(pool.reader('key').get()).toBe(4999);
});

it('refuses bad keys and values, and a full pool, and keeps what it had', () => {
  const pool = open({ bytes: 140_000 });
  const [writer, reader] = [pool.writer('row', 'numbers'), pool.reader('row')];
  writer.set([1]);
  expect(() => writer.set([NaN])).toThrow('row: [NaN] is not valid');
  expect(() => writer.set(new Float64Array(20_000))).toThrow('bytes are used up');
  expect(() => pool.reader('row', 'string')).toThrow('holds a numbers, not a string');
  expect(() => pool.writer('', 'number')).toThrow('a name of 1 to 256 characters');
  expect(() => pool.writer('other', 'float')).toThrow('one of number, boolean');
  expect(() => createPool({ size: 1 })).toThrow('size');
  expect([reader.take(), reader.take(), pool.keys()]).toEqual([[1], undefined, [{ name: 'row', type: 'numbers' }]]);
  const roomy = open();
  for (let i = 0; i < 8192; i++) roomy.writer(`key ${i}`, 'boolean');
  expect(() => roomy.writer('one more', 'boolean')).toThrow('8192 keys already');
});

describe('the plugin', () => {
  async function engineWithPool() {
    const engine = await createEngine({ plugins: [poolPlugin()] });
    onTestFinished(() => engine.dispose());
    engine.reporter.listen(() => {});
    return [engine, engine.world, engine.get(Pool)];
  }

  it('is saved with a running world', async () => {
    const [engine, , pool] = await engineWithPool();
    const score = pool.writer('score', 'number');
    score.set(1);
    const before = await snapshot(engine);
    score.set(2);
    await restore(engine, before);
    expect(pool.reader('score').get()).toBe(1);
  });

  it('binds keys to fields, both ways', async () => {
    const [engine, world, pool] = await engineWithPool();
    const reads = Object.entries({
      at: 'pose',
      says: 'Text.text',
      paint: 'material.color',
      bad: 'Light.range',
      lost: 'No.such',
    });
    const node = world.spawn(
      {},
      ...[Mesh({ material: material() }), Light({ intensity: 7 })],
      PoolBinding({
        reads: reads.map(([key, field]) => ({ key, field })),
        writes: [{ key: 'lux', field: 'Light.intensity' }],
      }),
    );
    pool.writer('at', 'pose').set(SAMPLES.pose);
    pool.writer('says', 'string').set('Hello');
    pool.writer('paint', 'vec3').set([1, 0.5, 0]);
    pool.writer('bad', 'number').set(-1);
    engine.step();
    expect([node.position, node.get(Text).text]).toEqual([SAMPLES.pose.position, 'Hello']);
    expect(node.get(Mesh).material.values.color).toEqual([1, 0.5, 0]);
    node.setPosition(1, 1, 1);
    engine.step();
    const lux = pool.reader('lux', 'number');
    expect([node.position, lux.get(), lux.version]).toEqual([[1, 1, 1], 7, 1]);
    expect(engine.reporter.reports.filter(({ code }) => code === 'pool-binding').map(({ message }) => message)).toEqual(
      [
        expect.stringMatching(/"bad" and Light.range .* -1 is not valid/),
        expect.stringMatching(/"lost" and No.such .* has no numbers/),
      ],
    );
    node.destroy();
    engine.step();
    expect(pool.writer('lux', 'number').active).toBe(true);
  });
});
