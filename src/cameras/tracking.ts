import { MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import { aim } from '../core/math.ts';
import { Camera } from '../scene/components.ts';
import { drawnMatrixOf, place, placementOf } from '../scene/placement.ts';
import type { TrackingCamera } from './components.ts';
import { Controller } from './controller.ts';
import { Trail } from './trail.ts';

const FIELDS_OF_VIEW = [0.1, 120] as const;

export class Tracking extends Controller<ComponentValues<typeof TrackingCamera>> {
  readonly #trail = new Trail();
  /** Takes a target that has passed portals to where it is seen through them. */
  readonly #seen = new Matrix4();

  override carry(warp: Matrix4): void {
    this.#seen.multiply(warp.clone().invert());
  }

  update(dt: number): void {
    const [{ target, node }, { offset, lag, frameHeight }] = [this, this.values];
    if (!target) return;
    const goal = new Vector3(...offset).applyMatrix4(drawnMatrixOf(target)).applyMatrix4(this.#seen);
    const [point, here] = [this.#trail.follow(goal, lag, dt), placementOf(node)];
    place(node, { ...here, rotation: new Quaternion(...aim(here.position, point, new Vector3(0, 1, 0))) });
    if (frameHeight === null || !node.has(Camera)) return;
    const angle = MathUtils.radToDeg(2 * Math.atan2(frameHeight / 2, point.distanceTo(here.position)));
    const fov = MathUtils.clamp(angle, ...FIELDS_OF_VIEW);
    if (Math.abs(fov - (node.get(Camera)?.fov ?? 0)) > 1e-9) node.set(Camera, { fov });
  }
}
