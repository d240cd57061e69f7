import type { Quat, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { defineService, type Point } from '../core/plugin.ts';

export interface CastOptions {
  /** 10,000 m unless given. */
  distance?: number;
  /** The node with the `Sector` to search. The default sector unless given. */
  sector?: Node | null;
  /** Only members of these collision groups are found. */
  collidesWith?: readonly string[];
  ignores?: readonly string[];
  /** Leaves out the nodes for which it returns false. It must not change the world. */
  filter?: (node: Node) => boolean;
  /** Whether triggers are found too. */
  triggers?: boolean;
  /** Whether all that stops a character is found too: barriers, and meshes with no collider. */
  walkable?: boolean;
}

/** As the fields of a `Collider`. */
export type CastShape = { rotation?: Quat } & (
  | { shape: 'sphere'; radius: number }
  | { shape: 'box'; size: Vec3 }
  | { shape: 'capsule' | 'cylinder'; radius: number; height: number }
);

export interface CastHit {
  /** With the `Body`, `Character` or `SoftBody`; else with the `Collider` or the mesh. Of a ragdoll, the joint. */
  readonly node: Node;
  /** The part of a compound body that was hit. */
  readonly collider: Node;
  readonly point: Vec3;
  readonly normal: Vec3;
  /** How far the ray or the shape went. */
  readonly distance: number;
}

export interface CharacterState {
  readonly grounded: boolean;
  /** What it stands on. */
  readonly ground: Node | null;
  /** The one that it has room for. */
  readonly stance: 'stand' | 'crouch' | 'crawl';
  /** In that stance, in world metres. */
  readonly height: number;
  /** How fast it really went over the ground in the last step. */
  readonly speed: number;
  readonly swimming: boolean;
  /** Whether it swims with its eyes under water. */
  readonly submerged: boolean;
}

export interface BoatState {
  /** Ahead, over the ground. */
  readonly speed: number;
  /** In radians, to its right. */
  readonly heel: number;
  /** The turn about Y, in radians, of a boom that points aft at 0. It is for drawing the sails. */
  readonly trim: number;
  /** Whether it is in water. */
  readonly afloat: boolean;
}

export interface PhysicsStatistics {
  readonly bodies: number;
  readonly awake: number;
  readonly joints: number;
  /** Triangles of meshes with no collider that are solid at present, since something is near them. */
  readonly sceneryTriangles: number;
  /** Bytes of the heap that are in use. */
  readonly memory: number;
  /** Besides the main one. */
  readonly threads: number;
}

/** Everything that physics has simulated, at one fixed step. */
export interface PhysicsSnapshot {
  readonly bytes: Uint8Array;
}

/**
 * Vectors are in world space. A node stands for the body or character that it is in; if there is none, the call throws `no-body`.
 * Each call sees all that has been written to the world.
 */
export interface PhysicsWorld {
  /** Of its centre of mass, or of a point on it. */
  velocity(node: Node, point?: Vec3): Vec3;
  angularVelocity(node: Node): Vec3;
  setVelocity(node: Node, velocity: Vec3, angularVelocity?: Vec3): void;
  /** In N s, at its centre of mass or at a point. */
  applyImpulse(node: Node, impulse: Vec3, point?: Vec3): void;
  /** In N, for the next fixed step. */
  applyForce(node: Node, force: Vec3, point?: Vec3): void;
  applyTorque(node: Node, torque: Vec3): void;
  /** Infinite unless it is dynamic. */
  mass(node: Node): number;
  isAwake(node: Node): boolean;
  wake(node: Node): void;
  /** The node with the body or character that a node is in, if any. */
  bodyOf(node: Node): Node | null;
  /** What is in a trigger, or against a character or a body that reports its contacts. */
  touching(node: Node): Node[];
  /** A hinge's angle, a slider's offset, a cone's swing, or else the distance between the two ends. */
  jointPosition(node: Node): number;
  character(node: Node): CharacterState;
  boat(node: Node): BoatState;
  raycast(origin: Vec3, direction: Vec3, options?: CastOptions): CastHit | null;
  /** Sweeps a shape whose centre starts at `origin`. */
  shapecast(shape: CastShape, origin: Vec3, direction: Vec3, options?: CastOptions): CastHit | null;
  /** What a shape touches, in the order of creation. */
  overlap(shape: CastShape, position: Vec3, options?: Omit<CastOptions, 'distance'>): Node[];
  snapshot(): PhysicsSnapshot;
  /** Puts the simulation, and the nodes that it moves, back. It spawns and destroys nothing, and leaves the clock alone. */
  restore(snapshot: PhysicsSnapshot): void;
  /** Equal for equal states. */
  hash(): string;
  readonly statistics: PhysicsStatistics;
}

/** `engine.get(Physics)`, once the plugin `physics()` is installed. */
export const Physics: Point<PhysicsWorld> = defineService('physics');
