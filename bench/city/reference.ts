// Which thing owns each pixel, worked out by casting rays at every triangle, with none of the engines' renderers.
import { Box3, Frustum, Matrix4, PerspectiveCamera, Vector3 } from 'three';
import type { Picture } from '../harness/likeness.ts';
import { type Aim, SUN } from '../stages/setting.ts';
import { BLOCK, type CityScene, HEIGHT, WIDTH } from './scene.ts';

export interface Reference {
  picture: Picture;
  /** For each pixel, 1 if a prop owns it. */
  props: Uint8Array;
  /** At full detail: of the things whose boxes touch the frustum, and of those that own the centre of a pixel. */
  trianglesInView: number;
  trianglesVisible: number;
}

/** Calls back for each pixel whose ray meets the front of a triangle. Corners are (column × depth, row × depth, depth). */
function cover(corners: Vector3[], hit: (pixel: number, depth: number) => void): void {
  const [a, b, c] = corners;
  const ahead = corners.filter(({ z }) => z > 0).length;
  if (ahead === 0) return;
  const range = (axis: 'x' | 'y', count: number) => {
    if (ahead < 3) return [0, count - 1];
    const [p, q, r] = [a[axis] / a.z, b[axis] / b.z, c[axis] / c.z];
    return [Math.max(0, Math.ceil(Math.min(p, q, r))), Math.min(count - 1, Math.floor(Math.max(p, q, r)))];
  };
  const [left, right] = range('x', WIDTH);
  const [top, bottom] = range('y', HEIGHT);
  if (left > right || top > bottom) return;
  const [bc, ca, ab] = [c.clone().cross(b), a.clone().cross(c), b.clone().cross(a)];
  const volume = a.dot(bc);
  if (volume <= 0) return;
  const ray = new Vector3();
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      ray.set(x, y, 1);
      const [u, v, w] = [ray.dot(bc), ray.dot(ca), ray.dot(ab)];
      if (u >= 0 && v >= 0 && w >= 0) hit(y * WIDTH + x, volume / (u + v + w));
    }
  }
}

export function referenceOf({ shapes, colors, things, camera: lens }: CityScene, { eye, target }: Aim): Reference {
  const camera = new PerspectiveCamera(lens.fov, WIDTH / HEIGHT, lens.near, lens.far);
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  const frustum = new Frustum().setFromProjectionMatrix(
    camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
  );
  const focal = HEIGHT / 2 / Math.tan((lens.fov * Math.PI) / 360);
  const toPixels = new Matrix4().makeScale(focal, -focal, -1);
  toPixels.elements.splice(8, 2, (1 - WIDTH) / 2, (1 - HEIGHT) / 2);
  toPixels.multiply(camera.matrixWorldInverse);

  const depths = new Float64Array(WIDTH * HEIGHT).fill(lens.far);
  const owners = new Int32Array(WIDTH * HEIGHT).fill(-1);
  const data = new Uint8ClampedArray(WIDTH * HEIGHT * 3);
  const boxes = shapes.map(({ positions }) => new Box3().setFromArray(positions));
  const sun = new Vector3(...SUN.from).normalize();
  const corners = [new Vector3(), new Vector3(), new Vector3()];
  const normal = new Vector3();
  let trianglesInView = 0;
  for (const [owner, { geometry, material, position, scale }] of things.entries()) {
    const matrix = new Matrix4().makeScale(...scale).setPosition(...position);
    if (!frustum.intersectsBox(boxes[geometry].clone().applyMatrix4(matrix))) continue;
    const { positions, normals, indices } = shapes[geometry];
    trianglesInView += indices.length / 3;
    matrix.premultiply(toPixels);
    for (let at = 0; at < indices.length; at += 3) {
      for (let i = 0; i < 3; i++) corners[i].fromArray(positions, indices[at + i] * 3).applyMatrix4(matrix);
      cover(corners, (pixel, depth) => {
        if (depth < lens.near || depth >= depths[pixel]) return;
        depths[pixel] = depth;
        owners[pixel] = owner;
        const light = 0.1 + (Math.max(0, normal.fromArray(normals, indices[at] * 3).dot(sun)) * SUN.lux) / Math.PI;
        for (let i = 0; i < 3; i++) data[pixel * 3 + i] = 255 * (colors[material][i] * light) ** (1 / 2.2);
      });
    }
  }
  const visible = [...new Set(owners)].filter((owner) => owner >= 0);
  return {
    picture: { width: WIDTH, height: HEIGHT, channels: 3, data },
    props: Uint8Array.from(owners, (owner) => Number(owner >= 0 && things[owner].geometry !== BLOCK)),
    trianglesInView,
    trianglesVisible: visible.reduce((sum, owner) => sum + shapes[things[owner].geometry].indices.length / 3, 0),
  };
}
