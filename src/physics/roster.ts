import type { ComponentType } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { isReplica } from '../scene/sharing.ts';
import type { Actor, Build, Context, Kind, Memo } from './actors/actor.ts';
import { boat } from './actors/boat.ts';
import { walker } from './actors/character.ts';
import { field } from './actors/field.ts';
import { gait } from './actors/gait.ts';
import { joint } from './actors/joint.ts';
import { limp, ragdoll } from './actors/ragdoll.ts';
import { rigid } from './actors/rigid.ts';
import { soft } from './actors/soft.ts';
import { standIn } from './actors/stand-in.ts';
import { tornado } from './actors/tornado.ts';
import { vehicle } from './actors/vehicle.ts';
import { wind } from './actors/wind.ts';
import { zone } from './actors/zone.ts';
import { label, repaired, Unfit } from './faults.ts';

/** In the order in which they are built and stepped. Each may rely on those before it. */
export const KINDS: readonly Kind[] = [
  rigid,
  zone,
  soft,
  walker,
  standIn,
  ragdoll,
  limp,
  joint,
  vehicle,
  boat,
  field,
  wind,
  tornado,
  gait,
];

/** How an actor depends on a node, as bits: on its being there, on its local transform, and on its world transform. */
export const Tie = { Keeps: 0, Uses: 1, Watches: 2 } as const;

/** The place of one actor. One that could not be built keeps its place, so that it hears of what may mend it. */
export interface Slot {
  readonly kind: Kind;
  readonly node: Node;
  readonly key: string;
  actor: Actor | null;
  readonly sources: Set<number | Geometry>;
  readonly cleanUps: (() => void)[];
}

type Hook = 'beforeStep' | 'afterStep' | 'update' | 'draw';

const keyOf = (kind: Kind, node: Node): string => `${kind.name} ${node.id}`;
const NOBODY: ReadonlyMap<Slot, number> = new Map();
/** The rest of a crowd that is refused for one reason are counted, not named. */
const MOST_NAMED = 5;

/** Builds and drops actors, always in the same order. */
export class Roster {
  readonly #context: Context;
  readonly #slots = new Map(KINDS.map((kind) => [kind, new Map<Node, Slot>()]));
  /** By a node's index or by a geometry, with the `Tie` of each. */
  readonly #users = new Map<number | Geometry, Map<Slot, number>>();
  readonly #due = new Map(KINDS.map((kind) => [kind, new Set<Node>()]));
  #anyDue = false;
  /** Of the actors dropped in the present change, by key. */
  #memos = new Map<string, Memo | undefined>();
  /** Those that were refused for want of room, and how much had been removed by then. */
  readonly #waiting = new Set<Slot>();
  #removals = 0;
  #hooks = new Map<Hook, Slot[]>();
  #refusals = new Map<string, number>();

  constructor(context: Context) {
    this.#context = context;
  }

  slot(kind: Kind, node: Node): Slot | undefined {
    return this.#slots.get(kind)?.get(node);
  }

  slotsOf(kind: Kind): Iterable<Slot> {
    return this.#slots.get(kind)?.values() ?? [];
  }

  get all(): Slot[] {
    return KINDS.flatMap((kind) => [...this.slotsOf(kind)].sort((a, b) => a.node.serial - b.node.serial));
  }

  usersOf(source: number | Geometry): ReadonlyMap<Slot, number> {
    return this.#users.get(source) ?? NOBODY;
  }

  /** Has a node's actor of that kind built again, or for the first time, at the next `settle`. */
  renew(kind: Kind, node: Node): void {
    this.#due.get(kind)?.add(node);
    this.#anyDue = true;
  }

  isDue(kind: Kind, node: Node): boolean {
    return this.#due.get(kind)?.has(node) ?? false;
  }

  /** The same for each that it has, or may need. */
  renewAll(node: Node): void {
    const has = (type: ComponentType): boolean => node.has(type);
    for (const kind of KINDS) if (kind.components.some(has) || this.slot(kind, node)) this.renew(kind, node);
  }

  /** Runs a hook of each actor that has it. One whose node has been given a NaN is built again, which says so. */
  run(hook: Hook, alpha = 1): void {
    if (!this.#hooks.has(hook)) {
      const having = KINDS.flatMap((kind) =>
        [...this.slotsOf(kind)].filter(({ actor }) => actor?.[hook]).sort((a, b) => a.node.serial - b.node.serial),
      );
      this.#hooks.set(hook, having);
    }
    for (const slot of this.#hooks.get(hook) ?? []) {
      try {
        slot.actor?.[hook]?.(alpha);
      } catch (error) {
        if (!(error instanceof Unfit)) throw error;
        this.renew(slot.kind, slot.node);
      }
    }
  }

  /** Drops every actor, and has `settle` build all that the world needs. Their memos are `memos`, if given, or else their own. */
  clear(memos?: Map<string, Memo | undefined>): void {
    const { world } = this.#context;
    for (const slot of this.all.reverse()) this.#drop(slot);
    for (const kind of KINDS)
      for (const type of kind.components) for (const node of world.query(type)) this.renew(kind, node);
    if (memos) this.#memos = memos;
  }

