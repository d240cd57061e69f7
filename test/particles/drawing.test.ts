import { expect, test } from 'vitest';
import { expectExtent, expectLight, isBlack, isLit, onBothBackends, toLinear } from '../render/stage.ts';

onBothBackends((stage) => {
  test('a particle has the size, colour and opacity that its curves give at its age', async () => {
    const shot = await stage.draw((s) => {
      const overLife = [
        { at: 0, size: 0.5, color: [1, 0, 0] },
        { at: 0.5, opacity: 1 },
        { at: 1, size: 2.5, color: [0, 0, 1], opacity: 0 },
      ];
      s.environment.set(s.Environment, { exposure: 0.01, toneMapping: 'agx' });
      s.speck({ age: 0.75, size: 0.5, intensity: 2, overLife }, { position: [0.25, -0.25, 0] });
    });
    expectExtent(shot.extent(isLit), [-0.25, -0.75, 0.75, 0.25]);
    expectLight(shot.on(0.25, -0.25), [0.25, 0, 0.75], 12);
  });

  test('particles that are out stay in sight when an edit would no longer take any so far', async () => {
    const shot = await stage.draw(async (s) => {
      const node = s.speck({ life: 9, speed: 20, size: 0.5 }, { position: [0, -20, 0] });
      await s.engine.ready();
      s.engine.step(1);
      node.set(s.Emitter, { speed: 0 });
      s.engine.step(1 / 60);
    });
    expect(isLit(shot.on(0, 1 / 3))).toBe(true);
  });

  test("the black of a picture's clear texels does not darken its edges", async () => {
    const shot = await stage.draw(async (s) => {
      const canvas = new OffscreenCanvas(4, 4);
      Object.assign(canvas.getContext('2d'), { fillStyle: 'white' }).fillRect(0, 0, 2, 2);
      const bytes = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
      s.environment.set(s.Environment, { background: 'white' });
      s.world.spawn({}, s.Sprite({ texture: s.texture({ bytes }), color: [1, 1, 0], height: 2 }));
    });
    expectLight(shot.on(-0.5, 0.5), [1, 1, 0]);
    expectLight(shot.on(0, 0.5), [1, 1, 0.5], 12);
  });

  test('glow adds light, and the rest covers', async () => {
    const shot = await stage.draw((s) => {
      s.panel({ unlit: true, color: [0, 0.4, 0] }, { position: [0, 0, -1] });
      for (const [index, glow] of [0, 0.5, 1].entries())
        s.speck({ size: 0.5, color: [0.3, 0, 0], glow }, { position: [(index - 1) * 0.6, 0, 0] });
    });
    for (const [index, green] of [0, 0.2, 0.4].entries()) expectLight(shot.on((index - 1) * 0.6, 0), [0.3, green, 0]);
  });

  test('particles are drawn from back to front, from either side, and among blended meshes', async () => {
    const build = (s) => {
      // The older is red and nearer to +Z, and the younger blue.
      const bursts = [0, 0.5].map((time) => ({ time, count: 1 }));
      const overLife = [
        { at: 0.4, color: 'blue' },
        { at: 0.6, color: 'red' },
      ];
      s.speck({ age: 0.8, bursts, speed: 1, opacity: 0.5, overLife }).rotateX(Math.PI / 2);
      for (const z of [-2, 2])
        s.panel({ unlit: true, color: 'lime', opacity: 0.5, doubleSided: true }, { position: [0, 0, z] });
    };
    expectLight((await stage.draw(build)).centre, [0.25, 0.5 + 0.0625, 0.125]);
    const behind = await stage.draw((s) => s.camera.setPosition(0, 0, -5).lookAt([0, 0, 0]));
    expectLight(behind.centre, [0.125, 0.5 + 0.0625, 0.25]);
  });

  test.each([false, true])('a soft particle fades as it nears a mesh (antialias %s)', async (antialias) => {
    if (antialias) await stage.open({ antialias });
    const shot = await stage.draw((s) => {
      for (const [index, gap] of [-0.1, 0.25, 0.5, 1.5].entries())
        s.panel({ unlit: true, color: 'black' }, { position: [0, index * 0.5 - 0.75, -gap], scale: [2, 0.5, 1] });
      s.speck({ size: 2, soft: 0.5 });
    });
    for (const [index, share] of [0, 0.15625, 0.5, 1].entries()) expectLight(shot.on(0, index * 0.5 - 0.75), share);
  });

  test('a streak lies along its path, and a flat one lies level', async () => {
    const streak = await stage.draw((s) => {
      s.node = s.speck({ age: 0.5, draw: 'streak', size: 0.125, speed: 2, stretch: 0.25 }, { position: [-0.5, 0, 0] });
      s.node.rotateZ(-Math.PI / 2);
    });
    expectExtent(streak.extent(isLit), [-0.0625, -0.0625, 0.5625, 0.0625]);
    const flat = await stage.draw((s) => {
      s.node.destroy();
      s.speck({ draw: 'flat' });
      s.camera.setPosition(0, 2.5, 2.5 * Math.sqrt(3)).lookAt([0, 0, 0]);
    });
    expectExtent(flat.extent(isLit), [-0.5, -0.25, 0.5, 0.25]);
  });

  test('a flipbook plays over the life, fading from cell to cell', async () => {
    const shot = await stage.draw((s) => {
      const [red, green, blue, black] = [
        [255, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
        [0, 0, 0],
      ];
      const texture = s.image(
        [
          [red, green],
          [blue, black],
        ],
        { mipmaps: false },
      );
      for (const [index, age] of [0, 1 / 6, 2 / 3].entries())
        s.speck({ age, size: 0.5, texture, columns: 2, rows: 2 }, { position: [(index - 1) * 0.6, 0, 0] });
    });
    expectLight(shot.on(-0.6, 0), [1, 0, 0]);
    expectLight(shot.on(0, 0), [0.5, 0.5, 0]);
    expectLight(shot.on(0.6, 0), [0, 0, 1], 8);
  });

  test('lit particles follow the lights and the exposure, and take shadows', async () => {
    const dark = await stage.draw((s) => s.speck({ lit: true, size: 1.8 }));
    expect(isBlack(dark.centre)).toBe(true);
    const lit = await stage.draw((s) => {
      s.environment.set(s.Environment, { exposure: 0.01 });
      s.sun(50 * Math.PI, [0, 0, 1], { shadows: true });
      s.panel({}, { position: [1, 0, 6] });
      // Shadows reach as far as meshes do.
      s.panel({ color: 'black', unlit: true }, { position: [0, 0, -2] });
    });
    expect(isBlack(lit.on(0.5, 0))).toBe(true);
    expect(toLinear(lit.on(-0.1, 0)[0])).toBeCloseTo(0.45, 1);
  });

  test('a mesh particle is lit as the same mesh is, and can point along its path', async () => {
    const shot = await stage.draw((s) => {
      const [geometry, material] = [s.box(0.25, 0.5, 0.25), s.material({ color: [0.8, 0.4, 0.2], roughness: 0.5 })];
      s.sun(2, [1, 1, 2]);
      s.world.spawn({ position: [0, 0.5, 0] }, s.Mesh({ geometry, material }));
      const fields = { draw: 'mesh', geometry, material, texture: null, aligned: true, size: 2, speed: 1, age: 0.5 };
      s.speck(fields, { position: [-0.5, -0.5, 0] }).rotateZ(-Math.PI / 2);
    });
    expectLight(shot.on(0, -0.5), shot.on(0, 0.5).map(toLinear));
    expectExtent(shot.extent(isLit), [-0.5, -0.75, 0.5, 0.75]);
  });

  test('particles show in a mirror and through a portal, and not in another sector or when hidden', async () => {
    const shot = await stage.draw((s) => {
      const beyond = s.world.spawn({}, s.Sector());
      const exit = s.world.spawn({ parent: beyond, position: [50, 0, 0] }).rotateY(Math.PI);
      s.world.spawn({ position: [-0.5, 0.5, 0] }, s.Portal({ exit, size: [0.8, 0.8] }));
      s.world.spawn({ position: [0.5, 0.5, 0] }, s.Portal({ mirror: true, size: [0.8, 0.8] }));
      s.speck({ size: 0.4, color: 'red', soft: 1 }, { parent: beyond, position: [50, 0, -3] });
      s.speck({ size: 0.4, color: 'blue', soft: 1 }, { position: [0.5, 0.5, 8] });
      s.speck({ size: 0.4 }, { parent: beyond, position: [-0.5, -0.5, 0] });
      s.speck({ size: 0.4 }, { position: [0.5, -0.5, 0], visible: false });
    });
    expectLight(shot.on(-0.5, 0.5), [1, 0, 0]);
    expectLight(shot.on(0.5, 0.5), [0, 0, 1]);
    for (const x of [-0.5, 0.5]) expect(isBlack(shot.on(x, -0.5))).toBe(true);
  });

  test('two off-axis views side by side show what one wide view does', async () => {
    const whole = await stage.draw((s) => {
      s.camera.set(s.Camera, { projection: 'perspective', fov: 90 }).setPosition(0.1, 0.8, 1.3);
      s.world.spawn({}, s.ParticleEffect({ preset: 'fire' }));
    });
    const halves = await stage.draw((s) => {
      const half = (side) => ({
        viewport: [side / 2, 0, 0.5, 1],
        frustum: { left: side - 1, right: side, bottom: -1, top: 1 },
      });
      s.engine.observer.setViews([half(0), half(1)]);
    });
    const [r, g, b] = whole.on(-0.08, -0.4);
    expect(r > 240 && g > 130 && b < g).toBe(true);
    expect(halves.difference(whole, 6)).toBeLessThan(0.002);
  });

  test('hundreds of fires take a bounded number of draws, and those out of view none', async () => {
    await stage.draw((s) => {
      s.camera.set(s.Camera, { height: 60 });
      for (let i = 0; i < 300; i++)
        s.world.spawn(
          { position: [(i % 20) * 2 - 20, Math.floor(i / 20) * 2 - 20, -i / 10] },
          s.ParticleEffect({ preset: 'fire' }),
        );
    });
    const { drawCalls, trianglesDrawn } = await stage.read((s) => s.graphics.stats);
    expect(drawCalls).toBeLessThan(64);
    expect(trianglesDrawn).toBeGreaterThan(300 * 100);
    await stage.draw((s) => s.camera.setPosition(500, 0, 5));
    expect(await stage.read((s) => s.graphics.stats.drawCalls)).toBe(0);
  });

  test('a running engine redraws for particles only while some can show', async () => {
    const counts = await stage.read(async (s) => {
      const drawnIn = async (frames) => {
        const before = s.graphics.stats.frames;
        s.engine.start();
        for (let i = 0; i < frames; i++) await new Promise(requestAnimationFrame).then(() => s.graphics.finished());
        s.engine.stop();
        return s.graphics.stats.frames - before;
      };
      const node = s.speck({ life: 100 });
      await s.engine.ready();
      const seen = await drawnIn(6);
      node.setPosition(50, 0, 0);
      s.engine.step(101);
      return [seen, await drawnIn(6)];
    });
    expect(counts[0]).toBeGreaterThan(1);
    expect(counts[1]).toBe(0);
  });

  test('a sprite has its anchor, its aspect and its exact colours, and plays its cells by the clock', async () => {
    const first = await stage.draw((s) => {
      const cells = [
        [200, 60, 20],
        [20, 60, 200],
        [20, 200, 60],
      ];
      const texture = s.image(
        cells.map((color) => [color, color]),
        { mipmaps: false },
      );
      s.environment.set(s.Environment, { toneMapping: 'aces' });
      const fields = { texture, rows: 3, height: 0.25, anchor: [0, 0], frameRate: 2, loop: false };
      s.world.spawn({ scale: 2, position: [-0.5, 0, 0] }, s.Sprite(fields));
    });
    expectExtent(first.extent(isLit), [-0.5, 0, 0.5, 0.5]);
    expect(first.on(0, 0.25)).toEqual([200, 60, 20]);
    expect((await stage.draw((s) => s.engine.step(0.6))).on(0, 0.25)).toEqual([20, 60, 200]);
    expect((await stage.draw((s) => s.engine.step(9))).on(0, 0.25)).toEqual([20, 200, 60]);
  });

  test('a sprite can keep its size in pixels, and show through walls', async () => {
    const shot = await stage.draw((s) => {
      s.camera.set(s.Camera, { projection: 'perspective', fov: 90 });
      s.panel({ unlit: true, color: 'black' }, { scale: 20 });
      for (const onTop of [true, false])
        s.world.spawn(
          { position: [onTop ? 25 : -25, 0, -45] },
          s.Sprite({ texture: s.white, unit: 'px', height: 16, onTop }),
        );
    });
    expectExtent(shot.extent(isLit), [0.25, -0.25, 0.75, 0.25]);
  });

  test('particles come back when the renderer is rebuilt, and go with their plugin', async () => {
    await stage.open();
    await stage.draw((s) => s.speck({ soft: 1 }));
    expectLight((await stage.draw((s) => Object.assign(s.graphics, { quality: 'low' }))).centre, 1);
    expectLight((await stage.draw((s) => s.engine.remove('particles'))).centre, 0);
  });
}, 'test/particles/page.ts');
