// A skylit gallery whose light is path-traced when it first opens, and then cached. Every lamp still dims.
import { Camera, type Engine, ReflectionProbe } from 'cyclorama';
import { bake } from 'cyclorama/bake';
import { ui } from 'cyclorama/ui';
import { addControls } from './museum/controls.ts';
import { hangMobile, hangPaintings, placeSculptures } from './museum/exhibits.ts';
import { buildHall, HALL } from './museum/hall.ts';
import { installLights } from './museum/lights.ts';

export const plugins = [ui()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world
    .spawn({ name: 'at the door', position: [-1.9, 1.65, 6.2] }, Camera({ fov: 58, far: 100 }))
    .lookAt([0.7, 1.9, -3]);
  world
    .spawn({ name: 'at the far end', position: [2.8, 1.65, -6] }, Camera({ fov: 58, far: 100 }))
    .lookAt([-1.5, 1.7, 2]);
  buildHall(world);
  const circuits = installLights(world, hangPaintings(world), placeSculptures(world));
  hangMobile(world);
  world.spawn(
    { name: 'reflections', position: [0, 2, 1] },
    ReflectionProbe({ size: [HALL.width, HALL.height, HALL.length], offset: [0, HALL.height / 2 - 2, -1] }),
  );
  await bake(engine, { quality: 'draft', texel: 0.085, samples: 48, bounces: 5, cache: true });
  addControls(world, circuits);
}
