import { MathUtils, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import { Character } from '../physics/components/characters.ts';
import { drawnMatrixOf, place, placementOf, scaleOf } from '../scene/placement.ts';
import type { FirstPersonCamera } from './components.ts';
import { reachedFrom, settledAbove } from './controller.ts';
import { Follower } from './follower.ts';

/** A character's eyes trail it in height alone, which softens stairs and crouching. */
const [STEP_LAG, MOST_GAP] = [0.06, 0.7];

export class FirstPerson extends Follower<ComponentValues<typeof FirstPersonCamera>> {
  get hidesTarget(): boolean {
    return this.values.hideTarget;
  }

  update(dt: number): void {
    const { target, mounted, pose } = this;
    if (!target) {
      // With nothing to follow, it looks around where it stands.
      this.gaze = undefined;
      place(this.node, { ...placementOf(this.node), rotation: pose.rotation });
      return;
    }
    this.face({ yaw: pose.yaw });
    const [body, scale, height] = [placementOf(target), scaleOf(target), this.heightOver(target, 0)];
    const up = mounted ? new Vector3(0, 1, 0).applyQuaternion(body.rotation) : new Vector3(0, 1, 0);
    const eye = new Vector3(...this.values.offset).applyMatrix4(drawnMatrixOf(target)).addScaledVector(up, height);
    this.trail.follow(eye, target.has(Character) && !mounted ? STEP_LAG : 0, dt, (2 + 60 * dt) * scale);
    eye.y += MathUtils.clamp(this.trail.gap.y, -MOST_GAP * scale, MOST_GAP * scale);
    const rotation = mounted ? body.rotation.multiply(pose.rotation) : pose.rotation;
    this.gaze = { position: eye, rotation, sector: body.sector, target, eye };
    place(this.node, reachedFrom(this.engine.world, settledAbove(target, height), this.gaze));
  }
}
