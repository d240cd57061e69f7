// What an expert writes by hand in three.js: one BatchedMesh, no scene graph, only the moved matrices rewritten.
import { BatchedMesh, BoxGeometry, Color, Matrix4, type Scene } from 'three';
import { drive } from '../../harness/page.ts';
import type { Vec3 } from '../../stages/setting.ts';
import { threeMaterial, threeStage } from '../../stages/three.ts';
import { BOXES_IN_GROUP, type BoxesScene, type BoxesSettings, describeBoxes, turnAt } from '../scene.ts';

interface TurningGroup {
  position: Vec3;
  parts: { instance: number; local: Matrix4 }[];
}

function populate(scene: Scene, { sizes, colors, groups }: BoxesScene) {
  const material = threeMaterial([1, 1, 1]);
  const batch = new BatchedMesh(groups.length * BOXES_IN_GROUP, sizes.length * 24, sizes.length * 36, material);
  // Opaque boxes need no order, and sorting them would cost several times the rest. Each is still culled.
  batch.sortObjects = false;
  batch.frustumCulled = false;
  scene.add(batch);

  const geometries = sizes.map((size) => batch.addGeometry(new BoxGeometry(...size)));
  const turning: TurningGroup[] = [];
  for (const { position, turns, boxes } of groups) {
    const parts = boxes.map((box) => {
      const instance = batch.addInstance(geometries[box.geometry]);
      const local = new Matrix4().makeTranslation(...box.position);
      batch.setMatrixAt(instance, new Matrix4().makeTranslation(...position).multiply(local));
      batch.setColorAt(instance, new Color(...colors[box.material]));
      return { instance, local };
    });
    if (turns) turning.push({ position, parts });
  }
  return { batch, turning };
}

drive<BoxesSettings>(async (canvas, settings) => {
  const description = describeBoxes(settings);
  const { scene, render, drawCalls } = threeStage(canvas, description.camera);
  const { batch, turning } = populate(scene, description);
  const [pose, matrix] = [new Matrix4(), new Matrix4()];
  return {
    draw(frame) {
      for (const { position, parts } of turning) {
        pose.makeRotationY(turnAt(frame)).setPosition(position[0], position[1], position[2]);
        for (const { instance, local } of parts) batch.setMatrixAt(instance, matrix.multiplyMatrices(pose, local));
      }
      render();
    },
    drawCalls,
  };
});
