import { expect, test } from 'vitest';
import { EYE } from '../display/draw/stand-in-session.ts';
import { KIT } from '../display/draw/support.ts';
import { useBrowser } from '../support/browser.ts';

const site = useBrowser('webgl2', { ...KIT, modules: { ...KIT.modules, nature: 'src/nature/index.ts' } });

test('a wood that is planted while a headset is worn shows in both eyes, in its one pass', async () => {
  const [width, height] = EYE;
  const { pixels, passes } = await site.page.evaluate(async () => {
    const s = await kit.open([32, 32], { backend: 'webgl2', lod: true });
    await s.engine.use(nature.nature());
    s.world.spawn({ position: [0, 1, 1] }, s.Light({ type: 'directional', intensity: 6 })).lookAt([0, 0, 0]);
    const worn = await kit.wear(s, { layers: false });
    await worn.frame([0, 1.6, 0], {});
    const species = [{ kind: 'conifer', color: [0, 0.5, 0] }];
    s.world.spawn({ position: [0, 0, -45] }, nature.Vegetation({ species, size: [200, 60] }));
    await s.engine.ready();
    return { pixels: (await worn.frame([0, 1.6, 0], {})).pixels, passes: s.graphics.passes };
  });
  expect([passes, site.messages.filter((message) => !message.includes('GPU stall'))]).toEqual([
    ['scene', 'output'],
    [],
  ]);
  const greenIn = (eye: number, from: number, to: number) => {
    let count = 0;
    for (let y = Math.floor(from * height); y < to * height; y++)
      for (let at = (2 * y + eye) * width * 4, end = at + width * 4; at < end; at += 4)
        if (pixels[at + 1] > pixels[at] + 30) count++;
    return count / (width * height * (to - from));
  };
  for (const eye of [0, 1]) {
    expect(greenIn(eye, 0.55, 0.65)).toBeGreaterThan(0.6);
    expect(greenIn(eye, 0, 0.35)).toBe(0);
  }
});
