import { Camera, type CoordinateSystem, Matrix4, type WebGPURenderer } from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import { poseFrom, type View } from '../../scene/view.ts';

export function projectionOf(view: View, system: CoordinateSystem, reversed: boolean, out = new Matrix4()): Matrix4 {
  const { left, right, top, bottom, near, far } = view;
  return view.orthographic
    ? out.makeOrthographic(left, right, top, bottom, near, far, system, reversed)
    : out.makePerspective(left * near, right * near, top * near, bottom * near, near, far, system, reversed);
}

/** A view in the form that three.js draws from. */
export class ViewCamera extends Camera {
  isOrthographicCamera = false;
  isPerspectiveCamera = true;
  near = 0;
  far = 0;
  readonly #renderer: WebGPURenderer;

  constructor(renderer: WebGPURenderer) {
    super();
    this.#renderer = renderer;
    this.matrixAutoUpdate = false;
    this.matrixWorldAutoUpdate = false;
    Object.assign(this, { coordinateSystem: renderer.coordinateSystem, _reversedDepth: renderer.reversedDepthBuffer });
  }

  show(view: View, origin: Vec3): this {
    this.isOrthographicCamera = view.orthographic;
    this.isPerspectiveCamera = !view.orthographic;
    this.near = view.near;
    this.far = view.far;
    this.matrixWorld.copy(poseFrom(view, origin));
    this.matrixWorldInverse.copy(this.matrixWorld).invert();
    projectionOf(view, this.coordinateSystem, this.#renderer.reversedDepthBuffer, this.projectionMatrix);
    this.projectionMatrixInverse.copy(this.projectionMatrix).invert();
    return this;
  }
}
