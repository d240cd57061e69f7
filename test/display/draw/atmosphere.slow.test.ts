import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { colourDistance, Picture, toSrgb } from '../../support/pixels.ts';
import { EYE } from './stand-in-session.ts';
import { KIT } from './support.ts';

describe('the atmosphere', () => {
  const site = useBrowser('webgl2', KIT);

  test('leaves no seam at the corner between two machines', async () => {
    // Each wall reaches half a pixel past the corner, so that its edge pixels look along the corner itself.
    const past = 1 / 127;
    const front = { lowerLeft: [-1 - past, -1, -1], lowerRight: [1 + past, -1, -1], upperLeft: [-1 - past, 1, -1] };
    const right = { lowerLeft: [1, -1, -1 - past], lowerRight: [1, -1, 1 + past], upperLeft: [1, 1, -1 - past] };
    const windows = Object.entries({ front, right }).map(([name, projection]) => ({
      name,
      size: [128, 128],
      projection,
    }));
    const drawn = await site.page.evaluate(async (windows) => {
      const all = [];
      for (const { name } of windows) {
        const s = await kit.open([128, 128], { features: { shadowSize: 256 } });
        const put = (position, geometry, surface) =>
          s.world.spawn({ position }, s.Mesh({ geometry, material: s.material(surface) }));
        put([0, -1.6, 0], s.box(40, 0.2, 40), { color: 'gray' });
        put([3.2, -1, -3], s.box(1, 1, 1), { emissive: 'gray' });
        put([3.2, 1.5, -2.6], s.sphere(0.2), { emissive: 'orange', emissiveIntensity: 8 });
        s.world
          .spawn({ position: [1, 3, -1] }, s.Light({ type: 'directional', intensity: 2, shadows: true }))
          .lookAt([0, 0, 0]);
        s.show({ head: [0, 0, 0], margin: 0, windows }, { windows: [name] });
        const pictures = [await s.picture()];
        for (const component of [
          s.Fog({ density: 0.03, height: 2 }),
          s.FogVolume({ size: [2, 1, 2] }),
          s.LightShafts(),
          s.Halo({ radius: 1.5, flare: 2 }),
          s.Bloom({ intensity: 1, radius: 0.3 }),
          s.AmbientOcclusion({ intensity: 2 }),
        ]) {
          const node = s.world.spawn({ position: [2.6, 0.3, -3.2] }, component);
          pictures.push(await s.picture());
          node.destroy();
        }
        all.push(pictures);
        s.engine.dispose();
      }
      return all;
    }, windows);
    const [fronts, rights] = drawn.map((pictures) => pictures.map((png) => new Picture(png)));
    const widest = (gap: (y: number) => number) => Math.max(...Array.from({ length: 128 }, (_, y) => gap(y)));
    const gaps = fronts.map((picture, at) => widest((y) => colourDistance(picture.at(127, y), rights[at].at(0, y))));
    const changes = fronts
      .slice(1)
      .map((picture) => widest((y) => colourDistance(picture.at(127, y), fronts[0].at(127, y))));
    expect(Math.max(...gaps)).toBeLessThanOrEqual(5);
    expect(Math.min(...changes)).toBeGreaterThan(10);
  });

  test('fogs particles and text by their own distances, and a sector only up to its portal', async () => {
    const [things, door] = (
      await site.page.evaluate(async () => {
        const s = await kit.open([96, 48], { plugins: ['particles', 'ui'] });
        s.camera.set(s.Camera, { projection: 'orthographic', height: 2 });
        const fog = (color, density) => s.Fog({ color, density, end: 10 });
        const white = s.texture({ pixels: { width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) } });
        const nodes = [
          s.world.spawn({ position: [-1.5, 0, -2] }, s.Sprite({ texture: white, color: 'red', height: 0.5 })),
          s.world.spawn({ position: [-0.5, 0, -4] }, s.Sprite({ texture: white, color: 'red', height: 0.5, glow: 1 })),
          s.world.spawn(
            { position: [1, 0, -3] },
            s.Text({ text: 'o', color: 'red', background: 'red', size: 0.5, anchor: 'center' }),
          ),
        ];
        await s.picture();
        s.world.spawn({}, fog('blue', 0.2));
        const pictures = [await s.picture()];
        for (const node of nodes) node.destroy();
        const room = s.world.spawn({}, s.Sector());
        s.world.spawn({ parent: room }, fog('lime', 0.1));
        const exit = s.world.spawn({ parent: room, position: [50, 7, 0] });
        s.world.spawn({ position: [0, 0, -3] }, s.Portal({ exit, size: [1, 1] }));
        return [...pictures, await s.picture()];
      })
    ).map((png, index) => new Picture(png).save(`fog-things-${index}`));
    const left = (depth: number) => Math.exp(-depth);
    for (const [seen, light] of [
      [things.at(12, 24), [left(0.4), 0, 1 - left(0.4)]],
      [things.at(36, 24), [left(0.8), 0, 1 - left(2)]],
      [things.at(72, 24), [left(0.6), 0, 1 - left(0.6)]],
      [door.at(48, 24), [0, left(0.6) * (1 - left(0.7)), 1 - left(0.6)]],
    ])
      expect(colourDistance(seen, light.map(toSrgb)), `${seen} for ${light.map(toSrgb)}`).toBeLessThan(2);
  });

  test('keeps the head-up display and mirrors where they are, within a guard band', async () => {
    const [plain, guarded] = (
      await site.page.evaluate(async () => {
        const s = await kit.open([128, 64], { plugins: ['ui'] });
        s.engine.observer.setViews([{ viewport: [0, 0, 0.5, 1] }, { viewport: [0.5, 0, 0.5, 1] }]);
        s.world.spawn({}, s.HudText({ text: 'o', background: 'red' }), s.Fog({ color: 'navy', end: 30 }));
        s.world.spawn({ position: [0, 0, -3] }, s.Portal({ mirror: true, size: [2, 2] }));
        s.marker([0.5, -0.5, 1], 'lime', 0.5);
        const first = await s.picture();
        s.world.spawn({}, s.Bloom());
        return [first, await s.picture()];
      })
    ).map((png) => new Picture(png));
    for (const channel of [0, 1]) expect(plain.share((colour) => colour[channel] > 200)).toBeGreaterThan(0.003);
    expect(guarded.difference(plain, 3)).toBe(0);
  });

  test('gives two walls one exposure, by all that both show', async () => {
    const { luminance, png } = await site.page.evaluate(async () => {
      const s = await kit.open([64, 32]);
      const side = (left) => ({
        lowerLeft: [left, -0.5, -1],
        lowerRight: [left + 1, -0.5, -1],
        upperLeft: [left, 0.5, -1],
      });
      s.show({
        head: [0, 0, 0],
        windows: [-1, 0].map((left) => ({ name: `at${left + 1}`, size: [32, 32], projection: side(left) })),
      });
      for (const [x, light] of [
        [-50, 1],
        [50, 4],
      ]) {
        const material = s.material({ color: 'black', emissive: 'white', emissiveIntensity: light });
        s.world.spawn({ position: [x, 0, -2] }, s.Mesh({ geometry: s.box(100, 100, 0.01), material }));
      }
      s.environment.set(s.Environment, { autoExposure: 8 });
      s.world.spawn({}, s.Bloom({ intensity: 0 }));
      await s.engine.ready();
      for (let frame = 0; frame < 6 || s.graphics.luminance === null; frame++) {
        s.engine.step(5);
        await s.graphics.finished();
        await new Promise(requestAnimationFrame);
      }
      s.engine.step(20);
      return { luminance: s.graphics.luminance, png: await s.picture() };
    });
    expect(Math.abs(Math.log2(luminance / 2))).toBeLessThan(0.15);
    const picture = new Picture(png);
    for (const [x, light] of [
      [16, 0.09],
      [48, 0.36],
    ])
      expect(Math.abs(picture.at(x, 16)[0] - toSrgb(light))).toBeLessThan(8);
  });
});

