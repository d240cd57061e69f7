// What the scene should look like, worked out by ray casting with none of the engines' renderers.
import { Box3, Frustum, Matrix4, PerspectiveCamera, Ray, Vector3 } from 'three';
import type { Picture } from '../harness/likeness.ts';
import { SUN, type Vec3 } from '../stages/setting.ts';
import { type BoxesScene, HEIGHT, turnAt, WIDTH } from './scene.ts';

const SAMPLES = 2;

interface PlacedBox {
  local: Box3;
  toWorld: Matrix4;
  color: Vec3;
}

function cameraOf({ camera: { eye, target, fov, near, far } }: BoxesScene): PerspectiveCamera {
  const camera = new PerspectiveCamera(fov, WIDTH / HEIGHT, near, far);
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  return camera;
}

function* boxesInView(scene: BoxesScene, frame: number): Generator<PlacedBox> {
  const { projectionMatrix, matrixWorldInverse } = cameraOf(scene);
  const frustum = new Frustum().setFromProjectionMatrix(projectionMatrix.clone().multiply(matrixWorldInverse));
  for (const group of scene.groups) {
    const pose = new Matrix4().makeRotationY(group.turns ? turnAt(frame) : 0).setPosition(...group.position);
    for (const { position, geometry, material } of group.boxes) {
      const local = new Box3().setFromCenterAndSize(new Vector3(), new Vector3(...scene.sizes[geometry]));
      const toWorld = new Matrix4().makeTranslation(...position).premultiply(pose);
      if (frustum.intersectsBox(local.clone().applyMatrix4(toWorld))) {
        yield { local, toWorld, color: scene.colors[material] };
      }
    }
  }
}

export function shareInView(scene: BoxesScene): number {
  return [...boxesInView(scene, 0)].length / scene.groups.flatMap((group) => group.boxes).length;
}

export function referencePicture(scene: BoxesScene, frame: number): Picture {
  const camera = cameraOf(scene);
  const [columns, rows] = [WIDTH * SAMPLES, HEIGHT * SAMPLES];
  const depths = new Float64Array(columns * rows).fill(Number.POSITIVE_INFINITY);
  const samples = new Float32Array(columns * rows * 3);
  const toClip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  const [ray, hit] = [new Ray(), new Vector3()];
  const firstSample = (edge: number, count: number) => Math.max(0, Math.ceil(((edge + 1) * count - 1) / 2));
  const lastSample = (edge: number, count: number) => Math.min(count - 1, ((edge + 1) * count - 1) / 2);

  for (const { local, toWorld, color } of boxesInView(scene, frame)) {
    const toLocal = toWorld.clone().invert();
    const sun = new Vector3(...SUN.from).transformDirection(toLocal);
    const { min, max } = local.clone().applyMatrix4(toClip.clone().multiply(toWorld));
    for (let y = firstSample(-max.y, rows); y <= lastSample(-min.y, rows); y++) {
      for (let x = firstSample(min.x, columns); x <= lastSample(max.x, columns); x++) {
        ray.origin.copy(camera.position);
        ray.lookAt(hit.set((2 * x + 1) / columns - 1, 1 - (2 * y + 1) / rows, 0.5).unproject(camera));
        if (!ray.applyMatrix4(toLocal).intersectBox(local, hit)) continue;
        const [index, depth] = [y * columns + x, hit.distanceTo(ray.origin)];
        if (depth >= depths[index]) continue;
        depths[index] = depth;
        const normal = hit.divide(local.max).multiplyScalar(1.0001).roundToZero();
        const light = 0.1 + (Math.max(0, normal.dot(sun)) * SUN.lux) / Math.PI;
        for (let channel = 0; channel < 3; channel++) samples[index * 3 + channel] = color[channel] * light;
      }
    }
  }

  const data = new Uint8ClampedArray(WIDTH * HEIGHT * 3);
  samples.forEach((value, at) => {
    const sample = Math.floor(at / 3);
    const pixel = Math.floor(sample / columns / SAMPLES) * WIDTH + Math.floor((sample % columns) / SAMPLES);
    data[pixel * 3 + (at % 3)] += (255 * value ** (1 / 2.2)) / SAMPLES ** 2;
  });
  return { width: WIDTH, height: HEIGHT, channels: 3, data };
}
