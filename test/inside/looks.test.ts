import { expect, test } from 'vitest';
import { expectExtent, expectLight, isBlack, isLit, onBothBackends, toLinear } from '../render/stage.ts';

const isGreen = ([r, g]) => g > 200 && r < 60;

onBothBackends((stage) => {
  test('an outline lies around the silhouette, as wide as asked, and goes with its override', async () => {
    const shot = await stage.draw((s) => {
      s.parts = [
        s.solid(s.sphere(0.3), 'red', { position: [-0.5, 0, 0] }),
        s.panel({ unlit: true, color: 'red' }, { position: [0.5, 0, 0], scale: 0.5 }),
      ];
      for (const part of s.parts) part.override(s.Look, { outline: 'lime', outlineWidth: 4 });
    });
    expectExtent(shot.extent(isGreen), [-0.925, -0.425, 0.875, 0.425]);
    for (const x of [-0.76, -0.5, 0.3, 0.7]) expectLight(shot.on(x, 0), [1, 0, 0]);
    for (const [x, y] of [
      [-0.75, 0.25],
      [0.82, 0.32],
      [0.18, 0],
    ])
      expectLight(shot.on(x, y), [0, 1, 0]);
    const plain = await stage.draw((s) => {
      for (const part of s.parts) part.clearOverride(s.Look);
    });
    expect(plain.share(isGreen)).toBe(0);
  });

  test('X-ray shows what is inside, and is densest at the rim', async () => {
    const shot = await stage.draw((s) => {
      const body = s.solid(s.sphere(0.9), 'red').add(s.Look({ xray: true }));
      s.solid(s.box(0.4), 'blue', { parent: body }).add(s.Look({ xray: false }));
    });
    expectLight(shot.centre, [0.08, 0, 0.92]);
    const facing = Math.sqrt(1 - (26.5 / 32 / 0.9) ** 2);
    expect(toLinear(shot.at(58, 32)[0])).toBeCloseTo(0.08 + 0.62 * (1 - facing) ** 2, 1);
  });

  if (stage.backend === 'webgpu') return;

  test('edges mark the creases that are seen, and not the diagonals', async () => {
    const shot = await stage.draw((s) => {
      s.environment.set(s.Environment, { background: 'white' });
      s.solid(s.box(1), 'white')
        .add(s.Look({ edges: true }))
        .rotateY(Math.PI / 6);
    });
    const dark = Array.from({ length: 64 }, (_, x) => x).filter((x) => shot.at(x, 28)[0] < 100);
    const [cos, sin] = [Math.cos(Math.PI / 6), Math.sin(Math.PI / 6)];
    expect(dark).toEqual([-cos - sin, sin - cos, cos + sin].map((x) => Math.floor(32 + 16 * x)));
  });

  test('isolating a part hides the rest, until it goes', async () => {
    const shot = await stage.draw((s) => {
      s.solid(s.box(1.5), 'red');
      s.group = s.world.spawn({}).override(s.Look, { isolate: true });
      s.solid(s.box(0.5), 'blue', { parent: s.group });
    });
    expectExtent(shot.extent(isLit), [-0.25, -0.25, 0.25, 0.25]);
    expect(isBlack(shot.on(0.5, 0))).toBe(true);
    expectLight((await stage.draw((s) => s.group.destroy())).centre, [1, 0, 0]);
  });

  test('caps, edges and outlines follow a morph', async () => {
    const shot = await stage.draw((s) => {
      const { positions, normals, indices } = s.box(0.5).values;
      const morphs = [{ name: 'right', positions: positions.map((_, i) => (i % 3 === 0 ? 0.5 : 0)) }];
      s.solid(s.geometry({ positions, normals, indices, morphs }), 'red')
        .add(s.Morph({ weights: [1] }))
        .add(s.Look({ outline: 'lime', edges: true }));
      s.world.spawn({ position: [0, 0, 0.1] }, s.Cut());
    });
    expectLight(shot.on(0.5, 0), [1, 0, 0]);
    expectExtent(shot.extent(isLit), [0.1875, -0.3125, 0.8125, 0.3125]);
  });
}, 'test/inside/kit.ts');
