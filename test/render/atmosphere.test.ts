import { describe, expect, test } from 'vitest';
import { plantGrove } from './grove.ts';
import { expectLight, isBlack, onBothBackends, toLinear } from './stage.ts';

/** Of the middle of a pixel in the kit's picture, at one metre, for a field of view of 90 degrees. */
const tangent = (pixel: number) => (pixel + 0.5) / 32 - 1;

function integral(of: (at: number) => number, from: number, to: number) {
  let sum = 0;
  for (let i = 0; i < 4000; i++) sum += of(from + ((i + 0.5) / 4000) * (to - from));
  return (sum * (to - from)) / 4000;
}

onBothBackends((stage) => {
  describe('fog', () => {
    test('follows Beer and Lambert by true distance, far from the origin, and leaves no trace', async () => {
      const clear = await stage.draw((s) => {
        s.camera.setPosition(1e7, 0, 5);
        s.camera.set(s.Camera, { projection: 'perspective', fov: 90 });
        s.environment.set(s.Environment, { background: 'lime' });
        s.panel({ unlit: true, color: 'red' }, { position: [1e7, 10, 0], scale: 20 });
      });
      const foggy = await stage.draw((s) => {
        s.fog = s.world.spawn({}, s.Fog({ color: 'blue', density: 0.15, start: 1, end: 12 }));
      });
      for (const [x, y] of [
        [32, 31],
        [2, 2],
        [60, 20],
      ]) {
        const left = Math.exp(-0.15 * (5 * Math.hypot(1, tangent(x), tangent(y)) - 1));
        expectLight(foggy.at(x, y), [left, 0, 1 - left]);
      }
      expectLight(foggy.at(10, 50), [0, Math.exp(-0.15 * 11), 1 - Math.exp(-0.15 * 11)]);
      expect((await stage.draw((s) => s.fog.destroy())).difference(clear, 0)).toBe(0);
    });

    test('thins with height, out to the sky', async () => {
      const shot = await stage.draw((s) => {
        s.camera.set(s.Camera, { projection: 'perspective', fov: 90 });
        s.panel({ unlit: true, color: 'black' }, { position: [-10, 0, 0], scale: 20 });
        s.world.spawn({ position: [0, -1, 0] }, s.Fog({ color: 'white', density: 0.1, height: 2 }));
      });
      for (const [x, y] of [
        [10, 5],
        [10, 31],
        [20, 50],
        [50, 5],
        [50, 25],
      ]) {
        const stretch = Math.hypot(1, tangent(x), tangent(y));
        const depth = integral((z) => 0.1 * stretch * Math.exp(-(1 - tangent(y) * z) / 2), 0, x < 32 ? 5 : 200);
        expectLight(shot.at(x, y), 1 - Math.exp(-depth));
      }
      expectLight(shot.at(50, 50), 1);
    });

    test('fills boxes and ellipsoids, up to what is inside them', async () => {
      const shot = await stage.draw((s) => {
        const volume = (position, values) =>
          s.world.spawn({ position }, s.FogVolume({ color: 'white', density: 0.4, ...values }));
        volume([-0.5, 0.5, 0], { shape: 'box', size: [0.8, 0.8, 2], softness: 0 });
        volume([0.5, 0.5, 0], { size: [0.8, 0.8, 3], softness: 0 });
        volume([0.5, -0.5, 0], { size: [0.8, 0.8, 3] });
        volume([-0.5, -0.5, 0], { shape: 'box', size: [0.8, 0.8, 2], softness: 0 });
        s.panel({ unlit: true, color: 'black' }, { position: [-0.5, -0.5, 0.5], scale: 1 });
      });
      const out = ((tangent(54) - 0.5) ** 2 + (tangent(48) - 0.5) ** 2) / 0.16;
      const half = 1.5 * Math.sqrt(1 - out);
      expectLight(shot.on(-0.5, 0.5), 1 - Math.exp(-0.8));
      expectLight(shot.on(-0.5, -0.5), 1 - Math.exp(-0.2));
      expectLight(shot.at(54, 15), 1 - Math.exp(-0.8 * half));
      expectLight(shot.at(54, 48), 1 - Math.exp(-0.4 * integral((z) => (1 - out - (z / 1.5) ** 2) ** 2, -half, half)));
      expect(isBlack(shot.on(0, 0))).toBe(true);
    });
  });

  test('fog comes from a world file', async () => {
    const shot = await stage.draw((s) => {
      const nodes = [
        { components: { Fog: { color: 'white', density: 0.1, end: 4 }, Bloom: {}, PassOrder: { skip: ['bloom'] } } },
      ];
      return s.engine.load(new Blob([JSON.stringify({ version: 1, nodes })]), { name: 'mist.world.json' });
    });
    expectLight(shot.on(0, 0), 1 - Math.exp(-0.4));
    expect(await stage.read((s) => s.graphics.passes)).toEqual(['scene', 'output']);
  });

  test('all is drawn again on a new stage, with samples and ranges of depth', async () => {
    await stage.open({ antialias: true, features: { reversedDepth: 0 } });
    const before = await stage.draw((s) => {
      s.camera.set(s.Camera, { projection: 'perspective', near: 0.01, far: 1e6 });
      s.panel({ unlit: true, color: 'red' }, { position: [0, -2e4, -1e4], scale: 4e4 });
      s.world.spawn(
        { position: [0, 2, 0] },
        s.Fog({ color: 'blue', density: 1e-4 }),
        s.Halo({ color: 'lime' }),
        s.Bloom(),
      );
    });
    expectLight(before.at(32, 32), [Math.exp(-1), 0, 1 - Math.exp(-1)]);
    expect(before.share(([, green]) => green > 100)).toBeGreaterThan(0);
    const after = await stage.draw((s) => Object.assign(s.graphics, { quality: 'medium' }) && null);
    expect(after.difference(before, 0)).toBe(0);
    await stage.open();
  });

  test('fog lies on impostors as on their meshes', async () => {
    await stage.open({ lod: true });
    await stage.read(plantGrove, { surface: { unlit: true } });
    const shot = await stage.draw((s) => s.world.spawn({}, s.Fog({ color: 'blue', density: 100 })));
    expect(await stage.read((s) => s.graphics.stats.trianglesDrawn)).toBe(96);
    expect(shot.share(([red, green, blue]) => red + green === 0 && blue === 255)).toBe(1);
    await stage.open();
  });

  describe('light shafts', () => {
    test("scatter the sun's light, but for what is in shadow", async () => {
      const shot = await stage.draw((s) => {
        s.panel({ unlit: true, color: 'black' }, { position: [0, 0, -1], scale: 4 });
        const roof = s.Mesh({ geometry: s.box(2, 0.1, 3), material: s.material({ unlit: true }) });
        s.world.spawn({ position: [-1, 1.5, 2] }, roof);
        s.sun(10, [0, 1, 1e-4], { shadows: true });
        s.world.spawn({}, s.LightShafts({ density: 0.1, anisotropy: 0 }));
      });
      const mean = (left) =>
        Array.from({ length: 256 }, (_, i) => toLinear(shot.at(left + (i % 16), 24 + (i >> 4))[0])).reduce(
          (a, b) => a + b,
        ) / 256;
      expect(mean(40)).toBeCloseTo(6 / (4 * Math.PI), 1.7);
      expect(mean(8)).toBeCloseTo(3 / (4 * Math.PI), 1.7);
    });

    test("show a spot's cone", async () => {
      const shot = await stage.draw((s) => {
        const spot = s.Light({ type: 'spot', intensity: 30, innerAngle: 0.3, outerAngle: 0.5 });
        s.world.spawn({ position: [0, 1, 0] }, spot).lookAt([0, -1, 1e-6]);
        s.world.spawn({}, s.LightShafts({ density: 0.1, anisotropy: 0.3 }));
      });
      for (const [column, row] of [
        [32, 32],
        [40, 50],
      ]) {
        const [x, y] = [tangent(column), 1 + tangent(row)];
        const scattered = (z) => {
          const distance = Math.hypot(x, y, z);
          const cone = Math.min(Math.max((y / distance - Math.cos(0.5)) / (Math.cos(0.3) - Math.cos(0.5)), 0), 1);
          const phase = (1 - 0.09) / (4 * Math.PI * (1.09 - (0.6 * z) / distance) ** 1.5);
          return (0.1 * 30 * cone ** 2 * phase) / distance ** 2;
        };
        expectLight(shot.at(column, row), integral(scattered, -3, 3));
      }
      expect(isBlack(shot.on(0.8, 0))).toBe(true);
      const scoped = await stage.draw((s) => s.world.query(s.Light)[0].set(s.Light, { scope: s.camera }));
      expect(scoped.share(isBlack)).toBe(1);
    });
  });

  test('a halo fades by the share of its source that is hidden', async () => {
    const whole = await stage.draw((s) => {
      s.world.spawn({}, s.Light({ color: [1, 0.5, 0] }), s.Halo({ radius: 1, source: 0.1, intensity: 2 }));
      s.blind = s.panel({ unlit: true, color: 'black' }, { position: [-3, 0, 1] });
    });
    const [red, green, blue] = whole.on(0.3, 0).map(toLinear);
    expect([red > 0.1, blue]).toEqual([true, 0]);
    expect(green / red).toBeCloseTo(0.5, 1);
    const half = await stage.draw((s) => s.blind.setPosition(-1, 0, 1));
    expect(Math.abs(toLinear(half.on(0.3, 0)[0]) / red - 0.5)).toBeLessThan(0.08);
    // It spills over the edge of what hides it.
    expect(half.at(22, 32)).toEqual(half.at(41, 32));
    expect((await stage.draw((s) => s.blind.setPosition(0, 0, 1))).share(isBlack)).toBe(1);
  });

  test("a flare's ghosts lie on the line from the light through the middle", async () => {
    const shot = await stage.draw((s) => {
      s.camera.set(s.Camera, { projection: 'perspective', fov: 60 });
      s.sun(1, [0.3, 0.3, -1]).add(s.Halo({ radius: 0.1, flare: 4 }));
    });
    expect(shot.share((colour, x, y) => !isBlack(colour) && x < 24 && y > 40)).toBeGreaterThan(0.01);
    expect(shot.share((colour, x, y) => !isBlack(colour) && Math.abs(x + y - 63) > 14)).toBe(0);
  });

  test('bloom spreads its share of the light above the threshold, and no other', async () => {
    const shot = await stage.draw((s) => {
      s.panel({ color: 'black', emissive: 'red', emissiveIntensity: 5 }, { scale: 0.25 });
      s.panel({ unlit: true, color: 'lime' }, { position: [0.8, 0.8, 0], scale: 0.25 });
      s.environment.set(s.Environment, { exposure: 1 });
      s.world.spawn({}, s.Bloom({ intensity: 0.2, threshold: 1, radius: 0.3 }));
    });
    expect(await stage.read((s) => s.graphics.passes)).toEqual(['scene', 'bloom', 'output']);
    // Three Gaussians, over a square 8 pixels wide whose excess is 4.
    const variances = [0.71 ** 2, 0.71 ** 2 + 2.13 ** 2, 0.71 ** 2 + 2.13 ** 2 + 6.4 ** 2];
    const along = (at, variance) =>
      integral((x) => Math.exp(-((at - x) ** 2) / 2 / variance), -4, 4) / Math.sqrt(2 * Math.PI * variance);
    const glow = (at) => variances.reduce((sum, v) => sum + ((0.2 * 4) / 3) * along(at, v) * along(0.5, v), 0);
    for (const x of [42, 46]) expectLight(shot.at(x, 32), [glow(x - 31.5), 0, 0], 4);
    expect(shot.on(0.6, 0.8)[1]).toBe(0);
  });

  test('ambient occlusion darkens a corner, and leaves what is flat', async () => {
    const plain = await stage.draw((s) => {
      s.camera.set(s.Camera, { projection: 'perspective', fov: 40 });
      const glowing = { color: 'black', emissive: [0.5, 0.5, 0.5] };
      for (const turn of [-1, 1]) s.panel(glowing, { scale: 20 }).rotateY((turn * Math.PI) / 4);
    });
    const shaded = await stage.draw((s) => s.world.spawn({}, s.AmbientOcclusion({ radius: 0.6 })));
    expect(toLinear(shaded.at(32, 32)[0])).toBeLessThan(0.42);
    for (const x of [0, 10, 54, 63]) expect(shaded.at(x, 20)).toEqual(plain.at(x, 20));
  });

  test.each([
    ['Fog', { density: 0.2, height: 1 }],
    ['FogVolume', { size: [3, 2, 3] }],
    ['LightShafts', { density: 0.1 }],
    ['Halo', { radius: 2, flare: 4 }],
    ['Bloom', { intensity: 1, radius: 0.3 }],
    ['AmbientOcclusion', { radius: 0.6, intensity: 2 }],
  ])('%s is the same in two adjoining off-axis views as in one', async (name, values) => {
    const without = await stage.draw((s) => {
      s.camera.set(s.Camera, { projection: 'perspective', fov: 60 });
      const block = (position, size, surface) =>
        s.world.spawn({ position }, s.Mesh({ geometry: s.box(...size), material: s.material(surface) }));
      block([0, 0, -0.5], [5, 5, 0.2], { color: 'gray' });
      block([0.6, -1, 0], [1, 2, 0.8], { color: 'gray' });
      block([0.35, 1, 0], [0.4, 0.4, 0.1], { emissive: 'orange', emissiveIntensity: 6 });
      s.sun(3, [-0.2, 0.3, 1], { shadows: true });
    });
    const whole = await stage.draw(
      (s, [name, values]) => s.world.spawn({ position: [0.5, 0.6, 1] }, s[name](values)),
      [name, values],
    );
    const halves = await stage.draw((s) => {
      const edge = Math.tan(Math.PI / 6);
      const half = (index) => ({
        viewport: [index / 2, 0, 0.5, 1],
        frustum: { left: (index - 1) * edge, right: index * edge, bottom: -edge, top: edge },
      });
      s.engine.observer.setViews([half(0), half(1)]);
    });
    expect(whole.difference(without, 4)).toBeGreaterThan(0.01);
    expect(halves.difference(whole, 4)).toBeLessThan(0.002);
  });
});
