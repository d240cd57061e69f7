import { Box3, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { CoreEngine } from '../../core/engine.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { Body } from '../../physics/components/bodies.ts';
import { Character } from '../../physics/components/characters.ts';
import { Joint } from '../../physics/components/joints.ts';
import { Physics, type PhysicsWorld } from '../../physics/service.ts';
import { type Hit, raycast } from '../../picking/raycast.ts';
import { teleport } from '../../portals/crossing.ts';
import { throughPortals } from '../../portals/paths.ts';
import { Portals } from '../../portals/portals.ts';
import { boundsOf } from '../../scene/measure.ts';
import { drawnMatrixOf, isWithin, living, ownerOf, scaleOf } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { type Hold, holdOf } from '../../scene/sharing.ts';
import { rigidPose } from '../../scene/view.ts';
import { Grabbable, Rig } from './components.ts';
import { isOwn, standsOn } from './reach.ts';

/** Lengths and speeds here are for a rig of scale 1. This is the gap from the hand to what it carries. */
const GAP = 0.85;
/** The share of the way that a body is sent in one step. All of it would overshoot when the hand stops. */
const PULL = 0.5;
const [MOST_SPEED, MOST_SPIN, MOST_FLICK] = [12, 12, 6];
/** A body that something keeps this far from the hand, for this long, is dropped. */
const [LOST_METRES, LOST_SECONDS] = [1.2, 0.6];
/** A door's edge moves as if it had a third of the mass, so more than this would shake it. */
const JOINTED_SHARE = 0.2;
const UP = new Vector3(0, 1, 0);

/** Where a node should be, and in which sector. */
interface Goal {
  matrix: Matrix4;
  sector: Node | null;
}

const positionOf = (matrix: Matrix4): Vector3 => new Vector3().setFromMatrixPosition(matrix);

/** How a hand holds one node. A dynamic body is driven by its velocity, so that it still collides; anything else is placed. */
export class Grip {
  readonly node: Node;
  readonly hold: Hold;
  readonly #engine: CoreEngine;
  readonly #rig: Node;
  readonly #hand: Node;
  /** The node's transform in the frame of the point that is held, and that point in the node's own space. */
  readonly #offset: Matrix4;
  readonly #anchor: Vector3;
  /** These two are in the rig's units. */
  readonly #radius: number;
  #distance: number;
  readonly #jointed: boolean;
  readonly #velocity = new Vector3();
  #lastPoint: Vector3 | null = null;
  #lostFor = 0;

  /** With no `hit`, it was handed the node. */
  constructor(engine: CoreEngine, rig: Node, hand: Node, node: Node, hit: Hit | null) {
    [this.#engine, this.#rig, this.#hand, this.node] = [engine, rig, hand, node];
    this.hold = holdOf(node);
    const world = new Matrix4().fromArray(node.worldMatrix);
    const bounds = boundsOf(node) ?? { min: node.worldPosition, max: node.worldPosition };
    const box = new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max));
    const back = new Matrix4().fromArray(hit?.warp ?? new Matrix4().elements).invert();
    const scale = scaleOf(rig);
    this.#jointed = engine.world.query(Joint).some((joint) => joint.get(Joint)?.enabled && joins(joint, node));
    this.#radius = (box.getSize(new Vector3()).length() * back.getMaxScaleOnAxis()) / 2.5 / scale;
    const drawnNear = !hit || (this.#aim === 'view' && !this.#jointed);
    // Held by its top, it hangs below the middle of the picture, and does not hide the way.
    const point = drawnNear ? box.getCenter(new Vector3()).setY(box.max.y) : new Vector3(...hit.point);
    this.#anchor = point.clone().applyMatrix4(world.clone().invert());
    this.#distance = drawnNear ? GAP + this.#radius : hit.distance / scale;
    const frame = this.#frameAt(point.applyMatrix4(back), rigidPose(hand.worldMatrix));
    this.#offset = frame.invert().multiply(back).multiply(world);
  }

  get #aim(): string | undefined {
    return this.#rig.get(Rig)?.aim;
  }

  get isLost(): boolean {
    return this.#lostFor > LOST_SECONDS || this.hold.lost;
  }

  get #physics(): PhysicsWorld | undefined {
    const physics = this.node.get(Body)?.type === 'dynamic' ? this.#engine.extensions(Physics).at(-1) : undefined;
    return physics?.bodyOf(this.node) === this.node ? physics : undefined;
  }

  /** Only a tracked hand tilts what it holds. On a screen, that would leave no way to set a crate down level. */
  #frameAt(point: Vector3, hand: Matrix4): Matrix4 {
    const rotation = new Quaternion();
    if (this.#aim === 'tracked') rotation.setFromRotationMatrix(hand);
    if (this.#aim === 'view') rotation.setFromAxisAngle(UP, Math.atan2(-hand.elements[2], hand.elements[0]));
    return new Matrix4().compose(point, rotation, new Vector3().setScalar(scaleOf(this.#rig)));
  }

  /** `zoom` is the logarithm of how many times farther, as a wheel that is pushed away sends it away. */
  pull(zoom: number): void {
    const most = this.#aim === 'view' ? Math.max(3 + this.#radius, this.#distance) : Infinity;
    if (zoom) this.#distance = MathUtils.clamp(this.#distance * Math.exp(zoom), this.#radius + GAP / 2, most);
  }

  #goal(handMatrix: readonly number[], distance: number): Goal {
    const [hand, scale] = [rigidPose(handMatrix), scaleOf(this.#rig)];
    const offset = new Vector3(0, 0, -1).transformDirection(hand).multiplyScalar(distance * scale);
    const body = this.#aim === 'view' && !this.#jointed && ownerOf(this.#rig, Character)?.get(Character);
    const clear = body ? (body.radius + this.#radius + 0.1) * scale : 0;
    // Under the feet it would lift the one who carries it.
    if (Math.hypot(offset.x, offset.z) < clear)
      offset.set(hand.elements[2] * clear, offset.y, -hand.elements[0] * clear);
    const [from, point] = [positionOf(hand), positionOf(hand).add(offset)];
    const passage = throughPortals(this.#engine.world, from.toArray(), point.toArray(), living(sectorOf(this.#hand)));
    const matrix = new Matrix4().fromArray(passage.warp).multiply(this.#frameAt(point, hand)).multiply(this.#offset);
    return { matrix, sector: passage.sector };
  }

  /** A body may still be on the other side of a portal from its goal. Null if no one portal joins them. */
  #goalOnOwnSide({ matrix, sector }: Goal): Matrix4 | null {
    const [own, at] = [sectorOf(this.node), new Vector3(...this.node.worldPosition)];
    const beyond = Portals.of(this.#engine.world)
      .in(own)
      .filter((portal) => !portal.mirror && portal.to === sector && portal.plane.distanceToPoint(at) > -this.#radius)
      .map(({ warp }) => warp.clone().invert().multiply(matrix));
    const gap = (goal: Matrix4): number => positionOf(goal).distanceTo(at);
    return [...(own === sector ? [matrix] : []), ...beyond].sort((a, b) => gap(a) - gap(b))[0] ?? null;
  }

  /** In the fixed step, before physics. */
  step(dt: number): void {
    const [physics, { node }] = [this.#physics, this];
    if (!physics) return;
    if (standsOn(this.#engine, this.#rig, node)) this.#lostFor = Infinity;
    if (this.isLost) return;
    const goal = this.#goalOnOwnSide(this.#goal(this.#hand.worldMatrix, this.#distance));
    const now = new Matrix4().fromArray(node.worldMatrix);
    const [point, scale] = [this.#anchor.clone().applyMatrix4(now), scaleOf(this.#rig)];
    const way = goal && this.#anchor.clone().applyMatrix4(goal).sub(point);
    const isFar = !way || (this.#aim !== 'cursor' && way.length() > (LOST_METRES + this.#radius) * scale);
    this.#lostFor = isFar ? this.#lostFor + dt : 0;
    if (!goal || !way || !Number.isFinite(way.length())) return;
    const most = MOST_SPEED * scale * (this.#aim === 'cursor' ? Math.max(1, this.#distance / 5) : 1);
    const velocity = way.multiplyScalar(PULL / dt).clampLength(0, most);
    if (this.#jointed) {
      const change = velocity.clampLength(0, most / 4).sub(new Vector3(...physics.velocity(node, point.toArray())));
      physics.applyImpulse(node, change.multiplyScalar(JOINTED_SHARE * physics.mass(node)).toArray(), point.toArray());
      return;
    }
    const spin = turnBetween(now, goal).multiplyScalar(PULL / dt);
    physics.setVelocity(node, velocity.toArray(), spin.clampLength(0, MOST_SPIN).toArray());
  }

  /** Once a frame, after the hand has been placed. */
  follow(dt: number): void {
    if (this.#physics || this.hold.lost) return;
    const { node } = this;
    const { matrix, sector } = this.#goal(this.#hand.drawnMatrix, this.#roomAhead());
    const local = drawnMatrixOf(node.parent).invert().multiply(matrix);
    const point = positionOf(matrix);
    if (!Number.isFinite(point.length())) return;
    if (dt > 0) this.#velocity.subVectors(point, this.#lastPoint ?? point).divideScalar(dt);
    this.#lastPoint = point;
    if (node.matrix.some((value, index) => Math.abs(value - local.elements[index]) > 1e-9))
      node.setMatrix(local.elements);
    teleport(node, { sector });
  }

  /** With no physics to stop it, it is at least not held on the far side of a wall. */
  #roomAhead(): number {
    const [hand, scale] = [rigidPose(this.#hand.drawnMatrix), scaleOf(this.#rig)];
    const ahead = new Vector3(0, 0, -1).transformDirection(hand).toArray();
    const margin = this.#aim === 'view' ? 2 * this.#radius : 0;
    const hit = raycast(this.#engine.world, positionOf(hand).toArray(), ahead, {
      sector: living(sectorOf(this.#hand)),
      maxDistance: (this.#distance + margin) * scale,
      filter: (mesh) => !isWithin(mesh, this.node) && !isOwn(this.#rig, mesh),
    });
    return hit ? Math.max(hit.distance / scale - margin, margin) : this.#distance;
  }

  /** The person has jumped by `warp`. A body would otherwise have to fly after them, through whatever is in the way. */
  jump(warp: Matrix4, sector: Node | null): void {
    const { node } = this;
    this.#lastPoint?.applyMatrix4(warp);
    if (!this.#physics || this.#jointed || this.hold.lost) return;
    const local = drawnMatrixOf(node.parent)
      .invert()
      .multiply(warp)
      .multiply(new Matrix4().fromArray(node.worldMatrix));
    teleport(node.setMatrix(local.elements), { sector });
  }

  /** Lets go, and returns the velocity that the node leaves with. */
  open(thrown: boolean): Vec3 {
    const [physics, { node }, scale] = [this.#physics, this, scaleOf(living(this.#rig) ?? this.#hand)];
    const moving = physics ? new Vector3(...physics.velocity(node)) : this.#velocity;
    const velocity = moving.clampLength(0, this.isLost ? 0 : MOST_FLICK * scale);
    if (thrown) {
      const [hand, { throwSpeed }] = [
        rigidPose(this.#hand.worldMatrix),
        node.get(Grabbable) ?? Grabbable.schema.defaults,
      ];
      const reach = new Vector3(0, 0, -this.#distance * scale).applyMatrix4(hand).toArray();
      const { warp } = throughPortals(node.world, positionOf(hand).toArray(), reach, living(sectorOf(this.#hand)));
      const ahead = new Vector3(0, 0, -1).transformDirection(hand.premultiply(new Matrix4().fromArray(warp)));
      velocity.addScaledVector(ahead, throwSpeed * scale);
    }
    physics?.setVelocity(node, velocity.toArray(), physics.angularVelocity(node));
    return velocity.toArray();
  }
}

function joins(joint: Node, body: Node): boolean {
  const other = living(joint.get(Joint)?.other);
  return isWithin(joint, body) || (other !== null && isWithin(other, body));
}

/** As an axis whose length is the angle. */
function turnBetween(from: Matrix4, to: Matrix4): Vector3 {
  const [start, end] = [from, to].map(({ elements }) => new Quaternion().setFromRotationMatrix(rigidPose(elements)));
  const { x, y, z, w } = end.multiply(start.invert());
  return new Vector3(x, y, z).setLength(2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w)) * (w < 0 ? -1 : 1));
}
