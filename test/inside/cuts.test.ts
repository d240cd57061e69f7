import { expect, test } from 'vitest';
import { expectExtent, expectLight, isBlack, isLit, onBothBackends } from '../render/stage.ts';

const isRed = ([r, g, b]) => r > 200 && g < 60 && b < 60;

onBothBackends((stage) => {
  test('a cut hollow sphere shows a ring, whose radii follow from the height of the cut', async () => {
    for (const height of [0, 0.4]) {
      const shot = await stage.draw((s, z) => {
        // Only the cap faces the sun squarely enough to reach 1.
        s.ball ??= s.world.spawn(
          {},
          s.Mesh({ geometry: s.hollowSphere(0.9, 0.6), material: s.material({ color: 'red', specular: 0 }) }),
        );
        s.cut ??= s.world.spawn({}, s.Cut());
        s.lamp ??= s.sun(Math.PI * 0.5);
        s.cut.setPosition(0, 0, z);
      }, height);
      const [outer, inner] = [0.9, 0.6].map((radius) => Math.sqrt(radius ** 2 - height ** 2));
      const isCap = ([r]) => Math.abs(r - 188) <= 1;
      const radiusAt = (x, y) => Math.hypot((x + 0.5) / 32 - 1, (y + 0.5) / 32 - 1);
      const within = (from, to, passes) =>
        shot.share((colour, x, y) => radiusAt(x, y) > from && radiusAt(x, y) < to && passes(colour));
      expect(within(inner + 0.02, outer - 0.02, (colour) => !isCap(colour))).toBe(0);
      expect(within(inner * 0.6, inner - 0.02, isCap) + within(outer + 0.02, 2, isCap)).toBe(0);
      expect(within(inner * 0.6, 2, isCap) * 4).toBeCloseTo(Math.PI * (outer ** 2 - inner ** 2), 1);
      expect(isLit(shot.centre)).toBe(true);
    }
  });

  test('nested solids each show their own colour, and an exempt one stays whole', async () => {
    const shot = await stage.draw((s) => {
      s.camera.setPosition(0, 3, 4).lookAt([0, 0, 0]);
      s.solid(s.sphere(0.3), 'blue');
      s.solid(s.box(1.8), 'red');
      s.solid(s.sphere(0.6), 'lime');
      s.solid(s.sphere(0.1), 'white', { position: [0.75, 0.3, 0.4] }).add(s.Look({ cuttable: false }));
      s.solid(s.sphere(0.1), 'white', { position: [-0.75, 0.3, 0.4] });
      s.world.spawn({}, s.Cut());
    });
    expectLight(shot.centre, [0, 0, 1]);
    expectLight(shot.on(0.45, 0), [0, 1, 0]);
    expectLight(shot.on(-0.75, 0), [1, 0, 0]);
    expectLight(shot.on(0.75, 0), 1);
  });

  if (stage.backend === 'webgpu') return;

  test('a box keeps or takes its inside, of one subtree, far from the origin', async () => {
    const kept = await stage.draw((s) => {
      const site = s.world.spawn({ position: [4e6, 0, -5e6] });
      s.camera.setPosition(4e6, 0, 5 - 5e6);
      s.solid(s.box(1.9, 1.9, 0.1), 'blue', { parent: site, position: [0, 0, -2] });
      const scope = s.solid(s.box(1.5), 'red', { parent: site });
      s.cut = s.world.spawn(
        { parent: site, position: [0.25, 0, 0], scale: [0.5, 1, 0.5] },
        s.Cut({ shape: 'box', scope }),
      );
    });
    expectExtent(kept.extent(isRed), [0, -0.5, 0.5, 0.5]);
    expectLight(kept.on(-0.5, 0), [0, 0, 1]);
    const pierced = await stage.draw((s) => void s.cut.set(s.Cut, { invert: true }).setScale(0.5, 1, 3));
    expectLight(pierced.on(0.25, 0), [0, 0, 1]);
    expectLight(pierced.on(-0.5, 0), [1, 0, 0]);
    const off = await stage.draw((s) => void s.cut.override({ visible: false }));
    expectLight(off.on(0.25, 0), [1, 0, 0]);
  });

  test('shadows follow a cut, and moving it builds no shader', async () => {
    await stage.open();
    const whole = await stage.draw((s) => {
      s.panel({ specular: 0 }, { position: [0, 0, -1] });
      const scope = s.world.spawn(
        { position: [-1.5, 0, 0.5] },
        s.Mesh({ geometry: s.box(1, 1, 0.02), material: s.material({}) }),
      );
      s.sun(Math.PI * Math.SQRT2, [-1, 0, 1], { shadows: true });
      s.cut = s.world.spawn({ position: [0, 0.8, 0] }, s.Cut({ scope })).lookAt([0, -1, 0]);
      scope.setScale(1.2, 1, 1);
    });
    expect([whole.on(0, 0.3), whole.on(0, -0.3)].map(isBlack)).toEqual([true, true]);
    const halved = await stage.draw((s) => {
      const gl = document.querySelector('canvas').getContext('webgl2');
      const link = gl.linkProgram.bind(gl);
      s.links = 0;
      gl.linkProgram = (program) => link(program, s.links++);
      s.cut.setPosition(0, 0, 0);
    });
    expect([halved.on(0, 0.3), halved.on(0, -0.3)].map(isBlack)).toEqual([false, true]);
    expect(await stage.read((s) => s.links)).toBe(0);
  });

  test('caps, lines and layers come back after a lost device', async () => {
    await stage.open();
    const before = await stage.draw((s) => {
      s.solid(s.box(1), 'red').add(s.Look({ edges: true, outline: 'lime' }));
      for (const radius of [0.8, 0.9]) s.solid(s.sphere(radius), 'blue', {}, { opacity: 0.3 });
      s.world.spawn({}, s.Cut()).rotateY(0.5);
    });
    const after = await stage.draw(async () => {
      const canvas = document.querySelector('canvas');
      const context = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
      const lost = new Promise((resolve) => canvas.addEventListener('webglcontextlost', () => setTimeout(resolve)));
      context.loseContext();
      await lost;
      context.restoreContext();
    });
    expect(before.share(isLit)).toBeGreaterThan(0.4);
    expect(after.difference(before)).toBe(0);
    expect(await stage.takeWarnings()).toEqual(['device-lost']);
  });

  test('a wall that is cut away hides nothing, and distant copies are not stood in for', async () => {
    await stage.open({ occlusion: 'always', lod: true });
    const shot = await stage.draw((s) => {
      const scope = s.solid(s.box(4, 4, 0.1), 'red');
      for (let i = 0; i < 64; i++)
        s.solid(s.box(0.1), 'blue', { position: [0.2 + (i % 8) / 10, (i >> 3) / 10 - 0.4, -2] });
      s.world.spawn({}, s.Cut({ scope })).lookAt([-1, 0, 0]);
    });
    expectLight(shot.on(-0.5, 0), [1, 0, 0]);
    expectLight(shot.on(0.5, 0), [0, 0, 1]);
  });
}, 'test/inside/kit.ts');
