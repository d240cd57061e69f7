import { expect, test } from 'vitest';
import { Pacer } from '../../src/render/pacer.ts';
import { describeWith } from '../support/needs.ts';
import { onBothBackends } from './stage.ts';

onBothBackends((stage) => {
  test('a few moves all over a large world are sent packed, and each lands on its own node', async () => {
    // One square for each pixel, among enough empty nodes to spread them over the whole table.
    await stage.draw((s) => {
      const mesh = s.Mesh({ geometry: s.square(), material: s.material({ unlit: true }) });
      s.cells = Array.from({ length: 64 * 64 }, (_, i) => {
        for (let spare = 0; spare < 5; spare++) s.world.spawn();
        return s.world.spawn({ position: [((i % 64) - 31.5) / 32, (31.5 - (i >> 6)) / 32, 0], scale: 1 / 32 }, mesh);
      });
    });
    const passes = await stage.read((s) => {
      const passesOfStep = () => {
        s.engine.step(0);
        return s.graphics.renderer.info.render.frameCalls;
      };
      const still = passesOfStep();
      for (let i = 0; i < s.cells.length; i += 7) s.cells[i].setScale(1e-4);
      return passesOfStep() - still;
    });
    expect(passes).toBe(1);
    const shot = await stage.draw();
    expect(shot.share(([red], x, y) => red === ((y * 64 + x) % 7 === 0 ? 0 : 255))).toBe(1);
  });

  test('after ready, a frame builds no shader', async () => {
    await stage.open();
    const programs = await stage.read(async (s) => {
      s.panel({ clearcoat: 1 });
      s.panel({ opacity: 0.5 }, { position: [0, 0, 1] });
      s.sun(3, [1, 0, 1], { shadows: true });
      const { memory } = s.graphics.renderer.info;
      const atStart = memory.programs;
      await s.engine.ready();
      const whenReady = memory.programs;
      s.engine.step(0);
      return { built: whenReady - atStart, late: memory.programs - whenReady, drawn: s.graphics.stats.visible };
    });
    expect(programs).toMatchObject({ late: 0, drawn: 2 });
    expect(programs.built).toBeGreaterThanOrEqual(4);
  });

  describeWith('shared', 'a KTX2 texture', () => {
    test('is transcoded, and colours its model', async () => {
      const shot = await stage.draw(async (s) => {
        const path = '/shared/corpus/gltf/cesium/CesiumGltfReader/test/data/CesiumBalloon/CesiumBalloonKTX2.glb';
        (await s.engine.load(path)).setScale(0.1).setPosition(0, -0.8, 0);
        s.sun(3);
      });
      expect(shot.share((colour) => Math.max(...colour) - Math.min(...colour) > 40)).toBeGreaterThan(0.05);
    });
  });
});

test('no more than three frames wait for the GPU', async () => {
  const pacer = new Pacer();
  const finishes = [];
  const frames = [];
  while (!pacer.busy) frames.push(pacer.submitted(new Promise((resolve) => finishes.push(resolve))));
  expect(frames).toHaveLength(3);
  for (const finish of finishes) finish();
  await Promise.all(frames);
  expect(pacer.busy).toBe(false);
});
