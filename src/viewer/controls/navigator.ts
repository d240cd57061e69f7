import { MathUtils, type Matrix4, Vector3 } from 'three';
import type { Pose } from '../../cameras/pose.ts';
import { Flight } from './flight.ts';

export type Mode = 'orbit' | 'fly';

/** A place in the view, or a move across it, in half-heights from its centre: right and up are positive. */
export interface Spot {
  x: number;
  y: number;
}

/** The nearest surface along a ray. */
export type Pick = (origin: Vector3, direction: Vector3) => Vector3 | null;

const ORBIT_RADIANS = 2;

/** Turns gestures into camera moves. It knows nothing of the DOM or the engine. */
export class Navigator {
  readonly pose: Pose;
  mode: Mode = 'orbit';
  /** Of flight, in metres a second. */
  speed = 1;
  /** The size of the scene, which bounds how near and far zooming goes. */
  scale = 1;
  /** The point that the current gesture holds. */
  readonly anchor = new Vector3();
  /** The glide that is under way. Null ends it. */
  flight: Flight | null = null;
  readonly #pick: Pick;

  constructor(pose: Pose, pick: Pick) {
    this.pose = pose;
    this.#pick = pick;
  }

  #ray({ x, y }: Spot): Vector3 {
    return this.pose.toWorld(x * this.pose.halfHeight, y * this.pose.halfHeight, -1);
  }

  #depthOf(point: Vector3): number {
    return point.clone().sub(this.pose.position).dot(this.pose.forward);
  }

  /**
   * Anchors the next moves on the surface under `spot`, and says whether there is one. Over empty space the anchor is at
   * the subject's depth: under `spot` for a zoom or pan, and in the middle of the view for a turn.
   */
  grab(spot: Spot, purpose: 'turn' | 'move'): boolean {
    const { pose } = this;
    const hit = this.#pick(pose.position, this.#ray(spot).normalize());
    const ray = purpose === 'turn' ? pose.forward : this.#ray(spot);
    this.anchor.copy(hit ?? ray.multiplyScalar(pose.focus).add(pose.position));
    if (hit && purpose === 'move') pose.focus = this.#depthOf(hit);
    return hit !== null;
  }

  /** Holds the middle of the view at the subject's depth, for the keyboard. */
  grabCentre(): void {
    this.anchor.copy(this.pose.position).addScaledVector(this.pose.forward, this.pose.focus);
  }

  /** Orbiting swings the camera round the anchor, which keeps its place in the view. Flying turns it where it stands. */
  turn({ x, y }: Spot): void {
    const { pose } = this;
    const rate = this.mode === 'orbit' ? ORBIT_RADIANS : 2 * pose.halfHeight;
    const offset = pose.position.clone().sub(this.anchor).applyQuaternion(pose.rotation.invert());
    pose.turn(x * rate, y * rate);
    if (this.mode === 'orbit') pose.position.copy(this.anchor).add(offset.applyQuaternion(pose.rotation));
  }

  /** Slides the camera so that the anchor follows the pointer. */
  pan({ x, y }: Spot): void {
    const metres = this.#depthOf(this.anchor) * this.pose.halfHeight;
    this.pose.position.sub(this.pose.toWorld(x * metres, y * metres, 0));
  }

  /** Multiplies the distance to the anchor, which keeps its place in the view. */
  zoom(factor: number): void {
    const { pose, anchor } = this;
    const distance = pose.position.distanceTo(anchor);
    if (distance === 0) return;
    const [least, most] = [Math.min(distance, this.scale * 1e-6), Math.max(distance, this.scale * 100)];
    const allowed = MathUtils.clamp(distance * factor, least, most) / distance;
    pose.position.sub(anchor).multiplyScalar(allowed).add(anchor);
    pose.focus *= allowed;
  }

  /** Starts a glide towards a point on a part of that `size`: near enough for the part to fill the view, and always nearer. */
  flyTo(point: Vector3, size: number): void {
    const distance = this.pose.position.distanceTo(point);
    this.flight = new Flight(point, MathUtils.clamp((0.7 * size) / this.pose.halfHeight, distance / 100, distance / 2));
  }

  /** Goes on with the glide, if there is one. */
  glide(seconds: number): void {
    this.flight?.advance(this.pose, seconds);
    if (this.flight?.done) this.flight = null;
  }

  /** Follows the camera through a portal, which made it `scale` times as large. */
  carry(warp: Matrix4, scale: number): void {
    this.pose.carry(warp, scale);
    this.anchor.applyMatrix4(warp);
    this.speed *= scale;
    this.flight?.carry(warp, scale);
  }

  /** Flies for `seconds`: to the right, straight up, and along the line of sight. */
  fly(right: number, up: number, ahead: number, seconds: number): void {
    this.pose.position.addScaledVector(this.pose.course(right, up, ahead), this.speed * seconds);
  }
}
