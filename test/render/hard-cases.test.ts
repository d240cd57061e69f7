import { expect, test } from 'vitest';
import { expectExtent, expectLight, isBlack, isLit, onBothBackends } from './stage.ts';

/** A wall, and a square out of view whose shadow covers the middle half of the picture. */
const shadedWall = (s, { wall, eye, lens }) => {
  s.camera.setPosition(0, 0, eye).set(s.Camera, { far: 1e5, ...lens });
  s.panel({ roughness: 1 }, { scale: wall });
  s.panel({}, { position: [0, 2, 2], scale: 1 });
  s.sun(3, [0, 1, 1], { shadows: true });
};
const fovAt = (eye: number) => ({ projection: 'perspective', fov: (Math.atan(1 / eye) * 360) / Math.PI });

onBothBackends((stage) => {
  test.each([
    ['an orthographic view from 500 m', { wall: 1000, eye: 500 }],
    ['a long lens from 200 m', { wall: 1000, eye: 200, lens: fovAt(200) }],
    ['a wall 100 km wide', { wall: 1e5, eye: 3, lens: fovAt(3) }],
  ])('a sun shadow is sharp and in place with %s', async (_name, scene) => {
    expectExtent((await stage.draw(shadedWall, scene)).extent(isBlack), [-0.5, -0.5, 0.5, 0.5], 2);
  });

  test('a mesh 1,000 km away leaves near shadows as they were', async () => {
    const before = await stage.draw(shadedWall, { wall: 10, eye: 3, lens: fovAt(3) });
    const after = await stage.draw((s) => s.panel({}, { position: [0, 1e6, 1e6 - 1000] }));
    expect(after.difference(before, 8)).toBeLessThan(0.05);
    expectLight(
      after.on(0.8, 0.8),
      before.on(0.8, 0.8).map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4),
    );
  });

  test('a point light 100 m away casts a sharp shadow', async () => {
    const shot = await stage.draw((s) => {
      s.panel({ roughness: 1 }, { scale: 3 });
      s.panel({}, { position: [0, 2, 2], scale: 1 });
      s.world.spawn({ position: [0, 70, 70] }, s.Light({ intensity: 30_000, shadows: true }));
    });
    expectExtent(shot.extent(isBlack), [-0.515, -0.515, 0.515, 0.515], 1.5);
  });

  test('a mesh that is edited while hidden shows the edit', async () => {
    await stage.draw((s) => {
      s.square1 = s.panel({ unlit: true, color: 'red' }, { scale: 1 });
    });
    expect((await stage.draw((s) => void Object.assign(s.square1, { visible: false }))).share(isLit)).toBe(0);
    await stage.draw((s) => {
      const { geometry, material } = s.square1.get(s.Mesh);
      geometry.set({ positions: geometry.values.positions.map((value) => value / 2) });
      material.set({ color: 'lime', opacity: 0.5 });
    });
    const shot = await stage.draw((s) => void Object.assign(s.square1, { visible: true }));
    expectExtent(shot.extent(isLit), [-0.25, -0.25, 0.25, 0.25]);
    expectLight(shot.centre, [0, 0.5, 0]);
  });

  test('odd amounts of features still draw rightly', async () => {
    await stage.open({ features: { shadowSize: 1000, anisotropy: 0 } });
    await stage.read(
      (s) => void s.panel({ colorMap: s.image([[[255, 255, 255]]], { filter: 'linear' }), roughness: 1 }),
    );
    expectExtent(
      (await stage.draw(shadedWall, { wall: 1.9, eye: 3, lens: fovAt(3) })).extent(isBlack),
      [-0.5, -0.5, 0.5, 0.5],
      2,
    );
    expect(await stage.read((s) => s.graphics.features.shadowSize)).toBe(512);
  });

  test('zero tangents, and anisotropy with no texture coordinates, are lit', async () => {
    const shot = await stage.draw((s) => {
      s.panel({ normalMap: s.image([[[128, 128, 255]]]) }, { position: [-1, 0, 0] }, { tangents: Array(16).fill(0) });
      s.panel({ anisotropy: 1 }, { position: [1, 0, 0] }, { uvs: null });
      s.sun(2);
    });
    expect(shot.share(isLit)).toBe(1);
  });

  test('a canvas that the page resizes itself is still drawn whole', async () => {
    await stage.open();
    await stage.draw((s) => s.panel({ unlit: true }, { scale: 20 }));
    const shot = await stage.draw(({ graphics: { canvas } }) => {
      Object.assign(canvas.style, { width: '100px', height: '80px' });
      Object.assign(canvas, { width: 100, height: 80 });
    });
    expect([shot.width, shot.height, shot.share(isLit)]).toEqual([100, 80, 1]);
  });

  test('an offscreen canvas takes the size that it is given', async () => {
    const size = await stage.read(async (s, backend) => {
      const canvas = new OffscreenCanvas(32, 32);
      const engine = await s.createEngine({ plugins: [s.renderer({ canvas, backend })] });
      engine.step();
      Object.assign(canvas, { width: 48, height: 16 });
      engine.step();
      engine.dispose();
      return [canvas.width, canvas.height];
    }, stage.backend);
    expect(size).toEqual([48, 16]);
  });

  test('the loop keeps drawing while slow systems edit textures in every frame', async () => {
    const drawn = await stage.read(async (s) => {
      const pixels = { width: 1024, height: 1024, data: new Uint8Array(4 << 20) };
      const images = Array.from({ length: 8 }, () => s.texture({ pixels }));
      for (const colorMap of images) s.panel({ unlit: true, colorMap }, { scale: 0.1 });
      await s.engine.ready();
      const before = s.graphics.stats.frames;
      const off = s.engine.on('update', () => images.map((image) => image.set({ pixels })));
      s.engine.start();
      for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
      s.engine.stop();
      off();
      return s.graphics.stats.frames - before;
    });
    expect(drawn).toBeGreaterThan(0);
  });

  test('a light follows its moving parent, and goes out when that is hidden', async () => {
    const lit = await stage.draw((s) => {
      s.panel({ roughness: 1 });
      s.arm = s.world.spawn();
      s.world.spawn({ parent: s.arm, position: [-0.5, 0, 0.2] }, s.Light({ range: 0.4 }));
    });
    const moved = await stage.draw((s) => void s.arm.setPosition(1, 0, 0));
    expect([lit.on(-0.5, 0), lit.on(0.5, 0), moved.on(-0.5, 0), moved.on(0.5, 0)].map(isLit)).toEqual([
      true,
      false,
      false,
      true,
    ]);
    expect((await stage.draw((s) => void Object.assign(s.arm, { visible: false }))).share(isLit)).toBe(0);
  });
});
