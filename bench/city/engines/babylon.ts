import { Material } from '@babylonjs/core/Materials/material.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { drive } from '../../harness/page.ts';
import { babylonStage } from '../../stages/babylon.ts';
import { type CitySettings, describeCity, walk } from '../scene.ts';

drive<CitySettings>(async (canvas, settings) => {
  const { shapes, colors, things, camera } = describeCity(settings);
  const stage = babylonStage(canvas, camera, colors);
  for (const { geometry, material, position, scale } of things) {
    const mesh = stage.place(geometry, material, () => {
      const source = new Mesh('', stage.scene);
      Object.assign(new VertexData(), shapes[geometry]).applyToMesh(source);
      source.sideOrientation = Material.CounterClockWiseSideOrientation;
      return source;
    });
    mesh.position.set(...position);
    mesh.scaling.set(...scale);
    mesh.freezeWorldMatrix();
  }
  await stage.ready();
  return {
    ...stage,
    draw(frame) {
      stage.aim(walk(settings, frame));
      stage.render();
    },
    triangles: () => stage.scene.getActiveIndices() / 3,
  };
});
