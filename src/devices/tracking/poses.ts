import { Quaternion, Vector3 } from 'three';
import type { Quat, Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import type { Pose } from '../roles.ts';

/** Where something is that sits at `offset` in a sensor's frame. */
export function offsetFrom({ position, rotation }: Pose, offset: Pose): Pose {
  const turn = new Quaternion(...rotation).normalize();
  return {
    position: new Vector3(...offset.position)
      .applyQuaternion(turn)
      .add(new Vector3(...position))
      .toArray(),
    rotation: turn
      .multiply(new Quaternion(...offset.rotation))
      .normalize()
      .toArray(),
  };
}

/** Less than this is rounding. */
const STILL = 1e-7;
const differs = (now: readonly number[], next: readonly number[]): boolean =>
  now.some((value, index) => Math.abs(value - next[index]) > STILL);

/** It writes only what differs, so that a sensor at rest has nothing drawn or sent again. */
export function moveTo(node: Node, { position, rotation }: { position?: Vec3; rotation?: Quat }): void {
  if (position && differs(node.position, position)) node.setPosition(...position);
  if (rotation && differs(node.rotation, rotation)) node.setRotation(...rotation);
}
