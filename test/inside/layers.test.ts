import { expect, test } from 'vitest';
import { expectLight, onBothBackends, toLinear } from '../render/stage.ts';
import { colourDistance } from '../support/pixels.ts';

const ALPHA = 0.06;
const radiusOf = (shell) => 0.9 - shell * 0.016;
const colourOf = (shell) => [1 - shell / 49, shell % 2, shell / 49];

/** Fifty shells whose centres differ by a hair, so that sorting by them turns their order round as the camera passes Z. */
function nest(s, { shells, alpha, doubleSided = false }) {
  for (const [index, { radius, color }] of shells.entries()) {
    const position = [(index - 25) * 1e-4, 0, 0];
    s.solid(s.sphere(radius), color, { position }, { opacity: alpha, doubleSided });
  }
}
const shells = Array.from({ length: 50 }, (_, shell) => ({ radius: radiusOf(shell), color: colourOf(shell) }));

/** What exact sorting gives along a ray at that distance from the middle. */
function exact(offset, doubleSided = false) {
  const met = shells.filter(({ radius }) => radius > offset);
  return [...(doubleSided ? met : []), ...met.toReversed()].reduce(
    (behind, { color }) => behind.map((value, channel) => value * (1 - ALPHA) + color[channel] * ALPHA),
    [0, 0, 0],
  );
}

onBothBackends((stage) => {
  const errorOf = (shot, doubleSided = false) =>
    Math.max(
      ...[32, 38, 44, 50].map((x) =>
        colourDistance(shot.at(x, 32).map(toLinear), exact(Math.hypot(x - 31.5, 0.5) / 32, doubleSided)),
      ),
    );

  async function expectSteadyOrbit() {
    let last = await stage.draw(nest, { shells, alpha: ALPHA });
    expect(errorOf(last)).toBeLessThan(0.03);
    for (let step = 1; step <= (stage.backend === 'webgl2' ? 12 : 1); step++) {
      const shot = await stage.draw((s, turn) => {
        s.camera.setPosition(5 * Math.sin(turn), 0, 5 * Math.cos(turn)).lookAt([0, 0, 0]);
      }, step * 0.3);
      expect(colourDistance(shot.centre, last.centre)).toBeLessThanOrEqual(2);
      expect(errorOf(shot)).toBeLessThan(0.03);
      last = shot;
    }
  }

  test('50 nested shells look as exact sorting has them, and do not pop as the camera goes round', expectSteadyOrbit);

  test('what is solid among translucent parts hides those behind it, with many samples too', async () => {
    await stage.open({ antialias: true });
    const shot = await stage.draw((s) => {
      s.solid(s.box(1.6), 'red', {}, { opacity: 0.5, doubleSided: true });
      s.solid(s.box(0.8), 'blue', {}, { opacity: 0.5, doubleSided: true });
      s.solid(s.box(2, 1, 0.01), 'lime', { position: [0, 0.5, 0.39] });
    });
    expectLight(shot.on(0, 0.2), [0.5, 0.25, 0.25], 3);
    expectLight(shot.on(0, -0.2), [0.5625, 0, 0.375], 3);
  });

  if (stage.backend === 'webgpu') return;

  test('the one-pass form keeps nested shells in order too', async () => {
    await stage.open({ features: { softEdges: 0 } });
    await expectSteadyOrbit();
    expect(await stage.read((s) => s.graphics.stats.drawCalls)).toBe(1);
  });

  test('sorted by their centres, as a priority has them, the same shells do pop', async () => {
    await stage.read(nest, { shells, alpha: ALPHA });
    const before = await stage.draw((s) => {
      for (const node of s.world.query(s.Mesh)) node.add(s.Look({ priority: 1 }));
      s.camera.setPosition(1, 0, 5).lookAt([0, 0, 0]);
    });
    const after = await stage.draw((s) => void s.camera.setPosition(-1, 0, 5).lookAt([0, 0, 0]));
    expect(colourDistance(before.centre, after.centre)).toBeGreaterThan(50);
  });

  test('both sides of 50 nested shells come out in order', async () => {
    const shot = await stage.draw(nest, { shells, alpha: ALPHA, doubleSided: true });
    expect(errorOf(shot, true)).toBeLessThan(0.03);
  });

  test('panes that cross are each in front on their own side, and a pane before them covers both', async () => {
    const shot = await stage.draw((s) => {
      s.camera.set(s.Camera, { projection: 'perspective', fov: 23 });
      s.panel({ unlit: true, opacity: 0.5, color: 'red' }).rotateY(0.7);
      s.panel({ unlit: true, opacity: 0.5, color: 'blue' }).rotateY(-0.7);
      s.panel({ unlit: true, opacity: 0.5, color: 'lime' }, { position: [0, 1, 1] });
    });
    expectLight(shot.on(-0.4, -0.4), [0.5, 0, 0.25], 3);
    expectLight(shot.on(0.4, -0.4), [0.25, 0, 0.5], 3);
    expectLight(shot.on(0.4, 0.4), [0.125, 0.5, 0.25], 3);
  });

  test('a mirror shows them in its own order, and nothing outside itself', async () => {
    const shot = await stage.draw((s) => {
      s.camera.set(s.Camera, { projection: 'perspective', fov: 23 });
      s.world.spawn({ position: [0, 0.5, 0] }, s.Portal({ mirror: true, size: [1.6, 0.8] }));
      s.solid(s.box(8, 8, 2), 'red', { position: [0, 0, 8] }, { opacity: 0.5 });
      s.solid(s.box(7, 7, 1), 'blue', { position: [0, 0, 8] }, { opacity: 0.5 });
    });
    expectLight(shot.on(0, 0.5), [0.5, 0, 0.25], 3);
    expectLight(shot.on(0, -0.5), 0);
  });

  test('priority comes before distance, and settles solids in one plane', async () => {
    const shot = await stage.draw((s) => {
      s.panel({ unlit: true, opacity: 0.5, color: 'red' }, { position: [0, 1, 1] });
      s.panel({ unlit: true, opacity: 0.5, color: 'blue' }, { position: [0, 1, 0.5] }).add(s.Look({ priority: 1 }));
      s.panel({ unlit: true, color: 'lime' }, { position: [0, -0.5, 0], scale: 0.5 })
        .add(s.Look({ priority: 1 }))
        .rotateY(0.6);
      s.panel({ unlit: true, color: 'white' }, { position: [0, -0.5, 0], scale: 0.9 }).rotateY(0.6);
    });
    expectLight(shot.on(0, 0.5), [0.25, 0, 0.5]);
    expect(shot.share((colour, x, y) => Math.abs(x - 32) < 6 && Math.abs(y - 48) < 7 && colour[0] > 0)).toBe(0);
  });
}, 'test/inside/kit.ts');
