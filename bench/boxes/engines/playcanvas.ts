import { BoxGeometry, type Entity, Mesh, MeshInstance, Vec3 } from 'playcanvas';
import { drive } from '../../harness/page.ts';
import { addEntity, playcanvasMaterial, playcanvasStage } from '../../stages/playcanvas.ts';
import { type BoxesSettings, describeBoxes, turnAt } from '../scene.ts';

function populate(canvas: HTMLCanvasElement, settings: BoxesSettings) {
  const { sizes, colors, groups, camera } = describeBoxes(settings);
  const stage = playcanvasStage(canvas, camera);
  const { graphicsDevice, root } = stage.app;
  const meshes = sizes.map((size) =>
    Mesh.fromGeometry(graphicsDevice, new BoxGeometry({ halfExtents: new Vec3(size).mulScalar(0.5) })),
  );
  const materials = colors.map(playcanvasMaterial);
  const turning: Entity[] = [];
  for (const { position, turns, boxes } of groups) {
    const group = addEntity(root, position);
    if (turns) turning.push(group);
    for (const box of boxes) {
      const meshInstances = [new MeshInstance(meshes[box.geometry], materials[box.material])];
      addEntity(group, box.position).addComponent('render', { meshInstances, castShadows: false });
    }
  }
  return { ...stage, turning };
}

drive<BoxesSettings>(async (canvas, settings) => {
  const { turning, render, drawCalls } = populate(canvas, settings);
  return {
    draw(frame) {
      for (const group of turning) group.setLocalEulerAngles(0, (turnAt(frame) * 180) / Math.PI, 0);
      render();
    },
    drawCalls,
  };
});
