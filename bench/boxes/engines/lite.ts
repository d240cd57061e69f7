import {
  addToScene,
  cloneTransformNode,
  createBox,
  createTransformNode,
  type Mesh,
  registerScene,
  type SceneNode,
} from '@babylonjs/lite';
import { drive } from '../../harness/page.ts';
import { liteMaterial, liteStage } from '../../stages/lite.ts';
import { type BoxesSettings, describeBoxes, turnAt } from '../scene.ts';

async function populate(canvas: HTMLCanvasElement, settings: BoxesSettings) {
  const { sizes, colors, groups, camera } = describeBoxes(settings);
  const stage = await liteStage(canvas, camera);
  const sources = sizes.map(([width, height, depth]) => createBox(stage.engine, { width, height, depth }));
  const materials = colors.map(liteMaterial);
  const turning: SceneNode[] = [];
  for (const { position, turns, boxes } of groups) {
    const group = createTransformNode('', ...position);
    if (turns) turning.push(group);
    for (const box of boxes) {
      // A clone shares its source's vertex buffers.
      const mesh = settings.unique ? sources[box.geometry] : (cloneTransformNode(sources[box.geometry]) as Mesh);
      mesh.material = materials[box.material];
      mesh.position.set(...box.position);
      group.children.push(mesh);
    }
    addToScene(stage.scene, group);
  }
  return { ...stage, turning };
}

drive<BoxesSettings>(async (canvas, settings) => {
  const { scene, turning, render, drawCalls } = await populate(canvas, settings);
  await registerScene(scene);
  return {
    draw(frame) {
      const half = turnAt(frame) / 2;
      for (const group of turning) group.rotationQuaternion.set(0, Math.sin(half), 0, Math.cos(half));
      render();
    },
    drawCalls,
  };
});
