import {
  AmbientLight,
  BufferAttribute,
  BufferGeometry,
  Color,
  DirectionalLight,
  MeshStandardMaterial,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from 'three';
import { type Aim, type CameraSetting, type Shape, SUN, SURFACE, type Vec3 } from './setting.ts';

export function threeGeometry({ positions, normals, indices }: Shape): BufferGeometry {
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('normal', new BufferAttribute(normals, 3))
    .setIndex([...indices]);
}

export function threeMaterial(color: Vec3): MeshStandardMaterial {
  return new MeshStandardMaterial({
    color: new Color(...color),
    metalness: SURFACE.metallic,
    roughness: SURFACE.roughness,
  });
}

/** The renderer, camera and lights that both three.js peers use. `WebGLRenderer` is three's faster renderer. */
export function threeStage(canvas: HTMLCanvasElement, view: CameraSetting) {
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  const camera = new PerspectiveCamera(view.fov, canvas.width / canvas.height, view.near, view.far);
  const aim = ({ eye, target }: Aim) => {
    camera.position.set(...eye);
    camera.lookAt(...target);
  };
  aim(view);
  const sun = new DirectionalLight('white', SUN.lux);
  sun.position.set(...SUN.from);
  const scene = new Scene().add(sun, new AmbientLight('white', 0.3));
  // A scene that recomposes its own matrix makes every descendant recompute theirs.
  scene.matrixAutoUpdate = false;
  return {
    scene,
    renderer,
    camera,
    aim,
    render: () => renderer.render(scene, camera),
    drawCalls: () => renderer.info.render.calls,
    triangles: () => renderer.info.render.triangles,
  };
}
