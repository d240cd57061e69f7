import { expect, test } from 'vitest';
import { EYE } from '../display/draw/stand-in-session.ts';
import { tiles, wall } from '../display/draw/support.ts';
import { useBrowser } from '../support/browser.ts';
import { Picture } from '../support/pixels.ts';

const site = useBrowser('webgl2', { modules: { kit: 'test/nature/display-kit.ts' } });
const pictures = async (work, given?) => (await site.page.evaluate(work, given)).map((png) => new Picture(png));
const isGrass = ([red, green, blue]) => green > red && green > 1.3 * blue;
const isSky = ([red, green, blue]) => blue > green && green > red && blue > 90;

test('land and sky are the same on two tiles as on one wall', async () => {
  const [whole, tiled] = await pictures(
    async (layouts) => (await kit.outdoors([96, 96])).picturesOn(layouts),
    [wall(), { head: [0, 0, 0], windows: tiles }],
  );
  expect(Math.min(whole.share(isGrass), whole.share(isSky))).toBeGreaterThan(0.1);
  expect(tiled.difference(whole, 6)).toBeLessThan(0.005);
});

test('so is a wood in the wind, with its meshes and cards', async () => {
  const [whole, tiled] = await pictures(
    async (layouts) => {
      const s = await kit.outdoors([96, 96]);
      for (const node of [s.sky, s.land]) node.destroy();
      s.world.spawn({}, s.Light({ type: 'directional', intensity: 3 }));
      const model = s.world.spawn(
        { visible: false },
        s.Mesh({ geometry: s.box(4, 30, 4), material: s.material({ color: 'red' }) }),
      );
      const wood = s.Vegetation({ species: [{ model }], spacing: 16, viewDistance: 300 });
      s.world.spawn({ position: [0, -20, 0] }, wood, s.Wind({ speed: 20 }));
      return s.picturesOn(layouts);
    },
    [wall(), { head: [0, 0, 0], windows: tiles }],
  );
  expect(whole.share(([red, green]) => red > 2 * green + 20)).toBeGreaterThan(0.05);
  expect(tiled.difference(whole, 6)).toBeLessThan(0.01);
});

test('they look through a portal as they do in the open', async () => {
  const [open, through] = await pictures(async () => {
    const s = await kit.outdoors([96, 96]);
    const before = await s.picture();
    const sector = s.world.spawn({}, s.Sector());
    for (const node of [s.land, s.sky]) s.teleport(node, { sector });
    s.world.spawn({ position: [0, 0, -1] }, s.Portal({ size: [4, 4], sector }));
    return [before, await s.picture()];
  });
  expect(open.share(isGrass)).toBeGreaterThan(0.1);
  expect(through.difference(open, 6)).toBeLessThan(0.005);
});

test('a reflection probe holds both', async () => {
  const [mirrored] = await pictures(async () => {
    const s = await kit.outdoors([96, 96]);
    // The sky's own ground is what would be mirrored without the probe.
    s.sky.set(s.Sky, { ground: 'red' });
    const chrome = s.material({ metallic: 1, roughness: 0 });
    s.world.spawn({ position: [0, 0, -2] }, s.Mesh({ geometry: s.sphere(1.4), material: chrome }), s.ReflectionProbe());
    return [await s.picture()];
  });
  expect(isGrass(mirrored.at(48, 70))).toBe(true);
  expect(mirrored.share((color, x, y) => Math.hypot(x - 48, y - 48) < 40 && isSky(color))).toBeGreaterThan(0.05);
});

test('both eyes of a headset see the land, which is paged where the wearer goes', async () => {
  const { pixels, passes, warnings } = await site.page.evaluate(async () => {
    const s = await kit.outdoors([32, 32], { backend: 'webgl2' });
    const { frame } = await kit.wear(s, { layers: false });
    s.land.set(s.Terrain, { layers: [{ kind: 'snow', color: 'lime' }] });
    // Farther than the land reaches from where the headset was put on.
    s.camera.setPosition(5000, s.heightAt(s.land, 5000, 0) + 10, 0);
    const { pixels } = await frame([0, 1.6, 0], {});
    return { pixels, passes: s.graphics.passes, warnings: s.warnings() };
  });
  const [width, height] = EYE;
  const at = (eye, y) => pixels.slice((Math.floor(y * height) * 2 * width + (eye + 0.5) * width) * 4).slice(0, 3);
  for (const eye of [0, 1]) expect(isGrass(at(eye, 0.05)), String(at(eye, 0.05))).toBe(true);
  expect([passes, warnings]).toEqual([['scene', 'output'], []]);
});

test('the sea and what it mirrors are the same on two tiles as on one wall, and through a portal', async () => {
  const [whole, tiled, open, through] = await pictures(
    async (layouts) => {
      const s = await kit.outdoors([96, 96]);
      s.land.destroy();
      const sea = s.world.spawn({ position: [0, -3, 0] }, s.Ocean({ windSpeed: 4 }));
      const red = s.material({ color: 'red', unlit: true });
      s.world.spawn({ parent: sea, position: [0, 9, -14] }, s.Mesh({ geometry: s.box(9, 16, 1), material: red }));
      const shown = [...(await s.picturesOn(layouts)), await s.picture()];
      const sector = s.world.spawn({}, s.Sector());
      for (const node of [sea, s.sky]) s.teleport(node, { sector });
      s.world.spawn({ position: [0, 0, -1] }, s.Portal({ size: [4, 4], sector }));
      return [...shown, await s.picture()];
    },
    [wall(), { head: [0, 0, 0], windows: tiles }],
  );
  expect(whole.share(([red, green], _, y) => y > 60 && red > green + 20)).toBeGreaterThan(0.01);
  expect(tiled.difference(whole, 8)).toBeLessThan(0.01);
  expect(through.difference(open, 8)).toBeLessThan(0.01);
});

test('a headset draws the sea in its one pass, from above and from below', async () => {
  const { shots, passes, warnings } = await site.page.evaluate(async () => {
    const s = await kit.outdoors([32, 32], { backend: 'webgl2' });
    s.land.destroy();
    s.sky.set(s.Sky, { ground: 'red' });
    const sea = s.world.spawn({ position: [0, -5, 0] }, s.Ocean());
    const { frame } = await kit.wear(s, { layers: false });
    const above = await frame([0, 1.6, 0], {});
    sea.setPosition(0, 9, 0).set(s.Ocean, { color: '#084', clarity: 3 });
    const below = await frame([0, 1.6, 0], {});
    return { shots: [above.pixels, below.pixels], passes: s.graphics.passes, warnings: s.warnings() };
  });
  const [width, height] = EYE;
  const at = (pixels, eye, y) =>
    pixels.slice((Math.floor(y * height) * 2 * width + (eye + 0.5) * width) * 4).slice(0, 3);
  for (const eye of [0, 1]) {
    const [red, , blue] = at(shots[0], eye, 0.1);
    expect(blue).toBeGreaterThan(red + 20);
    for (const y of [0.1, 0.7]) expect(isGrass(at(shots[1], eye, y)), String(at(shots[1], eye, y))).toBe(true);
  }
  expect([passes, warnings]).toEqual([['scene', 'output'], []]);
});
