import { box, Mesh, material } from '../../src/index.ts';
import { drive } from '../harness/page.ts';
import { type CycloramaSettings, cycloramaStage } from '../stages/cyclorama.ts';
import { colorOfHue, SURFACE } from '../stages/setting.ts';
import { aimAt, boxesOf, cameraOf, type FieldSettings, KINDS } from './scene.ts';

drive<FieldSettings & CycloramaSettings>(async (canvas, { backend, ...settings }) => {
  const stage = await cycloramaStage(canvas, cameraOf(settings), { backend });
  const meshes = Array.from({ length: KINDS }, (_, kind) =>
    Mesh({
      geometry: box(1, 0.5 + kind / KINDS, 1),
      material: material({ color: colorOfHue(kind / KINDS), ...SURFACE }),
    }),
  );
  for (const { position, kind } of boxesOf(settings)) stage.world.spawn({ position }, meshes[kind]);
  await stage.ready();
  return {
    ...stage,
    draw(frame) {
      stage.aim(aimAt(frame));
      stage.render();
    },
  };
});
