import { Application, BoxGeometry, Color, Entity, Mesh, MeshInstance, StandardMaterial, Vec3 } from 'playcanvas';
import { drive } from '../../harness/page.ts';
import { type BoxesSettings, describeBoxes, SUN, SURFACE, turnAt } from '../scene.ts';

function populate(app: Application, settings: BoxesSettings): Entity[] {
  const { sizes, colors, groups, camera: view } = describeBoxes(settings);
  const add = (parent: Entity, position: number[]) => {
    const entity = new Entity();
    entity.setLocalPosition(new Vec3(position));
    parent.addChild(entity);
    return entity;
  };
  const camera = add(app.root, view.eye);
  camera.addComponent('camera', { fov: view.fov, nearClip: view.near, farClip: view.far, clearColor: Color.BLACK });
  camera.lookAt(new Vec3(view.target));
  // Its lights shine along -Y, and a strength of 1 is pi lux.
  const sun = add(app.root, SUN.from);
  sun.addComponent('light', { type: 'directional', intensity: SUN.lux / Math.PI });
  sun.lookAt(Vec3.ZERO);
  sun.rotateLocal(90, 0, 0);
  app.scene.ambientLight = new Color(0.3, 0.3, 0.3);

  const meshes = sizes.map((size) =>
    Mesh.fromGeometry(app.graphicsDevice, new BoxGeometry({ halfExtents: new Vec3(size).mulScalar(0.5) })),
  );
  const materials = colors.map((color) => {
    const material = new StandardMaterial();
    material.diffuse = new Color(...color).gamma();
    material.useMetalness = true;
    material.metalness = SURFACE.metallic;
    material.gloss = 1 - SURFACE.roughness;
    material.update();
    return material;
  });
  const turning: Entity[] = [];
  for (const { position, turns, boxes } of groups) {
    const group = add(app.root, position);
    if (turns) turning.push(group);
    for (const box of boxes) {
      const meshInstances = [new MeshInstance(meshes[box.geometry], materials[box.material])];
      add(group, box.position).addComponent('render', { meshInstances, castShadows: false });
    }
  }
  return turning;
}

drive<BoxesSettings>(async (canvas, settings) => {
  const app = new Application(canvas, { graphicsDeviceOptions: { antialias: true } });
  const turning = populate(app, settings);
  let drawCalls = 0;
  return {
    draw(frame) {
      for (const group of turning) group.setLocalEulerAngles(0, (turnAt(frame) * 180) / Math.PI, 0);
      const before = app.graphicsDevice._drawCallsPerFrame;
      app.update(1 / 60);
      app.render();
      drawCalls = app.graphicsDevice._drawCallsPerFrame - before;
    },
    drawCalls: () => drawCalls,
  };
});
