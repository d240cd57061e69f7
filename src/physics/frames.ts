// Transforms as physics needs them: a rigid pose, and a stretch that is baked into shapes.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { decompose } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Unfit } from './faults.ts';
import type { OnUse } from './fit.ts';

export interface Pose {
  readonly position: Vector3;
  readonly rotation: Quaternion;
}

export interface Placement extends Pose {
  /** Scale, mirror and shear, in single precision so that it does not change as the node turns. */
  readonly stretch: Matrix4;
}

/** Jolt takes anything from 1e15 on to be infinite. */
const FARTHEST = 1e12;

export function split(matrix: ArrayLike<number>): Placement {
  const parts = decompose(matrix);
  if (!parts.every((value) => Math.abs(value) < FARTHEST)) throw new Unfit('its transform is not finite');
  const [sx, sy, sz] = parts.slice(7, 10).map(Math.fround);
  const noise = 1e-7 * Math.max(Math.abs(sx), sy, sz);
  const [xy, xz, yz] = parts.slice(10).map((shear) => (Math.abs(shear) > noise ? Math.fround(shear) : 0));
  return {
    position: new Vector3().fromArray(parts),
    rotation: new Quaternion().fromArray(parts, 3).normalize(),
    stretch: new Matrix4().set(sx, xy, xz, 0, 0, sy, yz, 0, 0, 0, sz, 0, 0, 0, 0, 1),
  };
}

export function placementOf(node: Node): Placement {
  return split(node.worldMatrix);
}

export function matrixOf({ position, rotation }: Pose): Matrix4 {
  return new Matrix4().makeRotationFromQuaternion(rotation).setPosition(position);
}

export function worldMatrixOf(node: Node | null): Matrix4 {
  return node ? new Matrix4().fromArray(node.worldMatrix) : new Matrix4();
}

/** From a node's space to an ancestor's. Made of local transforms, so it does not depend on where that ancestor is. */
export function matrixBelow(top: Node | null, node: Node, use?: OnUse): Matrix4 {
  const matrix = new Matrix4();
  for (let at: Node | null = node; at && at !== top; at = at.parent) {
    matrix.premultiply(new Matrix4().fromArray(at.matrix));
    use?.(at);
  }
  return matrix;
}

/** The size of a stretch along each axis. */
export function scaleOf({ elements }: Matrix4): Vector3 {
  return new Vector3(Math.abs(elements[0]), elements[5], elements[10]);
}

export function sameStretch(a: Matrix4, b: Matrix4): boolean {
  const slack = 1e-6 * scaleOf(a).length();
  return a.elements.every((value, i) => Math.abs(value - b.elements[i]) <= slack);
}

/** To within the rounding of single precision, at `reach` from the origin of physics. */
export function samePose(a: Pose, b: Pose, reach: number): boolean {
  const sign = Math.sign(a.rotation.dot(b.rotation));
  const [p, q] = [a.rotation, b.rotation];
  const turn = Math.hypot(p.x - sign * q.x, p.y - sign * q.y, p.z - sign * q.z, p.w - sign * q.w);
  return turn < 1e-6 && a.position.distanceTo(b.position) < 1e-6 + 2e-7 * reach;
}

export function setWorldPosition(node: Node, position: Vector3): void {
  const { parent } = node;
  const local = parent ? position.clone().applyMatrix4(worldMatrixOf(parent).invert()) : position;
  node.setPosition(local.x, local.y, local.z);
}

export function setWorldMatrix(node: Node, matrix: Matrix4): void {
  node.setMatrix(worldMatrixOf(node.parent).invert().multiply(matrix).elements);
}
