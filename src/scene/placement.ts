import { Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentType } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { InSector } from './components.ts';
import { sectorOf } from './sectors.ts';
import { rigidPose } from './view.ts';

/** A rigid pose in the world, and the sector that it is in. */
export interface Placement {
  readonly position: Vector3;
  readonly rotation: Quaternion;
  readonly sector: Node | null;
}

/** Less than this is rounding. Writing it would have a still picture drawn again at each frame. */
const STILL = 1e-9;

export function drawnMatrixOf(node: Node | null): Matrix4 {
  return node ? new Matrix4().fromArray(node.drawnMatrix) : new Matrix4();
}

/** How many times its own size a node is, upright. */
export function scaleOf(node: Node): number {
  return new Vector3().fromArray(node.worldMatrix, 4).length();
}

function rigid(matrix: ArrayLike<number>, sector: Node | null): Placement {
  const pose = rigidPose(matrix);
  const rotation = new Quaternion().setFromRotationMatrix(pose).normalize();
  return { position: new Vector3().setFromMatrixPosition(pose), rotation, sector };
}

function matrixOf({ position, rotation }: Placement): Matrix4 {
  return new Matrix4().makeRotationFromQuaternion(rotation).setPosition(position);
}

/** As it is drawn. */
export function placementOf(node: Node): Placement {
  return rigid(node.drawnMatrix, sectorOf(node));
}

/** The same pose as the far side of a portal knows it. */
export function warped(placement: Placement, warp: Matrix4, sector: Node | null): Placement {
  return rigid(matrixOf(placement).premultiply(warp).elements, sector);
}

/** The local pose that has `node` drawn there. Null if its parent is flat, or a number is not finite. */
export function localFor(node: Node, placement: Placement): Placement | null {
  const { parent } = node;
  const toParent = drawnMatrixOf(parent).invert();
  const local = parent ? warped(placement, toParent, placement.sector) : placement;
  const isSound = Number.isFinite(local.position.length() + local.rotation.length()) && toParent.elements[15] !== 0;
  return isSound ? local : null;
}

/** Moves a node so that it is drawn there. It writes only what differs. */
export function place(node: Node, placement: Placement): void {
  const local = localFor(node, placement);
  if (!local) return;
  const near = (now: readonly number[], next: readonly number[]): boolean =>
    now.every((value, index) => Math.abs(value - next[index]) <= STILL);
  const [position, rotation] = [local.position.toArray(), local.rotation.toArray()];
  if (!near(node.position, position)) node.setPosition(...position);
  if (!near(node.rotation, rotation)) node.setRotation(...rotation);
  if (sectorOf(node) === local.sector) return;
  if (node.parent && sectorOf(node.parent) === local.sector) node.remove(InSector);
  else node.set(InSector, { sector: local.sector });
}

/** The node itself, or else the nearest above it, that has a component. */
export function ownerOf(node: Node | null, type: ComponentType): Node | null {
  return !node || node.has(type) ? node : ownerOf(node.parent, type);
}

export function isWithin(node: Node, top: Node): boolean {
  return node.store.tree.contains(top.index, node.index);
}

/** A field may refer to a node that has been destroyed since. */
export function living(node: Node | null | undefined): Node | null {
  return node?.alive ? node : null;
}
