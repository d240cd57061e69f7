import { Box3, type Plane, Quaternion, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import type { Pose } from './frames.ts';
import * as At from './jolt/layout.ts';
import type { Jolt } from './jolt/runtime.ts';
import { toVector } from './jolt/scratch.ts';
import type { Layer } from './layers.ts';
import { REACH } from './origin.ts';
import type { Space } from './space.ts';

export type Motion = 'static' | 'kinematic' | 'dynamic' | 'soft';

export interface SolidFacts {
  /** Names it in a snapshot. */
  readonly key: string;
  /** What casts and events call it. */
  readonly node: Node;
  readonly motion: Motion;
  /** The collider of each part of its shape. */
  readonly parts?: readonly Node[];
  /** Where its shape's origin is in the rigid frame of its pose. Survey data lies too far from its node for single precision. */
  readonly anchor?: Vector3;
  /** Made for a mesh with no collider. */
  readonly scenery?: boolean;
}

/** One body of Jolt's. Its methods work in world space. */
export class Solid implements SolidFacts {
  readonly key: string;
  readonly node: Node;
  readonly motion: Motion;
  readonly parts: readonly Node[];
  readonly anchor: Vector3;
  readonly scenery: boolean;
  readonly body: Jolt.Body;
  readonly layer: Layer;
  /** Empty unless its parts differ in their collision groups. */
  readonly partLayers: readonly Layer[];
  readonly id: number;
  readonly address: number;
  /** Its centre of mass, in the rigid frame of its pose. */
  readonly centre: Vector3;
  /** Run before it is destroyed. */
  readonly onRemove = new Set<() => void>();
  /** What joints hold it to, once for each. Null is the world. */
  readonly partners: (Solid | null)[] = [];
  /** For one step, the plane of a portal that it is at the mouth of. A wall in that plane does not stop it. */
  opening: Plane | null = null;
  alive = true;
  readonly #space: Space;

  constructor(space: Space, body: Jolt.Body, [layer, ...partLayers]: readonly Layer[], facts: SolidFacts) {
    this.#space = space;
    this.key = facts.key;
    this.node = facts.node;
    this.motion = facts.motion;
    this.parts = facts.parts ?? [facts.node];
    this.anchor = facts.anchor ?? new Vector3();
    this.scenery = facts.scenery ?? false;
    this.body = body;
    this.layer = layer;
    this.partLayers = partLayers;
    this.id = body.GetID().GetIndexAndSequenceNumber();
    this.address = space.api.getPointer(body);
    this.centre = toVector(body.GetShape().GetCenterOfMass()).add(this.anchor);
  }

  get index(): number {
    return this.id & At.INDEX_MASK;
  }

  /** The low bits of the id of a shape within it say which of its parts that is. */
  get partMask(): number {
    return 2 ** Math.ceil(Math.log2(this.parts.length)) - 1;
  }

  get awake(): boolean {
    const words = this.#space.api.HEAP32;
    const motion = words[(this.address + At.BODY_MOTION) / 4];
    return motion !== 0 && words[(motion + At.MOTION_AWAKE_INDEX) / 4] !== -1;
  }

  get centreOfMass(): Vector3 {
    return this.#vectorAt(At.BODY_POSITION).add(this.#space.origin);
  }

  get pose(): Pose {
    const rotation = new Quaternion()
      .fromArray(this.#space.api.HEAPF32, (this.address + At.BODY_ROTATION) / 4)
      .normalize();
    return { position: this.centreOfMass.sub(this.centre.clone().applyQuaternion(rotation)), rotation };
  }

  get bounds(): Box3 {
    return new Box3(this.#vectorAt(At.BODY_LOW), this.#vectorAt(At.BODY_HIGH)).translate(this.#space.origin);
  }

  get velocity(): Vector3 {
    return toVector(this.body.GetLinearVelocity());
  }

  get spin(): Vector3 {
    return toVector(this.body.GetAngularVelocity());
  }

  get mass(): number {
    return this.motion === 'dynamic' ? 1 / this.body.GetMotionProperties().GetInverseMass() : Infinity;
  }

  #vectorAt(offset: number): Vector3 {
    return new Vector3().fromArray(this.#space.api.HEAPF32, (this.address + offset) / 4);
  }

  /** Puts it somewhere, with no travel between. */
  place(pose: Pose, wake = true): void {
    const { api, bodies, scratch } = this.#space;
    this.#space.hasStrays ||= pose.position.distanceTo(this.centreOfMass.sub(this.centre)) > REACH;
    const activation = wake && this.motion !== 'static' ? api.EActivation_Activate : api.EActivation_DontActivate;
    bodies.SetPositionAndRotation(
      this.body.GetID(),
      this.#space.pointOf(pose, this.anchor),
      scratch.quat(pose.rotation),
      activation,
    );
  }

  setVelocity(velocity: Vector3, spin: Vector3): void {
    const { scratch } = this.#space;
    if (this.motion === 'static') return;
    this.body.SetLinearVelocityClamped(scratch.vector(bounded(velocity)));
    this.body.SetAngularVelocityClamped(scratch.vector(bounded(spin)));
    if (velocity.lengthSq() + spin.lengthSq() > 0) this.wake();
  }

  wake(): void {
    if (this.motion === 'static') return;
    this.#space.bodies.ActivateBody(this.body.GetID());
    this.body.ResetSleepTimer();
  }
}

/** Keeps the squares of a vector within single precision. */
export function bounded(vector: Vector3): Vector3 {
  return vector.clone().clampScalar(-1e12, 1e12);
}
