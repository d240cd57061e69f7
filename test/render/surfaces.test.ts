import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { expectExtent, expectLight, isLit, onBothBackends, toLinear } from './stage.ts';

const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];
const QUARTERS = [
  [RED, GREEN],
  [BLUE, WHITE],
];
const quartersOf = (shot) => [0.5, -0.5].map((y) => [-0.5, 0.5].map((x) => shot.on(x, y)));

onBothBackends((stage) => {
  describe('an unlit surface', () => {
    test('shows its colour exactly, whatever the light, exposure and tone mapping', async () => {
      const shot = await stage.draw((s) => {
        s.environment.set(s.Environment, { exposure: 3, toneMapping: 'agx' });
        s.sun(5);
        s.panel({ unlit: true, color: 'tomato' }, { position: [0.5, 0.25, 0], scale: [0.5, 1, 1] });
      });
      expect(await stage.read((s) => s.graphics.backend)).toBe(stage.backend);
      expect(shot.on(0.5, 0.25)).toEqual([255, 99, 71]);
      expect(shot.extent(isLit)).toEqual([0.25, -0.25, 0.75, 0.75]);
    });

    test('is hidden by a nearer one, and seen from behind only if double-sided', async () => {
      const shot = await stage.draw((s) => {
        s.panel({ unlit: true, color: 'red' }, { position: [0, 0.5, 1], scale: 0.5 });
        s.panel({ unlit: true, color: 'blue' });
        s.panel({ unlit: true }, { position: [-0.5, -0.5, 1], scale: 0.5 }).rotateY(Math.PI);
        s.panel({ unlit: true, doubleSided: true }, { position: [0.5, -0.5, 1], scale: 0.5 }).rotateY(Math.PI);
      });
      expect([shot.on(0, 0.5), shot.on(-0.5, -0.5), shot.on(0.5, -0.5)]).toEqual([RED, BLUE, WHITE]);
    });

    test('multiplies its colour by vertex colours, blended in linear light', async () => {
      const shot = await stage.draw((s) =>
        s.panel({ unlit: true, color: [1, 0.5, 1] }, {}, { colors: [1, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1, 1] }),
      );
      for (const x of [8, 32, 56]) expectLight(shot.at(x, 20), [1 - (x + 0.5) / 64, 0.5, (x + 0.5) / 64]);
    });
  });

  describe('alpha', () => {
    test('blends in linear light from back to front, whatever the order of spawning', async () => {
      const first = await stage.draw((s) => {
        s.near = s.panel({ unlit: true, color: 'red', opacity: 0.5 }, { position: [0, 0, 2] });
        s.panel({ unlit: true, color: 'blue' });
        s.panel({ unlit: true, color: 'lime', opacity: 0.5, doubleSided: true }, { position: [0, 0, 1] });
        s.panel({ unlit: true, color: 'white', opacity: 0.5 }, { position: [0, 0, -1] });
      });
      expectLight(first.centre, [0.5, 0.25, 0.25]);
      expectLight((await stage.draw((s) => s.near.setPosition(0, 0, 0.5))).centre, [0.25, 0.5, 0.25]);
    });

    test('is sorted among the copies of one mesh, from either side', async () => {
      const front = await stage.draw((s) => {
        const glass = s.Mesh({
          geometry: s.square(),
          material: s.material({ unlit: true, opacity: 0.5, doubleSided: true }),
        });
        for (const [z, tint] of [
          [0, 'lime'],
          [1, 'red'],
          [-1, 'blue'],
        ]) {
          s.world.spawn({ position: [0, 0, z] }, glass, s.Look({ tint }));
        }
      });
      expectLight(front.centre, [0.5, 0.25, 0.125]);
      expectLight(
        (await stage.draw((s) => s.camera.setPosition(0, 0, -5).lookAt([0, 0, 0]))).centre,
        [0.125, 0.25, 0.5],
      );
    });

    test.each([
      ['opaque', [1, 1]],
      ['mask', [0, 1]],
      ['blend', [0.2, 0.8]],
    ])('from a texture in mode %s', async (alphaMode, [left, right]) => {
      const shot = await stage.draw((s, alphaMode) => {
        const colorMap = s.image([[51, 204].map((alpha) => [255, 0, 0, alpha])]);
        s.panel({ unlit: true, color: 'blue' }, { position: [0, 0, -1] });
        s.panel({ unlit: true, colorMap, alphaMode });
      }, alphaMode);
      expectLight(shot.on(-0.5, 0), [left, 0, 1 - left]);
      expectLight(shot.on(0.5, 0), [right, 0, 1 - right]);
    });
  });

  describe('a texture', () => {
    test('has (0, 0) at its top left, from pixels or from a PNG', async () => {
      const fromPixels = await stage.draw((s, rows) => {
        s.node = s.panel({ unlit: true, colorMap: s.image(rows) });
      }, QUARTERS);
      expect(quartersOf(fromPixels)).toEqual(QUARTERS);
      const fromFile = await stage.draw(
        async (s, png) => {
          s.node
            .get(s.Mesh)
            .material.set({ colorMap: await s.engine.loadTexture(Uint8Array.from(png), { name: 'a.png' }) });
        },
        [...fromPixels.png],
      );
      expect(quartersOf(fromFile)).toEqual(QUARTERS);
    });

    test('is sRGB, multiplies its factor, and is its own in each material', async () => {
      const shot = await stage.draw((s) => {
        const halves = { scale: [1, 2, 1] };
        s.panel({ unlit: true, colorMap: s.image([[[200, 100, 50]]]) }, { position: [-0.5, 0, 0], ...halves });
        const tinted = { unlit: true, color: [0.5, 1, 1], colorMap: s.image([[[128, 30, 220]]]) };
        s.panel(tinted, { position: [0.5, 0, 0], ...halves });
      });
      expectLight(shot.on(-0.5, 0), [200, 100, 50].map(toLinear), 1);
      expectLight(shot.on(0.5, 0), [toLinear(128) / 2, toLinear(30), toLinear(220)], 1);
    });

    test.each([
      ['an offset', { offset: [0.5, 0] }, [GREEN, RED, WHITE, BLUE]],
      ['a scale', { scale: [0.5, 1] }, [RED, RED, BLUE, BLUE]],
      // KHR_texture_transform: u' = u cos r + v sin r, v' = v cos r - u sin r.
      ['a rotation', { rotation: Math.PI / 2 }, [BLUE, RED, WHITE, GREEN]],
      ['the second coordinates', { uvSet: 1 }, [WHITE, BLUE, GREEN, RED]],
    ])('is placed by %s', async (_, placement, expected) => {
      const shot = await stage.draw(
        (s, { rows, placement }) =>
          s.panel(
            { unlit: true, colorMap: { texture: s.image(rows), ...placement } },
            {},
            { uvs1: [1, 1, 1, 0, 0, 0, 0, 1] },
          ),
        { rows: QUARTERS, placement },
      );
      expect(quartersOf(shot).flat()).toEqual(expected);
    });

    test('wraps as asked, and follows an edit', async () => {
      await stage.draw((s, row) => {
        s.map = s.image([row]);
        s.panel({ unlit: true, colorMap: { texture: s.map, scale: [2, 1] } });
      }, QUARTERS[0]);
      for (const [wrapU, expected] of Object.entries({
        clamp: [GREEN, GREEN],
        mirror: [GREEN, RED],
        repeat: [RED, GREEN],
      })) {
        const shot = await stage.draw((s, wrapU) => s.map.set({ wrapU }), wrapU);
        expect([shot.on(0.25, 0), shot.on(0.75, 0)]).toEqual(expected);
      }
    });

    test('keeps its own filter beside another, and may be replaced by one of another size or type', async () => {
      const shot = await stage.draw((s, row) => {
        s.maps = ['nearest', 'linear'].map((filter) => s.image([row], { filter, mipmaps: false }));
        for (const [index, colorMap] of s.maps.entries()) {
          s.panel({ unlit: true, colorMap }, { position: [0, 0.5 - index, 0], scale: [2, 1, 1] });
        }
      }, QUARTERS[0]);
      expect(shot.at(24, 16)).toEqual(RED);
      expectLight(shot.at(24, 48), [1 - 8.5 / 32, 8.5 / 32, 0]);
      const replaced = await stage.draw((s) => {
        s.maps[0].set({ pixels: s.image([[[0, 0, 255]], [[255, 255, 255]], [[0, 0, 255]]]).values.pixels });
        s.maps[1].set({ pixels: { width: 1, height: 1, data: Float32Array.of(0.25, 0.5, 0.75, 1) } });
      });
      expect([replaced.on(0, 0.9), replaced.on(0, 0.5)]).toEqual([BLUE, WHITE]);
      expectLight(replaced.on(0, -0.5), [0.25, 0.5, 0.75]);
    });

    test('keeps the colour under clear pixels', async () => {
      const shot = await stage.draw(
        async (s, png) => {
          const colorMap = await s.engine.loadTexture(Uint8Array.from(png), { name: 'clear.png' });
          s.panel({ unlit: true, colorMap, alphaMode: 'opaque' });
        },
        [...encode({ width: 1, height: 1, data: Uint8Array.of(200, 100, 50, 1) })],
      );
      expect(shot.centre).toEqual([200, 100, 50]);
    });

    test.each(['image/jpeg', 'image/webp'])('is upright from %s', async (mimeType) => {
      const shot = await stage.draw(async (s, type) => {
        const context = new OffscreenCanvas(32, 32).getContext('2d');
        for (const [index, fillStyle] of ['red', 'lime', 'blue', 'white'].entries()) {
          Object.assign(context, { fillStyle }).fillRect((index % 2) * 16, (index >> 1) * 16, 16, 16);
        }
        s.panel({ unlit: true, colorMap: await s.engine.loadTexture(await context.canvas.convertToBlob({ type })) });
      }, mimeType);
      for (const [index, pixel] of quartersOf(shot).flat().entries()) {
        expectLight(pixel, QUARTERS.flat()[index].map(toLinear), 12);
      }
    });

    test('averages to grey in linear light when it is far too fine to see', async () => {
      const shot = await stage.draw((s) => {
        const rows = Array.from({ length: 16 }, (_, y) =>
          Array.from({ length: 16 }, (_, x) => Array(3).fill(((x + y) % 2) * 255)),
        );
        s.panel({ unlit: true, colorMap: { texture: s.image(rows, { filter: 'linear' }), scale: [17, 17] } });
      });
      for (const x of [10, 31, 47]) expectLight(shot.at(x, x), 0.5, 3);
    });

    test('that cannot be decoded is a warning, and the rest is drawn', async () => {
      const shot = await stage.draw((s) => {
        const colorMap = s.texture({ name: 'torn.png', bytes: new Uint8Array(20), mimeType: 'image/png' });
        s.panel({ unlit: true, color: 'red', colorMap });
      });
      expect([shot.centre, await stage.takeWarnings()]).toEqual([RED, ['bad-texture']]);
    });
  });

  describe('lines and points', () => {
    test('a line joins its ends, and needs no light', async () => {
      const shot = await stage.draw((s) => {
        const geometry = s.geometry({ topology: 'lines', positions: [-0.5, -0.25, 0, 0.75, 0.5, 0] });
        s.world.spawn({}, s.Mesh({ geometry, material: s.material({ color: 'lime' }) }));
      });
      expectExtent(shot.extent(isLit), [-0.5, -0.25, 0.75, 0.5]);
      expect(shot.share((colour) => colour[1] === 255) * 64 * 64).toBeCloseTo(40, -1);
    });

    test.each([1, 40_000])('%i points keep their size in pixels and their colours, at any distance', async (copies) => {
      const shot = await stage.draw((s, copies) => {
        s.camera.set(s.Camera, { projection: 'perspective', fov: 90 });
        const hidden = Array(copies - 1).fill([0, 0, 9]);
        const positions = [[-1, 1, 3], ...hidden, [10, -10, -15]].flat();
        const colors = [[1, 0, 0], ...hidden, [0, 0, 1]].flat();
        const geometry = s.geometry({ topology: 'points', positions, colors });
        s.world.spawn({}, s.Mesh({ geometry, material: s.material({ pointSize: 8 }) }));
      }, copies);
      expectExtent(
        shot.extent(([red]) => red > 200),
        [-0.625, 0.375, -0.375, 0.625],
      );
      expectExtent(
        shot.extent(([, , blue]) => blue > 200),
        [0.375, -0.625, 0.625, -0.375],
      );
    });
  });
});
