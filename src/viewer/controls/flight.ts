import { MathUtils, type Matrix4, type Vector3 } from 'three';
import { type Pose, shortest } from '../../cameras/pose.ts';

const SECONDS = 0.7;

/** A glide straight towards a point, turning to face it. Each step starts from the pose as it is, so portals may move that. */
export class Flight {
  readonly #target: Vector3;
  #distance: number;
  #time = 0;

  /** It ends `distance` short of the target. */
  constructor(target: Vector3, distance: number) {
    this.#target = target.clone();
    this.#distance = distance;
  }

  get done(): boolean {
    return this.#time >= SECONDS;
  }

  advance(pose: Pose, seconds: number): void {
    const before = MathUtils.smoothstep(this.#time, 0, SECONDS);
    this.#time += seconds;
    const share = before < 1 ? (MathUtils.smoothstep(this.#time, 0, SECONDS) - before) / (1 - before) : 1;
    const line = this.#target.clone().sub(pose.position);
    const facing = pose.clone().face(line);
    pose.yaw += share * shortest(facing.yaw - pose.yaw);
    pose.pitch += share * (facing.pitch - pose.pitch);
    pose.focus = MathUtils.lerp(line.length(), this.#distance, share);
    pose.position.copy(this.#target).sub(line.setLength(pose.focus));
  }

  carry(warp: Matrix4, scale: number): void {
    this.#target.applyMatrix4(warp);
    this.#distance *= scale;
  }
}
