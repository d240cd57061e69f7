import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { drive } from '../../harness/page.ts';
import { babylonStage } from '../../stages/babylon.ts';
import { type BoxesSettings, describeBoxes, turnAt } from '../scene.ts';

/** As Babylon's guide advises, what keeps still has its matrix frozen. */
function populate(canvas: HTMLCanvasElement, settings: BoxesSettings) {
  const { sizes, colors, groups, camera } = describeBoxes(settings);
  const stage = babylonStage(canvas, camera, colors);
  const turning: TransformNode[] = [];
  for (const { position, turns, boxes } of groups) {
    const group = new TransformNode('', stage.scene);
    group.position.set(...position);
    if (turns) turning.push(group);
    else group.freezeWorldMatrix();
    for (const box of boxes) {
      const [width, height, depth] = sizes[box.geometry];
      const mesh = stage.place(box.geometry, box.material, () => CreateBox('', { width, height, depth }, stage.scene));
      mesh.parent = group;
      mesh.position.set(...box.position);
      if (!turns) mesh.freezeWorldMatrix();
    }
  }
  return { ...stage, turning };
}

drive<BoxesSettings>(async (canvas, settings) => {
  const { turning, ready, render, drawCalls } = populate(canvas, settings);
  await ready();
  return {
    draw(frame) {
      for (const group of turning) group.rotation.y = turnAt(frame);
      render();
    },
    drawCalls,
  };
});
