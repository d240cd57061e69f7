import { describe, expect, test } from 'vitest';
import { expectExtent, expectLight, isBlack, isLit, onBothBackends } from './stage.ts';

onBothBackends((stage) => {
  const removeIt = (s) => s.engine.remove('extension');

  describe('a pass', () => {
    test('runs where it is named, and leaves with its plugin', async () => {
      const before = await stage.draw((s) => s.panel({ unlit: true, color: [0.2, 0.1, 0] }, { position: [0, 1, 0] }));
      const changed = await stage.draw((s) =>
        s.engine.use({
          name: 'extension',
          setup({ add }) {
            add(s.Passes, { name: 'add', effect: ({ color }) => color.rgb.add(0.1) });
            add(s.Passes, { name: 'double', before: 'add', effect: ({ color }) => color.rgb.mul(2) });
            add(s.Passes, { name: 'swap', after: 'add', effect: ({ color }) => color.bgr });
          },
        }),
      );
      expect(await stage.read((s) => s.graphics.passes)).toEqual(['scene', 'double', 'add', 'swap', 'output']);
      expectLight(changed.on(0, 0.5), [0.1, 0.3, 0.5]);
      expectLight(changed.on(0, -0.5), 0.1);
      expect((await stage.draw(removeIt)).difference(before, 0)).toBe(0);
    });

    test.each([
      ['perspective', {}],
      ['orthographic', {}],
      ['perspective', { antialias: true }],
      ['perspective', { features: { reversedDepth: 0 } }],
    ])('reads the distance and its place in a view: %s %j', async (projection, options) => {
      await stage.open(options);
      const shot = await stage.draw((s, projection) => {
        s.camera.set(s.Camera, { projection });
        s.panel({ unlit: true }, { position: [0, 10, 3], scale: 20 });
        s.panel({ unlit: true }, { position: [0, 0, -2], scale: 20 });
        const effect = ({ distance, uv }) => s.tsl.vec3(distance.div(10), uv);
        return s.engine.use({ name: 'extension', setup: ({ add }) => add(s.Passes, { name: 'depth', effect }) });
      }, projection);
      expectLight(shot.at(48, 16), [0.2, 48.5 / 64, 16.5 / 64]);
      expectLight(shot.at(16, 48), [0.7, 16.5 / 64, 48.5 / 64]);
    });

    test('draws a three.js object among the depths of the scene', async () => {
      await stage.open({ antialias: true });
      const shot = await stage.draw((s) => {
        s.panel({ unlit: true, color: 'red' }, { position: [-1, 0, 1] });
        s.panel({ unlit: true, color: 'lime' }, { position: [0, 0, -1] });
        const { Mesh, MeshBasicNodeMaterial, PlaneGeometry } = s.three;
        const object = new Mesh(new PlaneGeometry(1, 1), new MeshBasicNodeMaterial({ color: 'blue' }));
        const draw = ({ renderer, camera, origin }) => {
          object.position.set(-origin[0], 0.25 - origin[1], -origin[2]);
          renderer.render(object, camera);
        };
        return s.engine.use({ name: 'extension', setup: ({ add }) => add(s.Passes, { name: 'own', draw }) });
      });
      expect(shot.extent(([, , blue]) => blue > 128)).toEqual([0, -0.25, 0.5, 0.75]);
      expect(shot.on(0.75, 0)).toEqual([0, 255, 0]);
    });
  });

  test.each(['draw', 'effect', 'surface'])(
    'a faulty %s is reported, and removing it restores the picture',
    async (key) => {
      await stage.open();
      const before = await stage.draw((s) => s.panel({ unlit: true, color: 'red' }, { scale: 1 }));
      const heard = await stage.read(async (s, key) => {
        const fail = () => {
          throw new Error('planted fault');
        };
        const point = key === 'surface' ? s.Hooks : s.Passes;
        await s.engine.use({ name: 'extension', setup: ({ add }) => add(point, { name: 'faulty', [key]: fail }) });
        s.engine.start();
        for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
        s.engine.stop();
        return s.engine.reporter.reports.map(({ message }) => message);
      }, key);
      expect(heard).toEqual([expect.stringContaining('planted fault')]);
      await stage.takeWarnings();
      expect((await stage.draw(removeIt)).difference(before, 0)).toBe(0);
    },
  );

  describe('a hook', () => {
    test('moves vertices by a column, in shadows and past culling too, and leaves with its plugin', async () => {
      const before = await stage.draw((s) => {
        s.panel({ roughness: 1 }, { scale: 3 });
        s.blocker = s.panel({ roughness: 1, color: 'red' }, { position: [0.5, 3, 1], scale: 0.25 });
        s.sun(3, [1, 0, 1], { shadows: true });
      });
      const moved = await stage.draw((s) => {
        s.Drop = s.defineComponent('Drop', { metres: s.field.number() });
        s.blocker.add(s.Drop({ metres: 3 }));
        const drop = { component: s.Drop, value: (node) => [0, -(node.get(s.Drop)?.metres ?? 0), 0, 0] };
        const vertex = (state) => Object.assign(state, { position: state.position.add(state.column(drop).xyz) });
        return s.engine.use({
          name: 'extension',
          setup: ({ add }) => [add(s.SlotColumns, drop), add(s.Hooks, { name: 'drop', reach: 4, vertex })] && undefined,
        });
      });
      const isRed = ([red, green]) => red > green + 100;
      expectExtent(moved.extent(isRed), [0.375, -0.125, 0.625, 0.125]);
      expectExtent(moved.extent(isBlack), [-0.625, -0.125, -0.375, 0.125]);
      const edited = await stage.draw((s) => s.blocker.set(s.Drop, { metres: 3.5 }));
      expectExtent(edited.extent(isRed), [0.375, -0.625, 0.625, -0.375]);
      expectExtent(edited.extent(isBlack), [-0.625, -0.625, -0.375, -0.375]);
      expect((await stage.draw((s) => s.blocker.remove(s.Drop))).difference(before, 0)).toBe(0);
      await stage.draw((s) => s.blocker.add(s.Drop({ metres: 3 })));
      expect((await stage.draw(removeIt)).difference(before, 0)).toBe(0);
    });

    test("colours each node from a column in one draw, and reads the engine's clock", async () => {
      await stage.open();
      const shot = await stage.draw(async (s) => {
        const Heat = s.defineComponent('Heat', { level: s.field.number() });
        const heat = { component: Heat, value: (node) => [node.get(Heat).level, 0, 0, 0] };
        const surface = (state) => Object.assign(state, { color: s.tsl.vec3(state.column(heat).x, state.time, 0) });
        await s.engine.use({
          name: 'extension',
          setup({ add }) {
            add(s.SlotColumns, heat);
            add(s.Hooks, { name: 'heat', animated: true, surface });
          },
        });
        for (const level of [0.2, 0.7])
          s.panel({ unlit: true }, { position: [level * 2 - 1, 0, 0], scale: 0.5 }).add(Heat({ level }));
        s.engine.step(0.25);
      });
      expectLight(shot.on(-0.6, 0), [0.2, 0.25, 0]);
      expectLight(shot.on(0.4, 0), [0.7, 0.25, 0]);
      expect(await stage.read((s) => s.graphics.stats.drawCalls)).toBe(1);
    });

    test('has a pattern position that stays put when the origin moves', async () => {
      await stage.open();
      const striped = await stage.draw((s) => {
        s.panel({ unlit: true }, { position: [1e7, 0, 0] });
        s.camera.setPosition(1e7 + 0.25, 0, 5);
        const surface = (state) => Object.assign(state, { color: s.tsl.vec3(state.patternPosition.x.fract()) });
        return s.engine.use({ name: 'extension', setup: ({ add }) => add(s.Hooks, { name: 'stripes', surface }) });
      });
      expectLight(striped.at(40, 32), 0.25 + 8.5 / 32);
      await stage.draw((s) => s.camera.setPosition(0, 0, 5));
      const again = await stage.draw((s) => s.camera.setPosition(1e7 + 0.5, 0, 5));
      expectLight(again.at(32, 32), 0.25 + 8.5 / 32);
      expect(again.extent(isLit)[2]).toBe(0.5);
    });
  });
});
