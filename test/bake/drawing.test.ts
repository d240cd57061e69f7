import { expect, test } from 'vitest';
import { expectLight, onBothBackends, toLinear } from '../render/stage.ts';

const CHALK = { specular: 0, roughness: 1 };

onBothBackends((stage) => {
  test('a lightmap shows its shadow, dims live, and takes live light on top', async () => {
    const baked = await stage.draw(async (s, chalk) => {
      s.panel(chalk);
      s.panel({ color: [0, 0, 0] }, { scale: 0.5, position: [0.5, 0, 1] });
      s.environment.set(s.Environment, { studio: false });
      s.lamp = s.sun(Math.PI * Math.SQRT1_2, [1, 0, 1], { bake: 'dimmable' });
      await s.bake(s.engine, { quality: 'draft', texel: 0.05 });
    }, CHALK);
    expectLight(baked.on(0, 0.7), 0.5);
    expectLight(baked.on(-0.5, 0), 0);
    const dimmed = await stage.draw((s) => {
      s.lamp.set(s.Light, { color: [1, 0.5, 0] });
      s.environment.set(s.Environment, { exposure: 0.5 });
      s.sun(Math.PI, [0, 0, 1], { color: [0, 0, 1], bake: 'live' });
    });
    expectLight(dimmed.on(0, 0.7), [0.25, 0.125, 0.5]);
    expectLight(dimmed.on(-0.5, 0), [0, 0, 0.5]);
    await stage.draw((s) => s.lamp.setPosition(2, 0, 1));
    expect(await stage.takeWarnings()).toEqual(['stale-bake']);
  });

  test('backs, vertices and what moves are lit, in few draws', async () => {
    const shot = await stage.draw(async (s, chalk) => {
      s.environment.set(s.Environment, { studio: false });
      // A glowing room, in which the irradiance is π/2 everywhere.
      const walls = s.material({ color: [0, 0, 0], emissive: [0.5, 0, 0], doubleSided: true });
      s.world.spawn({}, s.Mesh({ geometry: s.box(12), material: walls }), s.Baking({ mode: 'probes' }));
      s.panel({ ...chalk, doubleSided: true }, { scale: 0.3, position: [-0.7, 0.5, 0] }).rotateY(Math.PI);
      s.panel(chalk, { scale: 0.3, position: [0, 0.5, 0] }).add(s.Baking({ mode: 'vertices' }));
      s.panel(chalk, { scale: 0.3, position: [0.7, 0.5, 0] }).add(s.Baking({ mode: 'moving' }));
      const tile = s.Mesh({ geometry: s.square(), material: s.material(chalk) });
      for (let i = 0; i < 20; i++) s.world.spawn({ scale: 0.1, position: [i / 10 - 0.95, -0.5, 0] }, tile);
      s.sun(Math.PI / 4, [0, 0, 1], { color: [0, 1, 0], bake: 'live' });
      await s.bake(s.engine, { quality: 'draft', texel: 0.05, samples: 512 });
      walls.set({ unlit: true });
    }, CHALK);
    for (const [x, y] of [
      [-0.7, 0.5],
      [0, 0.5],
      [0.7, 0.5],
      [0.35, -0.5],
    ])
      expectLight(shot.on(x, y), [0.5, 0.25, 0], 4);
    expect(await stage.read((s) => s.graphics.stats.drawCalls)).toBe(5);
  });

  test('the baked studio is about as bright as the live one, and ignores exposure', async () => {
    await stage.open({ studio: true });
    const live = await stage.draw((s, chalk) => {
      s.panel(chalk);
      s.environment.set(s.Environment, { exposure: 0.1 });
    }, CHALK);
    const baked = await stage.draw((s) =>
      s.bake(s.engine, { quality: 'draft', texel: 0.2, samples: 256 }).then(() => {}),
    );
    expect(Math.abs(toLinear(baked.centre[0]) / toLinear(live.centre[0]) - 1)).toBeLessThan(0.1);
  });
}, 'test/bake/kit.ts');
