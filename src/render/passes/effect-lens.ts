import { mix, uniform, uv, vec3 } from 'three/tsl';
import { Matrix4, type Node, type RenderTarget, Vector2, Vector4, type WebGPURenderer } from 'three/webgpu';
import type { View } from '../../scene/view.ts';
import type { EffectInputs } from '../extensions.ts';
import type { ViewCamera } from '../gpu/view-camera.ts';
import { distanceIn } from './distances.ts';

/** What effects know of the view that a target was drawn from. */
export class EffectLens {
  readonly #renderer: WebGPURenderer;
  readonly #scene: RenderTarget;
  readonly #unproject = uniform(new Matrix4());
  readonly #pose = uniform(new Matrix4());
  /** The frustum's top left corner, and the way from there to the opposite one. */
  readonly #sides = uniform(new Vector4());
  readonly #size = uniform(new Vector2());
  readonly #orthographic = uniform(0);

  constructor(renderer: WebGPURenderer, scene: RenderTarget) {
    this.#renderer = renderer;
    this.#scene = scene;
  }

  show({ left, right, bottom, top, orthographic }: View, camera: ViewCamera): void {
    this.#unproject.value.copy(camera.projectionMatrixInverse);
    this.#pose.value.copy(camera.matrixWorld);
    this.#sides.value.set(left, top, right - left, bottom - top);
    this.#size.value.set(this.#scene.width, this.#scene.height);
    this.#orthographic.value = Number(orthographic);
  }

  inputs(): Omit<EffectInputs, 'color' | 'steps' | 'time'> {
    const [sides, size, orthographic] = [this.#sides, this.#size, this.#orthographic];
    const distanceAt = (at: Node<'vec2'>): Node<'float'> =>
      distanceIn(this.#scene, this.#unproject, this.#renderer, at);
    const spread = (distance: Node<'float'>): Node<'float'> => mix(distance, 1, orthographic);
    const pointAt = (at: Node<'vec2'>, distance?: Node<'float'>): Node<'vec3'> => {
      if (distance) return vec3(at.mul(sides.zw).add(sides.xy).mul(spread(distance)), distance.negate());
      const middle = at.mul(size).floor().max(0).min(size.sub(1)).add(0.5).div(size).toVar();
      return pointAt(middle, distanceAt(middle).toVar());
    };
    return {
      uv: uv(),
      distance: distanceAt(uv()),
      size,
      pose: this.#pose,
      orthographic,
      pointAt,
      uvOf: (point) =>
        point.xy
          .div(spread(point.z.negate().max(1e-9)))
          .sub(sides.xy)
          .div(sides.zw),
    };
  }
}
