import type { Clock } from '../core/clock.ts';
import type { Driver } from '../core/driver.ts';
import { CycloramaError } from '../core/errors.ts';
import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { ModelInstance, SharedModel } from '../files/model.ts';
import { PARENT } from '../kernels/layout.ts';
import { Morph, Skin } from '../scene/skin.ts';
import { Animator } from './animator.ts';
import { Clip } from './clip.ts';
import { copyCells, Rig, type RigContext } from './rig.ts';

/** Marks what clips write to fields. Each machine derives that for itself. */
export const ORIGIN = 'animation';

/** A node that some rigs move, or whose place they rely on. */
interface Claim {
  readonly node: Node;
  rigs: readonly Rig[];
}

const NONE: readonly Rig[] = [];

/** Keeps a rig for each `Animator` of a world, and has each write its pose when that is needed. */
export class Rigs implements Driver {
  readonly world: World;
  readonly clock: Clock;
  readonly context: RigContext;
  /** By the index of its root. */
  readonly all = new Map<number, Rig>();
  /** Rises whenever a pose that skins or morphs take straight from the clips may have changed. */
  version = 0;
  /** By node index. */
  readonly #claims: (Claim | undefined)[] = [];
  readonly #claimed = new Map<Rig, number[]>();
  readonly #eager = new Set<Rig>();
  /** Roots that are to be bound afresh. */
  readonly #unbound = new Set<Node>();
  /** Open only while there is an `Animator`, so that other worlds pay nothing. */
  #cursor: Cursor | null = null;
  #syncedAt = Number.NaN;
  /** When the last skin or morph comes to rest; NaN if that has to be worked out again. */
  #deformsUntil = Number.NaN;
  #busy = false;

  static of(world: World): Rigs {
    if (world.store.driver instanceof Rigs) return world.store.driver;
    throw new CycloramaError('no-animation', 'this world has no clock to play by', {
      remedy: 'Use the world of an engine from `createEngine`, with its `animation` plugin.',
    });
  }

  constructor(world: World, clock: Clock, context: RigContext) {
    this.world = world;
    this.clock = clock;
    this.context = context;
  }

  /** The rigs that move a node or rely on it. */
  claiming(node: Node): readonly Rig[] {
    const claim = this.#claims[node.index];
    return claim?.node === node ? claim.rigs : NONE;
  }

  /** From now on the rig hears of edits to the node. */
  claim(node: Node, rig: Rig): void {
    const rigs = this.claiming(node);
    if (rigs.includes(rig)) return;
    this.#claims[node.index] = { node, rigs: [...rigs, rig] };
    this.#claimed.get(rig)?.push(node.index);
  }

