import { expect, test } from 'vitest';
import { onBothBackends, toLinear } from '../render/stage.ts';
import { colourDistance } from '../support/pixels.ts';

onBothBackends((stage) => {
  test('snow and wet lie in the open and not under a roof, fog follows its law, and no change builds a shader', async () => {
    const dry = await stage.draw((s) => {
      s.weather = s.world.spawn({}, s.Weather({ visibility: 1e6 }));
      s.tornado = s.world.spawn({ visible: false }, s.Tornado({ radius: 1, height: 9 }));
      s.sun(Math.PI, [0, 1, 0.01]);
      s.environment.set(s.Environment, { studio: false });
      s.ground(40);
      // Above the eye, over the north-east quarter, and far from the origin of its map.
      s.roof = s.world.spawn({ position: [4, 12, -4] }, s.Mesh({ geometry: s.box(8, 0.1, 8) }));
      s.lookDown(8, 9);
    });
    await stage.read((s) => s.engine.precompile());
    const programs = () => stage.read(({ graphics }) => graphics.renderer.info.memory.programs);
    const before = await programs();
    const show = (values) => stage.draw((s, values) => void s.weather.set(s.Weather, values), values);

    const snow = await show({ preset: 'snow' });
    expect(colourDistance(snow.on(0.5, 0.5), dry.on(0.5, 0.5))).toBeLessThan(3);
    for (const [x, y] of [
      [-0.5, 0.5],
      [0.5, -0.5],
    ])
      expect(Math.min(...snow.on(x, y))).toBeGreaterThan(210);
    const moved = await stage.draw((s) => void s.roof.setPosition(-4, 12, -4));
    expect(moved.on(0.5, 0.5)[0] - moved.on(-0.5, 0.5)[0]).toBeGreaterThan(50);
    const wet = await show({ preset: 'rain' });
    expect(colourDistance(wet.on(-0.5, 0.5), dry.on(-0.5, 0.5))).toBeLessThan(3);
    expect(wet.share((color) => colourDistance(color, dry.centre) > 10)).toBeGreaterThan(0.5);

    // Two thicknesses give the fog's own colour away: the second leaves the square of what the first does.
    const [thin, thick, opaque] = [
      await show({ preset: 'clear', visibility: 54 }),
      await show({ visibility: 27 }),
      await show({ visibility: 5 }),
    ];
    const left = (shot) =>
      (toLinear(shot.centre[0]) - toLinear(opaque.centre[0])) / (toLinear(dry.centre[0]) - toLinear(opaque.centre[0]));
    expect(Math.abs(left(thin) - Math.exp((-3 * 9) / 54))).toBeLessThan(0.05);
    expect(Math.abs(left(thick) - Math.exp((-3 * 9) / 27))).toBeLessThan(0.05);

    expect(await programs()).toBe(before);

    await stage.draw((s) => void s.lookAlong([0, -0.2, -1], 70));
    await stage.read((s) => s.engine.precompile());
    const inPerspective = await programs();
    await stage.draw((s) => {
      s.tornado.setPosition(0, 0, -20).visible = true;
      s.weather.set(s.Weather, { preset: 'hail', visibility: null });
      s.engine.get(s.Weathers).strike([0, 0, -900]);
    });
    expect(await programs()).toBe(inPerspective);
  });

  test('rain slants downwind, repeats exactly, and keeps out of shelters and other sectors; a bolt shows', async () => {
    const rain = await stage.draw((s) => {
      s.weather = s.world.spawn({}, s.Weather({ precipitation: 12, windSpeed: 25, visibility: 1e6, lightning: 0 }));
      s.lookAlong([0, 0.3, -1], 25);
      s.camera.set(s.Camera, { far: 30 });
    });
    const isDrop = ([red]) => red > 70;
    expect(rain.share(isDrop)).toBeGreaterThan(0.03);
    // A west wind carries a streak down and to the right.
    const runs = (dx) =>
      rain.share((color, x, y) => x > 3 && x < 60 && y < 60 && isDrop(color) && isDrop(rain.at(x + dx, y + 3)));
    expect(runs(3)).toBeGreaterThan(1.5 * runs(-3));
    const later = await stage.draw((s) => {
      s.engine.step(0.25);
    });
    expect(later.difference(rain, 20)).toBeGreaterThan(0.03);
    const again = await stage.draw((s) => void s.weather.set(s.Weather, { since: 0.25 }));
    expect(again.difference(rain, 0)).toBe(0);

    const roofed = await stage.draw((s) => {
      s.roof = s.world.spawn({ position: [0, 22, 0] }, s.Mesh({ geometry: s.box(70, 1, 70) }));
    });
    const carried = await stage.draw(async (s) => {
      for (let frame = 1; frame <= 4; frame++) {
        s.roof.setPosition(0, 22 + frame / 10, 0);
        s.engine.step(0.1);
      }
    });
    expect([roofed.share(isDrop), carried.share(isDrop)]).toEqual([0, 0]);
    const bolt = await stage.draw((s) => s.engine.get(s.Weathers).strike([0, 0, -1500]));
    expect(bolt.share(([red]) => red > 200)).toBeGreaterThan(0.003);
    const elsewhere = await stage.draw((s) => void s.teleport(s.camera, { sector: s.world.spawn({}, s.Sector()) }));
    expect(elsewhere.share(([red]) => red > 0)).toBe(0);
  });
}, 'test/nature/sky-kit.ts');
