import { cameraProjectionMatrix, cameraViewMatrix, Fn, renderGroup, uniform } from 'three/tsl';
import {
  Camera,
  type CoordinateSystem,
  Matrix4,
  type Node,
  type Plane,
  Vector3,
  WebGLCoordinateSystem,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import { poseFrom, type View } from '../../scene/view.ts';

/** A view whose near plane may be replaced by `cut`, a plane in the world. Its far plane then lies farther out. */
export interface CutView extends View {
  readonly cut?: Plane;
}

export function projectionOf(view: View, system: CoordinateSystem, reversed: boolean, out = new Matrix4()): Matrix4 {
  const { left, right, top, bottom, near, far } = view;
  return view.orthographic
    ? out.makeOrthographic(left, right, top, bottom, near, far, system, reversed)
    : out.makePerspective(left * near, right * near, top * near, bottom * near, near, far, system, reversed);
}

const culledPose = uniform(new Matrix4())
  .setGroup(renderGroup)
  .onRenderUpdate(({ camera }) => camera?.matrixWorld);

/** To clip space from that of the view that was culled, which in a headset is neither eye's. */
export function projectFromView(point: Node<'vec4'>): Node<'vec4'> {
  return Fn(({ camera }) =>
    cameraProjectionMatrix.mul(camera && 'cameras' in camera ? cameraViewMatrix.mul(culledPose.mul(point)) : point),
  )();
}

/** A view in the form that three.js draws from. */
export class ViewCamera extends Camera {
  isOrthographicCamera = false;
  isPerspectiveCamera = true;
  near = 0;
  far = 0;
  /** Device depths at the two ends of a view. */
  readonly depths: { readonly near: number; readonly far: number };
  readonly #renderer: WebGPURenderer;

  constructor(renderer: WebGPURenderer) {
    super();
    this.#renderer = renderer;
    const least = renderer.coordinateSystem === WebGLCoordinateSystem ? -1 : 0;
    this.depths = renderer.reversedDepthBuffer ? { near: 1, far: 0 } : { near: least, far: 1 };
    this.matrixAutoUpdate = false;
    this.matrixWorldAutoUpdate = false;
    Object.assign(this, { coordinateSystem: renderer.coordinateSystem, _reversedDepth: renderer.reversedDepthBuffer });
  }

  show(view: CutView, origin: Vec3): this {
    this.isOrthographicCamera = view.orthographic;
    this.isPerspectiveCamera = !view.orthographic;
    this.near = view.near;
    this.far = view.far;
    this.matrixWorld.copy(poseFrom(view, origin));
    this.matrixWorldInverse.copy(this.matrixWorld).invert();
    projectionOf(view, this.coordinateSystem, this.#renderer.reversedDepthBuffer, this.projectionMatrix);
    if (view.cut) this.#cut(view, view.cut.clone().applyMatrix4(view.pose.clone().invert()));
    this.projectionMatrixInverse.copy(this.projectionMatrix).invert();
    return this;
  }

  /** Has depth measure from a plane, so that the GPU clips there with no change to any shader. */
  #cut({ left, right, bottom, top, far, orthographic }: View, plane: Plane): void {
    const [spread, w] = orthographic ? [1, 1] : [far, far];
    const beyond = (x: number, y: number): number =>
      plane.distanceToPoint(new Vector3(x * spread, y * spread, -far)) / w;
    const deepest = Math.max(beyond(left, bottom), beyond(left, top), beyond(right, bottom), beyond(right, top), 1e-12);
    const { depths } = this;
    const m = this.projectionMatrix.elements;
    for (const [column, term] of [...plane.normal, plane.constant].entries())
      m[column * 4 + 2] = depths.near * m[column * 4 + 3] + ((depths.far - depths.near) * term) / deepest;
  }
}
