import { Box3, Matrix4, Vector3 } from 'three';
import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import { Body } from '../physics/components/bodies.ts';
import { Physics, type PhysicsWorld } from '../physics/service.ts';
import { raycast } from '../picking/raycast.ts';
import { Mesh } from '../scene/components.ts';
import { isWithin } from '../scene/placement.ts';

/** The diagonal, in metres, past which a mesh around an emitter is a tank or a room. */
const LARGEST_NOZZLE = 2;

/** The emitter's parent, if that is a small mesh with the emitter inside it. */
function nozzleOf({ parent, worldPosition }: Node): Node | null {
  const bounds = parent?.get(Mesh)?.geometry?.bounds;
  if (!parent || !bounds) return null;
  const box = new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max));
  box.applyMatrix4(new Matrix4().fromArray(parent.worldMatrix));
  return box.containsPoint(new Vector3(...worldPosition)) && box.min.distanceTo(box.max) < LARGEST_NOZZLE
    ? parent
    : null;
}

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
 * depend on how frames are drawn; without, it is the meshes. The emitter's own meshes, nozzle and body are left out.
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
    const nozzle = nozzleOf(emitter);
    this.#filter = (node) => node !== carrier && node !== nozzle && !isWithin(node, emitter);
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
          cuts: false,
        });
    // One that starts inside a solid leaves it.
    if (!hit || hit.distance === 0) return null;
    const body = physics?.bodyOf(hit.node);
    const moves = Boolean(body && this.#canMove(body));
    const velocity = physics && moves ? new Vector3(...physics.velocity(hit.node, hit.point)) : new Vector3();
    const mass = physics && moves ? physics.mass(hit.node) : Infinity;
    const [point, normal] = [new Vector3(...hit.point), new Vector3(...hit.normal)];
    return { node: hit.node, distance: hit.distance, point, normal, velocity, moves, mass };
  }
}
