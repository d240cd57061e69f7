import { addToScene, cloneTransformNode, createMeshFromData, type Mesh, registerScene } from '@babylonjs/lite';
import { drive } from '../../harness/page.ts';
import { liteMaterial, liteStage } from '../../stages/lite.ts';
import { type CitySettings, describeCity, walk } from '../scene.ts';

drive<CitySettings>(async (canvas, settings) => {
  const { shapes, colors, things, camera } = describeCity(settings);
  const stage = await liteStage(canvas, camera);
  // Its front faces are clockwise.
  const sources = shapes.map(({ positions, normals, indices }) =>
    createMeshFromData(stage.engine, '', positions, normals, indices.toReversed()),
  );
  const materials = colors.map(liteMaterial);
  for (const { geometry, material, position, scale } of things) {
    // A clone shares its source's vertex buffers.
    const mesh = cloneTransformNode(sources[geometry]) as Mesh;
    mesh.material = materials[material];
    mesh.position.set(...position);
    mesh.scaling.set(...scale);
    addToScene(stage.scene, mesh);
  }
  await registerScene(stage.scene);
  return {
    ...stage,
    draw(frame) {
      stage.aim(walk(settings, frame));
      stage.render();
    },
  };
});
