// Reads the journal, and tells the roster which actors have to follow.

import type { ComponentType } from '../core/component.ts';
import { Change, type Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Geometry } from '../geometry/geometry.ts';
import { InSector, Mesh, Sector } from '../scene/components.ts';
import { boat } from './actors/boat.ts';
import { characterAbove, walker } from './actors/character.ts';
import { rigid } from './actors/rigid.ts';
import { standIn } from './actors/stand-in.ts';
import { vehicle } from './actors/vehicle.ts';
import { zone } from './actors/zone.ts';
import { Boat, Body, Character, Collider, Ragdoll, SoftBody, Vehicle, Wheel } from './components/index.ts';
import { Unfit } from './faults.ts';
import { KINDS, type Roster, type Slot, Tie } from './roster.ts';

const LOCAL_BITS = Change.Position | Change.Rotation | Change.Scale;
/** Adding or removing one of these changes what the nodes below it are part of. */
const GROUPING: readonly ComponentType[] = [
  Body,
  Character,
  SoftBody,
  Ragdoll,
  Collider,
  Vehicle,
  Wheel,
  Sector,
  InSector,
];

/** The journal lists every field of a component that has been added or removed. */
export function regroups(type: ComponentType, keys: ReadonlySet<string>): boolean {
  const changesRole = (type === Body && keys.has('type')) || (type === Collider && keys.has('role'));
  return GROUPING.includes(type) && (changesRole || keys.size === type.schema.fields.size);
}

export class Tracker {
  readonly #world: World;
  readonly #roster: Roster;

  constructor(world: World, roster: Roster) {
    this.#world = world;
    this.#roster = roster;
  }

  /** `isOwn` says which nodes physics has just moved itself. */
  read(changes: Changes, isOwn?: (index: number) => boolean): void {
    const { bits, indices, count, components, editedAssets } = changes;
    const { nodes } = this.#world.store;
    const roster = this.#roster;
    const moves: [Slot, boolean][] = [];
    for (let i = 0; i < count; i++) {
      const index = indices[i];
      const change = bits[index];
      if (change === Change.Moved && isOwn?.(index)) continue;
      const node = nodes[index];
      for (const [slot, tie] of roster.usersOf(index)) {
        const isOut = change & (Change.Vacated | Change.Parent) || (change & LOCAL_BITS && tie & Tie.Uses);
        if (isOut) roster.renew(slot.kind, slot.node);
        else if (change & Change.Moved && tie & Tie.Watches) moves.push([slot, (change & LOCAL_BITS) !== 0]);
      }
      if (node && change & Change.Created) this.#arrived(node);
      else if (node && change & Change.Parent) this.#regrouped(node);
      else if (node && change & Change.Control) roster.renewAll(node);
    }
    for (const [type, byNode] of components) for (const [node, keys] of byNode) this.#edited(node, type, keys);
    for (const asset of editedAssets.keys())
      if (asset instanceof Geometry) for (const [{ kind, node }] of roster.usersOf(asset)) roster.renew(kind, node);
    // Characters first, or ground that has moved would carry them from where they no longer are.
    for (const first of [true, false])
      for (const [slot, directly] of moves) if ((slot.kind === walker) === first) this.#moved(slot, directly);
  }

  #moved({ kind, node, actor }: Slot, directly: boolean): void {
    if (this.#roster.isDue(kind, node)) return;
    try {
      if (actor && (actor.moved?.(directly) ?? true)) return;
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
    }
    this.#roster.renew(kind, node);
  }

  #arrived(node: Node): void {
    this.#roster.renewAll(node);
    if (node.has(Ragdoll)) this.#renewCharacter(node);
    if (!node.has(Body) && (node.has(Mesh) || node.has(Collider) || node.has(Wheel))) this.#renewOwners(node.parent);
  }

  #regrouped(node: Node): void {
    node.traverse((below) => this.#roster.renewAll(below));
    this.#renewOwners(node.parent);
    for (const [{ kind, node: user }] of this.#roster.usersOf(node.index)) this.#roster.renew(kind, user);
  }

  /** The body that a node is in, and any collider on the way that may be fitted to it. */
  #renewOwners(node: Node | null): void {
    const { components } = this.#world.store;
    if (!components.get(Body)?.size && !components.get(Collider)?.size) return;
    for (let at = node; at; at = at.has(Body) ? null : at.parent) {
      if (at.has(Collider)) this.#roster.renew(zone, at);
      if (at.has(Collider) || at.has(Body)) this.#roster.renew(rigid, at);
      if (at.has(Vehicle)) this.#roster.renew(vehicle, at);
      if (at.has(Boat)) this.#roster.renew(boat, at);
    }
  }

  #renewCharacter(node: Node): void {
    const character = characterAbove(node);
    if (character) for (const kind of [walker, standIn]) this.#roster.renew(kind, character);
  }

  #edited(node: Node, type: ComponentType, keys: ReadonlySet<string>): void {
    const roster = this.#roster;
    if (type === Mesh && !keys.has('geometry')) return;
    if (type === Ragdoll) this.#renewCharacter(node);
    if (type === Mesh && keys.size === Mesh.schema.fields.size) this.#renewOwners(node);
    for (const kind of KINDS) if (kind.components.includes(type) && !roster.slot(kind, node)) roster.renew(kind, node);
    for (const [{ kind, node: user, actor }, tie] of roster.usersOf(node.index)) {
      const matters = kind.reads.includes(type) && (user === node || tie & Tie.Uses);
      if (matters && !(user === node && node.has(type) && actor?.edit?.(type, keys))) roster.renew(kind, user);
    }
    if (regroups(type, keys)) this.#regrouped(node);
  }
}
