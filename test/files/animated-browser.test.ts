import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { describeWith, shared } from '../support/needs.ts';
import { Fbx } from './fbx-builder.ts';

describeWith('shared', 'FBX, COLLADA, 3DS and MD2 in Chromium', () => {
  const t = useBrowser('webgl2', { isolated: false });

  test('each file of the corpus has its triangles, clips and textures', async () => {
    const expected = JSON.parse(readFileSync(shared('corpus/expected.json'), 'utf8')).filter(({ file }) =>
      /\.(fbx|dae|3ds|md2)$/i.test(file),
    );
    const results = await t.page.evaluate(
      async (files) => {
        const engine = await cyclorama.createEngine();
        engine.reporter.listen(() => {});
        const roots = await Promise.all(files.map((file) => engine.load(`shared/corpus/${file}`)));
        return roots.map((root) => {
          const { animations, warnings } = root.get(cyclorama.ModelInstance).model;
          return {
            triangles: cyclorama.measure(root).triangles,
            animations: animations.length,
            warnings: warnings.length,
          };
        });
      },
      expected.map(({ file }) => file),
    );
    const any = expect.any(Number);
    expect(results).toEqual(
      expected.map(({ triangles = any, animations = any, missingSideFiles = [] }) => ({
        triangles,
        animations,
        warnings: missingSideFiles.length,
      })),
    );
  });

  test("the browser's own inflater unpacks a large FBX", async () => {
    const fbx = new Fbx();
    fbx.geometry(fbx.model('a'), [...new Array(90_000).fill(0), 2, 0, 0, 0, 3, 0], [[0, 30_000, 30_001]]);
    const area = await t.page.evaluate(
      async (bytes) => {
        const engine = await cyclorama.createEngine();
        return cyclorama.measure(await engine.load(new File([Uint8Array.from(bytes)], 'a.fbx'))).area;
      },
      [...fbx.binary()],
    );
    expect(area).toBe(3);
  });

  test('the duck is drawn in the yellow of its texture', async () => {
    await t.page.evaluate(async () => {
      const engine = await cyclorama.createEngine({ plugins: [cycloramaRender.renderer({ canvas, backend })] });
      await engine.load('shared/corpus/collada/assimp/Collada/duck.dae');
      engine.world.spawn({ position: [0, 1, 3] }, cyclorama.Camera({ fov: 40 })).lookAt([0, 0.6, 0]);
      await engine.ready();
      engine.step(0);
    });
    const [red, green, blue] = (await t.picture()).centre;
    expect(Math.min(red, green) - blue).toBeGreaterThan(80);
    expect(t.messages).toEqual([]);
  });
});
