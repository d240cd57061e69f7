import { box, Mesh, material, type Node } from '../../../src/index.ts';
import type { Backend } from '../../harness/browser.ts';
import { drive } from '../../harness/page.ts';
import { cycloramaStage } from '../../stages/cyclorama.ts';
import { SURFACE } from '../../stages/setting.ts';
import { type BoxesSettings, describeBoxes, turnAt } from '../scene.ts';

async function populate(canvas: HTMLCanvasElement, backend: Backend, settings: BoxesSettings) {
  const { sizes, colors, groups, camera } = describeBoxes(settings);
  const stage = await cycloramaStage(canvas, camera, { backend, lod: false });
  const geometries = sizes.map((size) => box(...size));
  const materials = colors.map((color) => material({ color, ...SURFACE }));
  const turning: Node[] = [];
  for (const group of groups) {
    const parent = stage.world.spawn({ position: group.position });
    if (group.turns) turning.push(parent);
    for (const part of group.boxes) {
      const mesh = Mesh({ geometry: geometries[part.geometry], material: materials[part.material] });
      stage.world.spawn({ parent, position: part.position }, mesh);
    }
  }
  return { ...stage, turning };
}

drive<BoxesSettings & { backend: Backend }>(async (canvas, { backend, ...settings }) => {
  const { turning, ready, render, drawCalls } = await populate(canvas, backend, settings);
  await ready();
  return {
    draw(frame) {
      const half = turnAt(frame) / 2;
      for (const group of turning) group.setRotation(0, Math.sin(half), 0, Math.cos(half));
      render();
    },
    drawCalls,
  };
});
