import { describe, expect, test } from 'vitest';
import { expectExtent, expectLight, isBlack, isLit, onBothBackends } from './stage.ts';

const { PI, SQRT1_2 } = Math;
/** With no specular part, a surface sends back exactly colour × lux / π. */
const CHALK = { specular: 0, roughness: 1 };
/** Where the middle of a pixel is, along x. */
const xOf = (pixel: number) => (pixel + 0.5) / 32 - 1;

onBothBackends((stage) => {
  describe('a directional light', () => {
    test('of π lux makes matt white 1, and exposure scales that', async () => {
      const full = await stage.draw((s) => [s.panel({ roughness: 1 }), s.sun(Math.PI)]);
      expectLight(full.centre, 1, 4);
      expectLight((await stage.draw((s) => s.environment.set(s.Environment, { exposure: 0.25 }))).centre, 0.25, 3);
    });

    test('follows the cosine and its colour, and adds to others', async () => {
      const shot = await stage.draw((s, chalk) => {
        s.panel({ ...chalk, color: [1, 0.5, 0.5] });
        s.sun(Math.PI, [Math.sqrt(3), 0, 1], { color: [1, 1, 0] });
        s.sun(Math.PI / 2, [0, 0, 1], { color: [0, 0, 1] });
        s.sun(100, [0, 0, -1]);
        s.sun(100).visible = false;
      }, CHALK);
      expectLight(shot.centre, [0.5, 0.25, 0.25]);
    });

    test('as bright as the sun does not overflow', async () => {
      const shot = await stage.draw((s, chalk) => {
        s.environment.set(s.Environment, { exposure: 1e-6 });
        s.panel(chalk);
        s.sun(500_000 * Math.PI);
      }, CHALK);
      expectLight(shot.centre, 0.5);
    });
  });

  describe('a local light', () => {
    test.each([0, 1.2])('falls off by the inverse square, within a range of %f', async (range) => {
      const shot = await stage.draw(
        (s, { chalk, range }) => [
          s.panel(chalk),
          s.world.spawn({ position: [0, -1 / 64, 0.5] }, s.Light({ intensity: 0.7, range })),
        ],
        { chalk: CHALK, range },
      );
      for (const pixel of [32, 40, 48, 60]) {
        const distance = Math.hypot(xOf(pixel), 0.5);
        // KHR_lights_punctual's window.
        const window = range ? Math.max(0, 1 - (distance / range) ** 4) : 1;
        expectLight(shot.at(pixel, 32), (window * 0.7 * (0.5 / distance)) / distance ** 2 / PI);
      }
    });

    test('is limited to its cone if it is a spot', async () => {
      const [innerAngle, outerAngle] = [0.3, 0.6];
      const shot = await stage.draw(
        (s, { chalk, cone }) => {
          s.panel(chalk);
          s.world.spawn({ position: [0, -1 / 64, 1] }, s.Light({ type: 'spot', intensity: 2, ...cone }));
        },
        { chalk: CHALK, cone: { innerAngle, outerAngle } },
      );
      for (const pixel of [32, 40, 46, 50, 58]) {
        const cosine = 1 / Math.hypot(xOf(pixel), 1);
        const ramp = (cosine - Math.cos(outerAngle)) / (Math.cos(innerAngle) - Math.cos(outerAngle));
        expectLight(shot.at(pixel, 32), (Math.min(1, Math.max(0, ramp)) ** 2 * 2 * cosine ** 3) / PI);
      }
    });

    test('is one of 200 as well as alone, and goes when it is destroyed', async () => {
      const many = await stage.draw((s, chalk) => {
        s.panel(chalk);
        for (let i = 0; i < 200; i++) s.world.spawn({ position: [0, 0, 2] }, s.Light({ intensity: Math.PI / 100 }));
      }, CHALK);
      expectLight(many.centre, 0.5);
      const fewer = await stage.draw((s) =>
        s.world
          .query(s.Light)
          .slice(50)
          .map((node) => node.destroy()),
      );
      expectLight(fewer.centre, 0.125);
    });
  });

  describe('normals', () => {
    test('are flat where a mesh has none, and face the eye on the back of a double-sided one', async () => {
      const shot = await stage.draw((s, chalk) => {
        s.sun(Math.PI, [1, 0, 1]);
        const quarter = (x, y) => ({ position: [x, y, 0], scale: 0.9 });
        s.panel(chalk, quarter(-0.5, 0.5), { normals: null }).rotateY(-0.3);
        s.panel(chalk, { ...quarter(0.5, 0.5), scale: [-0.9, 0.9, 0.9] }, { normals: null }).rotateY(-0.3);
        s.panel({ ...chalk, doubleSided: true }, quarter(-0.5, -0.5)).rotateY(Math.PI - 0.3);
        s.panel({ ...chalk, doubleSided: true }, quarter(0.5, -0.5), { normals: null }).rotateY(Math.PI - 0.3);
      }, CHALK);
      for (const x of [-0.5, 0.5]) for (const y of [0.5, -0.5]) expectLight(shot.on(x, y), Math.cos(PI / 4 + 0.3));
    });

    test('stay at right angles under uneven scale and mirroring', async () => {
      const shot = await stage.draw((s, chalk) => {
        s.sun(Math.PI, [1, 0, 0]);
        for (const side of [1, -1]) {
          const parent = s.world.spawn({ position: [0, side / 2, 0], scale: [2 * side, 1, 1] });
          s.panel(chalk, { parent, scale: 0.8 }).rotateY((side * Math.PI) / 4);
        }
      }, CHALK);
      for (const y of [0.5, -0.5]) expectLight(shot.on(0, y), 0.5 / Math.hypot(0.5, 1));
    });

    // The map tilts towards the image's right by 0.6 and its top by 0.2; red, green and blue shine from +X, +Y and +Z.
    describe.each([
      ['derived', null],
      ['given', [1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1]],
    ])('from a map, with %s tangents,', (how, tangents) => {
      test.each([
        ['upright', { scale: 2 }, [0.6, 0.2]],
        ['mirrored in x', { scale: [-2, 2, 2] }, [-0.6, 0.2]],
        ['mirrored in y', { scale: [2, -2, 2] }, [0.6, -0.2]],
        ['turned', { rotation: [0, 0, SQRT1_2, SQRT1_2] }, [-0.2, 0.6]],
      ])(`follow a node that is %s (${how})`, async (_, place, [x, y]) => {
        const shot = await stage.draw(
          (s, { chalk, place, tangents }) => {
            s.panel({ ...chalk, normalMap: s.image([[[204, 153, 226]]]) }, place, { tangents });
            s.sun(Math.PI, [1, 0, 1], { color: 'red' });
            s.sun(Math.PI, [0, 1, 1], { color: 'lime' });
            s.sun(Math.PI, [0, 0, 1], { color: 'blue' });
          },
          { chalk: CHALK, place, tangents },
        );
        const z = Math.sqrt(0.6);
        expectLight(shot.centre, [(x + z) * SQRT1_2, (y + z) * SQRT1_2, z], 3);
      });
    });

    test('from a bump map lean away from the rise', async () => {
      const shot = await stage.draw((s, chalk) => {
        const rows = Array.from({ length: 64 }, (_, y) =>
          Array.from({ length: 64 }, (_, x) => Array(3).fill(2 * x + 2 * y)),
        );
        s.panel({ ...chalk, bumpMap: s.image(rows, { filter: 'linear' }), bumpScale: 50 });
        s.sun(Math.PI, [-1, 0, 0], { color: 'red' });
        s.sun(Math.PI, [0, 1, 0], { color: 'lime' });
      }, CHALK);
      const lean = 0.25 / Math.hypot(0.25, 0.25, 1);
      expectLight(shot.centre, [lean, lean, 0], 6);
    });
  });

  describe('a shadow', () => {
    /** A wall, and a square 1 m in front of it. The picture is black only in the shadow. */
    function rig(s, { light, from, rotation }) {
      const parent = s.world.spawn({ rotation });
      s.camera.setParent(parent);
      s.wall = s.panel({ roughness: 1 }, { parent, scale: 3 });
      s.blocker = s.panel({ roughness: 1 }, { parent, position: [0.375, 0.25, 1], scale: 0.25 });
      s.light = s.world.spawn({ parent, position: from }, s.Light({ shadows: true, ...light })).lookAt([0, 0, 0]);
    }
    const SUN = { light: { type: 'directional', intensity: 3 }, from: [1, 0.5, 1] };
    const SUN_SHADOW = [-0.75, -0.375, -0.5, -0.125];
    // From twice as far as the square, its shadow is twice its size.
    const LAMP_SHADOW = [-0.5, -0.75, 0, -0.25];

    test('of the sun lies along its direction, and follows the light and the caster', async () => {
      expectExtent((await stage.draw(rig, SUN)).extent(isBlack), SUN_SHADOW);
      const moved = await stage.draw((s) => s.blocker.setPosition(0.375, 0.75, 1));
      expectExtent(moved.extent(isBlack), [-0.75, 0.125, -0.5, 0.375]);
      const turned = await stage.draw((s) => s.light.setPosition(0, 1, 1).lookAt([0, 0, 0]));
      expectExtent(turned.extent(isBlack), [0.25, -0.375, 0.5, -0.125]);
    });

    test.each([1, 1.3])('of a spot %f rad wide spreads from it', async (outerAngle) => {
      const light = { type: 'spot', intensity: 20, innerAngle: 0.9, outerAngle };
      expectExtent((await stage.draw(rig, { light, from: [1, 1, 2] })).extent(isBlack), LAMP_SHADOW);
    });

    test.each([
      ['-Z', [0, 0, 0, 1]],
      ['+Z', [0, 1, 0, 0]],
      ['-X', [0, SQRT1_2, 0, SQRT1_2]],
      ['+X', [0, -SQRT1_2, 0, SQRT1_2]],
      ['+Y', [SQRT1_2, 0, 0, SQRT1_2]],
      ['-Y', [-SQRT1_2, 0, 0, SQRT1_2]],
    ])('of a point light spreads towards %s', async (_, rotation) => {
      const shot = await stage.draw(rig, { light: { intensity: 20 }, from: [1, 1, 2], rotation });
      expectExtent(shot.extent(isBlack), LAMP_SHADOW);
    });

    test('is cast from outside the view, and obeys castShadow, receiveShadow and visibility', async () => {
      await stage.draw(rig, SUN);
      const outside = await stage.draw((s) => s.blocker.setPosition(29.375, 14.75, 30));
      expectExtent(outside.extent(isBlack), SUN_SHADOW);
      const steps = [
        (s) => s.blocker.set(s.Mesh, { castShadow: false }),
        (s) => [s.blocker.set(s.Mesh, { castShadow: true }), s.wall.set(s.Mesh, { receiveShadow: false })],
        (s) => [s.wall.set(s.Mesh, { receiveShadow: true }), s.blocker.override({ visible: false })],
        (s) => [s.blocker.clearOverride(), s.light.set(s.Light, { shadows: false })],
      ];
      for (const step of steps) expect((await stage.draw(step)).share(isLit)).toBe(1);
    });

    test('follows an edit of vertices, and goes with its caster', async () => {
      await stage.draw(rig, SUN);
      const wider = await stage.draw((s) => {
        const { geometry } = s.blocker.get(s.Mesh);
        geometry.set({ positions: geometry.values.positions.map((value) => value * 2) });
      });
      expectExtent(wider.extent(isBlack), [-0.875, -0.5, -0.375, 0]);
      expect((await stage.draw((s) => s.blocker.destroy())).share(isLit)).toBe(1);
    });

    test('stays in place when twelve lamps share the atlas', async () => {
      await stage.draw(rig, { light: { intensity: 0.5 }, from: [1, 1, 2] });
      const shot = await stage.draw((s) => Array.from({ length: 11 }, () => s.light.clone()));
      expectExtent(shot.extent(isBlack), LAMP_SHADOW, 2);
    });

    test('has the shape of a masked texture', async () => {
      await stage.draw(rig, SUN);
      const shot = await stage.draw((s) => {
        const colorMap = s.image([[0, 255].map((alpha) => [255, 255, 255, alpha])]);
        s.blocker.get(s.Mesh).material.set({ alphaMode: 'mask', colorMap });
      });
      expectExtent(shot.extent(isBlack), SUN_SHADOW.with(0, -0.625));
    });

    test('comes back when it is switched off and on again', async () => {
      const shadowed = (on) => stage.draw((s, shadows) => void s.light.set(s.Light, { shadows }), on);
      const first = await stage.draw((s) => {
        s.panel({});
        s.panel({}, { position: [0, 2, 2], scale: 0.5 });
        s.light = s.sun(3, [0, 1, 1], { shadows: true });
      });
      const [off, on] = [await shadowed(false), await shadowed(true)];
      expect([off.difference(first, 0) > 0.03, on.difference(first, 0)]).toEqual([true, 0]);
    });

    test('of each of two lights takes away only that light', async () => {
      await stage.draw(rig, { ...SUN, light: { ...SUN.light, color: 'red' } });
      const shot = await stage.draw((s) =>
        s.world.spawn({ position: [1, 1, 2] }, s.Light({ intensity: 20, color: 'blue', shadows: true })),
      );
      expectExtent(
        shot.extent(([red]) => red < 12),
        SUN_SHADOW,
      );
      expectExtent(
        shot.extent(([, , blue]) => blue < 12),
        LAMP_SHADOW,
      );
    });

    test('does not speckle a surface, even at a low sun', async () => {
      await stage.draw(
        (s, chalk) => [s.panel(chalk, { scale: 40 }), s.sun(2 * Math.PI, [1, 1, 1], { shadows: true })],
        CHALK,
      );
      for (const height of [0.5, 0.1]) {
        const shot = await stage.draw(
          (s, z) => s.world.query(s.Light)[0].setPosition(0.8, 0.6, z).lookAt([0, 0, 0]),
          height,
        );
        expectLight(shot.centre, (2 * height) / Math.hypot(1, height));
        expect(shot.share(([red]) => Math.abs(red - shot.centre[0]) > 2)).toBe(0);
      }
    });

    test('of the sun is in place from 4 m to 600 m away', async () => {
      const distances = [4, 25, 120, 600];
      await stage.draw((s, distances) => {
        s.camera.setPosition(0, 0, 0).set(s.Camera, { projection: 'perspective', fov: 10, far: 2000 });
        s.sun(3, [0, 1, 1], { shadows: true });
        s.world.spawn({ position: [0, -100, 0] }, s.Mesh({ geometry: s.plane(1500) }));
        for (const [index, distance] of distances.entries()) {
          // A wall that fills the view, and above the view a square that shades its middle half.
          const side = 2 * distance * Math.tan(Math.PI / 36);
          const parent = s.world.spawn({ position: [(index - 1) * 0.25 * distance, 0, -distance], scale: side });
          s.panel({}, { parent, scale: 1.1 });
          s.panel({}, { parent, position: [0, 1, 1], scale: 0.5 });
        }
      }, distances);
      for (const index of distances.keys()) {
        const shot = await stage.draw(
          (s, middle) => {
            const half = Math.tan(Math.PI / 36);
            s.engine.observer.setViews([
              { frustum: { left: middle - half, right: middle + half, bottom: -half, top: half } },
            ]);
          },
          (index - 1) * 0.25,
        );
        expectExtent(
          shot.extent(([red]) => red < 130),
          [-0.5, -0.5, 0.5, 0.5],
          2,
        );
      }
    });
  });
});
