import { Matrix4, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import type { Node } from '../../core/node.ts';
import { Character } from '../../physics/components/characters.ts';
import { Walkable } from '../../physics/components/index.ts';
import { type CastOptions, Physics, type PhysicsWorld } from '../../physics/service.ts';
import { isWithin, living, ownerOf, scaleOf } from '../../scene/placement.ts';
import { Hand, Locomotion, Rig } from '../rig/components.ts';
import { isOwn } from '../rig/reach.ts';
import { originalOf } from '../rig/stand-ins.ts';

export type Settings = ComponentValues<typeof Locomotion>;

export const worldMatrixOf = (node: Node | null): Matrix4 =>
  node ? new Matrix4().fromArray(node.worldMatrix) : new Matrix4();

/** Applies a matrix in the world to a node. */
export function transform(node: Node, warp: Matrix4): void {
  node.setMatrix(worldMatrixOf(node.parent).invert().multiply(warp).multiply(worldMatrixOf(node)).elements);
}

/** Moves a node in the world, and writes nothing but its position. */
export function shift(node: Node, by: Vector3): void {
  const goal = new Vector3(...node.worldPosition).add(by);
  node.setPosition(...goal.applyMatrix4(worldMatrixOf(node.parent).invert()).toArray());
}

/** Turns about the vertical and scales, with one point kept in place. */
export function about(pivot: Vector3, yaw: number, factor = 1): Matrix4 {
  const linear = new Matrix4().makeRotationY(yaw).scale(new Vector3().setScalar(factor));
  return linear.setPosition(pivot.clone().sub(pivot.clone().applyMatrix4(linear)));
}

/** Takes one point to another, and turns and scales as a portal's warp does, but leaves a person upright. */
export function uprightOf(warp: readonly number[], from: Vector3, to: Vector3): { matrix: Matrix4; yaw: number } {
  const yaw = Math.atan2(-warp[2], warp[0]) + 0;
  const turn = about(from, yaw, new Vector3().fromArray(warp).length());
  return { matrix: new Matrix4().makeTranslation(to.clone().sub(from)).multiply(turn), yaw };
}

/** The node whose `Locomotion` moves a rig. The scene's own wins over that of a rig which stands in for it. */
export function settingsNodeOf(rig: Node): Node {
  return originalOf(rig).has(Locomotion) ? originalOf(rig) : rig;
}

/** A rig, and what moves when its user does. */
export class Person {
  readonly engine: CoreEngine;
  readonly rig: Node;

  constructor(engine: CoreEngine, rig: Node) {
    this.engine = engine;
    this.rig = rig;
  }

  get parts(): ComponentValues<typeof Rig> {
    return this.rig.get(Rig) ?? Rig.schema.defaults;
  }

  get settings(): Settings {
    return settingsNodeOf(this.rig).get(Locomotion) ?? Locomotion.schema.defaults;
  }

  get body(): Node | null {
    return ownerOf(this.rig, Character);
  }

  /** Null unless it is walking the body. */
  get physics(): PhysicsWorld | null {
    const [physics, { body }] = [this.engine.extensions(Physics).at(-1), this];
    return body && physics?.bodyOf(body) === body ? physics : null;
  }

  /** The topmost of the person's own nodes. */
  get mover(): Node {
    const original = originalOf(this.rig);
    return this.body ?? (isWithin(this.rig, original) ? original : this.rig);
  }

  get head(): Node {
    return living(this.parts.head) ?? this.rig;
  }

  get scale(): number {
    return scaleOf(this.rig);
  }

  get flying(): boolean {
    return this.body?.get(Character)?.flying ?? this.settings.flying;
  }

  get eyes(): Vector3 {
    return new Vector3(...this.head.worldPosition);
  }

  /** On the rig's floor, under the head. */
  get feet(): Vector3 {
    const { body } = this;
    return body ? new Vector3(...body.worldPosition) : this.eyes.setY(this.rig.worldPosition[1]);
  }

  /** Leaves out the person, what they carry, and what is marked as no ground. */
  get obstacles(): (node: Node) => boolean {
    const { rig } = this;
    const held = rig.world.query(Hand).flatMap((hand) => living(hand.get(Hand)?.held) ?? []);
    return (node) =>
      !isOwn(rig, node) &&
      !held.some((thing) => isWithin(node, thing)) &&
      ownerOf(node, Walkable)?.get(Walkable)?.enabled !== false;
  }

  /** Finds what stops the body. */
  castOptions(sector: Node | null): CastOptions {
    const { collidesWith, ignores } = this.body?.get(Character) ?? Character.schema.defaults;
    return { sector, walkable: true, collidesWith, ignores, filter: this.obstacles };
  }

  /** The body's capsule from the height of a step up, and the height of its middle above the feet. */
  get capsule(): { shape: { shape: 'capsule'; radius: number; height: number }; middle: number; step: number } {
    const body = this.body as Node;
    const [values, scale] = [body.get(Character) ?? Character.schema.defaults, scaleOf(body)];
    const tall = this.physics?.character(body).height ?? values.height * scale;
    const step = Math.min(values.stepHeight * scale, tall / 3);
    const height = tall - step;
    const radius = Math.min(values.radius * scale, height / 2);
    return { shape: { shape: 'capsule', radius, height }, middle: step + height / 2, step };
  }
}
