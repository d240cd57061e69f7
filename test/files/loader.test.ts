import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { definePlugin, Mesh, ModelInstance, measure, Readers } from '../../src/index.ts';
import { GltfBuilder } from './gltf-builder.ts';
import { bytesOf, failure, folderWith, open, png, testEngine } from './support.ts';

const TRIANGLE = 'o sail\nv 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n';
const LARGE = TRIANGLE + 'f 1 2 3\n'.repeat(600_000);
const fileWith = (content, name = 'model.obj') => join(folderWith({ [name]: content }), name);
const modelOf = (root) => root.get(ModelInstance).model;

describe('inputs', () => {
  test('a path, a URL, a File, a Blob and bytes open alike', async () => {
    const path = fileWith(TRIANGLE);
    const padded = bytesOf(`xx${TRIANGLE}`);
    const inputs = [path, pathToFileURL(path), pathToFileURL(path).href, `data:,${encodeURIComponent(TRIANGLE)}`];
    inputs.push(
      new File([TRIANGLE], 'MODEL.OBJ'),
      new Blob([TRIANGLE]),
      padded.subarray(2),
      bytesOf(TRIANGLE).buffer,
      readFileSync(path),
    );
    for (const input of inputs) expect((await open(input)).area).toBe(3);
    expect(new TextDecoder().decode(padded)).toBe(`xx${TRIANGLE}`);
  });

  test.each([
    ['gone.obj', /^gone\.obj: no such file/],
    [
      new File(['of no known kind'], 'a.xyz'),
      /^a\.xyz: there is no reader for \.xyz files\. Export it as one of \.gltf, \.glb, \.obj/,
    ],
    [new Uint8Array(9), /^bytes: its format is not recognised/],
    [new File(['version https://git-lfs.github.com/spec/v1\n'], 'a.glb'), /Git LFS pointer/],
    [undefined, /Pass a path, a URL, a File or bytes/],
  ])('%s is refused', async (input, message) => {
    expect((await failure(open(input))).message).toMatch(message);
  });

  test('wrong options are named', async () => {
    for (const [options, name] of [
      [{ unit: 'mm' }, /unit/],
      [{ units: 'yd' }, /units/],
      [{ creaseAngle: 30 }, /radians/],
      [{ parent: {} }, /parent/],
    ]) {
      expect((await failure(open(bytesOf(TRIANGLE), options))).message).toMatch(name);
    }
  });

  test('an image becomes a texture, by its content', async () => {
    const { engine } = await testEngine();
    const texture = await engine.loadTexture(fileWith(png([1, 2, 3]), 'tile.jpg'), { wrapU: 'clamp' });
    expect(texture.values).toMatchObject({
      name: 'tile.jpg',
      mimeType: 'image/png',
      wrapU: 'clamp',
      bytes: png([1, 2, 3]),
    });
    expect((await failure(engine.loadTexture(fileWith(TRIANGLE)))).message).toMatch(/model\.obj: not a known image/);
  });
});

describe('placing', () => {
  test("units and axes turn the parts, and leave the root's transform free", async () => {
    const gltf = new GltfBuilder();
    const asMatrix = { matrix: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 500, 1] };
    for (const transform of [asMatrix, { translation: [0, 0, 500], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] }]) {
      gltf.json.nodes = [{ mesh: 0, ...transform }];
      const { bounds, root } = await open(gltf.glb(), { units: 'cm', up: 'z' });
      const near = (values) => values.map((value) => expect.closeTo(value, 9));
      expect(bounds).toEqual({ min: near([-0.03, 5, -0.02]), max: near([0, 5, 0]) });
      expect([root.scale, root.rotation]).toEqual([
        [1, 1, 1],
        [0, 0, 0, 1],
      ]);
    }
  });

  test('ids follow the order of the calls, and the names of parts', async () => {
    const { engine, world } = await testEngine();
    const parent = world.spawn();
    const [slow, quick] = await Promise.all([
      engine.load(bytesOf(LARGE)),
      engine.load(bytesOf(`${TRIANGLE.replace('sail', 'mast')}${TRIANGLE}`), { parent }),
    ]);
    expect([slow.id, quick.id, quick.parent]).toEqual(['w:2', 'w:3', parent]);
    expect(quick.children.map((node) => node.id)).toEqual(['w:3/mast', 'w:3/sail']);
  });

  test('a parent that is destroyed meanwhile fails the load, and nothing is left', async () => {
    const { engine, world } = await testEngine();
    const parent = world.spawn();
    const loading = failure(engine.load(bytesOf(TRIANGLE), { parent }));
    parent.destroy();
    expect((await loading).message).toMatch(/destroyed/);
    expect([world.size, world.assets.size]).toEqual([0, 0]);
  });
});