// The browser that is set up for WebGPU runs WebGL2 on SwiftShader, which has multiview.
describe.each([
  ['side by side', 'webgl2', false],
  ['with multiview', 'webgpu', true],
])('a headset, %s,', (_, browser, layers) => {
  const site = useBrowser(browser, KIT);

  test("has fog by each eye's own distance, and halos, in its one pass", async () => {
    const { frame, passes } = await site.page.evaluate(async (layers) => {
      const s = await kit.open([32, 32], { backend: 'webgl2' });
      const material = s.material({ color: 'red', unlit: true });
      s.world.spawn({ position: [0, -3.4, -2.005] }, s.Mesh({ geometry: s.box(100, 10, 0.01), material }));
      s.world.spawn({}, s.Fog({ color: 'blue', density: 0.3, end: 20 }));
      s.world.spawn({ position: [0, 1.9, -1] }, s.Halo({ color: 'lime', radius: 0.25 }));
      const { frame } = await kit.wear(s, { layers });
      return { frame: await frame([0, 1.6, 0], {}), passes: s.graphics.passes };
    }, layers);
    expect(passes).toEqual(['scene', 'output']);
    const [width, height] = EYE;
    for (const [eye, { projectionMatrix: m, position }] of frame.views.entries()) {
      const at = (x, y) => frame.pixels.slice((y * 2 * width + eye * width + x) * 4).slice(0, 3);
      for (const [x, y] of [
        [3, 3],
        [width - 4, 10],
      ]) {
        const [across, up] = [((2 * x + 1) / width - 1 + m[8]) / m[0], ((2 * y + 1) / height - 1 + m[9]) / m[5]];
        const left = Math.exp(-0.3 * 2 * Math.hypot(1, across, up));
        expect(colourDistance(at(x, y), [left, 0, 1 - left].map(toSrgb))).toBeLessThan(2);
      }
      expect(colourDistance(at(3, height - 3), [0, 0, 255])).toBeLessThan(3);
      const halo = [((m[0] * -position[0] - m[8] + 1) * width) / 2, ((m[5] * 0.3 - m[9] + 1) * height) / 2];
      expect(at(...halo.map(Math.floor))[1]).toBeGreaterThan(100);
    }
  });

  test('has the same bloom in both eyes', async () => {
    const { pixels } = await site.page.evaluate(async (layers) => {
      const s = await kit.open([32, 32], { backend: 'webgl2' });
      const material = s.material({ color: 'black', emissive: 'red', emissiveIntensity: 5 });
      s.world.spawn({ position: [0, 1.6, -100] }, s.Mesh({ geometry: s.sphere(12), material }));
      s.world.spawn({}, s.Bloom({ radius: 0.3 }), s.AmbientOcclusion());
      return (await kit.wear(s, { layers })).frame([0, 1.6, 0], {});
    }, layers);
    const glows = [0, 0];
    for (let at = 0; at < pixels.length / 4; at++)
      if (pixels[at * 4] < 255) glows[Math.floor(at / EYE[0]) % 2] += pixels[at * 4];
    expect(glows[0]).toBeGreaterThan(2000);
    expect(glows[1] / glows[0]).toBeCloseTo(1, 1);
  });
});
