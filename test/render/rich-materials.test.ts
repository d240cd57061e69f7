import { GifWriter } from 'omggif';
import { expect, it } from 'vitest';
import { pattern } from '../../src/index.ts';
import { expectExtent, expectLight, isBlack, isLit, onBothBackends, toLinear } from './stage.ts';

onBothBackends((stage) => {
  it('blends layers by a mask, by vertex colours and by slope', async () => {
    const shot = await stage.draw(({ panel, image }) => {
      const maskMap = image([
        [
          [0, 0, 0],
          [0, 128, 0],
        ],
      ]);
      const layers = [
        { color: 'lime', maskMap, channel: 'g' },
        { color: 'blue', mask: 'vertex', sharpness: 1 },
        { mask: 'slope' },
      ];
      panel({ color: 'red', unlit: true, layers }, {}, { colors: [1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0] });
    });
    expectLight(shot.on(-0.5, -0.5), [1, 0, 0]);
    expectLight(shot.on(0.5, -0.5), [127 / 255, 128 / 255, 0]);
    expectLight(shot.on(0.5, 0.1), [0, 0, 1]);
    const leaning = await stage.draw(({ world }) => void world.roots.at(-1).rotateX(-Math.PI / 6));
    expectLight(leaning.on(-0.5, -0.5), [1, 0.5, 0.5]);
  });

  it('casts maps upright along the axes, on a mesh with no texture coordinates', async () => {
    for (const triplanar of ['world', 'object']) {
      const shot = await stage.draw(({ panel, image, camera, world }, triplanar) => {
        const colorMap = image([
          [
            [255, 0, 0],
            [0, 255, 0],
          ],
          [
            [0, 0, 255],
            [255, 255, 255],
          ],
        ]);
        world.find('wall')?.destroy();
        panel({ unlit: true, colorMap, triplanar }, { name: 'wall' }, { uvs: null }).rotateY(Math.PI / 2);
        camera.setPosition(5, 0, 0).lookAt([0, 0, 0]);
      }, triplanar);
      // The mesh is twice its own size.
      const [near, far] = triplanar === 'world' ? [0.25, 0.75] : [0.75, -0.25];
      expect([shot.on(near, -near), shot.on(far, -near), shot.on(near, -far)]).toEqual([
        [255, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
      ]);
    }
  });

  it('shifts what lies deep by the depth times the tangent of the view, and shadows it by its ridges', async () => {
    const shot = await stage.draw(({ panel, image, camera }) => {
      const halves = (left, right) =>
        image([Array.from({ length: 64 }, (_, x) => (x < 32 ? left : right))], { wrapU: 'clamp' });
      const heightMap = { texture: image([[[64, 0, 0]]]), scale: [2, 2] };
      panel({ unlit: true, colorMap: halves([0, 0, 0], [255, 255, 255]), heightMap, parallaxDepth: 0.4 });
      camera.setPosition(5, 0, 5).lookAt([0, 0, 0]);
    });
    // The height map is 1 m wide, so the floor is 0.3 m down.
    expect(shot.extent(isLit)[0]).toBeCloseTo(0.3 * Math.SQRT1_2, 1.2);
    const lit = await stage.draw(({ panel, image, camera, sun, world }) => {
      world.roots.at(-1).destroy();
      const heightMap = image([Array.from({ length: 256 }, (_, x) => [x < 128 ? 255 : 0, 0, 0])], { wrapU: 'clamp' });
      panel({ heightMap, parallaxDepth: 0.2, parallaxSteps: 32 });
      camera.setPosition(0, 0, 5).lookAt([0, 0, 0]);
      sun(3, [-1, 0, 1]);
    });
    expect([-0.2, 0.1, 0.33, 0.47].map((x) => isBlack(lit.on(x, 0)))).toEqual([false, true, true, false]);
  });

  it('displaces vertices, even from out of view', async () => {
    const shot = await stage.draw(({ world, Mesh, sphere, material, image }) => {
      const paint = material({
        unlit: true,
        displacementMap: image([[[255, 0, 0]]]),
        displacementScale: 0.5,
        displacementBias: -0.1,
      });
      world.spawn({ position: [1.3, 0, 0], scale: 2 }, Mesh({ geometry: sphere(0.05), material: paint }));
    });
    expect(shot.extent(isLit)[0]).toBeCloseTo(1.3 - 2 * (0.05 + 0.4), 1.2);
  });

  it('lets light round a ball and through a sheet, red farthest, and makes none', async () => {
    const skin = {
      roughness: 1,
      specular: 0,
      subsurface: 1,
      subsurfaceColor: [1, 0.5, 0.25],
      subsurfaceDistance: 0.01,
    };
    const sheet = await stage.draw((kit, skin) => {
      kit.sheet = kit.panel({ ...skin, thickness: 0.005 });
      kit.light = kit.sun(Math.PI, [0, 0, -1]);
    }, skin);
    expectLight(
      sheet.centre,
      [0.5, 1, 2].map((depth) => Math.exp(-depth)),
      3,
    );
    const ball = await stage.draw(({ sheet, light, world, Mesh, sphere, material }, skin) => {
      sheet.destroy();
      world.spawn({}, Mesh({ geometry: sphere(1, { segments: 128 }), material: material(skin) }));
      light.setPosition(1, 0, 0).lookAt([0, 0, 0]);
    }, skin);
    const [red, green] = ball.on(-0.2, 0);
    expect(red).toBeGreaterThan(green + 30);
    // Slices of a ball have equal areas, and the cosine's mean over it is a quarter.
    for (const channel of [0, 1, 2])
      expect(
        Array.from({ length: 64 }, (_, x) => toLinear(ball.at(x, 32)[channel])).reduce((a, b) => a + b) / 64,
      ).toBeCloseTo(0.25, 1.8);
  });

  it("draws many materials with a user's shader in one call, and names those whose shader is broken", async () => {
    const shot = await stage.draw(async ({ engine, Shaders, tsl, panel }) => {
      const shaders = [
        {
          name: 'tint',
          vertex: (vertex, { parameter }) =>
            Object.assign(vertex, { position: vertex.position.add(tsl.vec3(0, parameter(5), 0)) }),
          surface: (surface, { parameter }) => Object.assign(surface, { color: tsl.vec3(0, parameter(0), 0) }),
        },
        { name: 'throws', surface: (surface) => surface.color.nonsense() },
        {
          name: 'garbled',
          surface: (surface) => Object.assign(surface, { color: tsl.expression('no such thing', 'vec3') }),
        },
      ];
      await engine.use({ name: 'own', setup: (context) => shaders.map((shader) => context.add(Shaders, shader)) });
      for (const x of [0, 1, 2])
        panel(
          { unlit: true, shader: 'tint', parameters: [(x + 1) / 4, 0, 0, 0, 0, 0.5], shaderReach: 2 },
          { position: [x / 2 - 0.5, 0, 0], scale: 0.4 },
        );
    });
    for (const x of [0, 1, 2]) expectLight(shot.on(x / 2 - 0.5, 0.5), [0, (x + 1) / 4, 0]);
    expectExtent(shot.extent(isLit), [-0.7, 0.3, 0.7, 0.7]);
    expect(await stage.read(({ graphics }) => graphics.stats.drawCalls)).toBe(1);
    await stage.read(({ panel }) => {
      for (const [x, shader] of ['throws', 'garbled', 'absent'].entries())
        panel({ name: `paint ${x}`, unlit: true, shader }, { position: [x / 2 - 0.5, -0.5, 0], scale: 0.4 });
    });
    const broken = await stage.draw();
    expect([-0.5, 0, 0.5].map((x) => broken.on(x, -0.5))).toEqual(Array(3).fill([255, 0, 255]));
    expectLight(broken.on(0, 0.5), [0, 0.5, 0]);
    const messages = await stage.read(({ engine }) => engine.reporter.reports.map(({ message }) => message).sort());
    expect(messages).toEqual(
      [/"paint 0".*nonsense/, /"paint 1".*"garbled"/, /"paint 2".*no plugin/].map((text) =>
        expect.stringMatching(text),
      ),
    );
    await stage.open();
    // The compiler has its own say there.
    await expect.poll(() => stage.takeConsole().length).toBeGreaterThan(0);
    await stage.draw();
    stage.takeConsole();
  });

  const colourAfter = async (seconds) =>
    (await stage.draw(({ engine }, seconds) => engine.step(seconds, { draw: false }), seconds)).centre.map((value) =>
      Math.round(value / 255),
    );

  it("plays an animated image by the engine's clock", async () => {
    const bytes = [];
    const gif = new GifWriter(bytes, 2, 2, { loop: 0, palette: [0xff0000, 0x00ff00, 0x0000ff, 0] });
    for (const [index, delay] of [10, 20, 10].entries()) gif.addFrame(0, 0, 2, 2, Array(4).fill(index), { delay });
    await stage.read(
      ({ panel, texture, engine }, bytes) => {
        panel({ unlit: true, colorMap: texture({ bytes: Uint8Array.from(bytes), start: engine.clock.time }) });
      },
      bytes.slice(0, gif.end()),
    );
    const seen = [];
    for (const step of [0.05, 0.1, 0.1, 0.1, 0.1]) seen.push((await colourAfter(step)).indexOf(1));
    expect(seen).toEqual([0, 1, 1, 2, 0]);
  });

  it('plays a video by it too, and holds its last frame unless it loops', async () => {
    await stage.read(async (kit) => {
      const { BufferTarget, CanvasSource, Output, WebMOutputFormat } = kit.media;
      const [canvas, output] = [
        new OffscreenCanvas(64, 64),
        new Output({ format: new WebMOutputFormat(), target: new BufferTarget() }),
      ];
      const [source, context] = [new CanvasSource(canvas, { codec: 'vp8', bitrate: 1e6 }), canvas.getContext('2d')];
      output.addVideoTrack(source, { frameRate: 5 });
      await output.start();
      for (const [index, colour] of ['red', 'lime', 'blue'].entries()) {
        Object.assign(context, { fillStyle: colour }).fillRect(0, 0, 64, 64);
        await source.add(index / 5, 1 / 5);
      }
      await output.finalize();
      const colorMap = await kit.engine.loadTexture(new File([output.target.buffer], 'film.webm'));
      kit.panel({ unlit: true, colorMap: colorMap.set({ start: kit.engine.clock.time, loop: false }) });
    });
    const seen = [];
    for (const step of [0.1, 0.2, 0.2, 0.2]) seen.push((await colourAfter(step)).indexOf(1));
    expect(seen).toEqual([0, 1, 2, 2]);
  });
}, 'test/render/media-kit.ts');

it.each(['noise', 'stones', 'marble', 'bricks'])(
  'the pattern %s joins itself as smoothly at its edges as within',
  (kind) => {
    const { width, data } = pattern(kind, { size: 128 }).values.pixels;
    const jump = (a, b, step) =>
      Array.from({ length: width }, (_, i) => Math.abs(data[4 * (a + i * step)] - data[4 * (b + i * step)])).reduce(
        (x, y) => x + y,
      );
    const inner = (step, across) =>
      Math.max(...Array.from({ length: width - 1 }, (_, i) => jump(i * across, (i + 1) * across, step)));
    expect(inner(width, 1)).toBeGreaterThan(0);
    expect(jump(0, width - 1, width)).toBeLessThanOrEqual(inner(width, 1));
    expect(jump(0, width * (width - 1), 1)).toBeLessThanOrEqual(inner(1, width));
  },
);
