import { float, texture, uniform, uv, vec4 } from 'three/tsl';
import {
  type DepthTexture,
  FloatType,
  Matrix4,
  NearestFilter,
  type Node,
  RedFormat,
  type RenderTarget,
  type UniformNode,
  type WebGPURenderer,
} from 'three/webgpu';
import type { ViewCamera } from '../gpu/view-camera.ts';
import { Copies } from './copies.ts';

/** In a full-screen shader: metres along the view's axis to what a target holds at this pixel, or at another. */
export function distanceIn(
  target: RenderTarget,
  unproject: Node<'mat4'>,
  renderer: WebGPURenderer,
  at: Node<'vec2'> = uv(),
): Node<'float'> {
  const depth = texture(target.depthTexture as DepthTexture, at).x;
  const zeroToOne = renderer.reversedDepthBuffer || !('isWebGLBackend' in renderer.backend);
  // A portal's cut slants the planes of equal depth, so the place on the screen counts too.
  const [x, y] = [at.x.mul(2).sub(1), at.y.mul(-2).add(1)];
  const point = unproject.mul(vec4(x, y, zeroToOne ? depth : depth.mul(2).sub(1), 1));
  return point.z.div(point.w).negate();
}

/** Where nothing has been drawn. The far plane's own distance would look like a wall to whatever comes near it. */
const NOTHING = 1e30;

/** Copies of the targets' depth. A shader may not read the depth that it is being tested against. */
export class Distances extends Copies {
  /** What the last `take` copied, at this pixel. */
  readonly node: Node<'float'> = this.texture.x;
  readonly #unproject: UniformNode<'mat4', Matrix4>;

  constructor(renderer: WebGPURenderer) {
    const unproject = uniform(new Matrix4());
    const format = { type: FloatType, format: RedFormat, minFilter: NearestFilter, magFilter: NearestFilter };
    super(renderer, format, (target) => {
      const isEmpty = texture(target.depthTexture as DepthTexture, uv()).x.equal(renderer.reversedDepthBuffer ? 0 : 1);
      return vec4(isEmpty.select(float(NOTHING), distanceIn(target, unproject, renderer)), 0, 0, 1);
    });
    this.#unproject = unproject;
  }

  /** Leaves the renderer drawing to `target`, whose depth must have been resolved. */
  take(target: RenderTarget, camera: ViewCamera): void {
    this.#unproject.value.copy(camera.projectionMatrixInverse);
    this.copy(target);
  }
}
