import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Body } from '../../physics/components/bodies.ts';
import { Physics, type PhysicsWorld } from '../../physics/service.ts';
import { boundsOf } from '../../scene/measure.ts';
import { placementOf } from '../../scene/placement.ts';
import { type Hold, holdOf, mayHold } from '../../scene/sharing.ts';
import type { CapMotion } from './service.ts';

/** With no speed given, a full push covers this share of the distance from the eye in a second. */
const PACE = 0.5;
/** A body's goal stays within this many seconds of travel, and these metres, so that it stores no shove against a wall. */
const [LEASH_SECONDS, LEASH_METRES] = [0.03, 0.01];

/** About the vector, by its length. */
export const rotationBy = (angles: Vector3): Quaternion =>
  new Quaternion().setFromAxisAngle(angles.clone().normalize(), angles.length());

/** One node in the user's hand, from a push until the cap comes to rest. A dynamic body goes by its velocity, so it collides. */
export class Handling {
  readonly node: Node;
  readonly #engine: Watched;
  /** Null if someone else has the node. */
  readonly #hold: Hold | null;
  /** What it turns about, in its own space. */
  readonly #middle = new Vector3();
  readonly #velocity = new Vector3();
  readonly #spin = new Vector3();
  /** Where a body should be by now. Steering for that is what holds it up against gravity. */
  #goal: Vector3 | undefined;

  constructor(engine: Watched, node: Node) {
    this.#engine = engine;
    this.node = node;
    this.#hold = mayHold(node) ? holdOf(node) : null;
    const bounds = boundsOf(node);
    if (!bounds) return;
    this.#middle.set(...bounds.min).lerp(new Vector3(...bounds.max), 0.5);
    this.#middle.applyMatrix4(this.#matrix.invert());
  }

  get #matrix(): Matrix4 {
    return new Matrix4().fromArray(this.node.worldMatrix);
  }

  get #centre(): Vector3 {
    return this.#middle.clone().applyMatrix4(this.#matrix);
  }

  get #isHeld(): boolean {
    return this.node.alive && this.#hold !== null && !this.#hold.lost;
  }

  get #physics(): PhysicsWorld | undefined {
    const physics = this.node.get(Body)?.type === 'dynamic' ? this.#engine.extensions(Physics).at(-1) : undefined;
    return physics?.bodyOf(this.node) === this.node ? physics : undefined;
  }

  /** Once a frame. */
  move({ push, turn }: CapMotion, { speed, turnSpeed }: { speed: number | null; turnSpeed: number }, dt: number): void {
    if (!this.#isHeld) return;
    const [{ node }, { camera }, centre] = [this, this.#engine.observer, this.#centre];
    const view = camera && placementOf(camera);
    const [facing, distance] = [view?.rotation ?? new Quaternion(), view?.position.distanceTo(centre) || 1 / PACE];
    this.#velocity.set(...push).multiplyScalar(speed ?? PACE * distance);
    this.#velocity.applyQuaternion(facing);
    this.#spin.set(...turn).multiplyScalar(turnSpeed);
    this.#spin.applyQuaternion(facing);
    if (this.#physics || dt === 0) return;
    const toParent = node.parent ? new Matrix4().fromArray(node.parent.worldMatrix).invert() : new Matrix4();
    // Below a parent that is flat, no local pose would do.
    if (toParent.elements[15] === 0) return;
    const change = new Matrix4()
      .makeRotationFromQuaternion(rotationBy(this.#spin.clone().multiplyScalar(dt)))
      .setPosition(centre.clone().addScaledVector(this.#velocity, dt))
      .multiply(new Matrix4().makeTranslation(centre.negate()));
    node.setMatrix(toParent.multiply(change).multiply(this.#matrix).elements);
  }

  /** In the fixed step, before physics. */
  step(dt: number): void {
    const physics = this.#isHeld && this.#physics;
    if (!physics) return;
    const centre = this.#centre;
    const behind = (this.#goal ?? centre).clone().sub(centre);
    behind.clampLength(0, LEASH_METRES + LEASH_SECONDS * this.#velocity.length());
    const way = behind.addScaledVector(this.#velocity, dt);
    this.#goal = centre.add(way);
    physics.setVelocity(this.node, way.divideScalar(dt).toArray(), this.#spin.toArray());
  }

  /** It is set down, not thrown. */
  end(): void {
    if (this.#isHeld) this.#physics?.setVelocity(this.node, [0, 0, 0], [0, 0, 0]);
    this.#hold?.end([0, 0, 0]);
  }
}
