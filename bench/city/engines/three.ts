import { Mesh } from 'three';
import { drive } from '../../harness/page.ts';
import { threeGeometry, threeMaterial, threeStage } from '../../stages/three.ts';
import { type CitySettings, describeCity, walk } from '../scene.ts';

drive<CitySettings>(async (canvas, settings) => {
  const { shapes, colors, things, camera } = describeCity(settings);
  const stage = threeStage(canvas, camera);
  const geometries = shapes.map(threeGeometry);
  const materials = colors.map(threeMaterial);
  for (const { geometry, material, position, scale } of things) {
    const mesh = new Mesh(geometries[geometry], materials[material]);
    mesh.position.set(...position);
    mesh.scale.set(...scale);
    mesh.matrixAutoUpdate = false;
    mesh.updateMatrix();
    stage.scene.add(mesh);
  }
  return {
    ...stage,
    draw(frame) {
      stage.aim(walk(settings, frame));
      stage.render();
    },
  };
});
