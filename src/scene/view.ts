import { Matrix3, Matrix4, Plane, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Camera } from './components.ts';
import { sectorOf } from './sectors.ts';

/** The sides of a view: at one metre from the eye if it has perspective, otherwise in metres. */
export interface Frustum {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
  readonly top: number;
}

/** Left, top, width and height, as shares of the canvas. */
export type Viewport = readonly [number, number, number, number];

/** One picture of the world, as data. Nothing assumes that it is symmetric. */
export interface View extends Frustum {
  /** From the view's space, where it looks along -Z, to the world. It has no scale, but may be mirrored. */
  readonly pose: Matrix4;
  readonly orthographic: boolean;
  readonly near: number;
  readonly far: number;
  readonly viewport: Viewport;
  /** The sector that it shows; the default one unless given. */
  readonly sector?: Node | null;
  /** In the world. Only what is in front of them all is shown. */
  readonly clip?: readonly Plane[];
  /** A polygon in the world, outside which nothing is seen. */
  readonly opening?: readonly Vector3[];
  /** It is a window's or a texture's, and not one of the observer's own. */
  readonly aside?: boolean;
  /** It is what water mirrors, from as far below that as the eye is above it. */
  readonly reflected?: boolean;
  /** Given for one of several eyes or walls. Detail, shadows and order are judged from it, so that all of them agree. */
  readonly head?: Head;
  /** It stands for these, which it encloses. They are drawn from one list, with its near and far. */
  readonly eyes?: readonly View[];
  /** The part of it that is shown, where a margin is drawn around that. */
  readonly shown?: Frustum;
  /** The part of it that holds the head-up display: all unless given, and none if null. */
  readonly hud?: Frustum | null;
}

export interface Head {
  /** In the world. */
  readonly position: Vec3;
  /** The finest pixel of any of its views, at one metre. */
  readonly pixel: number;
  /** The room's axes in the world, which say which way is up where each wall is turned differently. */
  readonly tilt?: Matrix4;
}

const WHOLE: Viewport = [0, 0, 1, 1];

/** What a camera sees in part of a picture of that width over height. Null if the node has no `Camera`. */
export function viewOf(camera: Node, aspect: number, viewport = WHOLE): View | null {
  const lens = camera.alive && camera.drawn(Camera);
  if (!lens) return null;
  const orthographic = lens.projection === 'orthographic';
  const top = orthographic ? lens.height / 2 : Math.tan((lens.fov * Math.PI) / 360);
  const right = (top * aspect * viewport[2]) / viewport[3];
  const near = orthographic ? lens.near : lens.near || lens.far * 1e-7;
  const [pose, sector] = [rigidPose(camera.drawnMatrix), sectorOf(camera)];
  return { left: -right, right, bottom: -top, top, pose, orthographic, near, far: lens.far, viewport, sector };
}

/** A world transform without its scale or shear: -Z keeps its aim, and +Y stays as near as it can. */
export function rigidPose(matrix: ArrayLike<number>): Matrix4 {
  const back = new Vector3().fromArray(matrix, 8).normalize();
  const right = new Vector3().fromArray(matrix, 4).cross(back).normalize();
  return new Matrix4()
    .makeBasis(right, back.clone().cross(right), back)
    .setPosition(matrix[12], matrix[13], matrix[14]);
}

/** In the world: where a view's detail and shadows are judged from. */
export function judgedFrom({ head, pose: { elements: m } }: View): Vec3 {
  return head?.position ?? [m[12], m[13], m[14]];
}

/** The view's pose relative to the origin of drawing, where single precision is enough. */
export function poseFrom({ pose }: View, origin: Vec3): Matrix4 {
  const m = pose.elements;
  return pose.clone().setPosition(m[12] - origin[0], m[13] - origin[1], m[14] - origin[2]);
}

/** The six planes around a view, facing inwards, relative to `origin`. */
export function planesOf(view: View, origin: Vec3): Plane[] {
  const side = (x: number, y: number, edge: number): Plane =>
    view.orthographic ? new Plane(new Vector3(x, y, 0), -edge) : new Plane(new Vector3(x, y, edge).normalize(), 0);
  const pose = poseFrom(view, origin);
  const turn = new Matrix3().getNormalMatrix(pose);
  return [
    side(1, 0, view.left),
    side(-1, 0, -view.right),
    side(0, 1, view.bottom),
    side(0, -1, -view.top),
    new Plane(new Vector3(0, 0, -1), -view.near),
    new Plane(new Vector3(0, 0, 1), view.far),
  ].map((plane) => plane.applyMatrix4(pose, turn));
}