  /** Builds what is due. `forgetful` are those that start afresh. */
  settle(forgetful: readonly Node[] = []): void {
    const { space } = this.#context;
    if (!this.#anyDue && (this.#waiting.size === 0 || this.#removals === space.removals)) return;
    for (const kind of KINDS.toReversed()) {
      for (const node of [...(this.#due.get(kind) ?? [])].sort((a, b) => b.serial - a.serial)) {
        const slot = this.slot(kind, node);
        if (slot) this.#drop(slot);
      }
    }
    for (const node of forgetful) for (const kind of KINDS) this.#memos.delete(keyOf(kind, node));
    if (this.#waiting.size > 0 && this.#removals !== space.removals) {
      space.shapes.sweep();
      for (const slot of [...this.#waiting]) this.#drop(slot);
    }
    for (const [kind, due] of this.#due) {
      for (const node of [...due].sort((a, b) => a.serial - b.serial)) {
        if (node.alive && kind.wants(node, this.#memos.get(keyOf(kind, node)))) this.#build(kind, node);
      }
      due.clear();
    }
    for (const [problem, count] of this.#refusals)
      if (count > MOST_NAMED) space.warn('physics-limit', `More nodes are left out of physics, as ${problem}.`);
    [this.#memos, this.#refusals] = [new Map(), new Map()];
    this.#anyDue = false;
    this.#removals = space.removals;
    space.shapes.sweep();
    space.tidy(100);
  }

  #build(kind: Kind, node: Node): void {
    const context = this.#context;
    const { space } = context;
    const slot: Slot = { kind, node, key: keyOf(kind, node), actor: null, sources: new Set(), cleanUps: [] };
    const tie = (source: Node | Geometry, how: number): void => {
      const name = 'serial' in source ? source.index : source;
      const users = this.#users.get(name) ?? new Map<Slot, number>();
      this.#users.set(name, users.set(slot, (users.get(slot) ?? 0) | how));
      slot.sources.add(name);
    };
    // The server tells of a shared node's faults. Here its mesh may only be on its way.
    const isQuiet = isReplica(node);
    const build: Build = {
      ...{ context, node, key: slot.key, memo: this.#memos.get(slot.key) },
      use: (source) => tie(source, source === node ? Tie.Keeps : Tie.Uses),
      keep: (other) => tie(other, Tie.Keeps),
      watch: (other) => tie(other, Tie.Watches),
      own: (solid) => {
        slot.cleanUps.push(() => {
          space.wakeAround(solid);
          space.remove(solid);
        });
        return solid;
      },
      relyOn: (solid) => {
        const drop = (): void => this.#drop(slot);
        solid.onRemove.add(drop);
        slot.cleanUps.push(() => solid.onRemove.delete(drop));
      },
      onDrop: (cleanUp) => slot.cleanUps.push(cleanUp),
      renew: () => this.renew(kind, node),
      memoOf: (other, holder) => this.#memos.get(keyOf(other, holder)),
      repaired: (problem, part = node) => isQuiet || repaired(space.warn, part, problem),
    };
    this.#slots.get(kind)?.set(node, slot);
    tie(node, Tie.Watches);
    try {
      slot.actor = kind.build(build);
      this.#forgetHooks(slot.actor);
    } catch (error) {
      this.#undo(slot);
      if (!(error instanceof Unfit)) throw error;
      const count = error.code === 'physics-limit' ? (this.#refusals.get(error.message) ?? 0) + 1 : 0;
      if (count > 0) this.#refusals.set(error.message, count);
      if (count > 0) this.#waiting.add(slot);
      if (count <= MOST_NAMED && (count > 0 || !isQuiet))
        space.warn(
          error.code,
          `Node ${label(node)} ${kind === gait ? 'has no gait' : 'is left out of physics'}, as ${error.message}.`,
        );
    }
  }

  #forgetHooks(actor: Actor): void {
    for (const hook of this.#hooks.keys()) if (actor[hook]) this.#hooks.delete(hook);
  }

  #undo({ cleanUps }: Slot): void {
    for (const cleanUp of cleanUps.splice(0).reverse()) cleanUp();
  }

  #drop(slot: Slot): void {
    const { kind, node, actor } = slot;
    if (this.slot(kind, node) !== slot) return;
    this.#slots.get(kind)?.delete(node);
    this.#waiting.delete(slot);
    this.renew(kind, node);
    const memo = actor?.memo?.();
    this.#memos.set(slot.key, memo?.every(Number.isFinite) ? memo : undefined);
    if (actor) this.#forgetHooks(actor);
    slot.actor = null;
    this.#undo(slot);
    for (const source of slot.sources) {
      const users = this.#users.get(source);
      users?.delete(slot);
      if (users?.size === 0) this.#users.delete(source);
    }
  }
}
