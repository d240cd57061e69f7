import { expect, test } from 'vitest';
import { EYE } from '../display/draw/stand-in-session.ts';
import { tiles, wall } from '../display/draw/support.ts';
import { useBrowser } from '../support/browser.ts';
import { Picture } from '../support/pixels.ts';

const site = useBrowser('webgl2', { modules: { kit: 'test/nature/display-kit.ts' } });

test('a storm is the same on two tiles as on one wall, and through a portal, and its lightning lights the ground', async () => {
  const pngs = await site.page.evaluate(
    async (layouts) => {
      const s = await kit.outdoors([96, 96], { features: { shadowSize: 256, cloudSteps: 0 } });
      s.land.destroy();
      const ground = s.world.spawn({ position: [0, -1.5, 0] }, s.Mesh({ geometry: s.plane(200) }));
      s.sky.set(s.Weather, { preset: 'thunderstorm', lightning: 0 });
      const unlit = await s.picture();
      s.engine.get(s.Weathers).strike([0, 0, -1500]);
      const shown = [unlit, ...(await s.picturesOn(layouts)), await s.picture()];
      s.sky.set(s.Weather, { since: -0.3 });
      const other = await s.picture();
      s.sky.set(s.Weather, { since: 0 });
      const sector = s.world.spawn({}, s.Sector());
      for (const node of [ground, s.sky]) s.teleport(node, { sector });
      s.world.spawn({ position: [0, 0, -0.25] }, s.Portal({ size: [4, 4], sector }));
      return [...shown, other, await s.picture()];
    },
    [wall(), { head: [0, 0, 0], windows: tiles }],
  );
  const [unlit, whole, tiled, open, other, through] = pngs.map((png) => new Picture(png));
  expect(other.difference(open, 6)).toBeGreaterThan(0.05);
  expect(tiled.difference(whole, 6)).toBeLessThan(0.002);
  expect(through.difference(open, 6)).toBeLessThan(0.005);
  expect(open.share(([red], x, y) => y > 52 && red > unlit.at(x, y)[0] + 5)).toBeGreaterThan(0.3);
});

test('a headset draws snow in its one pass, and each eye sees the flakes from its own place', async () => {
  const { pixels, passes, warnings } = await site.page.evaluate(async () => {
    const s = await kit.outdoors([32, 32], { backend: 'webgl2' });
    for (const node of [s.land, s.sky]) node.destroy();
    s.world.spawn(
      {},
      s.Weather({ preset: 'snow', precipitation: 20, visibility: 1e6 }),
      s.Environment({ background: 'black' }),
    );
    const { frame } = await kit.wear(s, { layers: false });
    const { pixels } = await frame([0, 1.6, 0], {});
    return { pixels, passes: s.graphics.passes, warnings: s.warnings() };
  });
  const [width, height] = EYE;
  const flakes = (eye) =>
    Array.from({ length: width * height }, (_, i) => pixels[4 * (i + (Math.floor(i / width) + eye) * width)] > 128);
  for (const eye of [0, 1]) expect(flakes(eye).filter(Boolean).length / (width * height)).toBeGreaterThan(0.005);
  expect(flakes(0)).not.toEqual(flakes(1));
  expect([passes, warnings]).toEqual([['scene', 'output'], []]);
});
