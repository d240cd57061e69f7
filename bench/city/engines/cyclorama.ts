import { geometry, Mesh, material } from '../../../src/index.ts';
import { drive } from '../../harness/page.ts';
import { type CycloramaSettings, cycloramaStage } from '../../stages/cyclorama.ts';
import { SURFACE } from '../../stages/setting.ts';
import { type CitySettings, describeCity, walk } from '../scene.ts';

drive<CitySettings & CycloramaSettings>(async (canvas, { side, ...options }) => {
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
    draw(frame) {
      stage.aim(walk(settings, frame));
      stage.render();
    },
  };
});
