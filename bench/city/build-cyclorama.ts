import { geometry, Mesh, material } from '../../src/index.ts';
import { type CycloramaSettings, cycloramaStage } from '../stages/cyclorama.ts';
import { SURFACE } from '../stages/setting.ts';
import { type CitySettings, describeCity, walk } from './scene.ts';

export async function cycloramaCity(canvas: HTMLCanvasElement, { side, ...options }: CitySettings & CycloramaSettings) {
  const settings = { side };
  const { shapes, colors, things, camera } = describeCity(settings);
  const stage = await cycloramaStage(canvas, camera, options);
  const geometries = shapes.map(geometry);
  const materials = colors.map((color) => material({ color, ...SURFACE }));
  for (const { position, scale, ...kind } of things) {
    stage.world.spawn(
      { position, scale },
      Mesh({ geometry: geometries[kind.geometry], material: materials[kind.material] }),
    );
  }
  await stage.ready();
  return {
    ...stage,
    draw(frame: number) {
      stage.aim(walk(settings, frame));
      stage.render();
    },
  };
}
