import { describe, expect, test } from 'vitest';
import { BACKENDS, useBrowser } from '../support/browser.ts';
import { colourDistance, Picture } from '../support/pixels.ts';

const modules = {
  cyclorama: 'src/index.ts',
  cycloramaRender: 'src/render/index.ts',
  cycloramaNature: 'src/nature/index.ts',
};
const isSky = ([r, g, b]) => r > 200 && g < 60 && b > 200;

/** Runs `work` in the page, with an engine whose sky is magenta. */
function draw({ page }, work) {
  return page.evaluate(`(async () => {
    const s = { ...cyclorama, ...cycloramaRender, ...cycloramaNature };
    const engine = await s.createEngine({ plugins: [s.renderer({ canvas, backend, antialias: false, occlusion: 'always' }), s.nature()] });
    const { world } = engine;
    const graphics = engine.get(s.Graphics);
    world.spawn({}, s.Environment({ background: 'magenta' }));
    const camera = world.spawn({}, s.Camera({ far: 9000 }));
    const shot = async () => Array.from(new Uint8Array(await (await graphics.screenshot()).arrayBuffer()));
    const result = await (${work})({ ...s, engine, world, graphics, camera, shot });
    return { ...result, reports: engine.reporter.reports.map(({ message }) => message) };
  })()`);
}

describe('terrain on webgl2', () => {
  const browser = useBrowser('webgl2', { modules, width: 96, height: 72 });

  test('no sky shows through it on a seeded flight, whether its chunks have caught up or not', async () => {
    const { frames, reports } = await draw(browser, async (s) => {
      const { engine, world, camera } = s;
      world.spawn(
        {},
        s.Terrain({
          noise: { seed: 2, wavelength: 500, roughness: 0.6 },
          height: 200,
          endless: true,
          viewDistance: 850,
        }),
      );
      const frames = [];
      for (let i = 0, [x, z] = [0, 0]; i < 12; i++) {
        [x, z] = [x + engine.random.range(10, 70), z + engine.random.range(-50, 50)];
        const y = s.heightAt(world, x, z) + engine.random.range(4, 120);
        camera.setPosition(x, y, z).lookAt([x + engine.random.range(-1, 1), y - 0.4, z - 1]);
        if (i % 3 === 0) await engine.ready();
        engine.step(1 / 60);
        const png = await s.shot();
        s.graphics.occlusion = false;
        const plain = await s.shot();
        s.graphics.occlusion = 'always';
        // The pixels whose rays go well into the ground, by the height function alone.
        const solid = [];
        for (let at = 0; at < 96 * 72; at++) {
          const { origin, direction } = s.rayAt(engine, (at % 96) + 0.5, Math.floor(at / 96) + 0.5);
          const isBuried = (t) =>
            origin[1] + direction[1] * t <
            s.heightAt(world, origin[0] + direction[0] * t, origin[2] + direction[2] * t) - 0.06 * t;
          if ([700, 350, 150].some(isBuried)) solid.push(at);
        }
        frames.push({ png, solid, plain });
      }
      return { frames };
    });
    const pictures = frames.map(({ png }) => new Picture(png));
    for (const [i, { solid, plain }] of frames.entries()) {
      expect(pictures[i].difference(new Picture(plain), 0)).toBe(0);
      expect(solid.length).toBeGreaterThan(2000);
      expect(solid.filter((at) => isSky(pictures[i].at(at % 96, at / 96)))).toEqual([]);
    }
    expect(pictures.some((picture) => picture.share(isSky) > 0.02)).toBe(true);
    expect(reports).toEqual([]);
  });

  test('nothing jumps when a level gives way to the next', async () => {
    const { frames } = await draw(browser, async (s) => {
      const { engine, world, camera } = s;
      const noise = { seed: 2, wavelength: 120, roughness: 0.6, spacing: 8 };
      world.spawn({}, s.Terrain({ noise, height: 50, endless: true, viewDistance: 1000 }));
      world.spawn({ position: [3, 1, 1] }, s.Light({ type: 'directional', intensity: 6 })).lookAt([0, 0, 0]);
      camera.set(s.Camera, { fov: 10 }).rotateX(-1.2);
      const frames = [];
      // The finest level is drawn up to 3.4 of its chunks above the ground.
      for (const side of [-0.01, 0.01]) {
        camera.setPosition(0, s.heightAt(world, 0, 0) + 3.4 * 32 * 8 + side, 0);
        await engine.ready();
        frames.push({ png: await s.shot(), nodes: world.size });
      }
      return { frames };
    });
    const [fine, coarse] = frames;
    expect(fine.nodes).toBeGreaterThan(coarse.nodes + 20);
    expect(new Picture(fine.png).difference(new Picture(coarse.png), 6)).toBeLessThan(0.01);
  });

  test('a flight makes no new buffers, since those stall a frame', async () => {
    const { made, calls } = await draw(browser, async (s) => {
      const { engine, world, camera, graphics } = s;
      world.spawn({}, s.Terrain({ endless: true, viewDistance: 850 }));
      const gl = canvas.getContext('webgl2');
      const [{ bufferData }, made] = [gl, []];
      camera.set(s.Camera, { fov: 5 }).rotateX(-1.5);
      for (let i = 0; i < 12; i++) {
        // From high up, where there are the fewest chunks, down to the ground.
        camera.setPosition(170 * i, s.heightAt(world, 170 * i, 0) + Math.max(900 - 200 * i, 10), 0);
        await engine.ready();
        engine.step(0);
        gl.bufferData = (...given) => {
          if (given[1].byteLength > 20_000) made.push(given[1].byteLength);
          bufferData.apply(gl, given);
        };
      }
      delete gl.bufferData;
      return { made, calls: graphics.stats.drawCalls };
    });
    expect([made, calls]).toEqual([[], 1]);
  });

  test('a hill hides what is behind it until it is dug away, and its chunks are no part of the world', async () => {
    const result = await draw(browser, async (s) => {
      const { engine, world, camera, graphics } = s;
      const samples = Array.from({ length: 129 ** 2 }, (_, i) => Math.max(20 - Math.abs(Math.floor(i / 129) - 64), 0));
      const land = world.spawn({}, s.Terrain({ heightmap: s.heightmap({ columns: 129, rows: 129, samples }) }));
      const ball = s.Mesh({ geometry: s.sphere(2), material: s.material({ color: 'blue', unlit: true }) });
      for (let i = -2; i <= 2; i++) world.spawn({ position: [i * 4, 3, -40] }, ball);
      camera.setPosition(0, 3, 50);
      const [cursor, before] = [world.cursor(), s.measure(world).triangles];
      cursor.take();
      const nextId = world.reserveId();
      await engine.ready();
      for (let i = 0; i < 3; i++) engine.step(0);
      const hidden = { png: await s.shot(), ...graphics.stats };
      graphics.occlusion = false;
      const plain = { png: await s.shot(), ...graphics.stats };
      graphics.occlusion = 'always';
      const heard = [];
      cursor.take().forEachNode((node) => heard.push(node.id));
      const local = {
        heard,
        ids: [nextId, world.reserveId()],
        triangles: s.measure(world).triangles - before,
        picked: s.pick(engine, 48, 36).node === land,
      };
      s.sculpt(land, { at: [0, 0], radius: 30, level: 0, hardness: 1 });
      await engine.ready();
      const dug = await s.shot();
      land.destroy();
      engine.step(0);
      return { hidden, plain, local, dug, left: world.size };
    });
    const { hidden, plain, local, dug, left, reports } = result;
    expect(plain.visible - hidden.visible).toBeGreaterThanOrEqual(5);
    expect(new Picture(hidden.png).difference(new Picture(plain.png), 0)).toBe(0);
    expect(new Picture(dug).centre).toEqual([0, 0, 255]);
    expect(local).toEqual({ heard: [], ids: ['w:9', 'w:10'], triangles: 0, picked: true });
    expect([left, reports]).toEqual([7, []]);
  });
});

