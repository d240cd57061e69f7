import { Mesh } from 'three';
import { threeGeometry, threeMaterial, threeStage } from '../stages/three.ts';
import { type CitySettings, describeCity, walk } from './scene.ts';

export function threeCity(canvas: HTMLCanvasElement, settings: CitySettings) {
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
    draw(frame: number) {
      stage.aim(walk(settings, frame));
      stage.render();
    },
  };
}
