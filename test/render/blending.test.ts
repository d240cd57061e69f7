import { expect, test } from 'vitest';
import { expectLight, onBothBackends } from './stage.ts';

onBothBackends((stage) => {
  test('double-sided panes blend in order, whichever side is seen', async () => {
    const shot = await stage.draw((s) => {
      const pane = (color, z) =>
        s.panel({ unlit: true, opacity: 0.5, doubleSided: true, color }, { position: [0, 0, z] });
      pane('blue', -1);
      pane('red', 1).rotateY(Math.PI);
    });
    expectLight(shot.centre, [0.5, 0, 0.25]);
  });

  test('a blended mesh shows its back and then its front, whatever the order of its triangles', async () => {
    const shot = await stage.draw((s) => {
      const positions = [-3, -1, 1, 3, -1, 1, 0, 3, 1, 3, -1, -1, -3, -1, -1, 0, 3, -1];
      const colors = [1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1];
      const material = s.material({ unlit: true, opacity: 0.5, doubleSided: true });
      s.world.spawn({}, s.Mesh({ geometry: s.geometry({ positions, colors }), material }));
    });
    expectLight(shot.centre, [0.5, 0, 0.25]);
    expect(await stage.read((s) => s.graphics.stats.trianglesDrawn)).toBe(2);
  });

  test('the back of a blended pane is lit as its front is', async () => {
    const shot = await stage.draw((s) => {
      s.panel({ opacity: 0.5, doubleSided: true, specular: 0 }, { position: [-1, 0, 0] });
      s.panel({ opacity: 0.5, doubleSided: true, specular: 0 }, { position: [1, 0, 0] }).rotateY(Math.PI);
      s.sun(Math.PI);
    });
    expectLight(shot.on(-0.5, 0), 0.5);
    expectLight(shot.on(0.5, 0), 0.5);
  });

  test('thousands of blended meshes of two batches take a bounded number of draws, nearest slice on top', async () => {
    const shot = await stage.draw((s) => {
      const shapes = [s.box(0.1), s.box(0.11)];
      const [far, near] = ['blue', 'red'].map((color) => s.material({ unlit: true, opacity: 0.5, color }));
      for (let i = 0; i < 2000; i++) {
        const mesh = s.Mesh({ geometry: shapes[i % 2], material: i < 100 ? near : far });
        s.world.spawn({ position: [0, 0, -i / 100] }, mesh);
      }
    });
    expectLight(shot.centre, [1, 0, 0]);
    const { drawCalls, trianglesDrawn } = (await stage.read((s) => s.graphics.stats)) as Record<string, number>;
    expect(trianglesDrawn).toBe(24000);
    expect(drawCalls).toBeLessThanOrEqual(128);
  });
});
