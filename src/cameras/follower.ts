import type { Matrix4 } from 'three';
import type { Node } from '../core/node.ts';
import { eyeHeightOf } from '../input/rig/view.ts';
import type { Input } from '../input/service.ts';
import { Character } from '../physics/components/characters.ts';
import { living, scaleOf } from '../scene/placement.ts';
import { Controller, headingOf, turnOf } from './controller.ts';
import { Pose, shortest } from './pose.ts';
import { Trail } from './trail.ts';

export interface Following {
  readonly target: Node | null;
  readonly height: number | null;
  readonly yaw: number | null;
  readonly pitch: number;
  readonly sensitivity: number;
  readonly mounted?: boolean;
}

/** What the first-person and the chase camera share: a target, and angles that the user turns. */
export abstract class Follower<Values extends Following = Following> extends Controller<Values> {
  protected readonly trail = new Trail();

  override get target(): Node | null {
    const { target } = this.values;
    return target ? living(target) : this.node.parent;
  }

  get mounted(): boolean {
    return this.values.mounted === true;
  }

  get pose(): Pose {
    const [{ yaw, pitch }, { target }] = [this.values, this];
    return Object.assign(new Pose(), { yaw: yaw ?? (target && !this.mounted ? headingOf(target) : 0), pitch });
  }

  /** Whether its target is left out of the picture when the camera is inside that. */
  abstract get hidesTarget(): boolean;

  face(angles: { yaw: number; pitch?: number }): void {
    this.write(angles as Partial<Values>);
  }

  override steer(input: Input): void {
    const { sensitivity } = this.values;
    const [right, up] = sensitivity ? input.vector('look') : [0, 0];
    if (!right && !up) return;
    const { yaw, pitch } = this.pose.turn(right * sensitivity, up * sensitivity);
    this.face({ yaw: shortest(yaw), pitch });
  }

  /** To the left. One that has no heading of its own turns with its target. */
  swing(angle: number): void {
    const { yaw } = this.values;
    if (yaw !== null && !this.mounted) this.face({ yaw: shortest(yaw + angle) });
  }

  override carry(warp: Matrix4): void {
    const { yaw } = this.values;
    this.trail.carry(warp);
    if (yaw !== null && !this.mounted) this.face({ yaw: shortest(yaw + turnOf(yaw, warp)) });
  }

  /** In world metres. */
  protected heightOver(target: Node, otherwise: number): number {
    const { height } = this.values;
    if (height === null && target.has(Character)) return eyeHeightOf(this.engine, target);
    return (height ?? otherwise) * scaleOf(target);
  }
}
