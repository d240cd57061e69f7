import { Matrix4, type Plane, Quaternion, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { Traveller } from '../portals/components.ts';
import { teleport } from '../portals/crossing.ts';
import { follow, type Passage } from '../portals/paths.ts';
import { type PlacedPortal, SKIN } from '../portals/placed.ts';
import { Portals } from '../portals/portals.ts';
import { isWithin } from '../portals/rays.ts';
import { type Context, STEP } from './actors/actor.ts';
import { walker } from './actors/character.ts';
import { rigid } from './actors/rigid.ts';
import { matrixOf, setWorldMatrix, split, worldMatrixOf } from './frames.ts';
import { FLUSH } from './jolt/layout.ts';
import type { Roster } from './roster.ts';
import type { Solid } from './solid.ts';

/** Takes bodies and characters through the portals that their centres cross. It does so in the step, so at any frame rate alike. */
export class Crossings {
  readonly #context: Context;
  readonly #roster: Roster;
  #starts: [Solid, Vector3][] = [];

  constructor(context: Context, roster: Roster) {
    this.#context = context;
    this.#roster = roster;
  }

  #actorOf({ node }: Solid) {
    return this.#context.actor(walker, node) ?? this.#context.actor(rigid, node);
  }

  beforeStep(): void {
    const { world, space } = this.#context;
    const portals = Portals.of(world);
    for (const [solid] of this.#starts) solid.opening = null;
    if (this.#starts.length > 0) this.#starts = [];
    for (const solid of portals.empty ? [] : space.solids) {
      const travels = solid && (solid.layer.role === 'character' || (solid.motion === 'dynamic' && solid.awake));
      if (travels && portals.in(solid.layer.sector).length > 0 && this.#actorOf(solid)?.solid === solid)
        this.#starts.push([solid, solid.centreOfMass]);
    }
    for (const [solid, centre] of this.#starts) {
      solid.opening = this.#openingFor(solid, centre, portals.in(solid.layer.sector));
      if (solid.opening && solid.motion === 'dynamic')
        space.listener.open(solid, solid.opening.clone().translate(space.origin.clone().negate()));
    }
  }

  #openingFor(solid: Solid, centre: Vector3, portals: readonly PlacedPortal[]): Plane | null {
    const half = solid.bounds.getSize(new Vector3()).divideScalar(2);
    const travel = (this.#context.actor(walker, solid.node) ?? solid).velocity.length() * 2 * STEP;
    const isAtMouth = (portal: PlacedPortal): boolean => {
      const { x, y, z } = portal.plane.normal;
      const reach = 1.5 * (half.x * Math.abs(x) + half.y * Math.abs(y) + half.z * Math.abs(z)) + travel + FLUSH;
      const distance = portal.plane.distanceToPoint(centre);
      return (
        !portal.mirror &&
        distance >= -SKIN &&
        distance < reach &&
        isWithin(portal, portal.plane.projectPoint(centre, new Vector3()))
      );
    };
    const portal = portals.find(isAtMouth);
    return portal && solid.node.get(Traveller)?.enabled !== false && this.#partyOf(solid) ? portal.plane : null;
  }

  afterStep(): void {
    const done = new Set<Solid>();
    for (const [solid, start] of this.#starts) {
      if (done.has(solid) || solid.node.get(Traveller)?.enabled === false) continue;
      const passage = follow(Portals.of(this.#context.world), () => start, solid.centreOfMass, solid.layer.sector);
      const party = passage.crossings.length > 0 ? this.#partyOf(solid) : null;
      if (!party) continue;
      for (const member of party) done.add(member);
      this.#take(party, passage);
    }
  }

  /** All that is joined to a solid or below it, parents first. Null if that is held in place, or if another is to lead it. */
  #partyOf(leader: Solid): Solid[] | null {
    const party = new Set([leader]);
    for (const member of party) {
      if (this.#context.understudies.has(member.node)) return null;
      for (const partner of member.partners) {
        if (partner?.motion !== 'dynamic' || partner.node.serial < leader.node.serial) return null;
        party.add(partner);
      }
      member.node.traverse((node) => {
        const below = this.#context.actor(rigid, node)?.solid;
        if (below?.motion === 'dynamic') party.add(below);
      });
    }
    const depthOf = (node: Node | null): number => (node ? depthOf(node.parent) + 1 : 0);
    return [...party].sort((a, b) => depthOf(a.node) - depthOf(b.node));
  }

  #take(party: readonly Solid[], { warp: elements, sector, crossings }: Passage): void {
    const { world, smoothing } = this.#context;
    const warp = new Matrix4().fromArray(elements);
    const matrices = party.map((solid) => {
      const matrix = worldMatrixOf(solid.node).premultiply(warp);
      return solid.layer.role === 'character' ? upright(matrix, solid.centreOfMass.applyMatrix4(warp), solid) : matrix;
    });
    for (const [i, solid] of party.entries()) {
      const { node } = solid;
      this.#actorOf(solid)?.warp(warp);
      setWorldMatrix(node, matrices[i]);
      teleport(node, { sector });
      smoothing.skip(node);
      node.traverse((below) => this.#roster.renewAll(below));
      for (const crossing of crossings) world.events.emit(Traveller.events.crossed, crossing, node);
    }
  }
}

/** A character comes out standing, with its middle at `centre`, however the exit lies. */
function upright(matrix: Matrix4, centre: Vector3, solid: Solid): Matrix4 {
  const { rotation, stretch } = split(matrix.elements);
  const up = new Vector3(0, 1, 0).applyQuaternion(rotation);
  if (up.y > 1 - 1e-9) return matrix;
  const reach = centre.distanceTo(new Vector3().setFromMatrixPosition(matrix)) || solid.centre.y;
  rotation.premultiply(new Quaternion().setFromUnitVectors(up, new Vector3(0, 1, 0)));
  return matrixOf({ position: centre.setY(centre.y - reach), rotation }).multiply(stretch);
}
