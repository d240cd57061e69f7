// What holds a stylus that no force device does.
import { type Quaternion, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { drawnMatrixOf, placementOf } from '../scene/placement.ts';

/** In the stylus's space. */
export interface Aim {
  readonly goal: Vector3;
  /** Where the tip is first put, through whatever is in the way, or null to go on from where it is. */
  readonly from: Vector3 | null;
  readonly rotation: Quaternion;
}

export interface Holder {
  /** Null while it is put away. `proxy` is where that last was. */
  aim(dt: number, proxy: Vector3): Aim | null;
  close(): void;
}

/** In the stylus's metres. Nothing stops a real hand, so the proxy is brought after one that has gone this far through. */
const TETHER = 0.1;

/** The tip is `ahead` along the node's -Z. */
export function nodeHolder(stylus: Node, followed: () => Node | null, ahead = 0): Holder {
  let last: Vector3 | null = null;
  return {
    aim(_dt, proxy) {
      const [node, before] = [followed(), last];
      last = null;
      if (!node?.alive || !node.shown) return null;
      const goal = new Vector3(0, 0, -ahead).applyMatrix4(drawnMatrixOf(node));
      goal.applyMatrix4(drawnMatrixOf(stylus).invert());
      const rotation = placementOf(stylus).rotation.invert().multiply(placementOf(node).rotation);
      // Only a hand that has stayed there: the proxy lags a quick one.
      const isLost = !before || (before.distanceTo(proxy) > TETHER && before.distanceTo(goal) < TETHER / 10);
      last = goal;
      return { goal, from: isLost ? goal : null, rotation };
    },
    close() {},
  };
}
