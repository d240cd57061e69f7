import { beforeEach, expect, test } from 'vitest';
import { expectLight, onBothBackends } from '../render/stage.ts';
import { expectSame, furnish, NOTCHED } from './props.ts';

onBothBackends((stage) => {
  beforeEach(() => stage.read(furnish));

  test.each([0, 1])(
    'a deep view far from the origin is right through a doorway, reversed depth %i',
    async (reversedDepth) => {
      await stage.open({ features: { reversedDepth } });
      await stage.read(furnish);
      const build = (s, [outline, withPortal, distance]) => {
        s.empty();
        const parent = s.world.spawn({ position: [4e6, 0, -5e6] }).rotateY(0.7);
        const far = s.things({ parent }, ...(withPortal ? [s.Sector()] : []));
        s.world.spawn({ parent: far }, s.Light({ type: 'directional', intensity: 3 })).rotateX(-0.8);
        // The nearer one is 2% nearer, and first in the list.
        s.solid(far, 'orange', [0, 0, -49_000], [15_000, 15_000, 1], { unlit: true });
        s.solid(far, 'purple', [0, 0, -50_000], [30_000, 30_000, 1], { unlit: true });
        s.wall(outline, parent);
        if (withPortal) s.world.spawn({ parent }, s.Portal({ outline, sector: far }));
        const eye = s.world.spawn({ parent, position: [-0.3, -0.1, distance] }).rotateY(0.1);
        s.camera.set(s.Camera, { near: 0.01, far: 1e6 }).setMatrix(eye.worldMatrix);
      };
      for (const distance of [3, 0.02, 0.001, 0])
        expectSame(
          await stage.draw(build, [NOTCHED, true, distance]),
          await stage.draw(build, [NOTCHED, false, distance]),
        );
    },
  );

  test('concave portals seen through each other paint nothing over a portal that shows in their notch', async () => {
    const build = (s, [outline, nested]) => {
      s.empty();
      const room = (background) => s.world.spawn({}, s.Sector(), s.Environment({ background }));
      const [red, green, blue] = ['red', 'lime', 'blue'].map(room);
      s.world.spawn({ position: [0, 0, -2] }, s.Portal({ size: [20, 20], sector: blue }));
      s.world.spawn({}, s.Portal({ outline, sector: nested ? red : green }));
      s.world.spawn({ parent: red, position: [-2.4, -2, -1], scale: 9 }, s.Portal({ outline, sector: green }));
    };
    const [nested, direct] = [await stage.draw(build, [NOTCHED, true]), await stage.draw(build, [NOTCHED, false])];
    expectLight(nested.on(0.1, 0.4), [0, 0, 1]);
    expectLight(nested.on(-0.3, 0), [1, 0, 0]);
    expectLight(nested.on(0.45, -0.3), [0, 1, 0]);
    const isBlue = (shot, x, y) => shot.at(x, y)[2] > 128;
    expect(nested.share((_, x, y) => isBlue(nested, x, y) !== isBlue(direct, x, y))).toBe(0);
  });

  test('each sector is lit by its own panorama, or by none, at its own exposure', async () => {
    const shot = await stage.draw((s) => {
      const rooms = [[255, 0, 0], [0, 255, 0], null].map((rgb, i) => {
        const surroundings = s.Environment({
          image: rgb && s.image([[rgb]]),
          background: 'blue',
          exposure: 0.5 ** (i + 1),
        });
        const room = s.world.spawn({}, s.Sector(), surroundings);
        s.panel({ specular: 0 }, { parent: room, position: [0, -5, -1], scale: 10 });
        s.world.spawn({ position: [1.5 * (i - 1), 0, 0] }, s.Portal({ size: [1.4, 4], sector: room }));
        return room;
      });
      s.sun(Math.PI).setParent(rooms[2]);
    });
    // biome-ignore format: above, then below, in each doorway
    const expected = [[[1, 0, 0], [0.5, 0, 0]], [[0, 1, 0], [0, 0.25, 0]], [[0, 0, 1], 0.125]];
    for (const [i, [above, below]] of expected.entries()) {
      expectLight(shot.on(0.65 * (i - 1), 0.5), above);
      expectLight(shot.on(0.65 * (i - 1), -0.5), below, 4);
    }
  });

  test('normal maps and shadows are right in a mirror', async () => {
    const build = (s, withMirror) => {
      s.empty();
      s.look([0.5, 1, 2], [0, -0.3, 0]);
      s.sun(3, [1, 2, 0], { shadows: true });
      const bumpy = s.material({ normalMap: s.image([[[200, 60, 200]]]) });
      for (const scale of withMirror
        ? [[1, 1, -1]]
        : [
            [1, 1, -1],
            [1, 1, 1],
          ]) {
        const parent = s.things({ scale });
        s.world.spawn({ parent, position: [0, -0.4, -2.6] }, s.Mesh({ geometry: s.sphere(0.6), material: bumpy }));
      }
      if (withMirror) s.world.spawn({ position: [0, 4, 0] }, s.Portal({ size: [20, 20], mirror: true }));
    };
    // The two sets of shadows have texels of different sizes.
    expect((await stage.draw(build, true)).difference(await stage.draw(build, false), 40)).toBeLessThan(0.005);
  });
});
