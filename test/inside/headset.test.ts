import { describe, expect, test } from 'vitest';
import { EYE } from '../display/draw/stand-in-session.ts';
import { KIT } from '../display/draw/support.ts';
import { useBrowser } from '../support/browser.ts';

// The browser that is set up for WebGPU runs WebGL2 on SwiftShader, which has multiview.
describe.each([
  ['side by side', 'webgl2', false],
  ['with multiview', 'webgpu', true],
])('a headset, %s,', (_name, browser, layers) => {
  const site = useBrowser(browser, { modules: { ...KIT.modules, cyclorama: 'src/index.ts' } });

  test('draws a cap, its outline and nested shells in one pass', async () => {
    const { pixels, error, targets } = await site.page.evaluate(async (layers) => {
      const stage = await kit.open([32, 32], { backend: 'webgl2' });
      const { Cut, Look, Mesh, material, sphere } = cyclorama;
      const ball = (z, radius, color, opacity = 1) =>
        stage.world.spawn(
          { position: [0, 1.6, z] },
          Mesh({ geometry: sphere(radius), material: material({ unlit: true, color, opacity }) }),
        );
      const scope = ball(-3, 2, 'blue').add(Look({ outline: 'lime', outlineWidth: 3 }));
      stage.world.spawn({ position: [0, 0, -3] }, Cut({ scope }));
      // By its centre, the inner one is the nearer.
      ball(-1, 0.4, 'red', 0.5);
      ball(-0.95, 0.25, 'lime', 0.5);
      const { frame } = await kit.wear(stage, { layers });
      return frame([0, 1.6, 0]);
    }, layers);
    expect([error, targets]).toEqual([0, 1]);
    const [width, height] = EYE;
    for (const eye of [0, 1]) {
      const start = (Math.floor(height / 2) * 2 + eye) * width * 4;
      const row = Array.from({ length: width }, (_, x) =>
        [0, 1, 2].map((channel) => Math.round(pixels[start + 4 * x + channel] / 32)).join(''),
      );
      const colours = new Set(row);
      // Outline; cap; red over the cap; red over green over the cap. A headset blends coded values.
      for (const colour of ['080', '008', '404', '422']) expect(colours).toContain(colour);
    }
  });
});
