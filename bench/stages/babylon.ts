import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { type Aim, type CameraSetting, SUN, SURFACE, type Vec3 } from './setting.ts';

/** Follows Babylon's guide to optimising a scene: instances, frozen materials, and no picking under the pointer. */
export function babylonStage(canvas: HTMLCanvasElement, view: CameraSetting, colors: Vec3[]) {
  const engine = new Engine(canvas, true);
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor = new Color4(0, 0, 0, 1);
  scene.skipPointerMovePicking = true;
  const camera = new TargetCamera('camera', Vector3.Zero(), scene);
  Object.assign(camera, { fov: (view.fov * Math.PI) / 180, minZ: view.near, maxZ: view.far });
  const aim = ({ eye, target }: Aim) => {
    camera.position.set(...eye);
    camera.setTarget(new Vector3(...target));
  };
  aim(view);
  new DirectionalLight('sun', new Vector3(...SUN.from).negate(), scene).intensity = SUN.lux;
  new HemisphericLight('ambient', Vector3.Up(), scene).intensity = 0.1;
  const materials = colors.map((color) =>
    Object.assign(new PBRMaterial('', scene), { albedoColor: new Color3(...color), ...SURFACE }),
  );
  const sources = new Map<string, Mesh>();
  return {
    scene,
    aim,
    /** A new mesh the first time that a geometry and a material meet, and an instance of it after that. */
    place(geometry: number, material: number, create: () => Mesh): AbstractMesh {
      const source = sources.get(`${geometry} ${material}`);
      if (source) return source.createInstance('');
      const mesh = create();
      mesh.material = materials[material];
      sources.set(`${geometry} ${material}`, mesh);
      return mesh;
    },
    async ready() {
      await scene.whenReadyAsync();
      for (const material of scene.materials) material.freeze();
    },
    render() {
      engine._drawCalls.fetchNewFrame();
      engine.beginFrame();
      scene.render();
      engine.endFrame();
    },
    drawCalls: () => engine._drawCalls.current,
  };
}
