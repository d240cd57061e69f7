import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { digestOf } from '../../src/files/cache/digest.ts';
import { WorkerPool } from '../../src/files/worker/pool.ts';
import { Mesh, ModelInstance, measure, Readers } from '../../src/index.ts';
import { useBrowser } from '../support/browser.ts';
import { cyclorama as command } from '../support/command.ts';
import { describeWith, shared } from '../support/needs.ts';
import { CUBE, SQUARE, solidPng, texturedPanel } from '../support/samples.ts';
import { serve } from './serve.ts';
import { folderWith, testEngine, zipOf } from './support.ts';

/** An empty cache, and a way to load a file with a new engine that uses it. */
function emptyCache(settings = {}) {
  const folder = join(folderWith({}), 'cache');
  const read = vi.spyOn(WorkerPool.prototype, 'read');
  onTestFinished(() => read.mockRestore());
  async function load(input, options?, plugins = []) {
    const { engine, world, warnings } = await testEngine({ cache: { folder, ...settings }, plugins });
    read.mockClear();
    const root = await engine.load(input, options);
    const material = world.query(Mesh)[0]?.get(Mesh).material?.values;
    return {
      parsed: read.mock.calls.length > 0,
      warnings,
      material,
      model: root.get(ModelInstance)?.model,
      ...measure(root),
    };
  }
  return { load, folder, entries: () => readdirSync(folder).map((name) => join(folder, name)) };
}

test('the same content is parsed once, wherever it comes from', async () => {
  const { load } = emptyCache();
  const files = { ...texturedPanel(), 'maps/green one.png': solidPng(0, 200, 0) };
  delete files['Maps/Green One.png'];
  expect((await load(join(folderWith(files), 'panel.obj'))).parsed).toBe(true);
  const copy = folderWith(files);
  for (const input of [join(copy, 'panel.obj'), `${(await serve(copy)).origin}/panel.obj`, zipOf(files)]) {
    const { parsed, material, triangles } = await load(input);
    expect([parsed, triangles, material.colorMap.texture.values.bytes]).toEqual([false, 2, solidPng(0, 200, 0)]);
  }
  const { model } = await load(join(copy, 'panel.obj'));
  expect(model.origin.sideFiles.map(({ file }) => file.path)).toEqual([
    `${copy}/maps/green one.png`,
    `${copy}/panel.mtl`,
  ]);
});

test('a side file that changes, goes or comes back is noticed', async () => {
  const { load } = emptyCache();
  const folder = folderWith(texturedPanel());
  const [path, image] = [join(folder, 'panel.obj'), join(folder, 'Maps/Green One.png')];
  await load(path);
  writeFileSync(image, solidPng(9, 9, 9));
  expect((await load(path)).material.colorMap.texture.values.bytes).toEqual(solidPng(9, 9, 9));
  rmSync(image);
  const warnings = [expect.stringMatching(/was not found/)];
  expect(await load(path)).toMatchObject({ parsed: true, warnings });
  expect(await load(path)).toMatchObject({ parsed: false, warnings });
  writeFileSync(image, solidPng(1, 1, 1));
  expect(await load(path)).toMatchObject({ parsed: true, warnings: [] });
});

test('an edit at the end of a large file is noticed, though its size and time are kept', async () => {
  const { load } = emptyCache();
  const content = (x) => `${'# filler\n'.repeat(300_000)}v 0 0 0\nv ${x} 0 0\nv 0 2 0\nf 1 2 3\n`;
  const path = join(folderWith({ 'a.obj': content(1) }), 'a.obj');
  utimesSync(path, 1000, 1000);
  await load(path);
  const progress = [];
  expect(await load(path, { onProgress: (each) => progress.push(each) })).toMatchObject({ parsed: false, area: 1 });
  expect(progress.at(-1)).toEqual({ loaded: content(1).length, total: content(1).length });
  writeFileSync(path, content(5));
  utimesSync(path, 1000, 1000);
  expect(await load(path)).toMatchObject({ parsed: true, area: 5 });
});

test('options that change the parse are part of the key, and `cache: false` neither reads nor writes', async () => {
  const { load, entries } = emptyCache();
  const path = join(folderWith({ 'a.obj': CUBE }), 'a.obj');
  await load(path);
  expect(await load(path, { units: 'cm' })).toMatchObject({ parsed: false, area: expect.closeTo(0.0024, 9) });
  expect((await load(path, { cache: false })).parsed).toBe(true);
  await load(path, { cache: false, creaseAngle: 1 });
  expect(entries()).toHaveLength(1);
  expect((await load(path, { creaseAngle: 3 })).parsed).toBe(true);
});

test("a plugin's reader is cached by its version, and not without one", async () => {
  const { load } = emptyCache();
  const data = { format: 'x', nodes: [], geometries: [], materials: [], textures: [], clips: [], warnings: [] };
  const read = vi.fn(async () => data);
  const counts = [];
  for (const version of [undefined, undefined, '1', '1', '2']) {
    const plugin = {
      name: 'x',
      setup: (context) => context.add(Readers, { name: 'X', extensions: ['.x'], version, read }),
    };
    await load(Uint8Array.of(1), { name: 'a.x' }, [plugin]);
    counts.push(read.mock.calls.length);
  }
  expect(counts).toEqual([1, 2, 3, 3, 4]);
});

