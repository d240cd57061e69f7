import { Vector3 } from 'three';
import { ChaseCamera, FirstPersonCamera } from '../../cameras/components.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { raycast } from '../../picking/raycast.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Skin } from '../../scene/skin.ts';
import type { Listener } from './listener.ts';
import type { Emitter, Take } from './take.ts';

/** Metres to the side of the listener that each ray starts from, so that a post or an edge muffles only in part. */
const SIDES = [0, -0.4, 0.4];
const ALL = 0b111;
/** Seconds between an emitter's rays, at the least. */
const INTERVAL = 0.05;
/** Rays keep this far from the listener and from portals, whose frames are no obstacle. */
const CLEARANCE = 0.05;

const [start, line, side] = [new Vector3(), new Vector3(), new Vector3()];

/** The share of an emitter's rays that are stopped. */
export function blockedShare({ blocked }: Emitter): number {
  return ((blocked & 1) + ((blocked >> 1) & 1) + (blocked >> 2)) / SIDES.length;
}

function isWithin(node: Node, top: Node | null): boolean {
  let at: Node | null = node;
  while (at && at !== top) at = at.parent;
  return at !== null;
}

/** Whether a mesh is part of a node, or carries it. */
function isOwn(mesh: Node, node: Node | null): boolean {
  return node !== null && (isWithin(mesh, node) || isWithin(node, mesh));
}

/** Finds what lies between the listener and the sounds that have voices, a few rays at a time. */
export class Muffling {
  readonly #world: World;
  readonly #listener: Listener;
  readonly #due: Take[] = [];

  constructor(world: World, listener: Listener) {
    this.#world = world;
    this.#listener = listener;
  }

  /** Those that have waited longest go first. Returns the number of rays cast. */
  update(takes: readonly Take[], now: number, budget: number): number {
    const isDue = ({ emitter, voicing }: Take): boolean =>
      voicing.positional && voicing.muffling > 0 && !(Math.abs(now - emitter.castAt) < INTERVAL);
    const due = this.#due;
    due.length = 0;
    for (const take of takes) if (isDue(take)) due.push(take);
    due.sort((a, b) => a.emitter.castAt - b.emitter.castAt || 0);
    let rays = 0;
    for (const take of due) {
      const { emitter } = take;
      const cost = emitter.path.direct ? 1 : 2;
      if (rays + cost > budget || !isDue(take)) continue;
      rays += cost;
      const isFirst = now - emitter.castAt > 1;
      const index = isFirst ? 0 : emitter.nextRay;
      const blocked = this.#isBlocked(take, SIDES[index]);
      // The rays to the sides count only while the middle one is stopped.
      if (index === 0 && !blocked) emitter.blocked = 0;
      else if (isFirst) emitter.blocked = ALL;
      else emitter.blocked = blocked ? emitter.blocked | (1 << index) : emitter.blocked & ~(1 << index);
      emitter.nextRay = emitter.blocked === 0 ? 0 : (index + 1) % SIDES.length;
      emitter.castAt = now;
    }
    return rays;
  }

  #isBlocked({ emitter, voicing }: Take, aside: number): boolean {
    const { position, up, right, sector } = this.#listener;
    const { path, heardFrom, bearing } = emitter;
    if (side.crossVectors(bearing, up).lengthSq() < 0.01) side.copy(right);
    start.copy(position).addScaledVector(side.normalize(), aside);
    if (path.direct) return this.#meets(emitter, start, heardFrom, voicing.radius, sector);
    return (
      this.#meets(emitter, start, path.mouth, CLEARANCE, sector) ||
      this.#meets(emitter, path.goal, heardFrom, voicing.radius, emitter.sector)
    );
  }

  #meets({ node }: Emitter, from: Vector3, to: Vector3, margin: number, sector: Node | null): boolean {
    const maxDistance = line.subVectors(to, from).length() - margin;
    if (!(maxDistance > CLEARANCE) || (sector && !(sector.alive && sectorOf(sector) === sector))) return false;
    const { camera } = this.#listener;
    const avatar = (camera?.drawn(FirstPersonCamera) ?? camera?.drawn(ChaseCamera))?.target ?? null;
    // Sound goes round people, and posing a skin for a ray is dear.
    const filter = (mesh: Node): boolean =>
      !(isOwn(mesh, node) || isOwn(mesh, camera) || isWithin(mesh, avatar) || mesh.has(Skin));
    const options = { minDistance: CLEARANCE, maxDistance, sector, portals: false, cuts: false, filter };
    return raycast(this.#world, from.toArray(), line.toArray(), options) !== null;
  }
}
