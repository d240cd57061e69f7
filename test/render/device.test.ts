import { expect, test } from 'vitest';
import { isLit, onBothBackends, Shot } from './stage.ts';

onBothBackends((stage) => {
  test('a lost device comes back twice, with the edits made meanwhile', async () => {
    await stage.open();
    const pose = (s, x) => s.ball.setPosition(x, 0, 0.5);
    await stage.draw((s) => {
      s.environment.set(s.Environment, { image: s.image([[[40, 60, 90]]]) });
      s.panel({ colorMap: s.image([[[255, 200, 0]]]) });
      s.ball = s.world.spawn({}, s.Mesh({ geometry: s.sphere(0.3) }));
      s.sun(2, [1, 1, 2], { shadows: true });
    });
    const expected = [await stage.draw(pose, -0.4), await stage.draw(pose, 0.4)];
    expect(expected[0].difference(expected[1])).toBeGreaterThan(0.1);
    for (const [index, x] of [-0.4, 0.4].entries()) {
      const recovered = await stage.draw(async (s, x) => {
        const { canvas, renderer, backend } = s.graphics;
        const loser = backend === 'webgl2' && canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
        if (loser) {
          loser.loseContext();
          await new Promise((resolve) =>
            canvas.addEventListener('webglcontextlost', () => setTimeout(resolve), { once: true }),
          );
        } else {
          // three ignores a device that was destroyed on purpose, so it is told as a real loss would tell it.
          renderer.backend.device.destroy();
          renderer.onDeviceLost({ message: 'unplugged' });
        }
        s.ball.setPosition(x, 0, 0.5);
        s.engine.step();
        if (loser) loser.restoreContext();
      }, x);
      expect(recovered.difference(expected[index], 1)).toBe(0);
      expect(await stage.takeWarnings()).toEqual(['device-lost']);
    }
  });

  test('two engines in a page share assets and nothing else', async () => {
    const alone = await stage.draw((s) => {
      s.paint = s.material({ colorMap: s.image([[[255, 255, 0]]]) });
      s.crate = s.Mesh({ geometry: s.box(0.5), material: s.paint });
      s.world.spawn({ position: [-0.5, 0, 0] }, s.crate);
      s.sun(2);
    });
    await stage.read(async (s, backend) => {
      s.other = harness.freshKit(await harness.openEngine({ backend }));
      s.other.world.spawn({ position: [0.5, 0.5, 0] }, s.crate);
      s.other.sun(2, [0, 0, 1], { color: 'red' });
    }, stage.backend);
    const other = async () => new Shot(await stage.read((s) => s.other.picture()));
    const second = await other();
    expect([second.extent(isLit), second.on(0.5, 0.5)[1]]).toEqual([[0.25, 0.25, 0.75, 0.75], 0]);
    expect((await stage.draw()).difference(alone, 0)).toBe(0);

    const dimmed = await stage.draw((s) => s.paint.set({ color: 'gray' }));
    expect((await other()).on(0.5, 0.5)[0]).toBe(dimmed.on(-0.5, 0)[0]);
    const survivor = await stage.draw((s) => [s.other.engine.dispose(), s.paint.set({ color: 'white' })]);
    expect(survivor.difference(alone, 0)).toBe(0);
  });

  test('the renderer can be removed, and added again on the same canvas', async () => {
    await stage.open();
    const first = await stage.draw((s) => s.panel({ unlit: true, colorMap: s.image([[[9, 99, 199]]]) }, { scale: 1 }));
    const png = await stage.read(async (s, backend) => {
      s.engine.remove('renderer');
      s.engine.step();
      await s.engine.use(s.renderer({ canvas: s.graphics.canvas, backend, antialias: false }));
      await s.engine.ready();
      return [...new Uint8Array(await (await s.engine.get(s.Graphics).screenshot()).arrayBuffer())];
    }, stage.backend);
    expect(new Shot(png).difference(first, 0)).toBe(0);
  });

  test('an asset that was released is drawn again', async () => {
    const first = await stage.draw((s) => {
      s.mesh = s.panel({ unlit: true, colorMap: s.image([[[9, 99, 199]]]) }, { scale: 1 }).get(s.Mesh);
    });
    expect((await stage.draw((s) => s.world.query(s.Mesh)[0].destroy())).share(isLit)).toBe(0);
    expect((await stage.draw((s) => s.world.spawn({}, s.Mesh(s.mesh)))).difference(first, 0)).toBe(0);
    expect(first.centre).toEqual([9, 99, 199]);
  });
});
