import { Vector3 } from 'three';
import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import { Body } from '../physics/components/bodies.ts';
import { Physics, type PhysicsWorld } from '../physics/service.ts';
import { raycast } from '../picking/raycast.ts';
import { isWithin } from '../scene/placement.ts';

export interface Obstacle {
  readonly node: Node;
  readonly distance: number;
  /** In the world. */
  readonly point: Vector3;
  readonly normal: Vector3;
  readonly velocity: Vector3;
  /** Whether it is a body that can move. */
  readonly moves: boolean;
  /** Infinite unless it is a dynamic body. */
  readonly mass: number;
}

/**
 * What an emitter's particles can hit, for one step. With physics that is all that stops a character, which does not
 * depend on how frames are drawn; without, it is the meshes. The emitter's own meshes and body are left out.
 */
export class Obstacles {
  readonly physics: PhysicsWorld | undefined;
  readonly #emitter: Node;
  readonly #sector: Node | null;
  readonly #filter: (node: Node) => boolean;

  constructor(engine: CoreEngine, emitter: Node, sector: Node | null) {
    this.physics = engine.extensions(Physics).at(-1);
    this.#emitter = emitter;
    this.#sector = sector;
    const own = this.physics?.bodyOf(emitter);
    const carrier = own && this.#canMove(own) ? own : null;
    this.#filter = (node) => node !== carrier && !isWithin(node, emitter);
  }

  #canMove(body: Node): boolean {
    return body.get(Body)?.type !== 'static';
  }

  /** `from` is relative to `anchor`. */
  cast(from: Vector3, anchor: Vector3, direction: Vector3, distance: number): Obstacle | null {
    const { physics } = this;
    const origin = [from.x + anchor.x, from.y + anchor.y, from.z + anchor.z] as const;
    if (!Number.isFinite(origin[0] + origin[1] + origin[2] + distance)) return null;
    const [aim, sector, filter] = [direction.toArray(), this.#sector, this.#filter];
    const hit = physics
      ? physics.raycast(origin, aim, { distance, sector, filter, walkable: true })
      : raycast(this.#emitter.world, origin, aim, {
          maxDistance: distance,
          sector,
          filter,
          backFaces: false,
          portals: false,
        });
    // One that starts inside a solid leaves it.
    if (!hit || hit.distance === 0) return null;
    const body = physics?.bodyOf(hit.node);
    const moves = Boolean(body && this.#canMove(body));
    const velocity = physics && moves ? new Vector3(...physics.velocity(hit.node, hit.point)) : new Vector3();
    const mass = physics && moves ? physics.mass(hit.node) : Infinity;
    const [point, normal] = [new Vector3(...hit.point), new Vector3(...hit.normal)];
    if (normal.dot(direction) > 0) normal.negate();
    return { node: hit.node, distance: hit.distance, point, normal, velocity, moves, mass };
  }
}
