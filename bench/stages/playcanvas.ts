import { Application, Color, Entity, StandardMaterial, Vec3 } from 'playcanvas';
import { type Aim, type CameraSetting, SUN, SURFACE } from './setting.ts';

export function addEntity(parent: Entity, position: number[]): Entity {
  const entity = new Entity();
  entity.setLocalPosition(new Vec3(position));
  parent.addChild(entity);
  return entity;
}

export function playcanvasMaterial(color: number[]): StandardMaterial {
  const material = new StandardMaterial();
  material.diffuse = new Color(color).gamma();
  material.useMetalness = true;
  material.metalness = SURFACE.metallic;
  material.gloss = 1 - SURFACE.roughness;
  material.update();
  return material;
}

export function playcanvasStage(canvas: HTMLCanvasElement, view: CameraSetting) {
  const app = new Application(canvas, { graphicsDeviceOptions: { antialias: true } });
  const camera = addEntity(app.root, view.eye);
  camera.addComponent('camera', { fov: view.fov, nearClip: view.near, farClip: view.far, clearColor: Color.BLACK });
  const aim = ({ eye, target }: Aim) => {
    camera.setLocalPosition(...eye);
    camera.lookAt(...target);
  };
  aim(view);
  // Its lights shine along -Y, and a strength of 1 is pi lux.
  const sun = addEntity(app.root, SUN.from);
  sun.addComponent('light', { type: 'directional', intensity: SUN.lux / Math.PI });
  sun.lookAt(Vec3.ZERO);
  sun.rotateLocal(90, 0, 0);
  app.scene.ambientLight = new Color(0.3, 0.3, 0.3);
  let drawCalls = 0;
  return {
    app,
    aim,
    render() {
      const before = app.graphicsDevice._drawCallsPerFrame;
      app.update(1 / 60);
      app.render();
      drawCalls = app.graphicsDevice._drawCallsPerFrame - before;
    },
    drawCalls: () => drawCalls,
  };
}
