import { expect, test } from 'vitest';
import { onBothBackends, toLinear } from '../render/stage.ts';
import { colourDistance } from '../support/pixels.ts';

const DEGREE = Math.PI / 180;

onBothBackends((stage) => {
  test("a pole's noon shadow is its height times the tangent of latitude less declination", async () => {
    for (const latitude of [60, -15]) {
      const shot = await stage.draw((s, latitude) => {
        // At the June solstice the sun crosses the meridian two minutes after mean noon.
        s.node ??= s.sky({ date: '2026-06-21T12:02' });
        s.node.set(s.Sky, { latitude });
        s.floor ??= s.ground(20);
        // Black, so that from above it counts as shadow.
        s.pole ??= s.world.spawn(
          { position: [0, 1, 0] },
          s.Mesh({ geometry: s.box(0.3, 2, 0.02), material: s.material({ color: 'black' }) }),
        );
        s.lookDown(4);
      }, latitude);
      const [left, bottom, right, top] = shot.extent(([red]) => red < 0.6 * shot.on(0.8, 0)[0]).map((edge) => 2 * edge);
      const northwards = 2 * Math.tan((latitude - 23.44) * DEGREE);
      // A pixel is 1/16 m.
      expect(Math.abs((latitude > 0 ? top : bottom) - northwards)).toBeLessThan(0.07);
      expect(right - left).toBeLessThan(0.45);
    }
  });

  test('the sky and the ground show the light that code is told of, from noon to night, with no shader built', async () => {
    await stage.draw((s) => {
      s.sky({ latitude: 30 });
      s.ground(100);
      s.lookAlong([0, 0.2, -1], 90);
    });
    const programs = () => stage.read(({ graphics }) => graphics.renderer.info.memory.programs);
    const before = await programs();
    for (const time of ['12:00', '17:30', '18:10', '23:00']) {
      const shot = await stage.draw((s, date) => {
        s.skies.setDate(date);
        s.skies.node.set(s.Sky, { stars: 0 });
      }, `2026-03-02T${time}`);
      const { sky, ground } = await stage.read(({ skies, three }) => ({
        sky: skies
          .color(new three.Vector3(0, 0.5, -1).applyAxisAngle({ x: 1, y: 0, z: 0 }, Math.atan(0.2)).toArray())
          .map((c) => c * skies.exposure),
        ground: (0.3 * skies.illuminance * skies.exposure) / Math.PI,
      }));
      for (const [channel, drawn] of shot.on(0, 0.5).entries())
        expect(Math.abs(Math.log(toLinear(drawn) / sky[channel])), time).toBeLessThan(0.25);
      const [red, green, blue] = shot.on(0, -0.9).map(toLinear);
      expect(Math.abs(Math.log((0.2126 * red + 0.7152 * green + 0.0722 * blue) / ground)), time).toBeLessThan(0.25);
    }
    await stage.draw((s) => void s.world.spawn({}, s.CloudLayer()));
    expect(await programs()).toBe(before);
  });

  test('a low sun is mostly seen where code says that it is clear of cloud', async () => {
    await stage.draw((s) => {
      s.sky({ date: '2026-06-21T18:45', discScale: 4 });
      s.world.spawn({}, s.CloudLayer({ cover: 0.3 }));
      s.lookAlong(s.skies.sun.direction, 1);
    });
    let agreed = 0;
    for (let i = 0; i < 40; i++) {
      const shot = await stage.draw((s, i) => void s.camera.setPosition(1700 * i, 2, 2900 * i), i);
      const { visible } = await stage.read((s) => s.skies.sight('sun', s.camera.worldPosition));
      if (visible === Math.min(...shot.centre) > 240) agreed++;
    }
    expect(agreed).toBeGreaterThanOrEqual(29);
  });

  test.each([
    ['10:00', 0.5],
    ['17:55', 0.25],
  ])(
    'clouds shade the ground at %s just where code says that the sun is hidden, far from the origin too',
    async (...given) => {
      const shot = await stage.draw((s, [time, cover]) => {
        s.sky({ date: `2026-06-21T${time}` });
        s.world.spawn({}, s.CloudLayer({ cover, size: 800, offset: [300, 70] }));
        s.ground(8000).setPosition(4e6, 0, -3e6);
        s.lookDown(4000, 100, [4e6, -3e6]);
      }, given);
      const clear = await stage.read(({ skies }) =>
        Array.from(
          { length: 256 },
          (_, i) =>
            skies.sight('sun', [4e6 + ((i % 16) * 4 - 31.5) * 62.5, 1, -3e6 + ((i >> 4) * 4 - 31.5) * 62.5]).clear,
        ),
      );
      const reds = (passes) =>
        clear.flatMap((share, i) => (passes(share) ? shot.at((i % 16) * 4, (i >> 4) * 4)[0] : []));
      const [sunny, shaded] = [reds((share) => share > 0.9), reds((share) => share < 0.1)];
      expect(Math.min(sunny.length, shaded.length)).toBeGreaterThan(30);
      expect(Math.min(...sunny)).toBeGreaterThan(Math.max(...shaded) + 20);
    },
  );

  test('two off-axis views meet as one, in sky, cloud and haze', async () => {
    const whole = await stage.draw((s) => {
      s.sky({ haze: 4 });
      s.world.spawn({}, s.CloudLayer({ cover: 0.5 }));
      s.ground(1e5, [0, 0, 0]);
      s.lookAlong([0, 0.3, -1], 90).setPosition(0, 600, 0);
    });
    const halves = await stage.draw((s) =>
      s.engine.observer.setViews(
        [0, 1].map((i) => ({ viewport: [i / 2, 0, 0.5, 1], frustum: { left: i - 1, right: i, bottom: -1, top: 1 } })),
      ),
    );
    expect(halves.difference(whole, 6)).toBeLessThan(0.01);
    // Black ground pales with distance.
    expect(whole.on(0, -0.36)[2]).toBeGreaterThan(whole.on(0, -0.95)[2] + 30);
    expect(whole.share(([red, , blue], _, y) => y < 30 && red > 0.85 * blue)).toBeGreaterThan(0.05);
  });

  test('a waxing half moon is lit on the right in the north, and on the left in the south', async () => {
    for (const latitude of [50, -40]) {
      const shot = await stage.draw((s, latitude) => {
        s.node ??= s.sky({ date: '2026-01-25T19:00' });
        s.node.set(s.Sky, { latitude });
        s.lookAlong(s.skies.moon.direction, 1);
      }, latitude);
      const [lit, dark] = [0.25, -0.25].map((x) => shot.on(x * Math.sign(latitude), 0)[0]);
      expect(lit).toBeGreaterThan(dark + 15);
      // Its radius is a quarter of a degree.
      expect(
        colourDistance(shot.on(0.7 * Math.sign(latitude), 0), shot.on(-0.7 * Math.sign(latitude), 0)),
      ).toBeLessThan(6);
    }
  });

  test('the pole star stands within a degree of north, as high as the latitude', async () => {
    const shot = await stage.draw((s) => {
      s.sky({ latitude: 40, date: '2026-01-18T23:00' });
      s.lookAlong([0, Math.tan((40 * Math.PI) / 180), -1], 4);
    });
    const [left, bottom, right, top] = shot.extent(([red]) => red > 130);
    // Its declination is 89.37 degrees.
    expect(Math.hypot(left + right, bottom + top)).toBeCloseTo(0.63, 1);
  });

  test('a dome shows its image over the background, north in the middle, and turns', async () => {
    const shot = await stage.draw((s) => {
      const sides = [
        [255, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
        [0, 0, 0, 0],
      ];
      s.environment.set(s.Environment, { background: '#808080' });
      s.dome = s.world.spawn({}, s.SkyDome({ image: s.image([sides.map(() => [255, 255, 255]), sides]) }));
      s.lookAlong([0, 0, -1], 120);
    });
    expect([shot.on(-0.5, 0.2), shot.on(0.5, 0.2), shot.on(0, 0.9)]).toEqual([
      [0, 255, 0],
      [0, 0, 255],
      [255, 255, 255],
    ]);
    const turned = await stage.draw((s) => void s.dome.set(s.SkyDome, { rotation: Math.PI / 2 }));
    expect(turned.on(-0.5, 0.2)).toEqual([0, 0, 255]);
    for (const behind of [turned.on(0.5, 0.2), turned.on(0, -0.5)])
      expect(colourDistance(behind, [128, 128, 128])).toBeLessThan(2);
  });

  test('a mirror shows the sky, and fog and glass darken with it', async () => {
    const noon = await stage.draw((s) => {
      s.sky({ date: '2026-01-18T12:00', stars: 0 });
      s.world.spawn({}, s.CloudLayer({ cover: 0.1 }));
      s.world.spawn({}, s.Fog({ density: 0.01, end: 50 }));
      s.world.spawn({ position: [-2, 4, -4] }, s.Portal({ size: [2, 2], mirror: true }));
      s.panel({ transmission: 1, roughness: 0 }, { position: [2, 4, -4] });
      s.lookAlong([0, 0, -1], 90);
    });
    const night = await stage.draw((s) => s.skies.setDate('2026-01-18T23:00'));
    for (const x of [-0.5, 0, 0.5]) {
      expect(noon.on(x, 0.5)[2]).toBeGreaterThan(120);
      expect(Math.max(...night.on(x, 0.5))).toBeLessThan(70);
    }
  });

  test('a sky leaves other sectors alone, and leaves nothing behind when it goes', async () => {
    const plain = await stage.draw((s) => {
      s.room = s.world.spawn({}, s.Sector());
      s.panel({ color: 'tomato' }, { scale: 1, parent: s.room });
      s.panel({ color: 'tomato' }, { scale: 1 });
    });
    const outside = await stage.draw((s) => void s.sky({}));
    expect(outside.difference(plain)).toBeGreaterThan(0.9);
    expect((await stage.draw((s) => void s.camera.setParent(s.room))).difference(plain, 1)).toBe(0);
    const after = await stage.draw((s) => {
      s.camera.setParent(null);
      s.skies.node.destroy();
    });
    expect(after.difference(plain, 1)).toBe(0);
  });
}, 'test/nature/sky-kit.ts');
