import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { boxAround, shift } from './nodes.ts';

/** What nodes turn and grow about: one node's origin, unless that lies far outside it, as a CAD part's does. */
export function pivotOf(nodes: readonly Node[]): Vector3 {
  const box = boxAround(nodes);
  const origin = new Vector3(...nodes[0].worldPosition);
  const isNear = box.distanceToPoint(origin) <= 0.1 * box.getSize(new Vector3()).length();
  return nodes.length === 1 && isNear ? origin : box.getCenter(new Vector3());
}

/** Runs `change`, and then moves the node so that its own point that was at `pivot` is there again. */
function pinned(node: Node, pivot: Vector3, change: () => void): void {
  const matrix = (): Matrix4 => new Matrix4().fromArray(node.worldMatrix);
  const own = pivot.clone().applyMatrix4(matrix().invert());
  change();
  const slip = pivot.clone().sub(own.applyMatrix4(matrix()));
  // Rounding would otherwise put noise into a position that has not changed.
  if (slip.length() > 1e-12 * (1 + pivot.length())) shift(node, slip);
}

/** Turns nodes about an axis of the world through `pivot`, in radians. */
export function turnAbout(nodes: readonly Node[], pivot: Vector3, axis: Vector3, angle: number): void {
  for (const node of nodes) {
    const above = new Matrix4().fromArray(node.parent?.worldMatrix ?? new Matrix4().elements);
    const hand = Math.sign(above.determinant());
    const turn = new Quaternion().setFromAxisAngle(axis.clone().transformDirection(above.invert()), hand * angle);
    pinned(node, pivot, () =>
      node.setRotation(
        ...turn
          .multiply(new Quaternion(...node.rotation))
          .normalize()
          .toArray(),
      ),
    );
  }
}

/** Scales each node along its own axes. Even factors also scale the gaps between them. */
export function scaleAbout(nodes: readonly Node[], pivot: Vector3, factors: Vector3): void {
  const isEven = factors.x === factors.y && factors.y === factors.z;
  for (const node of nodes) {
    const still = isEven || nodes.length === 1 ? pivot : pivotOf([node]);
    pinned(node, still, () => node.setScale(...new Vector3(...node.scale).multiply(factors).toArray()));
  }
}

/** The nearest multiple of `step`, with no digits of rounding. A step of 0 leaves it as it is. */
export function snapped(value: number, step: number): number {
  return step > 0 ? Number((Math.round(value / step) * step).toPrecision(14)) : value;
}
