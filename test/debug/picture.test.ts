import { expect, test } from 'vitest';
import { HEAT_LEGEND } from '../../src/debug/picture/overdraw.ts';
import { plantGrove } from '../render/grove.ts';
import { expectExtent, expectLight, isLit, onBothBackends } from '../render/stage.ts';
import { colourDistance } from '../support/pixels.ts';

const rgbOf = (css) => [1, 3, 5].map((at) => Number.parseInt(css.slice(at, at + 2), 16));
const readHeat = (pixel) => HEAT_LEGEND.find(([, css]) => colourDistance(pixel, rgbOf(css)) <= 2)?.[0];

onBothBackends((stage) => {
  test('overdraw counts the layers at each pixel, solid or blended, and leaves no trace', async () => {
    const before = await stage.draw(({ panel, graphics }) => {
      graphics.occlusion = false;
      // Layer i covers the top half, from x = -1 + i / 4 to the right edge.
      for (let i = 1; i < 8; i++)
        panel({ unlit: true, color: 'teal', opacity: i % 2 ? 1 : 0.5 }, { position: [i / 4, 1, i / 10] });
    });
    const heat = await stage.draw(({ set }) => set('overdraw', true));
    const row = Array.from({ length: 8 }, (_, i) => readHeat(heat.on(-0.875 + i / 4, 0.5)));
    expect(row).toEqual(['0', '1', '2', '3', '4–5', '4–5', '6–7', '6–7']);
    expect(readHeat(heat.on(0.9, -0.5))).toBe('0');
    const after = await stage.draw(({ set }) => set('overdraw', false));
    expect(after.data).toEqual(before.data);
  });

  test('lighting, textures, shadows and culling can each be turned off, and the world hears of none', async () => {
    const lit = await stage.draw((kit) => {
      const { panel, sun, image, world } = kit;
      panel({ color: [0.8, 0.8, 0.8], colorMap: image([[[255, 0, 0]]]), specular: 0 });
      panel({}, { position: [2, 0, 2], scale: 1 });
      sun(Math.SQRT2 * Math.PI * 0.5, [1, 0, 1], { shadows: true });
      kit.cursor = world.cursor();
      kit.cursor.take();
    });
    expectLight(lit.on(0.8, 0.8), [0.4, 0, 0], 6);
    expectLight(lit.on(0, 0), 0);
    const without = async (name) => {
      const shot = await stage.draw(({ set }, name) => set(name, false), name);
      const triangles = await stage.read(({ graphics }) => graphics.stats.trianglesDrawn);
      await stage.read(({ service }, name) => service.set(name, true), name);
      return { shot, triangles };
    };
    expectLight((await without('lighting')).shot.on(0, 0), [0.8, 0, 0]);
    expectLight((await without('textures')).shot.on(0.8, 0.8), 0.4, 6);
    const shadowless = await without('shadows');
    expectLight(shadowless.shot.on(0, 0), [0.4, 0, 0], 6);
    expect([shadowless.triangles, (await without('culling')).triangles]).toEqual([2, 4]);
    expect((await stage.draw()).data).toEqual(lit.data);
    expect(await stage.read(({ cursor }) => cursor.take().empty)).toBe(true);
  });

  test("a plugin's view is drawn where it says, far from the origin too, and goes with the plugin", async () => {
    const shot = await stage.draw(async ({ engine, camera, DebugViews, set }) => {
      camera.setPosition(4e6, 0, 5);
      const draw = (pen) => {
        pen.box([4e6 - 0.5, -0.25, 0], [4e6 + 0.75, 0.5, 1], '#00ff00');
        pen.triangles([4e6, 0, 0, 4e6 + 0.5, 0, 0, 4e6, 0.4, 0], '#0000ff');
      };
      await engine.use({
        name: 'mine',
        setup: (context) => context.add(DebugViews, { name: 'mine', about: '', draw }),
      });
      await set('mine', true);
    });
    expectExtent(
      shot.extent(([, green]) => green > 250),
      [-0.5, -0.25, 0.75, 0.5],
    );
    expectLight(shot.on(0.1, 0.1), [0, 0, 0.4]);
    const after = await stage.draw(({ engine }) => {
      engine.remove('mine');
      engine.step(0);
    });
    expect(after.share(isLit)).toBe(0);
    expect(await stage.read(({ graphics }) => graphics.passes)).toEqual(['scene', 'output']);
  });

  test('each pass is timed, on the GPU too where it has timers, and otherwise the wait is', async () => {
    const pictures = await stage.read(async ({ engine, graphics, panel, Profiler }) => {
      panel({ unlit: true });
      await engine.ready();
      const { backend } = graphics.renderer;
      const measure = async () => {
        const profiler = new Profiler(engine);
        while (profiler.report().picture.gpuMs === null) {
          engine.step();
          await graphics.finished();
          await new Promise((resolve) => setTimeout(resolve));
        }
        profiler.stop();
        return { ...profiler.report().picture, offered: backend.hasTimestamp };
      };
      const own = await measure();
      Object.defineProperty(backend, 'hasTimestamp', { value: false, configurable: true });
      const untimed = await measure();
      delete backend.hasTimestamp;
      return [own, untimed];
    });
    for (const { passes, gpuTimed, offered, triangles } of pictures) {
      const drawing = passes.filter(({ draws }) => draws > 0).map(({ name, draws }) => [name, draws]);
      expect(drawing).toEqual([
        ['scene', 1],
        ['output', 1],
      ]);
      expect([gpuTimed, triangles]).toEqual([offered, 2]);
      expect(passes.every(({ gpuMs }) => (offered ? gpuMs >= 0 && gpuMs !== null : gpuMs === null))).toBe(true);
    }
  });

  // Their unlit shaders are drawn on both backends by their own tests.
  if (stage.backend !== 'webgl2') return;
  test('impostors and particles lose their light and their maps too', async () => {
    await stage.open({ lod: true });
    await stage.read(plantGrove, { shape: 'rock', copies: 32 });
    const dark = await stage.draw(async ({ engine, world, paint, image, particles, Emitter }) => {
      await engine.use(particles());
      paint.set({ color: [1, 1, 0], colorMap: image([[[255, 0, 0]]]) });
      const look = { lit: true, color: 'blue', size: 4, texture: image([[[255, 255, 255]]]), soft: 0 };
      world.spawn({ position: [0, 8, 0] }, Emitter({ rate: 50, speed: 0, ...look }));
      engine.step(0.5);
    });
    expect(dark.share(isLit)).toBe(0);
    const unlit = await stage.draw(({ set }) => set('lighting', false));
    const plain = await stage.draw(({ set }) => set('textures', false));
    const shareOf = (shot, rgb) => shot.share((pixel) => colourDistance(pixel, rgb) < 12);
    expect(shareOf(unlit, [255, 0, 0])).toBeGreaterThan(0.05);
    expect(shareOf(unlit, [0, 0, 255])).toBeGreaterThan(0.01);
    expect(shareOf(plain, [255, 255, 0])).toBeGreaterThan(0.05);
    expect(await stage.read(({ graphics }) => graphics.stats.trianglesDrawn)).toBeLessThan(500);
  });
}, 'test/debug/kit.ts');
