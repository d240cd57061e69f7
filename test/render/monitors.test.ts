import { expect, test } from 'vitest';
import { expectLight, onBothBackends } from './stage.ts';

/** A camera 100 m to the side sees red above green. Its picture is on the right half of the view. */
function monitor(s) {
  s.upper = s.panel({ color: 'red', unlit: true }, { position: [100, 1, 0] });
  s.panel({ color: 'lime', unlit: true }, { position: [100, -1, 0] });
  s.feed = s.blankTexture();
  const lens = s.Camera({ projection: 'orthographic', height: 2 });
  s.spy = s.world.spawn({ position: [100, 0, 5] }, lens, s.CameraTexture({ texture: s.feed, width: 32, height: 32 }));
  s.screen = s.panel({ colorMap: s.feed, unlit: true }, { position: [0.5, 0, 0], scale: 1 });
}

onBothBackends((stage) => {
  test('a texture shows its camera upright, follows edits, and gets its own image back', async () => {
    const shot = await stage.draw(monitor);
    expect([shot.on(0.5, 0.3), shot.on(0.5, -0.3), shot.on(-0.5, 0)]).toEqual([
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 0],
    ]);
    expect(await stage.read((s) => Math.abs(s.engine.observer.origin[0]))).toBeLessThan(1);
    for (const edit of [
      (s) => s.feed.set({ filter: 'nearest' }),
      (s) => s.spy.set(s.CameraTexture, { width: 48, height: 48 }),
    ])
      expect((await stage.draw(edit)).on(0.5, 0.3)).toEqual([255, 0, 0]);
    expect((await stage.draw((s) => s.spy.setPosition(100, -1, 5))).on(0.5, 0.3)).toEqual([0, 255, 0]);
    expect((await stage.draw((s) => s.spy.destroy())).on(0.5, 0.3)).toEqual([0, 0, 0]);
  });

  test('a surface looks the same straight, on a monitor and in a window, and a small monitor shows the mean', async () => {
    await stage.read(monitor);
    const shot = await stage.draw((s) => {
      s.environment.set(s.Environment, { exposure: 0.25, toneMapping: 'aces' });
      s.sun(Math.PI * 4);
      for (const x of [-1, 100]) s.panel({ color: 'peru', roughness: 1 }, { position: [x, 0, 1] });
      s.spy.add(s.CameraWindow({ left: 0.5, top: 0, width: 0.5, height: 0.2 }));
    });
    expect(shot.on(-0.5, 0)[0]).toBeGreaterThan(100);
    for (const y of [0, 0.8])
      for (const [channel, value] of shot.on(0.5, y).entries())
        expect(Math.abs(value - shot.on(-0.5, 0)[channel])).toBeLessThan(2);
    const tiny = await stage.draw((s) => {
      s.world.query(s.Mesh).at(-1).destroy();
      s.screen.setScale(1 / 32).setPosition(33 / 64, 1 / 64, 0);
    });
    expectLight(tiny.on(33 / 64, 1 / 64), [0.5, 0.5, 0], 6);
  });

  test('a camera draws only when its texture is seen, out of date and due', async () => {
    await stage.draw(monitor);
    const drawn = await stage.read((s) => {
      const frames = (count, edit) => {
        let pictures = 0;
        for (let frame = 0; frame < count; frame++) {
          edit(frame);
          s.engine.step(1 / 60);
          pictures += Number(s.graphics.stats.visible > Number(s.screen.position[0] < 2));
        }
        return pictures;
      };
      const move = (frame) => s.upper.setPosition(100, 1 + frame / 1000, 0);
      const counts = { still: frames(5, () => {}), moving: frames(5, move) };
      s.spy.set(s.CameraTexture, { rate: 10 });
      frames(1, move);
      counts.slow = frames(30, move);
      s.screen.setPosition(5, 0, 0);
      counts.unseen = frames(12, move);
      return counts;
    });
    expect(drawn).toEqual({ still: 0, moving: 5, slow: 5, unseen: 0 });
  });

  test('a monitor that sees itself shows a tunnel, and one seen only on another is drawn too', async () => {
    const shot = await stage.draw((s) => {
      s.panel({ color: 'blue', unlit: true }, { position: [0, 0, -1] });
      s.panel({ color: 'red', unlit: true }, { position: [-0.75, 0, 0], scale: 0.3 });
      const [feed, inner] = [s.blankTexture(), s.blankTexture()];
      const lens = s.Camera({ projection: 'orthographic', height: 2 });
      s.panel({ colorMap: feed, unlit: true }, { scale: 1 });
      s.world.spawn({ position: [0, 0, 50] }, lens, s.CameraTexture({ texture: feed, width: 128, height: 128 }));
      s.panel({ colorMap: inner, unlit: true }, { position: [0.75, 0, 20], scale: 0.4 });
      s.world.spawn({ position: [100, 0, 5] }, lens, s.CameraTexture({ texture: inner, width: 8, height: 8 }));
      s.panel({ color: 'lime', unlit: true }, { position: [100, 0, 0] });
    });
    for (const x of [-0.75, -0.375, -0.19]) expectLight(shot.on(x, 0), [1, 0, 0], 60);
    expect([shot.on(0.75, 0), shot.on(0.375, 0)]).toEqual([
      [0, 0, 255],
      [0, 255, 0],
    ]);
  });

  test('a window has its place and its border, and leaves the shadows of the view alone', async () => {
    const before = await stage.draw((s) => {
      s.camera.add(s.Camera({ fov: 30 }));
      s.panel({}, { scale: 400 });
      for (const x of [0, 150]) s.world.spawn({ position: [x, -0.5, 0.5] }, s.Mesh({ geometry: s.sphere(0.3) }));
      s.sun(2, [1, 0.2, 1], { shadows: true });
    });
    const shot = await stage.draw((s) => {
      const window = s.CameraWindow({
        left: 0.5,
        top: 0.125,
        width: 0.375,
        height: 0.25,
        border: 2,
        borderColor: 'red',
      });
      s.world.spawn({ position: [150, -0.5, 2] }, s.Camera({ far: 1e5 }), window);
    });
    const isBorder = ([red, green]) => red === 255 && green === 0;
    expect(shot.box(isBorder)).toEqual({ left: 32, top: 8, right: 55, bottom: 23 });
    expect(shot.share(isBorder) * 64 * 64).toBe(24 * 16 - 20 * 12);
    expect(shot.share((colour, x, y) => y > 24 && colour[0] !== before.at(x, y)[0])).toBe(0);
  });
});
