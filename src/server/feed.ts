import { Tweens } from '../animation/tween.ts';
import type { Asset } from '../core/asset.ts';
import type { ComponentType } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { Components } from '../core/plugin.ts';
import { ROLES, type Role } from '../net/components.ts';
import { SELF_STATE } from '../net/participant.ts';
import { type Marks, MOTION, marksOf, type NodeRecord, type Patch, recordsOf, UNSHARED } from '../net/patch.ts';
import { handleOf } from '../net/poses.ts';
import { toBytes } from '../net/wire.ts';
import { InSector } from '../scene/components.ts';
import type { Catalogue } from './catalogue.ts';

/** A thing that has been still for so many ticks has come to rest. */
const STILL = 4;
const MOST_ORDERED = 256;
const movesIt = ({ property }: { property: string }): boolean => property === 'position' || property === 'rotation';
const WHOLE: Marks = { bits: Change.Created };

/** For each role, the patches to apply in turn. All have the first. */
export type Patches = (role: Role) => Patch[];

/** Turns a world's journal into what clients are sent. */
export class Feed {
  /** The hash of the base world's patch. */
  readonly base: string;
  /** Everything that has changed since the base world. It is never taken, so it only grows by what differs. */
  readonly sinceBase: Changes;
  /** Those whose poses are being streamed, each with the tick of its last move. */
  readonly moving = new Map<Node, number>();
  readonly #engine: CoreEngine;
  readonly #catalogue: Catalogue;
  readonly #checked = new Set<ComponentType>();
  readonly #live: Cursor;
  readonly #whole: Cursor;
  /** Those that have lately moved once, which may be the start of a motion. */
  #nudged = new Map<Node, number>();

  constructor(engine: CoreEngine, catalogue: Catalogue) {
    const { world } = engine;
    this.#engine = engine;
    this.#catalogue = catalogue;
    this.#live = world.cursor({ origin: SELF_STATE });
    this.#whole = world.cursor();
    this.#live.take();
    this.base = catalogue.addBlob(toBytes(this.#publish(marksOf(this.#whole.take()), [])));
    catalogue.sealBase();
    this.sinceBase = this.#whole.pending;
  }

  #publish(marks: ReadonlyMap<Node, Marks>, edited: Iterable<Asset>): Patch {
    this.#warnOfUnknown();
    const used = new Set<Asset>();
    const nodes = recordsOf(marks, this.#catalogue.naming(used), 'public');
    for (const record of nodes) if (record.handle !== undefined) record.handle = handleOf(this.#nodeOf(record));
    return { assets: this.#catalogue.publish(used, edited), nodes };
  }

  #warnOfUnknown(): void {
    for (const [type, { size }] of this.#engine.world.store.components) {
      if (size === 0 || this.#checked.has(type) || UNSHARED.has(type)) continue;
      this.#checked.add(type);
      if (this.#engine.extensions(Components).includes(type)) continue;
      const problem = `"${type.schema.name}" will not reach clients, nor outlast a restart`;
      this.#engine.reporter.warn('unknown-component', `${problem}. Add it at \`Components\`, in a plugin.`, 'server');
    }
  }

  #nodeOf({ id }: NodeRecord): Node {
    return this.#engine.world.byId(id) as Node;
  }

  /** The nodes that have a field that only some roles see. */
  #secretive(): Node[] {
    return [...this.#engine.world.store.components].flatMap(([{ schema }, byNode]) =>
      [...schema.fields.values()].some(({ roles }) => roles) ? [...byNode.keys()] : [],
    );
  }

  #withSecrets(patch: Patch, marksOn: (node: Node) => Marks | undefined): Patches {
    const marks = new Map(this.#secretive().flatMap((node) => (marksOn(node) ? [[node, marksOn(node) as Marks]] : [])));
    const byRole = ROLES.map((role): Patch[] => {
      const naming = this.#catalogue.enclosure();
      const nodes = recordsOf(marks, naming, role);
      return nodes.length > 0 ? [patch, { assets: naming.records, nodes }] : [patch];
    });
    return (role) => byRole[ROLES.indexOf(role)];
  }

  /** What has changed since the last call, or null. With a `tick`, poses that keep changing are left to the stream. */
  take(tick?: number): Patches | null {
    const changes = this.#live.take();
    const marks = marksOf(changes);
    this.#sortMotion(marks, tick);
    if (marks.size === 0 && changes.empty) return null;
    const patch = this.#publish(marks, [...changes.editedAssets.keys(), ...changes.addedAssets]);
    Object.assign(patch, { gone: [...changes.removed], dropped: this.#catalogue.drop(changes.releasedAssets.keys()) });
    const patches = this.#withSecrets(patch, (node) => marks.get(node));
    const isEmpty = Object.values(patch).every((list) => list.length === 0);
    return isEmpty && ROLES.every((role) => patches(role).length === 1) ? null : patches;
  }

  #sortMotion(marks: Map<Node, Marks>, tick: number | undefined): void {
    const { moving } = this;
    for (const [node, its] of marks) {
      if (!(its.bits & MOTION)) continue;
      const isPlain = !(its.bits & ~(MOTION | Change.Components)) && !its.components?.has(InSector);
      const goesOn =
        tick !== undefined && isPlain && (moving.has(node) || (this.#nudged.get(node) ?? -STILL) > tick - STILL);
      // Clients work a tween out for themselves.
      const isTweened = tick !== undefined && isPlain && node.get(Tweens)?.items.some(movesIt);
      its.bits = goesOn || isTweened ? its.bits & ~MOTION : its.bits | MOTION;
      if (its.bits === 0) marks.delete(node);
      if (goesOn && !isTweened) moving.set(node, tick);
      else moving.delete(node);
      if (!goesOn && tick !== undefined) this.#nudged.set(node, tick);
    }
    if (tick === undefined) return;
    for (const [node, moved] of this.#nudged) if (moved <= tick - STILL) this.#nudged.delete(node);
    for (const [node, moved] of moving) {
      if (node.alive && moved > tick - STILL) continue;
      moving.delete(node);
      if (node.alive) marks.set(node, { ...marks.get(node), bits: (marks.get(node)?.bits ?? 0) | MOTION });
    }
  }

  /** What turns the base world into the present one. Call it just after `take`. */
  present(): Patches {
    const patch = this.#publish(marksOf(this.sinceBase), []);
    Object.assign(patch, { assets: this.#catalogue.sinceBase(), gone: [...this.sinceBase.removed] });
    return this.#withSecrets(patch, () => WHOLE);
  }

  /** Some nodes in full, and which of them are gone. Call it just after `take`. */
  again(ids: readonly string[]): Patches {
    const { world } = this.#engine;
    const marks = new Map(ids.flatMap((id) => (world.byId(id) ? [[world.byId(id) as Node, WHOLE]] : [])));
    const patch = { ...this.#publish(marks, []), gone: ids.filter((id) => !world.byId(id)) };
    // The client's own guesses may have upset the order of their siblings.
    for (const parent of new Set([...marks.keys()].map((node) => node.parent))) {
      const siblings = (parent?.children ?? world.roots).map(({ id }) => id);
      for (const [index, id] of siblings.length <= MOST_ORDERED ? siblings.entries() : [])
        patch.nodes?.push({ id, parent: parent?.id ?? null, after: siblings[index - 1] ?? null });
    }
    return this.#withSecrets(patch, (node) => marks.get(node));
  }

  close(): void {
    this.#live.close();
    this.#whole.close();
  }
}
