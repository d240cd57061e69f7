import { screenUV, texture, uniform, uv, vec4 } from 'three/tsl';
import {
  type DepthTexture,
  FloatType,
  Matrix4,
  NearestFilter,
  type Node,
  NodeMaterial,
  QuadMesh,
  RedFormat,
  RenderTarget,
  type TextureNode,
  type WebGPURenderer,
} from 'three/webgpu';
import type { ViewCamera } from '../gpu/view-camera.ts';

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

const FORMAT = { type: FloatType, format: RedFormat, minFilter: NearestFilter, magFilter: NearestFilter };
const newCopy = (width: number, height: number): RenderTarget =>
  new RenderTarget(width, height, { ...FORMAT, depthBuffer: false });

/** Copies of the targets' depth. A shader may not read the depth that it is being tested against. */
export class Distances {
  /** What the last `take` copied, at this pixel. */
  readonly node: Node<'float'>;
  readonly #renderer: WebGPURenderer;
  readonly #blank = newCopy(1, 1);
  readonly #texture: TextureNode;
  readonly #unproject = uniform(new Matrix4());
  readonly #copies = new Map<RenderTarget, { copy: RenderTarget; quad: QuadMesh }>();

  constructor(renderer: WebGPURenderer) {
    this.#renderer = renderer;
    this.#texture = texture(this.#blank.texture, screenUV);
    this.node = this.#texture.x;
  }

  /** Leaves the renderer drawing to `target`, whose depth must have been resolved. */
  take(target: RenderTarget, camera: ViewCamera): void {
    const renderer = this.#renderer;
    const { copy, quad } = this.#copies.get(target) ?? this.#add(target);
    this.#unproject.value.copy(camera.projectionMatrixInverse);
    renderer.setRenderTarget(copy);
    quad.render(renderer);
    renderer.setRenderTarget(target);
    this.#texture.value = copy.texture;
  }

  #add(target: RenderTarget): { copy: RenderTarget; quad: QuadMesh } {
    const fragmentNode = vec4(distanceIn(target, this.#unproject, this.#renderer), 0, 0, 1);
    const material = Object.assign(new NodeMaterial(), { fragmentNode, depthTest: false, depthWrite: false });
    const made = { copy: newCopy(target.width, target.height), quad: new QuadMesh(material) };
    // A target is also disposed of when it changes size.
    const drop = (): void => {
      target.removeEventListener('dispose', drop);
      this.#copies.delete(target);
      if (this.#texture.value === made.copy.texture) this.#texture.value = this.#blank.texture;
      made.copy.dispose();
      material.dispose();
    };
    target.addEventListener('dispose', drop);
    this.#copies.set(target, made);
    return made;
  }

  dispose(): void {
    this.#blank.dispose();
  }
}
