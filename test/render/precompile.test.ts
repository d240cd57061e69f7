import { createEngine } from 'cyclorama';
import { expect, test } from 'vitest';
import { isLit, onBothBackends } from './stage.ts';

test('with no renderer it resolves at once, and it names a bad option', async () => {
  const engine = await createEngine();
  engine.track(new Promise(() => {}));
  await engine.precompile();
  await expect(engine.precompile({ onProgress: 1 })).rejects.toThrow(/onProgress.*a function/);
});

/** Counts what the browser itself is asked to build. */
function countBuilds(kit) {
  kit.builds = 0;
  const makers = [
    [WebGL2RenderingContext, 'linkProgram'],
    [window.GPUDevice, 'createRenderPipeline'],
    [window.GPUDevice, 'createRenderPipelineAsync'],
  ];
  for (const [{ prototype }, name] of makers.filter(([type]) => type)) {
    const make = prototype[name];
    prototype[name] = function (...values) {
      kit.builds++;
      return make.apply(this, values);
    };
  }
}

/** The first view shows one plain square. */
function build(kit) {
  const { world, panel, camera, Camera, Light, Halo, Mesh, Portal, Sector, material, sphere } = kit;
  camera.set(Camera, { projection: 'perspective', far: 5000 });
  panel({ color: 'white', emissive: '#333' });
  kit.hidden = panel({ unlit: true, color: 'red', doubleSided: true }, { position: [0, 0, 1], scale: 0.5 });
  kit.hidden.visible = false;
  kit.lamp = world.spawn({ position: [0.5, 0, 3] }, Light({ type: 'spot', intensity: 0, shadows: true }), Halo());
  const ball = Mesh({ geometry: sphere(1, { segments: 64 }), material: material({ unlit: true }) });
  for (let i = 0; i < 20; i++) world.spawn({ position: [500 + 3 * (i % 5), 3 * Math.floor(i / 5), 0] }, ball);
  const room = world.spawn({}, Sector());
  const [door, exit] = [world.spawn({ position: [-500, 0, 0] }), world.spawn({ parent: room })];
  door.add(Portal({ exit }));
  const walls = Mesh({
    geometry: kit.box(8),
    material: material({ unlit: true, opacity: 0.5, alphaMode: 'blend', doubleSided: true }),
  });
  world.spawn({ parent: room }, walls);
}

onBothBackends((stage) => {
  test('nothing is built after precompile, whatever is shown, lit or looked at', async () => {
    await stage.open({ lod: true });
    await stage.read(countBuilds);
    const first = await stage.draw(build);
    const { progress, builds } = await stage.read(async (kit) => {
      const progress = [];
      kit.builds = 0;
      // WebGL2 has it run behind frames, as the viewer does.
      if (kit.graphics.backend === 'webgl2') kit.engine.start();
      await kit.engine.precompile({ onProgress: (step) => progress.push(step) });
      kit.engine.stop();
      return { progress, builds: kit.builds };
    });
    expect(builds).toBeGreaterThan(5);
    expect(progress.at(-1).loaded).toBe(progress.at(-1).total);
    expect(progress[0].loaded).toBeLessThan(progress.at(-1).loaded);
    expect((await stage.draw()).on(0, 0)).toEqual(first.on(0, 0));

    const lit = await stage.draw(({ hidden, lamp, Light }) => {
      hidden.visible = true;
      lamp.set(Light, { intensity: 20 });
    });
    expect(lit.on(0, 0)[0]).toBe(255);
    await stage.draw(({ hidden }) => void hidden.setPosition(0.2, 0, 1));
    for (const distance of [4, 7, 12, 25, 60, 400]) {
      const balls = await stage.draw(({ camera }, z) => void camera.setPosition(506, 6, z), distance);
      if (distance < 100) expect(balls.share(isLit)).toBeGreaterThan(0);
    }
    await stage.draw(({ camera }) => void camera.setPosition(-500, 0, 2));
    expect(await stage.read(({ graphics }) => graphics.stats.portalViews)).toBe(1);
    expect(await stage.read((kit) => kit.builds)).toBe(builds);
  });
});
