import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { describeWith, shared } from '../support/needs.ts';
import { png } from './support.ts';

// A plain page: no isolation headers, so no SharedArrayBuffer.
const PLAIN = { modules: { cyclorama: 'src/index.ts' }, isolated: false };

describe('files in Chromium', () => {
  const t = useBrowser('webgl2', PLAIN);

  test('a dropped File finds its side files', async () => {
    const result = await t.page.evaluate(
      async (image) => {
        const engine = await cyclorama.createEngine();
        const model = new File(['mtllib A.MTL\nv 0 0 0\nv 2 0 0\nv 0 3 0\nusemtl m\nf 1 2 3\n'], 'a.obj');
        const files = new Map([
          ['boat/a.obj', model],
          ['boat/a.mtl', new Blob(['newmtl m\nmap_Kd D:\\work\\Maps\\sail.png'])],
          ['boat/maps/sail.png', new Blob([Uint8Array.from(image)])],
        ]);
        const root = await engine.load(model, { files });
        const [texture] = root.get(cyclorama.ModelInstance).model.textures;
        return [cyclorama.measure(root).area, [...texture.values.bytes], typeof SharedArrayBuffer];
      },
      [...png([1, 2, 3])],
    );
    expect(result).toEqual([3, [...png([1, 2, 3])], 'undefined']);
    expect(t.messages).toEqual([]);
  });

  test('an OBJ is parsed in a worker, which an abort ends', async () => {
    const closed = t.page.waitForEvent('worker').then((worker) => worker.waitForEvent('close'));
    const result = await t.page.evaluate(async () => {
      const engine = await cyclorama.createEngine();
      const file = new File(['v 0 0 0\nv 2 0 0\nv 0 3 0\n', 'f 1 2 3\n'.repeat(3e6)], 'a.obj');
      const controller = new AbortController();
      const onProgress = ({ loaded, total }) => loaded > total / 2 && controller.abort();
      const error = await engine.load(file, { signal: controller.signal, onProgress }).catch((reason) => reason);
      return [error.name, engine.world.size];
    });
    expect(result).toEqual(['AbortError', 0]);
    await closed;
  });

  test('errors keep their class, file and place', async () => {
    const errors = await t.page.evaluate(async () => {
      const engine = await cyclorama.createEngine();
      const failures = [new File(['v 0 0 0\nv 1'], 'cut.obj'), 'models/gone.glb'].map((input) =>
        engine.load(input).catch((e) => e),
      );
      return (await Promise.all(failures)).map((error) => error instanceof cyclorama.CycloramaError && error.message);
    });
    expect(errors).toEqual([
      'cut.obj: line 2: the file is cut off: a vertex needs 3 coordinates, but has 1. Copy or download it again.',
      'models/gone.glb: the server answered 404 Not Found. Check the address.',
    ]);
  });
});

describeWith('shared', 'the corpus by address, in Chromium', () => {
  const t = useBrowser('webgl2', PLAIN);

  test('each model has its triangles and its textures', async () => {
    const expected = ['corpus', 'awkward']
      .flatMap((folder) =>
        JSON.parse(readFileSync(shared(folder, 'expected.json'), 'utf8')).map((entry) => ({ ...entry, folder })),
      )
      .filter(({ file }) => /\.(obj|gltf|glb)$/.test(file));
    const results = await t.page.evaluate(
      async (addresses) => {
        const engine = await cyclorama.createEngine();
        engine.reporter.listen(() => {});
        const roots = await Promise.all(addresses.map((address) => engine.load(address)));
        return roots.map((root) => ({
          triangles: cyclorama.measure(root).triangles,
          missing: root.get(cyclorama.ModelInstance).model.warnings.filter(({ code }) => /^side-file/.test(code))
            .length,
        }));
      },
      expected.map(({ folder, file }) => `shared/${folder}/${file}`),
    );
    // The Draco truck has no count of its own; it is the plain truck, compressed.
    expect(results).toEqual(
      expected.map(({ triangles = 3624, missingSideFiles = [] }) => ({ triangles, missing: missingSideFiles.length })),
    );
  });
});
