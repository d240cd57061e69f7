import { type Box3, Matrix4, Vector3 } from 'three';
import { Change, type Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { Geometry } from '../../geometry/geometry.ts';
import { Mesh } from '../../scene/components.ts';
import type { PlacedLand } from '../../scene/land.ts';
import { type Context, STEP } from '../actors/actor.ts';
import { walker } from '../actors/character.ts';
import { Body, Collider, Walkable } from '../components/index.ts';
import { label, Unfit } from '../faults.ts';
import { samePose } from '../frames.ts';
import { NO_FILTER } from '../layers.ts';
import type { Solid } from '../solid.ts';
import { regroups } from '../tracking.ts';
import { type Patch, wholePatch } from './patches.ts';
import { type Prop, Props } from './props.ts';
import { modelAbove } from './solidity.ts';
import { upheaval } from './upheaval.ts';

/** A patch that has a body. */
interface Resident {
  readonly solid: Solid;
  readonly patch: Patch;
  readonly signature: string;
  /** The key of a piece of a terrain, or of some trunks. */
  readonly tile: string | undefined;
  holders: number;
}

/** The place that a moving solid needs to be solid, and what is there. */
interface Hold {
  readonly box: Box3;
  readonly residents: Resident[];
}

/** With more moved meshes than this, every hold is taken afresh. */
const FEW = 32;
const SURFACE = { materials: [Collider.schema.defaults], reports: false };

/**
 * Gives bodies to the patches of meshes with no collider that something moving is near. Which those are depends only on where
 * things are now, so a restore finds the same.
 */
export class Scenery {
  readonly props: Props;
  readonly residents = new Map<string, Resident>();
  readonly #context: Context;
  readonly #holds = new Map<Solid, Hold>();
  /** Those that were awake at the last step, and so may have moved since their hold was taken. */
  readonly #dozing = new WeakSet<Solid>();
  #anyLoose = false;

  constructor(context: Context) {
    this.#context = context;
    this.props = new Props(context.world, context.space);
  }

  get triangles(): number {
    return [...this.residents.values()].reduce((sum, { patch }) => sum + patch.triangles.length, 0);
  }

  read(changes: Changes, isOwn?: (index: number) => boolean): void {
    const { props } = this;
    const { bits, indices, count, anyBits, components, editedAssets } = changes;
    if (props.isBlank) return;
    const { formerLands } = props;
    if (formerLands) this.#unbury(formerLands);
    let restructured = (anyBits & (Change.Parent | Change.Visible)) !== 0 || formerLands !== null || props.isReplanted;
    // Bodies come and go all the time, and are no part of it.
    restructured ||=
      (anyBits & Change.Vacated) !== 0 && (props.anyGone || changes.removed.some((id) => id.includes('/')));
    for (const asset of editedAssets.keys()) restructured ||= asset instanceof Geometry;
    for (const [type, byNode] of components)
      for (const keys of byNode.values())
        restructured ||= type === Walkable || (type === Mesh && keys.has('geometry')) || regroups(type, keys);
    const moved: Node[] = [];
    for (let i = 0; i < count && !restructured; i++) {
      const change = bits[indices[i]];
      if (!(change & (Change.Created | Change.Moved)) || isOwn?.(indices[i])) continue;
      const node = this.#context.world.store.nodes[indices[i]] as Node;
      if (change & Change.Created)
        restructured =
          node.has(Walkable) || ((node.has(Mesh) || node.has(Collider) || node.has(Body)) && modelAbove(node) !== null);
      if (props.solidities.of(node)) moved.push(node);
    }
    if (!restructured && moved.length === 0) return;
    props.forget(restructured ? undefined : moved);
    const boxes = restructured || moved.length > FEW ? null : moved.flatMap((node) => props.of(node)?.box ?? []);
    const movers = new Set(moved);
    for (const [solid, { box, residents }] of this.#holds) {
      const isNear =
        !boxes ||
        boxes.some((other) => other.intersectsBox(box)) ||
        residents.some((held) => movers.has(held.solid.node));
      if (isNear) this.#letGo(solid);
    }
    for (const [key, resident] of this.residents)
      if (restructured || movers.has(resident.solid.node)) this.#follow(key, resident);
  }

  #unbury(before: readonly PlacedLand[]): void {
    const riseOf = ({ bounds, layer: { sector } }: Solid): number =>
      upheaval(before, this.props.landsIn(sector), bounds, sector);
    for (const character of this.#context.actors(walker)) {
      const rise = riseOf(character.solid);
      if (rise > 0) character.carry(new Matrix4().makeTranslation(0, rise, 0), false);
    }
    for (const solid of this.#context.space.solids) {
      const rise = solid?.motion === 'dynamic' ? riseOf(solid) : 0;
      if (solid && rise > 0)
        solid.place({ ...solid.pose, position: solid.pose.position.clone().add(new Vector3(0, rise, 0)) });
    }
  }

  #follow(key: string, resident: Resident): void {
    const { solid } = resident;
    const { space } = this.#context;
    const prop = this.props.of(solid.node, resident.tile);
    if (!prop || !solid.node.shown || this.props.signature(prop) !== resident.signature) {
      space.wakeAround(solid);
      this.#evict(key, resident);
    } else if (
      !samePose(prop.placement, solid.pose, solid.centreOfMass.distanceTo(space.origin) + solid.centre.length())
    )
      this.#context.shift(solid, prop.placement);
  }

  #letGo(solid: Solid): void {
    for (const resident of this.#holds.get(solid)?.residents ?? []) resident.holders--;
    this.#holds.delete(solid);
    this.#anyLoose = true;
  }

  #evict(key: string, { solid }: Resident): void {
    const { space } = this.#context;
    space.shapes.doubt([solid.body.GetShape()]);
    space.remove(solid);
    this.residents.delete(key);
  }

  clear(): void {
    this.#holds.clear();
    this.props.forget();
    for (const [key, resident] of this.residents) this.#evict(key, resident);
  }

  /** Gives a patch its body again, after `clear`. */
  readmit(node: Node, path: string, tile?: string): void {
    const prop = this.props.of(node, tile);
    const patch = prop && wholePatch(prop.geometry).at(path);
    if (prop && patch) this.#admit(prop, patch);
    this.#anyLoose = true;
  }

  /** Before each step. */
  update(): void {
    const { space } = this.#context;
    const stopsBodies = this.props.solidities.stopsBodies;
    const wanted: [Hold, Prop, Patch][] = [];
    for (const solid of this.#holds.keys()) if (!solid.alive) this.#letGo(solid);
    for (const character of this.#context.actors(walker))
      this.#hold(character.solid, character.velocity.length(), wanted);
    for (const solid of stopsBodies ? space.solids : []) {
      const moves = solid?.motion === 'dynamic' || solid?.motion === 'soft';
      if (moves && (solid.awake || !this.#holds.has(solid) || this.#dozing.has(solid))) this.#holdBody(solid, wanted);
    }
    const missing = wanted.filter(([hold, prop, patch]) => !this.#share(hold, this.residents.get(keyOf(prop, patch))));
    if (this.#anyLoose)
      for (const [key, resident] of this.residents) if (resident.holders === 0) this.#evict(key, resident);
    missing.sort(
      ([, a, p], [, b, q]) => a.node.serial - b.node.serial || inOrder(a.tile?.key ?? p.path, b.tile?.key ?? q.path),
    );
    for (const [hold, prop, patch] of missing)
      this.#share(hold, this.residents.get(keyOf(prop, patch)) ?? this.#admit(prop, patch));
    if (this.#anyLoose || missing.length > 0) space.shapes.sweep();
    this.#anyLoose = false;
  }

  #holdBody(solid: Solid, wanted: [Hold, Prop, Patch][]): void {
    if (solid.awake) this.#dozing.add(solid);
    else this.#dozing.delete(solid);
    this.#hold(solid, solid.velocity.length(), wanted);
  }

  #share(hold: Hold, resident: Resident | undefined): boolean {
    if (!resident) return false;
    resident.holders++;
    hold.residents.push(resident);
    return true;
  }

  #hold(solid: Solid, speed: number, wanted: [Hold, Prop, Patch][]): void {
    const box = solid.bounds;
    const size = Math.max(...box.getSize(new Vector3()));
    // Snapped to a grid that suits its size, so that it changes seldom.
    const grain = 2 ** Math.round(Math.log2(Math.max(size / 4, speed * STEP * 2, 0.03)));
    box.expandByScalar(size / 4 + speed * STEP * 2 + 0.03);
    box.min.divideScalar(grain).floor().multiplyScalar(grain);
    box.max.divideScalar(grain).ceil().multiplyScalar(grain);
    if (this.#holds.get(solid)?.box.equals(box) || !Number.isFinite(box.min.length() + box.max.length())) return;
    const hold = { box, residents: [] };
    this.#letGo(solid);
    this.#holds.set(solid, hold);
    const { sector } = solid.layer;
    const tiles = this.props.tiledIn(sector).flatMap((land) => this.props.tilesOf(land, box));
    for (const prop of [...this.props.within(box, sector), ...tiles]) {
      if (prop.role === 'static' || solid.layer.role === 'character')
        for (const patch of this.props.patchesIn(prop, box)) wanted.push([hold, prop, patch]);
    }
  }

  #admit(prop: Prop, patch: Patch): Resident | undefined {
    const { space } = this.#context;
    const { node, role, sector, placement } = prop;
    const key = keyOf(prop, patch);
    try {
      const made = this.props.shapeOf(prop, patch);
      if (!made) return undefined;
      const plan = {
        key,
        node,
        motion: 'static',
        anchor: made.anchor,
        scenery: true,
        sector,
        role,
        filter: NO_FILTER,
        surface: SURFACE,
      } as const;
      const resident = {
        solid: space.addRigid(plan, made.shape, placement),
        patch,
        signature: this.props.signature(prop),
        tile: prop.tile?.key,
        holders: 0,
      };
      this.residents.set(key, resident);
      return resident;
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      space.warn(error.code, `Part of the mesh ${label(node)} is not solid, as ${error.message}.`);
    }
  }
}

const inOrder = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

function keyOf({ node, tile }: Prop, { path }: Patch): string {
  return `patch ${tile?.key ?? path} ${node.id}`;
}
