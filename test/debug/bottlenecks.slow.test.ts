// Each world is made many times dearer in one way than in any other, so that a busy machine gives the same answer.
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

/** Each runs in the page, and may return what to do before each frame. */
const WORLDS = {
  draws({ panel, image }) {
    for (let i = 0; i < 1500; i++)
      panel({ unlit: true, colorMap: image([[[i % 256, 0, 0]]]) }, { scale: 1e-3, position: [i / 2000, 0, 0] });
  },
  triangles({ world, Mesh, sphere, material }) {
    const ball = Mesh({ geometry: sphere(0.05, { segments: 256 }), material: material({ unlit: true }) });
    for (let i = 0; i < 10; i++) world.spawn({ position: [i / 6 - 0.8, 0, 0] }, ball);
  },
  pixels({ panel, sun, graphics }) {
    graphics.resolutionScale = 4;
    sun(1);
    for (let i = 0; i < 60; i++) panel({ opacity: 0.1 }, { position: [0, 0, i / 20] });
  },
  async pass({ engine, graphics, Passes, tsl: { Fn, Loop, vec3 } }) {
    graphics.resolutionScale = 4;
    const smear = ({ color, uv }) =>
      Fn(() => {
        const sum = vec3(0).toVar();
        Loop(500, ({ i }) => void sum.addAssign(color.sample(uv.add(i.toFloat().sin())).rgb));
        return sum;
      })();
    await engine.use({ name: 'smear', setup: (context) => context.add(Passes, { name: 'smear', effect: smear }) });
  },
  shadows({ world, panel, Mesh, Light, sphere }) {
    panel({});
    const caster = world.spawn({ position: [0, 0, 8] }, Mesh({ geometry: sphere(0.5, { segments: 256 }) }));
    for (let i = 0; i < 8; i++)
      world.spawn({ position: [i / 10, 0, 12] }, Light({ type: 'spot', intensity: 10, shadows: true }));
    return () => caster.rotateY(0.1);
  },
  changes({ world, Mesh, box }) {
    const cube = Mesh({ geometry: box(1, 1, 1) });
    const group = world.spawn({ position: [0, 0, 500] });
    for (let i = 0; i < 60_000; i++) world.spawn({ parent: group, position: [i % 250, i / 250, 0] }, cube);
    return (frame) => void Object.assign(group, { visible: frame % 2 === 0 });
  },
  culling({ engine, panel, Cullers }) {
    for (let i = 0; i < 80_000; i++) panel({ unlit: true }, { scale: 0.01 });
    const cull = ({ inFrustum, bounds }) => inFrustum().filter((mesh) => bounds(mesh).min[0] > 1);
    return engine.use({ name: 'slow', setup: (context) => context.add(Cullers, { name: 'slow', cull }) });
  },
  builds({ panel, Hooks, engine }) {
    panel({ clearcoat: 1 }, { scale: 0.01 });
    return (frame) => engine.use({ name: `${frame}`, setup: (context) => context.add(Hooks, { name: `${frame}` }) });
  },
  lights({ world, Light }) {
    const lamps = world.spawn({});
    for (let i = 0; i < 4000; i++)
      world.spawn(
        { parent: lamps, position: [(i % 64) / 32 - 1, i / 2000 - 1, 0] },
        Light({ type: 'point', range: 1 }),
      );
    return (frame) => void lamps.setPosition(0, 0, frame % 2);
  },
  features({ engine, panel, PartMakers }) {
    panel({ unlit: true }, { scale: 0.01 });
    const prepare = () => void new Float64Array(1e6).map(Math.random).sort();
    const setup = (context) => context.add(PartMakers, () => ({ name: 'tides', prepare }));
    return engine.use({ name: 'tides', setup });
  },
  uploads({ panel, texture }) {
    const pixels = () => ({ width: 2048, height: 2048, data: new Uint8Array(4 * 2048 ** 2) });
    const colorMap = texture({ pixels: pixels() });
    panel({ unlit: true, colorMap }, { scale: 0.1 });
    return () => colorMap.set({ pixels: pixels() });
  },
  asides({ world, Mesh, Camera, CameraWindow, sphere, material }) {
    world.spawn(
      { position: [100, 0, 0] },
      Mesh({ geometry: sphere(1, { segments: 256 }), material: material({ unlit: true }) }),
    );
    for (let i = 0; i < 8; i++) world.spawn({ position: [100, 0, 5] }, Camera(), CameraWindow());
  },
};

describe('a world that is really held up by', () => {
  const site = useBrowser('webgl2', { modules: { harness: 'test/debug/kit.ts' } });

  test.for(Object.keys(WORLDS))('%s is diagnosed so', async (kind, { skip }) => {
    await site.page.evaluate(`window.worlds = { ${WORLDS[kind]} }`);
    const { diagnosis, timed } = await site.page.evaluate(async (kind) => {
      const kit = harness.freshKit(await harness.openEngine({ backend, occlusion: false, quality: 'low' }));
      const { engine, graphics, Profiler, diagnose } = kit;
      const change = await worlds[kind](kit);
      await engine.ready();
      const profiler = new Profiler(engine);
      for (let frame = 0; frame < 12; frame++) {
        if (frame === 3) profiler.clear();
        await change?.(frame);
        engine.step();
        await graphics.finished();
      }
      const profile = profiler.report();
      return { diagnosis: diagnose(profile), timed: profile.picture.gpuTimed };
    }, kind);
    skip(!timed && ['pass', 'shadows', 'asides'].includes(kind), 'telling passes apart takes timer queries');
    expect(diagnosis).toMatchObject({ kind });
  });
});