  sync(): void {
    if (this.#busy || !(this.#cursor || this.world.store.components.get(Animator)?.size)) return;
    const { time } = this.clock;
    const pending = this.#cursor?.pending;
    const changed = !pending || pending.count + pending.editedAssets.size + this.#unbound.size > 0;
    if (!changed && time === this.#syncedAt) return;
    const { history } = this.world.store;
    const { log } = history;
    // What clips write is derived, so it is no part of a transaction that happens to be open.
    history.log = null;
    this.#busy = true;
    try {
      if (changed) this.world.withOrigin(ORIGIN, this.#catchUp);
      if (time === this.#syncedAt) return;
      if (Number.isNaN(this.#deformsUntil)) this.#findRest();
      if (!(Math.min(time, this.#syncedAt) >= this.#deformsUntil)) this.version++;
      this.#syncedAt = time;
      for (const rig of this.#eager) rig.writeEager(time);
    } finally {
      this.#busy = false;
      history.log = log;
    }
  }

  #findRest(): void {
    this.#deformsUntil = -Infinity;
    for (const { users, restsAt } of this.all.values())
      if (users.size > 0) this.#deformsUntil = Math.max(this.#deformsUntil, restsAt);
  }

  readonly #catchUp = (): void => {
    const { world } = this;
    if (this.#cursor) this.#read(this.#cursor.take());
    else {
      this.#cursor = world.cursor({ origin: ORIGIN });
      this.#cursor.take();
      for (const root of world.query(Animator)) this.#unbound.add(root);
    }
    for (const root of this.#unbound) if (root.alive) this.#bind(root);
    this.#unbound.clear();
    if (!world.store.components.get(Animator)?.size) this.#close();
  };

  #read({ bits, indices, count, anyBits, components, editedAssets }: Changes): void {
    for (const asset of editedAssets.keys()) {
      if (!(asset instanceof Clip)) continue;
      for (const [index, rig] of this.all) if (rig.clips.includes(asset)) this.#unbind(index);
    }
    const structural = Change.Created | Change.Vacated | Change.Parent | Change.Components;
    for (let i = 0; anyBits & structural && i < count; i++) {
      const index = indices[i];
      const node = this.world.store.nodes[index];
      if (bits[index] & Change.Vacated) this.#unbind(index);
      if (bits[index] & (Change.Vacated | Change.Parent))
        for (const rig of this.#claims[index]?.rigs ?? NONE) this.#unbindRig(rig);
      if (node && bits[index] & Change.Created && node.has(Animator)) this.#unbound.add(node);
      if (node && bits[index] & structural & ~Change.Vacated) this.#readBelow(node, bits[index]);
    }
    for (const type of [ModelInstance, SharedModel])
      for (const root of components.get(type)?.keys() ?? []) this.#unbind(root.index);
    for (const root of components.get(Animator)?.keys() ?? []) {
      const rig = this.all.get(root.index);
      if (rig?.retime(root.get(Animator)?.tracks ?? [])) {
        rig.writeEager(this.clock.time);
        rig.writeFields(this.clock.time);
        this.#changed();
      } else {
        this.#unbind(root.index);
        this.#unbound.add(root);
      }
    }
  }

  /** A node has come below some rigs, or has new components. */
  #readBelow(node: Node, bits: number): void {
    const { tree } = this.world.store;
    for (let at = node.index; at !== 0; at = tree.link(at, PARENT)) {
      const rig = this.all.get(at);
      if (!rig) continue;
      const arrived = at !== node.index && bits & (Change.Created | Change.Parent);
      const holds = node.has(Skin) || node.has(Morph);
      if ((arrived && rig.incomplete) || holds !== rig.holders.has(node)) this.#unbind(at);
      else {
        rig.readWeights(node);
        this.#carry(rig, node);
      }
    }
  }

  readonly #carry = (rig: Rig, node: Node): void => {
    rig.carry(node);
    if (!rig.hasEager) return;
    this.#eager.add(rig);
    rig.writeEager(this.clock.time);
  };

  #bind(root: Node): void {
    const tracks = root.get(Animator)?.tracks ?? [];
    if (tracks.length === 0) return;
    const rig = new Rig(root, tracks, this.context);
    this.all.set(root.index, rig);
    this.#claimed.set(rig, []);
    for (const node of rig.driven.keys()) {
      this.claim(node, rig);
      // A skeleton can follow only one rig.
      for (const other of this.claiming(node)) if (other !== rig) this.#handle(other, rig);
    }
    if (rig.hasEager) this.#eager.add(rig);
    rig.writeAll(this.clock.time);
    rig.writeFields(this.clock.time);
    this.#announce(rig);
  }

  /** A rig whose fields are no longer where it found them is bound afresh at the next `sync`. */
  writeFields(rig: Rig): void {
    this.world.withOrigin(ORIGIN, () => (rig.hasStaleFields ? this.#unbindRig(rig) : rig.writeFields(this.clock.time)));
  }

  #unbindRig(rig: Rig): void {
    if (rig.root.alive) this.#unbind(rig.root.index, rig);
  }

  #unbind(index: number, rig = this.all.get(index)): void {
    if (!rig || this.all.get(index) !== rig) return;
    this.all.delete(index);
    this.#eager.delete(rig);
    for (const at of this.#claimed.get(rig) ?? []) {
      const claim = this.#claims[at];
      if (claim) claim.rigs = claim.rigs.filter((other) => other !== rig);
      if (claim?.rigs.length === 0) this.#claims[at] = undefined;
    }
    this.#claimed.delete(rig);
    rig.release();
    this.#unbound.add(rig.root);
    this.#announce(rig);
  }

  #handle(...rigs: Rig[]): void {
    for (const rig of rigs.filter(({ handled }) => !handled)) {
      rig.handle();
      rig.writeAll(this.clock.time);
      this.#eager.add(rig);
      this.#announce(rig);
    }
  }

  /** Has those who draw its skins and morphs look at them afresh. */
  #announce({ users }: Rig): void {
    const { journal } = this.world.store;
    for (const user of users) if (user.alive) journal.node(user.index, Change.Components, true);
    this.#changed();
  }

  #changed(): void {
    this.version++;
    this.#deformsUntil = Number.NaN;
  }

  /** Visits the claims, on a node and its ancestors, of rigs that leave some joints unwritten. */
  #forEachAbove(node: Node, visit: (rig: Rig, at: Node) => void): void {
    const { tree } = this.world.store;
    for (let at = node.index; at !== 0 && this.all.size > 0; at = tree.link(at, PARENT)) {
      const claim = this.#claims[at];
      if (claim) for (const rig of claim.rigs) if (rig.hasSleepers) visit(rig, claim.node);
    }
  }

  wake(node: Node): void {
    this.sync();
    if (!this.#busy) this.#forEachAbove(node, this.#writeFor);
  }

  readonly #writeFor = (rig: Rig, node: Node): void => {
    if (rig.driven.get(node)?.eager === false) rig.writeAll(this.clock.time);
  };

  /** Has a joint written at every frame, for a skin that follows its nodes. */
  keepAwake(joint: Node): void {
    this.#forEachAbove(joint, this.#carry);
    this.world.store.tree.refresh(joint.index);
  }

  editing(node: Node): void {
    if (this.#busy || this.claiming(node) === NONE) return;
    // A transaction has to be able to put back what it found, so it works on the transform at rest.
    if (this.world.store.history.log) {
      this.leaving(node);
      return;
    }
    this.sync();
    for (const rig of this.claiming(node)) this.#handle(rig);
  }

  leaving(node: Node): void {
    for (const rig of this.claiming(node)) this.#unbindRig(rig);
  }

  undrive(node: Node, local: Float64Array): void {
    for (const rig of this.claiming(node)) copyCells(rig.driven.get(node)?.cells ?? [], rig.mixer.rest, local, 0);
  }

  /** The nearest rig that drives a node's morph weights. */
  morphing(node: Node): Rig | undefined {
    for (let at: Node | null = node; at && this.all.size > 0; at = at.parent) {
      const rig = this.all.get(at.index);
      if (rig?.morphs.has(node)) return rig;
    }
  }

  weightsOf(node: Node): Float64Array | undefined {
    this.sync();
    const rig = this.morphing(node);
    const cell = rig?.morphs.get(node);
    return cell && rig?.weightsOf(cell, this.clock.time);
  }

  #close(): void {
    this.#cursor?.close();
    this.#cursor = null;
  }

  dispose(): void {
    for (const index of this.all.keys()) this.#unbind(index);
    this.#close();
  }
}
