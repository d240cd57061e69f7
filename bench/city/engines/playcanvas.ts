import { Geometry, Mesh, MeshInstance } from 'playcanvas';
import { drive } from '../../harness/page.ts';
import { addEntity, playcanvasMaterial, playcanvasStage } from '../../stages/playcanvas.ts';
import { type CitySettings, describeCity, walk } from '../scene.ts';

drive<CitySettings>(async (canvas, settings) => {
  const { shapes, colors, things, camera } = describeCity(settings);
  const stage = playcanvasStage(canvas, camera);
  const meshes = shapes.map((shape) =>
    Mesh.fromGeometry(stage.app.graphicsDevice, Object.assign(new Geometry(), shape)),
  );
  const materials = colors.map(playcanvasMaterial);
  for (const { geometry, material, position, scale } of things) {
    const entity = addEntity(stage.app.root, position);
    entity.setLocalScale(...scale);
    const meshInstances = [new MeshInstance(meshes[geometry], materials[material])];
    entity.addComponent('render', { meshInstances, castShadows: false });
  }
  return {
    ...stage,
    draw(frame) {
      stage.aim(walk(settings, frame));
      stage.render();
    },
  };
});
