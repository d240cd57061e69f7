import { Quaternion } from 'three';
import { Animator } from '../animation/animator.ts';
import type { Asset } from '../core/asset.ts';
import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError, messageOf } from '../core/errors.ts';
import { factSchema } from '../core/facts.ts';
import type { Cursor } from '../core/journal.ts';
import { Node } from '../core/node.ts';
import { NEXT, POSITION, ROTATION } from '../kernels/layout.ts';
import { applyNodes, type Target, writeLocal } from '../net/apply.ts';
import { MOTION, type NodeRecord, SHARED_BITS } from '../net/patch.ts';
import { POSE } from '../net/poses.ts';
import type { Finding } from '../net/values.ts';
import { vocabularyOf } from '../saving/world/vocabulary.ts';
import { parentsFirst, recordBetween } from './differences.ts';
import type { Pose } from './frames.ts';
import { outlineOf } from './image.ts';
import type { Original } from './inventory.ts';
import type { Run } from './run.ts';
import { TWIN } from './scope.ts';
import { Shelf } from './shelf.ts';
import type { Entry, Tally } from './tally.ts';

/** The origin of what a replay writes and emits. */
export const REPLAYED = 'replay';
/** In metres. A longer move in one frame was a jump. */
const LONGEST_MOVE = 10;
const TWIN_START = new RegExp(`^${TWIN}`);

export interface Staging {
  /** The world is the one that was recorded: its saved nodes take their recorded parts, or go. */
  readonly inPlace?: boolean;
  readonly original?: (id: string) => Original | undefined;
}

const between: number[] = new Array(POSE).fill(0);

/** Makes a world as a tally has it, writing only what differs from the last. */
export class Projector implements Finding {
  /** By id. One that is gone stays, so that it comes back as the same handle. */
  readonly #nodes = new Map<string, Node>();
  readonly #engine: CoreEngine;
  readonly #shelf: Shelf;
  readonly #strays: Cursor;
  /** The ids of the nodes that were there before, which recorded ones must not take. */
  readonly #taken = new Set<string>();
  readonly #ranks = new WeakMap<Node, number>();
  /** What has been written, by recorded id. */
  readonly #entries = new Map<string, Entry>();
  readonly #poses = new Map<string, Pose>();
  /** Those that may differ from the base. */
  #unsettled: Set<string>;
  /** Those that something else has written to, which are to be written whole. */
  readonly #doubted = new Set<string>();
  #leaving: string[] = [];

  constructor(engine: CoreEngine, run: Run, { inPlace, original }: Staging) {
    const { world } = engine;
    this.#engine = engine;
    this.#shelf = new Shelf(engine, run.definitions, this, original);
    this.#unsettled = new Set(run.base.entries.keys());
    this.#strays = world.cursor({ origin: REPLAYED });
    this.#strays.take();
    if (inPlace) {
      const rows = outlineOf(world.store).filter((_, at) => at % 2 === 0);
      for (const node of Array.from(rows, (row) => world.store.nodes[row] as Node)) this.#nodes.set(node.id, node);
      this.#leaving = [...this.#nodes.keys()];
    } else world.traverse(({ id }) => this.#taken.add(id));
  }

  /** A model's parts follow their root, since clips find them by its id. */
  #idFor(id: string): string {
    return this.#taken.size > 0 && this.#taken.has(id.split('/', 1)[0]) ? TWIN + id : id;
  }

  node(id: string): Node | undefined {
    return this.#nodes.get(this.#idFor(id));
  }

  /** A field may name a node that is gone by now, and that a seek will bring back. */
  #handleFor(id: string): Node {
    const handle = this.node(id) ?? new Node(this.#engine.world, 0, this.#idFor(id), factSchema.defaults);
    this.#nodes.set(handle.id, handle);
    return handle;
  }

  asset(id: string): Asset | undefined {
    return this.#shelf.get(id);
  }

  owns(node: Node): boolean {
    return this.#nodes.get(node.id) === node;
  }

  /** Has the next `show` put right whatever else has written to its nodes. */
  doubtStrays(): void {
    const changes = this.#strays.take();
    const doubt = (id: string): unknown => this.#nodes.has(id) && this.#doubted.add(id.replace(TWIN_START, ''));
    for (const id of changes.removed) doubt(id);
    changes.forEachNode(({ id }, bits) => bits & SHARED_BITS && doubt(id));
  }

