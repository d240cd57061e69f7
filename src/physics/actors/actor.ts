import type { Matrix4, Vector3 } from 'three';
import type { Clock } from '../../core/clock.ts';
import type { ComponentType } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import type { OnUse } from '../fit.ts';
import type { Pose } from '../frames.ts';
import type { Stateful } from '../jolt/recorder.ts';
import type { Poses } from '../poses.ts';
import type { Smoothing } from '../smoothing.ts';
import type { Solid } from '../solid.ts';
import type { Space } from '../space.ts';
import type { Touches } from '../touches.ts';
import type { Floating } from '../water/floating.ts';

export const STEP = 1 / 60;

/** What all actors share. */
export interface Context {
  readonly world: World;
  readonly clock: Clock;
  readonly space: Space;
  readonly poses: Poses;
  readonly smoothing: Smoothing;
  /** Whether poses are drawn between steps. */
  readonly interpolates: boolean;
  readonly touches: Touches;
  readonly floating: Floating;
  /** Remote bodies that are simulated all the same, but move no node. */
  readonly understudies: ReadonlySet<Node>;
  readonly gravity: Vector3;
  readonly substeps: number;
  /** Fixed steps simulated so far. */
  readonly steps: number;
  actor<Made extends Actor>(kind: Kind<Made>, node: Node): Made | undefined;
  actors<Made extends Actor>(kind: Kind<Made>): Iterable<Made>;
  /** Moves a static solid, with the characters that stand on it. */
  shift(solid: Solid, pose: Pose): void;
}

/** Numbers that an actor needs to be built again as it is. */
export type Memo = readonly number[];

/** What a node's components come to in the simulation. Most changes to them are met by building it again. */
export interface Actor {
  /** A node that it moves. */
  readonly drives?: Node;
  /** What of Jolt's it holds, besides bodies and constraints. */
  readonly state?: Stateful;
  memo?(): Memo | undefined;
  /** Returns true if it has taken in a change to its node's own component. */
  edit?(type: ComponentType, keys: ReadonlySet<string>): boolean;
  /** Something else has moved its node, or one that it watches: `directly`, or through a parent. Returns true if it has followed. */
  moved?(directly: boolean): boolean;
  /** Has its velocities go through a portal. */
  warp?(matrix: Matrix4): void;
  beforeStep?(): void;
  afterStep?(): void;
  /** In each frame: once clips have posed the world, and once the program has had its say. */
  update?(): void;
  draw?(alpha: number): void;
}

/** The means to build an actor. All that is registered through it is undone with the actor. */
export interface Build {
  readonly context: Context;
  readonly node: Node;
  readonly key: string;
  readonly memo: Memo | undefined;
  /** Has it built again when that changes. */
  readonly use: OnUse;
  /** Has it built again when that goes or is put elsewhere, however it is posed meanwhile. */
  keep(node: Node): void;
  watch(node: Node): void;
  own(solid: Solid): Solid;
  /** Has it built again with a solid that is another's. */
  relyOn(solid: Solid): void;
  onDrop(cleanUp: () => void): void;
  /** Has it built again at the next chance. */
  renew(): void;
  /** The memo of an actor that has been dropped in the same change. */
  memoOf(kind: Kind, node: Node): Memo | undefined;
  repaired(problem: string, node?: Node): void;
}

export interface Kind<Made extends Actor = Actor> {
  /** Starts the keys in snapshots, so it stays as it is. */
  readonly name: string;
  /** A node with any of these may need one. */
  readonly components: readonly ComponentType[];
  /** Changes to these, on the nodes that it uses, have it built again. */
  readonly reads: readonly ComponentType[];
  wants(node: Node, memo: Memo | undefined): boolean;
  /** Throws `Unfit` to leave the node out. */
  build(build: Build): Made;
}
