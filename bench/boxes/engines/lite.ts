// The bundle's `babylon-lite-rh` condition makes Babylon Lite right-handed.
import {
  addToScene,
  cloneTransformNode,
  createBox,
  createDirectionalLight,
  createEngine,
  createFreeCamera,
  createHemisphericLight,
  createPbrMaterial,
  createSceneContext,
  createTransformNode,
  type EngineContext,
  type Mesh,
  registerScene,
  renderFrame,
  type SceneContext,
  type SceneNode,
} from '@babylonjs/lite';
import { drive } from '../../harness/page.ts';
import { type BoxesSettings, describeBoxes, SUN, SURFACE, turnAt, type Vec3 } from '../scene.ts';

function populate(engine: EngineContext, scene: SceneContext, settings: BoxesSettings): SceneNode[] {
  const { sizes, colors, groups, camera: view } = describeBoxes(settings);
  const point = ([x, y, z]: Vec3) => ({ x, y, z });
  const camera = createFreeCamera(point(view.eye), point(view.target));
  Object.assign(camera, { fov: (view.fov * Math.PI) / 180, nearPlane: view.near, farPlane: view.far });
  addToScene(scene, camera);
  addToScene(scene, createDirectionalLight([-SUN.from[0], -SUN.from[1], -SUN.from[2]], SUN.lux));
  addToScene(scene, createHemisphericLight([0, 1, 0], 0.1));

  const sources = sizes.map(([width, height, depth]) => createBox(engine, { width, height, depth }));
  const surface = { metallicFactor: SURFACE.metallic, roughnessFactor: SURFACE.roughness };
  const materials = colors.map((color) => createPbrMaterial({ baseColorFactor: [...color, 1], ...surface }));
  const turning: SceneNode[] = [];
  for (const { position, turns, boxes } of groups) {
    const group = createTransformNode('', ...position);
    if (turns) turning.push(group);
    for (const box of boxes) {
      // A clone shares its source's vertex buffers.
      const mesh = settings.unique ? sources[box.geometry] : (cloneTransformNode(sources[box.geometry]) as Mesh);
      mesh.material = materials[box.material];
      mesh.position.set(...box.position);
      group.children.push(mesh);
    }
    addToScene(scene, group);
  }
  return turning;
}

drive<BoxesSettings>(async (canvas, settings) => {
  const engine = await createEngine(canvas);
  const scene = createSceneContext(engine);
  scene.clearColor = { r: 0, g: 0, b: 0, a: 1 };
  const turning = populate(engine, scene, settings);
  await registerScene(scene);
  return {
    draw(frame) {
      const half = turnAt(frame) / 2;
      for (const group of turning) group.rotationQuaternion.set(0, Math.sin(half), 0, Math.cos(half));
      renderFrame(engine, 1000 / 60);
    },
    drawCalls: () => engine.drawCallCount,
  };
});