  show(tally: Tally): void {
    const own = new Set([...tally.entries.keys(), ...tally.poses.keys()]);
    const ids = new Set([...this.#unsettled, ...own, ...this.#doubted]);
    const [records, placed] = [new Map<string, NodeRecord>(), [] as [string, number][]];
    const gone = this.#leaving.splice(0).filter((id) => !tally.entry(id));
    for (const id of ids) {
      const [entry, shown] = [tally.entry(id), this.#entries.get(id)];
      const before = this.#doubted.has(id) ? undefined : shown;
      if (entry && entry !== before) {
        records.set(id, recordBetween(id, before, entry));
        this.#entries.set(id, entry);
        if (entry.rank !== before?.rank) placed.push([id, entry.rank ?? 0]);
      } else if (!entry && this.#entries.delete(id)) gone.push(this.#idFor(id));
      if (!entry || !before) this.#poses.delete(id);
    }
    this.#unsettled = own;
    this.#doubted.clear();
    this.#shelf.show(tally.edits);
    if (records.size + gone.length > 0) this.#apply(gone, parentsFirst(records, tally), tally);
    this.#sortSiblings(placed);
    for (const id of ids) if (this.#entries.has(id)) this.#place(id, tally.pose(id));
  }

  #apply(gone: string[], recorded: NodeRecord[], tally: Tally): void {
    const { world, reporter } = this.#engine;
    const nodes = recorded.map((record) => {
      const { id, parent } = record;
      return { ...record, id: this.#idFor(id), parent: parent && this.#idFor(parent) };
    });
    const target: Target = {
      ...{ world, types: vocabularyOf(this.#engine).components, missing() {} },
      ...{ node: (id) => this.#handleFor(id), asset: (id) => this.asset(id) },
      meet: (node) => {
        this.#nodes.set(node.id, node);
        if (node.serial === 0) world.renumber([node]);
        return true;
      },
      fault(_, name, error) {
        // An application's own components draw nothing without its plugins.
        if (error instanceof CycloramaError && error.code === 'unknown-component') return;
        reporter.warn('bad-component', `"${name}" is left out of the replay: ${messageOf(error)}`, 'replay');
      },
    };
    world.revivable = this.#nodes;
    try {
      applyNodes({ gone, nodes }, target);
    } finally {
      world.revivable = undefined;
    }
    // Before a clip can take note of where they rest.
    for (const { id } of recorded) this.#place(id, tally.pose(id));
    const { name } = Animator.schema;
    if (!nodes.some(({ add, set }) => add?.[name] !== undefined || set?.[name])) return;
    // A clip that ends puts back the fields that it found, and here those were the clip's own values.
    world.store.driver?.sync();
    applyNodes({ nodes: nodes.map(({ id, add, set }) => ({ id, add, set })) }, target);
    this.#shelf.show(tally.edits, true);
  }

  #sortSiblings(placed: readonly (readonly [string, number])[]): void {
    const { store } = this.#engine.world;
    const parents = new Set<Node | null>();
    for (const [id, rank] of placed) {
      const node = this.node(id);
      if (node?.alive) parents.add(node.parent);
      if (node) this.#ranks.set(node, rank);
    }
    for (const parent of parents) {
      const siblings = store.childrenOf(parent?.index ?? 0).filter((node) => this.#ranks.has(node));
      const sorted = siblings.toSorted((a, b) => (this.#ranks.get(a) as number) - (this.#ranks.get(b) as number));
      if (sorted.every((node, at) => node === siblings[at])) continue;
      for (let at = sorted.length - 2; at >= 0; at--)
        if (store.relative(sorted[at], NEXT) !== sorted[at + 1]) store.move(sorted[at], parent, sorted[at + 1]);
    }
  }

  #place(id: string, pose: Pose): void {
    if (this.#poses.get(id) === pose && pose !== between) return;
    const node = this.node(id);
    this.#poses.set(id, pose);
    if (node?.alive) writeLocal(node, MOTION, POSITION, pose);
  }

  /** Takes the nodes that move in the next frame some share of the way there. */
  blend(tally: Tally, next: ReadonlyMap<string, Pose>, share: number): void {
    for (const [id, to] of next) {
      const from = tally.pose(id);
      if (Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) > LONGEST_MOVE) continue;
      for (let i = 0; i < ROTATION; i++) between[i] = from[i] + (to[i] - from[i]) * share;
      Quaternion.slerpFlat(between, ROTATION, from as number[], ROTATION, to as number[], ROTATION, share);
      this.#unsettled.add(id);
      this.#place(id, between);
    }
  }

  /** Leaves the world as it is, but for the nodes that `goes` names. */
  close(goes: (node: Node) => boolean): void {
    for (const node of this.#nodes.values()) if (node.alive && goes(node)) node.destroy();
    this.#shelf.close();
    this.#strays.close();
  }
}