describe.each(BACKENDS)('layers on %s', (backend) => {
  const browser = useBrowser(backend, { modules, width: 64, height: 64 });

  test('each lies where its coverage, heights or slopes say, under the colour and detail maps', async () => {
    const { png, reports } = await draw(browser, async (s) => {
      const image = (width, ...data) =>
        s.texture({
          pixels: { width, height: data.length / 4 / width, data: Uint8Array.from(data) },
          filter: 'nearest',
        });
      // From west to east: level ground, a cliff, and a plateau.
      const samples = Array.from({ length: 65 ** 2 }, (_, i) => 2 * Math.min(Math.max((i % 65) - 24, 0), 16));
      const [red, flat] = [image(1, 255, 0, 0, 255), image(1, 128, 128, 255, 255)];
      s.world.spawn(
        {},
        s.Terrain({
          heightmap: s.heightmap({ columns: 65, rows: 65, samples }),
          coverageMap: image(2, 0, 0, 0, 255, 0, 0, 0, 255, 0, 255, 0, 255, 0, 0, 0, 255),
          colorMap: image(2, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 0, 255),
          detailMap: image(1, 128, 128, 128, 255),
          layers: [
            { kind: 'snow', colorMap: red, normalMap: flat },
            { kind: 'snow', color: [0, 1, 0], channel: 'g', heightMap: red, parallax: 0.1 },
            { kind: 'snow', color: [0, 0, 1], heights: [25, 99] },
            { kind: 'snow', color: [1, 1, 0], slopes: [0.7, 2] },
          ],
        }),
      );
      s.camera
        .set(s.Camera, { projection: 'orthographic', height: 64 })
        .setPosition(0, 100, 0)
        .rotateX(-Math.PI / 2);
      await s.engine.ready();
      return { png: await s.shot() };
    });
    const picture = new Picture(png);
    const hueAt = (x, y) => picture.at(x, y).map((part) => Number(part > 120));
    expect([hueAt(10, 10), hueAt(10, 54), hueAt(54, 10), hueAt(32, 10)]).toEqual([
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
      [1, 1, 0],
    ]);
    expect(colourDistance(picture.at(54, 54), [0, 0, 0])).toBeLessThan(60);
    expect([reports, browser.messages]).toEqual([[], []]);
  });
});
