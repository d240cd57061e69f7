import { box, Camera, createEngine, Environment, Light, Mesh, material, type Node } from '../../../src/index.ts';
import { Graphics, renderer } from '../../../src/render/index.ts';
import type { Backend } from '../../harness/browser.ts';
import { drive } from '../../harness/page.ts';
import { type BoxesSettings, describeBoxes, SUN, SURFACE, turnAt } from '../scene.ts';

function populate({ world }: Awaited<ReturnType<typeof createEngine>>, settings: BoxesSettings): Node[] {
  const { sizes, colors, groups, camera } = describeBoxes(settings);
  const { eye, target, ...lens } = camera;
  world.spawn({ position: eye }, Camera(lens)).lookAt(target);
  world.spawn({ position: SUN.from }, Light({ type: 'directional', intensity: SUN.lux })).lookAt([0, 0, 0]);
  world.spawn({}, Environment({ background: 'black' }));

  const geometries = sizes.map((size) => box(...size));
  const materials = colors.map((color) => material({ color, ...SURFACE }));
  const turning: Node[] = [];
  for (const group of groups) {
    const parent = world.spawn({ position: group.position });
    if (group.turns) turning.push(parent);
    for (const part of group.boxes) {
      const mesh = Mesh({ geometry: geometries[part.geometry], material: materials[part.material] });
      world.spawn({ parent, position: part.position }, mesh);
    }
  }
  return turning;
}

drive<BoxesSettings & { backend: Backend }>(async (canvas, { backend, ...settings }) => {
  const engine = await createEngine({ plugins: [renderer({ canvas, backend, lod: false })] });
  const graphics = engine.get(Graphics);
  if (graphics.backend !== backend) throw new Error(`asked for ${backend} and got ${graphics.backend}`);
  const turning = populate(engine, settings);
  await engine.ready();
  return {
    draw(frame) {
      const half = turnAt(frame) / 2;
      for (const group of turning) group.setRotation(0, Math.sin(half), 0, Math.cos(half));
      engine.step(1 / 60);
    },
    drawCalls: () => graphics.stats.drawCalls,
  };
});
