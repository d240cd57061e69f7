import { AmbientLight, DirectionalLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { type BoxesScene, SUN } from '../scene.ts';

/** The renderer, camera and lights that both three.js peers use. `WebGLRenderer` is three's faster renderer. */
export function threeStage(canvas: HTMLCanvasElement, { eye, target, fov, near, far }: BoxesScene['camera']) {
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  const camera = new PerspectiveCamera(fov, canvas.width / canvas.height, near, far);
  camera.position.set(...eye);
  camera.lookAt(...target);
  const sun = new DirectionalLight('white', SUN.lux);
  sun.position.set(...SUN.from);
  const scene = new Scene().add(sun, new AmbientLight('white', 0.3));
  // A scene that recomposes its own matrix makes every descendant recompute theirs.
  scene.matrixAutoUpdate = false;
  return { scene, render: () => renderer.render(scene, camera), drawCalls: () => renderer.info.render.calls };
}
