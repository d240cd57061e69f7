// What an expert writes by hand in three.js: one BatchedMesh and no scene graph.
import { BatchedMesh, Color, Matrix4 } from 'three';
import { drive } from '../../harness/page.ts';
import { threeGeometry, threeMaterial, threeStage } from '../../stages/three.ts';
import { type CitySettings, describeCity, walk } from '../scene.ts';

drive<CitySettings>(async (canvas, settings) => {
  const { shapes, colors, things, camera } = describeCity(settings);
  const stage = threeStage(canvas, camera);
  const total = (name: 'positions' | 'indices') => shapes.reduce((sum, shape) => sum + shape[name].length, 0);
  const batch = new BatchedMesh(things.length, total('positions') / 3, total('indices'), threeMaterial([1, 1, 1]));
  // Sorting would cost several times the rest. Each part is still culled.
  batch.sortObjects = false;
  batch.frustumCulled = false;
  stage.scene.add(batch);
  const geometries = shapes.map((shape) => batch.addGeometry(threeGeometry(shape)));
  for (const { geometry, material, position, scale } of things) {
    const instance = batch.addInstance(geometries[geometry]);
    batch.setMatrixAt(instance, new Matrix4().makeScale(...scale).setPosition(...position));
    batch.setColorAt(instance, new Color(...colors[material]));
  }
  return {
    ...stage,
    draw(frame) {
      stage.aim(walk(settings, frame));
      stage.render();
    },
  };
});
