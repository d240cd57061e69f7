// The bundle's `babylon-lite-rh` condition makes Babylon Lite right-handed.
import {
  addToScene,
  createDirectionalLight,
  createEngine,
  createFreeCamera,
  createHemisphericLight,
  createPbrMaterial,
  createSceneContext,
  renderFrame,
} from '@babylonjs/lite';
import { type Aim, type CameraSetting, SUN, SURFACE, type Vec3 } from './setting.ts';

export function liteMaterial(color: Vec3): ReturnType<typeof createPbrMaterial> {
  return createPbrMaterial({
    baseColorFactor: [...color, 1],
    metallicFactor: SURFACE.metallic,
    roughnessFactor: SURFACE.roughness,
  });
}

export async function liteStage(canvas: HTMLCanvasElement, view: CameraSetting) {
  const engine = await createEngine(canvas);
  const scene = createSceneContext(engine);
  scene.clearColor = { r: 0, g: 0, b: 0, a: 1 };
  const point = ([x, y, z]: Vec3) => ({ x, y, z });
  const camera = createFreeCamera(point(view.eye), point(view.target));
  Object.assign(camera, { fov: (view.fov * Math.PI) / 180, nearPlane: view.near, farPlane: view.far });
  addToScene(scene, camera);
  addToScene(scene, createDirectionalLight([-SUN.from[0], -SUN.from[1], -SUN.from[2]], SUN.lux));
  addToScene(scene, createHemisphericLight([0, 1, 0], 0.1));
  return {
    engine,
    scene,
    aim({ eye, target }: Aim) {
      camera.position.set(...eye);
      camera.target.set(...target);
    },
    render: () => renderFrame(engine, 1000 / 60),
    drawCalls: () => engine.drawCallCount,
  };
}
