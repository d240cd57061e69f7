import { describe, expect, test } from 'vitest';
import { expectLight, isLit, onBothBackends, toLinear } from './stage.ts';

const quartersOf = (shot) => [0.5, -0.5].flatMap((y) => [-0.5, 0.5].map((x) => shot.on(x, y)));

function look(s, { at, up }) {
  s.camera.setPosition(0, 0, 0).set(s.Camera, { projection: 'perspective', fov: 90 }).lookAt(at, up);
}

/** A panorama with north in the middle: red 2 in the east, green 2 above the horizon, blue 2 in the north. */
function compass(s) {
  const [width, height] = [64, 32];
  const data = new Float32Array(width * height * 4).map((_, at) => {
    const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
    return [x >= 32, y < 16, x >= 16 && x < 48, 0.5][at % 4] * 2;
  });
  s.environment.set(s.Environment, { image: s.texture({ pixels: { width, height, data } }), intensity: 0.25 });
}

onBothBackends((stage) => {
  describe('the background', () => {
    test('is exactly its colour, whatever the exposure, and with no camera too', async () => {
      const shot = await stage.draw((s) =>
        s.environment.set(s.Environment, { background: '#336699', exposure: 4, toneMapping: 'aces' }),
      );
      expectLight(shot.centre, [0x33, 0x66, 0x99].map(toLinear), 1);
      expectLight((await stage.draw((s) => s.camera.destroy())).centre, shot.centre.map(toLinear), 1);
    });

    test('may be an upright image that covers the view, behind everything', async () => {
      const shot = await stage.draw((s) => {
        const rows = [0, 255].map((blue) => [0, 80, 160, 240].map((red) => [red, 0, blue]));
        s.environment.set(s.Environment, { backgroundImage: s.image(rows) });
        s.panel({ unlit: true }, { position: [0, 0, -90], scale: 0.25 });
      });
      expect([...quartersOf(shot), shot.centre]).toEqual([
        [80, 0, 0],
        [160, 0, 0],
        [80, 0, 255],
        [160, 0, 255],
        [255, 255, 255],
      ]);
    });

    test('may be a skybox: right, left, up, down, front and back, each as seen from inside', async () => {
      const face = (index: number) => [0, 255].map((blue) => [0, 255].map((green) => [40 * index, green, blue]));
      await stage.draw(
        (s, faces) => s.environment.set(s.Environment, { skybox: faces.map((rows) => s.image(rows)) }),
        [0, 1, 2, 3, 4, 5].map(face),
      );
      // Up and down are seen by tilting the head from the front.
      const poses = [
        { at: [1, 0, 0] },
        { at: [-1, 0, 0] },
        { at: [0, 1, 0], up: [0, 0, 1] },
        { at: [0, -1, 0], up: [0, 0, -1] },
        { at: [0, 0, -1] },
        { at: [0, 0, 1] },
      ];
      for (const [index, pose] of poses.entries())
        expect(quartersOf(await stage.draw(look, pose))).toEqual(face(index).flat());
    });

    test('may be a panorama, which turns, and can be hidden', async () => {
      await stage.draw(compass);
      const north = await stage.draw(look, { at: [0, 0, -1] });
      const expected = [
        [0, 0.5, 0.5],
        [0.5, 0.5, 0.5],
        [0, 0, 0.5],
        [0.5, 0, 0.5],
      ];
      for (const [index, pixel] of quartersOf(north).entries()) expectLight(pixel, expected[index]);
      await stage.draw((s) => s.environment.set(s.Environment, { rotation: Math.PI / 2 }));
      expect((await stage.draw(look, { at: [-1, 0, 0] })).difference(north)).toBeLessThan(0.04);
      expect((await stage.draw((s) => s.environment.set(s.Environment, { showImage: false }))).share(isLit)).toBe(0);
    });
  });

  describe('an environment', () => {
    function ball(s, surface) {
      s.world.spawn({}, s.Mesh({ geometry: s.sphere(1, { segments: 64 }), material: s.material(surface) }));
    }

    test('from a Radiance file of even brightness gives matt white and a mirror that brightness', async () => {
      const matt = await stage.draw(async (s) => {
        const header = new TextEncoder().encode('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n');
        // 128, 64 and 32, times 2^(132 - 136), are 8, 4 and 2.
        const bytes = Uint8Array.from([...header, ...Array(8).fill([128, 64, 32, 132]).flat()]);
        const image = await s.engine.loadTexture(bytes, { name: 'even.hdr' });
        s.environment.set(s.Environment, { image, exposure: 0.1 });
        s.node = s.panel({ roughness: 1 }, { scale: 1 });
      });
      const mirror = await stage.draw((s) => s.node.get(s.Mesh).material.set({ metallic: 1, roughness: 0 }));
      for (const pixel of [matt.on(0.9, 0.9), matt.centre, mirror.centre]) expectLight(pixel, [0.8, 0.4, 0.2], 4);
    });

    test('as a white furnace hides a white ball, of any roughness and of metal too', async () => {
      await stage.draw((s) => {
        const image = s.texture({ pixels: { width: 4, height: 2, data: new Float32Array(32).fill(1) } });
        s.environment.set(s.Environment, { image, intensity: 0.5, showImage: false });
        s.white = s.material();
        s.world.spawn({}, s.Mesh({ geometry: s.sphere(1, { segments: 64 }), material: s.white }));
      });
      for (const metallic of [0, 1]) {
        for (const roughness of [0.3, 0.6, 1]) {
          const shot = await stage.draw((s, surface) => void s.white.set(surface), { metallic, roughness });
          for (const x of [0, 0.5, 0.9]) expectLight(shot.on(x, 0), 0.5, 4);
        }
      }
    });

    test('lights a matt ball by the share of its sky that each half fills', async () => {
      await stage.draw(compass);
      const shot = await stage.draw(ball, { specular: 0, roughness: 1 });
      for (const [x, y] of [
        [0, 0],
        [0.7, 0],
        [-0.4, 0.6],
        [0.3, -0.7],
      ]) {
        const z = Math.sqrt(1 - x * x - y * y);
        const got = shot.on(x, y).map(toLinear);
        for (const [axis, cosine] of [x, y, -z].entries())
          expect(Math.abs(got[axis] - (1 + cosine) / 4)).toBeLessThan(0.04);
      }
    });

    test('is mirrored by a metal ball, and turns with its background', async () => {
      await stage.draw(compass);
      const shot = await stage.draw(ball, { metallic: 1, roughness: 0 });
      expectLight(shot.on(0.3, 0.3), [0.5, 0.5, 0], 4);
      expectLight(shot.on(-0.3, -0.3), 0, 4);
      expectLight(shot.on(-0.65, 0.65), [0, 0.5, 0.5], 4);
      // A quarter turn takes the north to the west, and the east to the north.
      const turned = await stage.draw((s) => s.environment.set(s.Environment, { rotation: Math.PI / 2 }));
      expectLight(turned.on(-0.3, -0.3), [0, 0, 0.5], 4);
    });

    test('is a neutral studio by default, so that metal is never black, unless the world turns it off', async () => {
      await stage.open({ studio: true });
      const shot = await stage.draw(ball, { metallic: 1, roughness: 0.3 });
      expect(shot.share(isLit)).toBeCloseTo(Math.PI / 4, 1);
      expect(shot.share((colour) => Math.max(...colour) - Math.min(...colour) > 16)).toBe(0);
      expect((await stage.draw((s) => s.environment.set(s.Environment, { studio: false }))).share(isLit)).toBe(0);
    });
  });
});
