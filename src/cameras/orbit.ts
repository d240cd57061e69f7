import { MathUtils, Matrix3, type Matrix4, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { Input } from '../input/service.ts';
import { Camera } from '../scene/components.ts';
import { place, placementOf } from '../scene/placement.ts';
import { sectorOf } from '../scene/sectors.ts';
import type { OrbitCamera } from './components.ts';
import { Controller, reachedFrom, turnOf } from './controller.ts';
import { Pose } from './pose.ts';
import { Trail } from './trail.ts';

/** `look` is made for a head. Turning a thing wants more for the same drag. */
const TURN = 2;
/** A pan of one radian of `look` is this many half-heights of the picture, which about keeps pace with the mouse. */
const PAN = 1.1;
/** From a camera that stands on its own centre. */
const USUAL_DISTANCE = 5;

export class Orbit extends Controller<ComponentValues<typeof OrbitCamera>> {
  readonly #centre = new Trail();
  /** Yaw, pitch, and the logarithm of the distance. */
  readonly #angles = new Trail();

  get #goal(): Vector3 {
    const { target } = this;
    return new Vector3(...this.values.center).add(target ? placementOf(target).position : new Vector3());
  }

  /** Its `focus` is the distance. */
  get #pose(): Pose {
    const { yaw, pitch, distance } = this.values;
    const line = this.#goal.sub(placementOf(this.node).position);
    const pose = new Pose().face(line);
    const [fov, focus] = [this.node.get(Camera)?.fov ?? 60, distance ?? (line.length() || USUAL_DISTANCE)];
    return Object.assign(pose, { yaw: yaw ?? pose.yaw, pitch: pitch ?? pose.pitch, fov, focus });
  }

  #keep({ yaw, pitch, focus }: Pose): void {
    const { minPitch, maxPitch, minDistance, maxDistance } = this.values;
    if (!Number.isFinite(yaw + pitch + focus)) return;
    const distance = Math.max(MathUtils.clamp(focus, minDistance, maxDistance), 1e-9);
    this.write({ yaw, pitch: MathUtils.clamp(pitch, minPitch, maxPitch), distance });
  }

  override steer(input: Input): void {
    const [{ sensitivity, center }, pose] = [this.values, this.#pose];
    if (!sensitivity) return;
    const [right, up] = input.vector('look').map((angle) => angle * sensitivity);
    if (!input.down('pan')) pose.turn(TURN * right, TURN * up);
    else if (right || up) {
      const slide = pose.toWorld(right, up, 0).multiplyScalar(PAN * pose.focus * pose.halfHeight);
      this.write({ center: new Vector3(...center).sub(slide).toArray() });
    }
    const [before, lens] = [pose.focus, this.node.get(Camera)];
    pose.focus *= Math.exp(-input.value('zoom'));
    this.#keep(pose);
    const nearer = (this.values.distance ?? before) / before;
    // With no perspective, coming nearer would show nothing.
    if (lens?.projection === 'orthographic' && nearer !== 1) this.node.set(Camera, { height: lens.height * nearer });
  }

  override carry(warp: Matrix4, scale: number): void {
    const pose = this.#pose;
    const turn = turnOf(pose.yaw, warp);
    this.write({
      center: new Vector3(...this.values.center).applyMatrix3(new Matrix3().setFromMatrix4(warp)).toArray(),
    });
    this.#keep(Object.assign(pose, { yaw: pose.yaw + turn, focus: pose.focus * scale }));
    this.#centre.carry(warp);
    this.#angles.shift(new Vector3(turn, 0, Math.log(scale)));
  }

  update(dt: number): void {
    const [{ target }, { lag, spin }, goal] = [this, this.values, this.#goal];
    this.#keep(this.#pose.turn(-spin * dt, 0));
    const kept = this.#pose;
    const [yaw, pitch, size] = this.#angles.follow(new Vector3(kept.yaw, kept.pitch, Math.log(kept.focus)), lag, dt);
    const pose = Object.assign(new Pose(), { yaw, pitch });
    const position = this.#centre.follow(goal, lag, dt).add(pose.toWorld(0, 0, Math.exp(size)));
    const wanted = { position, rotation: pose.rotation, sector: sectorOf(target ?? this.node) };
    place(this.node, target ? reachedFrom(this.engine.world, goal, wanted) : wanted);
  }
}
