import { BoxGeometry, Group, Mesh, type Scene } from 'three';
import { drive } from '../../harness/page.ts';
import { threeMaterial, threeStage } from '../../stages/three.ts';
import { type BoxesScene, type BoxesSettings, describeBoxes, turnAt } from '../scene.ts';

/** As three's manual advises, objects that keep their place do not recompose their matrices. */
function populate(scene: Scene, { sizes, colors, groups }: BoxesScene): Group[] {
  const geometries = sizes.map((size) => new BoxGeometry(...size));
  const materials = colors.map(threeMaterial);
  const turning: Group[] = [];
  for (const { position, turns, boxes } of groups) {
    const group = new Group();
    group.position.set(...position);
    group.matrixAutoUpdate = turns;
    group.updateMatrix();
    scene.add(group);
    if (turns) turning.push(group);
    for (const box of boxes) {
      const mesh = new Mesh(geometries[box.geometry], materials[box.material]);
      mesh.position.set(...box.position);
      mesh.matrixAutoUpdate = false;
      mesh.updateMatrix();
      group.add(mesh);
    }
  }
  return turning;
}

drive<BoxesSettings>(async (canvas, settings) => {
  const description = describeBoxes(settings);
  const { scene, render, drawCalls } = threeStage(canvas, description.camera);
  const turning = populate(scene, description);
  return {
    draw(frame) {
      for (const group of turning) group.rotation.y = turnAt(frame);
      render();
    },
    drawCalls,
  };
});