describe('sharing', () => {
  test('a model is parsed once while an instance lives', async () => {
    const { engine, world } = await testEngine();
    const path = fileWith(TRIANGLE);
    const roots = [
      ...(await Promise.all([engine.load(path), engine.load(path, { units: 'mm' })])),
      await engine.load(path),
    ];
    const model = modelOf(roots[0]);
    expect(roots.map((root) => modelOf(root) === model)).toEqual([true, true, true]);
    expect(new Set(world.query(Mesh).map((node) => node.get(Mesh).geometry)).size).toBe(1);
    expect(modelOf(await engine.load(path, { cache: false }))).not.toBe(model);
    world.clear();
    expect(world.assets.size).toBe(0);
    expect(modelOf(await engine.load(path))).not.toBe(model);
  });

  test('a file that has changed, or that failed, is read again', async () => {
    const { engine } = await testEngine();
    const path = fileWith('v 1');
    await failure(engine.load(path));
    writeFileSync(path, TRIANGLE);
    expect(measure(await engine.load(path)).triangles).toBe(1);
    writeFileSync(path, `${TRIANGLE}f 3 2 1\n`);
    expect(measure(await engine.load(path)).triangles).toBe(2);
  });

  test('many loads at once all finish', async () => {
    const { engine, world } = await testEngine();
    await Promise.all(
      Array.from({ length: 30 }, (_, i) => engine.load(i % 2 ? bytesOf(TRIANGLE) : new GltfBuilder().glb())),
    );
    expect(measure(world).area).toBe(90);
  });
});

describe('progress and abort', () => {
  test('progress rises to the size of the model and its side files', async () => {
    const text = `mtllib a.mtl\n${LARGE}`;
    const steps = [];
    await open(join(folderWith({ 'a.obj': text, 'a.mtl': 'newmtl m' }), 'a.obj'), {
      onProgress: (step) => steps.push(step),
    });
    expect(steps.length).toBeGreaterThan(4);
    expect(steps[0].total).toBe(text.length);
    expect(steps.every(({ loaded, total }, i) => loaded <= total && loaded > (steps[i - 1]?.loaded ?? 0))).toBe(true);
    expect(steps.at(-1)).toEqual({ loaded: text.length + 8, total: text.length + 8 });
  });

  test('an abort, early or late, rejects with its reason and stops the reading', async () => {
    const { engine, world } = await testEngine();
    const path = fileWith(LARGE);
    expect((await failure(engine.load(path, { signal: AbortSignal.abort() }))).name).toBe('AbortError');
    for (const after of [1, 2e6, LARGE.length]) {
      const controller = new AbortController();
      let last = 0;
      const onProgress = ({ loaded }) => {
        last = loaded;
        if (loaded >= after) controller.abort('enough');
      };
      expect(await failure(engine.load(path, { signal: controller.signal, onProgress }))).toBe('enough');
      expect(last).toBeLessThan(after + 2 ** 20 + 1);
    }
    expect(world.size).toBe(0);
    expect(measure(await engine.load(path)).triangles).toBe(600_001);
  });

  test('one caller aborting leaves another its share of the same file', async () => {
    const { engine, world } = await testEngine();
    const path = fileWith(LARGE);
    const controller = new AbortController();
    const aborted = failure(engine.load(path, { signal: controller.signal }));
    await engine.load(path, { onProgress: () => controller.abort() });
    expect([(await aborted).name, world.roots.length]).toEqual(['AbortError', 1]);
  });

  test('disposing the engine rejects its loads', async () => {
    const { engine } = await testEngine();
    expect((await failure(engine.load(bytesOf(LARGE), { onProgress: () => engine.dispose() }))).code).toBe('disposed');
  });
});

describe("a plugin's reader", () => {
  const dots = (nodes) =>
    definePlugin({
      name: 'dots',
      setup(context) {
        context.add(Readers, {
          name: 'dots',
          extensions: ['.dots', '.obj'],
          async read(file) {
            const positions = Float32Array.from(await file.bytes());
            const geometries = [{ topology: 'points', origin: [0, 0, 0], positions }];
            return { format: 'dots', nodes, geometries, materials: [], textures: [], clips: [], warnings: [] };
          },
        });
      },
    });

  test('adds and replaces formats until it is removed', async () => {
    const { engine } = await testEngine({ plugins: [dots([{ name: 'a', parent: -1, mesh: { geometry: 0 } }])] });
    expect(measure(await engine.load(Uint8Array.of(1, 2, 3), { name: 'a.obj' })).bounds.max).toEqual([1, 2, 3]);
    engine.remove('dots');
    expect(modelOf(await engine.load(bytesOf(TRIANGLE), { name: 'a.obj' })).format).toBe('obj');
    expect((await failure(engine.load(Uint8Array.of(1), { name: 'a.dots' }))).code).toBe('file-unsupported');
  });

  test('leaves the world unchanged if a late node is invalid', async () => {
    const nodes = [
      { name: 'a', parent: -1, mesh: { geometry: 0 } },
      { name: 'b', parent: 0, position: [1] },
    ];
    const { engine, world } = await testEngine({ plugins: [dots(nodes)] });
    expect((await failure(engine.load(Uint8Array.of(1, 2, 3), { name: 'a.dots' }))).message).toMatch(/position/);
    expect([world.size, world.assets.size]).toEqual([0, 0]);
  });
});
