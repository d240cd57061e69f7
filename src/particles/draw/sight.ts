import { type Box3, type Plane, Vector3 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { DrawerView } from '../../render/drawers/drawer.ts';
import { planesOf } from '../../scene/view.ts';
import type { Eye } from './records.ts';

/** Tests things in the world against one view. */
export class Sight {
  readonly eye: Eye;
  readonly #seen: DrawerView;
  readonly #position: Vector3;
  readonly #back: Vector3;
  /** Relative to the eye. */
  readonly #planes: Plane[];
  readonly #offset = new Vector3();
  readonly #half = new Vector3();

  constructor(seen: DrawerView, origin: Vec3) {
    const { view } = seen;
    this.#seen = seen;
    this.#position = new Vector3().setFromMatrixPosition(view.pose);
    this.#back = new Vector3().setFromMatrixColumn(view.pose, 2);
    const clip = (view.clip ?? []).map((plane) => plane.clone().translate(this.#position.clone().negate()));
    this.#planes = [...planesOf(view, this.#position.toArray()), ...clip];
    const at = view.orthographic ? this.#back : this.#position.clone().sub(new Vector3(...origin));
    this.eye = { at, parallel: view.orthographic };
  }

  /** As `Drawn` has it. */
  distanceTo(point: Vector3): number {
    const { head } = this.#seen.view;
    return head ? this.#offset.fromArray(head.position).distanceTo(point) : this.depthOf(point);
  }

  /** Along the view's axis. */
  depthOf(point: Vector3): number {
    return -this.#offset.subVectors(point, this.#position).dot(this.#back);
  }

  /** The metres that a pixel spans at that depth. */
  pixelAt(depth: number): number {
    const { view, pixels } = this.#seen;
    return ((view.top - view.bottom) / pixels[1]) * (view.orthographic ? 1 : Math.max(depth, 0));
  }

  holdsSphere(centre: Vector3, radius: number): boolean {
    const offset = this.#offset.subVectors(centre, this.#position);
    for (const plane of this.#planes) if (plane.distanceToPoint(offset) < -radius) return false;
    return true;
  }

  /** Whether a box may show, as more than a speck. */
  holdsBox(box: Box3): boolean {
    const half = box.getSize(this.#half).divideScalar(2);
    const offset = box.getCenter(this.#offset).sub(this.#position);
    for (const plane of this.#planes) {
      const { x, y, z } = plane.normal;
      const reach = Math.abs(x) * half.x + Math.abs(y) * half.y + Math.abs(z) * half.z;
      if (!(plane.distanceToPoint(offset) >= -reach)) return false;
    }
    return half.length() > this.pixelAt(-offset.dot(this.#back)) / 2 && !this.#seen.hides(box);
  }
}
