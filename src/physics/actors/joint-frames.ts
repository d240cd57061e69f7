import { type Matrix4, Quaternion, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { Unfit } from '../faults.ts';
import { type Pose, split, worldMatrixOf } from '../frames.ts';
import type { JointValues } from './constraints.ts';

/** In metres, from a node to its anchor. */
const LONGEST_ARM = 1e5;

/** A rigid frame takes any mirror to be in X, which turns the other way what is given in its space. */
function seenThrough(stretch: Matrix4, { x, y, z, w }: Quaternion): Quaternion {
  return stretch.elements[0] < 0 ? new Quaternion(x, -y, -z, w) : new Quaternion(x, y, z, w);
}

/** Where a joint's node is now, in the space of `base`. */
export function presentFrame(
  node: Node,
  base: Node | null,
  { anchor }: JointValues,
): NonNullable<JointValues['otherFrame']> {
  const [own, other] = [worldMatrixOf(node), worldMatrixOf(base)];
  const { rotation, stretch } = split(other.elements);
  const { x, y, z, w } = seenThrough(stretch, rotation.invert().multiply(split(own.elements).rotation));
  const position = new Vector3(...anchor).applyMatrix4(own).applyMatrix4(other.invert());
  if (!Number.isFinite(position.length()))
    throw new Unfit("its joint's anchor has no place, as a scale is zero or it is too far");
  return { position: position.toArray(), rotation: [x, y, z, w] };
}

/** The two frames of a joint, with X along its axis. `matrices` take each side's space to where it is held: the other's first. */
export function framesOf({ type, anchor, axis, otherFrame }: JointValues, matrices: readonly Matrix4[]): Pose[] {
  const [other, own] = matrices.map(({ elements }) => split(elements));
  const largest = Math.max(...axis.map(Math.abs));
  const direction = largest > 0 ? new Vector3(...axis.map((part) => part / largest)) : new Vector3(0, 1, 0);
  // A mirrored door opens the mirrored way.
  direction.transformDirection(own.stretch).multiplyScalar(type !== 'slider' && own.stretch.elements[0] < 0 ? -1 : 1);
  const aim =
    type === 'custom' ? new Quaternion() : new Quaternion().setFromUnitVectors(new Vector3(1, 0, 0), direction);
  const turn = seenThrough(other.stretch, new Quaternion(...(otherFrame?.rotation ?? [0, 0, 0, 1])).normalize());
  const rotations = [other.rotation.multiply(turn), own.rotation].map((rotation) => rotation.multiply(aim));
  const points = [otherFrame?.position ?? [0, 0, 0], anchor].map((point, side) =>
    new Vector3(...point).applyMatrix4(matrices[side]),
  );
  if (!(points[1].distanceTo(own.position) < LONGEST_ARM && points[0].length() < 1e12))
    throw new Unfit(`its joint's anchor is over ${LONGEST_ARM / 1000} km away`);
  return points.map((position, side) => ({ position, rotation: rotations[side] }));
}