test('a damaged entry is parsed again and mended', async () => {
  const { load, entries } = emptyCache();
  const path = join(folderWith({ 'a.obj': CUBE }), 'a.obj');
  await load(path);
  const good = readFileSync(entries()[0]);
  const flipped = [0, 7, 15, 40, good.length >> 1, good.length - 1].map((at) => good.with(at, good[at] ^ 64));
  for (const bad of [...flipped, good.subarray(0, 0), good.subarray(0, good.length - 70)]) {
    writeFileSync(entries()[0], bad);
    expect(await load(path)).toMatchObject({ parsed: true, area: 24 });
  }
  expect((await load(path)).parsed).toBe(false);
});

test('it drops what was used longest ago, and only its own files', async () => {
  const { load, entries, folder } = emptyCache({ maxBytes: 2.5 * 2 ** 16 });
  const models = folderWith({ 'a.obj': CUBE, 'b.obj': CUBE, 'c.obj': CUBE });
  const parsed = [];
  for (const name of 'abacab') {
    parsed.push((await load(join(models, `${name}.obj`))).parsed);
    for (const entry of entries()) utimesSync(entry, 0, statSync(entry).mtimeMs / 1000 - 10);
    writeFileSync(join(folder, 'notes.txt'), Buffer.alloc(1e6));
  }
  expect(parsed).toEqual([true, true, false, true, false, true]);
  expect(entries()).toHaveLength(3);
});

test('a cache that cannot be written does not stop a load', async () => {
  const folder = folderWith({ 'a.obj': SQUARE });
  const { load } = emptyCache({ folder: join(folder, 'a.obj/cache') });
  expect(await load(join(folder, 'a.obj'))).toMatchObject({ triangles: 2, warnings: [] });
});

test('a digest does not depend on how its bytes were cut up', async () => {
  const bytes = Uint8Array.from({ length: 2 ** 21 + 5 }, (_, i) => i % 251);
  const cutAt = (...ends) => digestOf(...[0, ...ends].map((start, i) => bytes.subarray(start, ends[i])));
  const whole = await cutAt();
  expect([await cutAt(3, 2 ** 20, 2 ** 20 + 9), await cutAt(2 ** 20 - 1, 2 ** 21)]).toEqual([whole, whole]);
  expect(await digestOf(bytes.with(2 ** 20, 0))).not.toBe(whole);
});

test('commands that run at once share one entry, and --no-cache makes none', async () => {
  const folder = folderWith({ 'a.obj': CUBE, 'b.obj': SQUARE });
  const env = { CYCLORAMA_CACHE: join(folder, 'cache') };
  const runs = await Promise.all(
    ['a.obj', 'a.obj', 'a.obj', 'b.obj --no-cache'].map((rest) => command(folder, `info --json ${rest}`, env)),
  );
  expect(runs.map(({ stdout }) => JSON.parse(stdout).triangles)).toEqual([12, 12, 12, 2]);
  expect(readdirSync(env.CYCLORAMA_CACHE)).toEqual([expect.stringMatching(/\.prepared$/)]);
});

describeWith('shared', 'every animated model of the corpus', () => {
  const files = JSON.parse(readFileSync(shared('corpus/expected.json'), 'utf8'))
    .filter(({ animations, file }) => animations > 0 && /\.(gltf|glb|fbx|dae|md2)$/i.test(file))
    .map(({ file }) => file);
  const isEqual = process.getBuiltinModule('node:util').isDeepStrictEqual;
  const contentOf = ({ nodes, joints, stated, properties, animations, bindPoses, geometries, textures }) => [
    { nodes, joints, stated, properties },
    ...[animations, bindPoses, geometries, textures].flat().map(({ values }) => values),
  ];

  test.each(files)('%s comes back with its skins, morphs and channels', async (file) => {
    const { load } = emptyCache();
    const [first, second] = [await load(shared('corpus', file)), await load(shared('corpus', file))];
    expect([first.parsed, second.parsed]).toEqual([true, false]);
    expect(isEqual(contentOf(second.model), contentOf(first.model))).toBe(true);
  });
});

describe('in Chromium', () => {
  const t = useBrowser('webgl2', { modules: { cyclorama: 'src/index.ts' }, isolated: false });

  test('a second engine starts no worker, until the entry has been dropped', async () => {
    const results = await t.page.evaluate(async (cube) => {
      let started = 0;
      globalThis.Worker = class extends Worker {
        constructor(address) {
          super(address);
          started++;
        }
      };
      const results = [];
      for (const name of 'aabca') {
        const engine = await cyclorama.createEngine({ cache: { maxBytes: 2.5 * 2 ** 16 } });
        results.push([cyclorama.measure(await engine.load(new File([cube], `${name}.obj`))).area, started]);
        engine.dispose();
      }
      return results;
    }, CUBE);
    expect(results).toEqual([1, 1, 2, 3, 4].map((started) => [24, started]));
  });
});
