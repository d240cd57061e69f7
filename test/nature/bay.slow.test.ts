import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tiles, wall } from '../display/draw/support.ts';
import { emulate } from '../display/emulator.ts';
import { useBrowser } from '../support/browser.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';

const colours = (picture) => {
  const seen = new Set();
  picture.share((colour) => seen.add(`${colour}`));
  return seen.size;
};

test('`render bay --time S` repeats exactly', async () => {
  const folder = folderWith();
  for (const name of ['a', 'b'])
    expect(await cyclorama(folder, `render bay --time 1.5 --size 96x54 -o ${name}.png`)).toMatchObject({
      status: 0,
      stderr: '',
    });
  const [first, second] = ['a', 'b'].map((name) => new Picture(readFileSync(join(folder, `${name}.png`))));
  expect(colours(first)).toBeGreaterThan(1000);
  expect(second.difference(first, 0)).toBe(0);
});

describe('in a storm', () => {
  const site = useBrowser('webgl2', { width: 96, height: 96, modules: { kit: 'test/nature/bay-kit.ts' } });

  test('two walls show what one does, and a headset shows it too', async () => {
    await emulate(site.page);
    const { pictures, worn, reports } = await site.page.evaluate(
      async (layouts) => {
        const bay = await kit.storm();
        const pictures = [];
        for (const layout of layouts) pictures.push(await bay.pictureOn(layout));
        xr.engine = bay.engine;
        await bay.headset.enter();
        await xr.frames(2);
        const worn = { mode: bay.headset.mode, png: canvas.toDataURL().split(',')[1] };
        await bay.headset.leave();
        return { pictures, worn, reports: bay.engine.reporter.reports.map(({ message }) => message) };
      },
      [wall(), { head: [0, 0, 0], windows: tiles }],
    );
    const [whole, tiled] = pictures.map((png) => new Picture(png));
    const eyes = new Picture(Buffer.from(worn.png, 'base64'));
    expect([reports, worn.mode]).toEqual([[], 'vr']);
    expect(colours(whole)).toBeGreaterThan(500);
    expect(tiled.difference(whole, 6)).toBeLessThan(0.01);
    expect(colours(eyes)).toBeGreaterThan(500);
  });
});
