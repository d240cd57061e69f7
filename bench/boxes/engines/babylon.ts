import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Scene } from '@babylonjs/core/scene.js';
import { drive } from '../../harness/page.ts';
import { type BoxesSettings, describeBoxes, SUN, SURFACE, turnAt } from '../scene.ts';

/** Follows Babylon's guide to optimising a scene: instances, frozen materials, and frozen matrices for what keeps still. */
function populate(scene: Scene, settings: BoxesSettings): TransformNode[] {
  const { sizes, colors, groups, camera: view } = describeBoxes(settings);
  const camera = new TargetCamera('camera', new Vector3(...view.eye), scene);
  camera.setTarget(new Vector3(...view.target));
  Object.assign(camera, { fov: (view.fov * Math.PI) / 180, minZ: view.near, maxZ: view.far });
  new DirectionalLight('sun', new Vector3(...SUN.from).negate(), scene).intensity = SUN.lux;
  new HemisphericLight('ambient', Vector3.Up(), scene).intensity = 0.1;

  const materials = colors.map((color) =>
    Object.assign(new PBRMaterial('', scene), { albedoColor: new Color3(...color), ...SURFACE }),
  );
  const sources = new Map<string, Mesh>();
  const place = (geometry: number, material: number) => {
    const source = sources.get(`${geometry} ${material}`);
    if (source) return source.createInstance('');
    const [width, height, depth] = sizes[geometry];
    const mesh = CreateBox('', { width, height, depth }, scene);
    mesh.material = materials[material];
    sources.set(`${geometry} ${material}`, mesh);
    return mesh;
  };

  const turning: TransformNode[] = [];
  for (const { position, turns, boxes } of groups) {
    const group = new TransformNode('', scene);
    group.position.set(...position);
    if (turns) turning.push(group);
    else group.freezeWorldMatrix();
    for (const box of boxes) {
      const mesh = place(box.geometry, box.material);
      mesh.parent = group;
      mesh.position.set(...box.position);
      if (!turns) mesh.freezeWorldMatrix();
    }
  }
  return turning;
}

drive<BoxesSettings>(async (canvas, settings) => {
  const engine = new Engine(canvas, true);
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor = new Color4(0, 0, 0, 1);
  scene.skipPointerMovePicking = true;
  const turning = populate(scene, settings);
  await scene.whenReadyAsync();
  for (const material of scene.materials) material.freeze();
  return {
    draw(frame) {
      for (const group of turning) group.rotation.y = turnAt(frame);
      engine._drawCalls.fetchNewFrame();
      engine.beginFrame();
      scene.render();
      engine.endFrame();
    },
    drawCalls: () => engine._drawCalls.current,
  };
});
