import { describe, expect, test } from 'vitest';
import { expectExtent, expectLight, isLit, onBothBackends, Shot } from './stage.ts';

/** Khronos PBR Neutral, for a grey of at least 0.08. */
function neutral(grey: number) {
  const peak = grey - 0.04;
  return peak < 0.76 ? peak : 1 - 0.24 ** 2 / (peak + 0.24 - 0.76);
}

/** Stephen Hill's fit of the ACES curve, for a grey, with three's gain of 1 / 0.6. */
function aces(grey: number) {
  const v = grey / 0.6;
  return (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
}

onBothBackends((stage) => {
  describe('tone mapping', () => {
    const GREYS = [0.1, 0.5, 1, 4];
    const greysOf = async (toneMapping: string) => {
      const shot = await stage.draw(
        (s, { greys, toneMapping }) => {
          s.environment.set(s.Environment, { toneMapping });
          for (const [index, emissiveIntensity] of greys.entries()) {
            s.panel({ emissive: 'white', emissiveIntensity }, { position: [index / 2 - 0.75, 0, 0], scale: 0.5 });
          }
        },
        { greys: GREYS, toneMapping },
      );
      return GREYS.map((_, index) => shot.on(index / 2 - 0.75, 0));
    };

    test.each([
      ['none', (grey: number) => grey],
      ['neutral', neutral],
      ['aces', aces],
    ])('%s follows its curve', async (name, curve) => {
      for (const [index, pixel] of (await greysOf(name)).entries()) expectLight(pixel, curve(GREYS[index]));
    });

    test('agx keeps highlights apart', async () => {
      const reds = (await greysOf('agx')).map(([red]) => red);
      expect(reds.every((red, index) => red > (reds[index - 1] ?? 0) + 15 && red < 255)).toBe(true);
    });
  });

  describe('the canvas', () => {
    const tilted = (s) => s.panel({ unlit: true }, { scale: 1 }).rotateZ(0.3);
    const isPartial = ([red]) => red > 10 && red < 245;

    test('has soft edges only with antialiasing, which keeps the light of the shape', async () => {
      expect((await stage.draw(tilted)).share(isPartial)).toBe(0);
      await stage.open({ antialias: true });
      const shot = await stage.draw(tilted);
      expect(shot.share(isPartial) * 64 * 64).toBeGreaterThan(60);
      expect(shot.share(([red]) => red >= 187)).toBeCloseTo(0.25, 1.7);
    });

    test('follows its displayed size and the resolution scale', async () => {
      await stage.open({ resolutionScale: 0.5 });
      const half = await stage.draw((s) => s.panel({ unlit: true }, { position: [0.5, 0.5, 0], scale: 0.5 }));
      expect([half.width, half.height, half.extent(isLit)]).toEqual([32, 32, [0.25, 0.25, 0.75, 0.75]]);
      const wide = await stage.draw((s) => {
        s.graphics.resolutionScale = 1;
        s.graphics.canvas.style.width = '128px';
      });
      expect([wide.width, wide.height, wide.extent(isLit)]).toEqual([128, 64, [0.125, 0.25, 0.375, 0.75]]);
    });

    test('keeps its size on the page if CSS gives it none, and may be hidden for a while', async () => {
      await stage.open({ resolutionScale: 2 });
      const first = await stage.draw((s) => {
        s.panel({ unlit: true }, { scale: 1 });
        Object.assign(s.graphics.canvas, { width: 80, height: 40 }).style.cssText = '';
        for (let i = 0; i < 3; i++) s.engine.step();
      });
      expect([first.width, first.height, first.extent(isLit)]).toEqual([160, 80, [-0.25, -0.5, 0.25, 0.5]]);
      await stage.draw((s) => Object.assign(s.graphics.canvas, { hidden: true }));
      expect((await stage.draw((s) => Object.assign(s.graphics.canvas, { hidden: false }))).difference(first, 0)).toBe(
        0,
      );
    });

    test('shows on the page what step drew, for each of two steps in one task', async () => {
      await stage.draw((s) => {
        s.node = s.panel({ unlit: true, color: 'red' }, { scale: 0.5 });
      });
      await stage.read((s) => [-0.5, 0.5].map((x) => s.node.setPosition(x, 0, 0) && s.engine.step()));
      const shot = new Shot(await stage.page.locator('canvas').screenshot());
      expect(shot.extent(isLit)).toEqual([0.25, -0.25, 0.75, 0.25]);
    });

    test('is not drawn again by the loop until something changes', async () => {
      await stage.draw(tilted);
      const drawn = await stage.read(async (s) => {
        const framesAfter = async (change) => {
          const before = s.graphics.stats.frames;
          change();
          for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
          return s.graphics.stats.frames - before;
        };
        const [node] = s.world.query(s.Mesh);
        const counts = [];
        s.engine.start();
        for (const change of [
          () => {},
          () => node.rotateZ(1),
          () => node.get(s.Mesh).material.set({ color: 'red' }),
          () => s.camera.setPosition(0, 0, 6),
          () => s.camera.set(s.Camera, { height: 3 }),
          () => s.environment.set(s.Environment, { background: 'navy' }),
          () => s.graphics.invalidate(),
          () => {},
        ]) {
          counts.push(await framesAfter(change));
        }
        s.engine.stop();
        return counts;
      });
      expect(drawn).toEqual([0, 1, 1, 1, 1, 1, 1, 0]);
    });
  });

  describe('quality', () => {
    test('can change while running, and an amount past the device falls back and is listed', async () => {
      await stage.open({ antialias: true, features: { textureSize: 2 ** 20 } });
      const high = await stage.draw((s) => s.panel({ unlit: true }, { scale: 1 }).rotateZ(0.3));
      const fallbacks = await stage.read((s) => s.graphics.fallbacks.map(({ feature }) => feature));
      expect(fallbacks).toContain('textureSize');
      const low = await stage.draw((s) => Object.assign(s.graphics, { quality: 'low' }));
      expect(low.share(([red]) => red > 0 && red < 255)).toBe(0);
      expect(low.share(isLit)).toBeCloseTo(0.25, 2);
      expect((await stage.draw((s) => Object.assign(s.graphics, { quality: 'high' }))).difference(high, 0)).toBe(0);
    });

    test.each([
      ['all', {}],
      ['no reversed depth', { reversedDepth: 0 }],
      ['no HDR', { hdr: 0 }],
    ])('with %s, a view from 1 cm to 1,000 km keeps depth in order and shadows in place', async (_, features) => {
      await stage.open({ features });
      const shot = await stage.draw((s) => {
        s.camera.setPosition(0, 0, 0).set(s.Camera, { projection: 'perspective', fov: 90, near: 0.01, far: 1e6 });
        for (const [index, distance] of [0.02, 30, 20_000, 900_000].entries()) {
          for (const [color, factor] of [
            ['red', 1.01],
            ['lime', 1],
            ['red', 1.02],
          ]) {
            const away = distance * factor;
            s.panel(
              { unlit: true, color },
              { position: [(index / 2 - 0.75) * away, away / 2, -away], scale: away / 2 },
            );
          }
        }
      });
      expect([shot.share(([red]) => red > 0), shot.share(([, green]) => green === 255)]).toEqual([0, 0.25]);
      const shadowed = await stage.draw((s) => {
        for (const node of s.world.query(s.Mesh)) node.destroy();
        s.panel({}, { position: [0, 0, -1], scale: 2.5 });
        s.panel({}, { position: [0, 2, 1], scale: 0.5 });
        s.sun(3, [0, 1, 1], { shadows: true });
      });
      expectExtent(
        shadowed.extent(([red]) => red < 100),
        [-0.25, -0.25, 0.25, 0.25],
      );
    });
  });

  describe('views', () => {
    test('each have their own camera and place, and later ones lie on top', async () => {
      const shot = await stage.draw((s) => {
        s.panel({ unlit: true, color: 'red' });
        s.panel({ unlit: true, color: 'blue' }, { position: [50, 0, 0] });
        const camera = s.camera.clone().setPosition(50, 0, 5);
        s.engine.observer.setViews([{ viewport: [0, 0, 1, 0.75] }, { camera, viewport: [0.625, 0.125, 0.25, 0.25] }]);
      });
      expect(shot.extent(([red]) => red === 255)).toEqual([-0.75, -0.5, 0.75, 1]);
      expect(shot.extent(([, , blue]) => blue === 255)).toEqual([0.25, 0.25, 0.75, 0.75]);
    });

    test('are left out, with a warning, while their camera is broken', async () => {
      const first = await stage.draw((s) => s.panel({ unlit: true }, { scale: 1 }));
      for (const step of [
        (s) => s.camera.setPosition(Number.NaN, 0, 5),
        (s) => s.camera.set(s.Camera, { near: 200 }),
      ]) {
        expect((await stage.draw(step)).share(isLit)).toBe(0);
        expect(await stage.takeWarnings()).toEqual(['bad-camera']);
        const mended = await stage.draw((s) => s.camera.setPosition(0, 0, 5).set(s.Camera, { near: 0.1 }));
        expect(mended.difference(first, 0)).toBe(0);
      }
    });

    test('may be off-axis, as the projection formula says', async () => {
      const frustum = { left: 0.2, right: 1.4, bottom: -1, top: -0.2 };
      const shot = await stage.draw((s, frustum) => {
        s.camera.set(s.Camera, { projection: 'perspective' });
        s.engine.observer.setViews([{ frustum }]);
        s.panel({ unlit: true }, { position: [4, -2, 1], scale: 1 });
      }, frustum);
      const across = (x: number) => (2 * (x / 4 - frustum.left)) / (frustum.right - frustum.left) - 1;
      const up = (y: number) => (2 * (y / 4 - frustum.bottom)) / (frustum.top - frustum.bottom) - 1;
      expectExtent(shot.extent(isLit), [across(3.5), up(-2.5), across(4.5), up(-1.5)], 0.51);
    });

    test('that tile one picture meet with no seam in light, shadow or sky', async () => {
      const whole = await stage.draw((s) => {
        s.camera.setPosition(0, 1, 2).set(s.Camera, { projection: 'perspective', fov: 90 }).lookAt([0, 0.3, 0]);
        const rows = [0, 1].map((y) => [0, 1, 2, 3].map((x) => [60 * x, 120 * y, 90]));
        s.environment.set(s.Environment, { image: s.image(rows, { filter: 'linear' }) });
        s.world.spawn({}, s.Mesh({ geometry: s.plane(4) }));
        s.world.spawn(
          { position: [0, 0.7, 0] },
          s.Mesh({ geometry: s.sphere(0.6), material: s.material({ roughness: 0.3 }) }),
        );
        s.sun(2, [-1, 2, 0.5], { shadows: true });
        s.world.spawn({ position: [1, 0.5, 1] }, s.Light({ range: 1.5, color: 'red' }));
      });
      const tiled = await stage.draw((s) => {
        const tile = (x, y) => ({
          viewport: [x / 2, y / 2, 0.5, 0.5],
          frustum: { left: x - 1, right: x, bottom: -y, top: 1 - y },
        });
        s.engine.observer.setViews([tile(0, 0), tile(1, 0), tile(0, 1), tile(1, 1)]);
      });
      expect(whole.share(isLit)).toBeGreaterThan(0.9);
      expect(tiled.difference(whole, 6)).toBeLessThan(0.005);
    });
  });
});
