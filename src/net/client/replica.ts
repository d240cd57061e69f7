import type { Asset } from '../../core/asset.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import type { Changes, Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { vocabularyOf } from '../../saving/world/vocabulary.ts';
import { applyNodes, type Target } from '../apply.ts';
import { withEnclosed } from '../assets.ts';
import { Presence } from '../components.ts';
import { MOTION, type NodeRecord, type Patch, SHARED_BITS } from '../patch.ts';
import type { Finding } from '../values.ts';
import { MOST_REFRESHED } from '../wire.ts';
import { Library } from './library.ts';
import { Motion } from './motion.ts';

/** Marks what the server has said. */
export const FROM_SERVER = 'server';
/** In milliseconds: a node that was written here is asked for once that has stopped, or has gone on for this long. */
const [QUIET, LONGEST_STRAY] = [400, 5000];
const REFRESH_INTERVAL = 250;

interface Host {
  readonly engine: CoreEngine;
  /** This participant's id. */
  you(): string;
  predicts(node: Node): boolean;
  fetch(hash: string): Promise<Uint8Array>;
  now(): number;
}

/**
 * A client's copy of a room's nodes. Plugins and scripts may write to them as to any node. Such a write is only a guess, and the
 * server is asked for the truth once it stops.
 */
export class Replica implements Finding {
  readonly library: Library;
  readonly motion: Motion;
  /** Those that the server has. One that was destroyed here stays, so that it can come back as the same handle. */
  readonly nodes = new Map<string, Node>();
  readonly handles = new WeakMap<Node, number>();
  readonly #host: Host;
  readonly #cursor: Cursor;
  readonly #byHandle = new Map<number, Node>();
  readonly #bySlot = new Map<number, Node>();
  /** By id: when each may be asked for, and by when it must be. */
  readonly #doubts = new Map<string, { soonest: number; latest: number }>();
  /** Those that have been asked for. The answer may be lost with the link. */
  readonly #asked = new Set<string>();
  readonly #doubtedAssets = new Map<Asset, number>();
  /** The user is working these, so the server's echoes would only drag them back. */
  readonly #shielded = new Map<string, number>();
  /** The base world's nodes and assets. */
  #base = { nodes: new Set<string>(), assets: new Set<string>() };
  #refreshed = -Infinity;

  constructor(host: Host) {
    const { engine, fetch, predicts } = host;
    this.#host = host;
    this.#cursor = engine.world.cursor({ origin: FROM_SERVER });
    this.library = new Library({ engine, fetch, finding: this, write: (change) => this.write(change) });
    this.motion = new Motion({
      predicts,
      byHandle: (handle) => this.#byHandle.get(handle),
      bySlot: (slot) => {
        const node = this.personAt(slot);
        return node?.get(Presence)?.id === host.you() ? undefined : node;
      },
    });
  }

  node(id: string): Node | undefined {
    return this.#host.engine.world.byId(id) ?? this.nodes.get(id);
  }

  asset(id: string): Asset | undefined {
    return this.library.get(id);
  }

  personAt(slot: number): Node | undefined {
    const node = this.#bySlot.get(slot);
    return node?.alive ? node : undefined;
  }

  write(change: () => void): void {
    this.#host.engine.world.withOrigin(FROM_SERVER, change);
  }

  /** `wall` is when the server made it. */
  apply(patch: Patch, wall: number): void {
    const { engine, now } = this.#host;
    const { world } = engine;
    const vocabulary = vocabularyOf(engine);
    const [time, gone] = [now(), new Set(patch.gone)];
    const isShielded = ({ id, handle }: NodeRecord): boolean => handle === undefined && this.#shielded.has(id);
    const meet = (node: Node, record: NodeRecord): boolean => {
      if (record.handle !== undefined) this.#adopt(node, record.handle);
      gone.delete(record.id);
      return this.motion.settle(node, record, wall, time);
    };
    world.revivable = this.nodes;
    try {
      this.write(() => {
        this.library.apply(patch.assets ?? [], vocabulary);
        const target: Target = {
          ...withEnclosed(patch.assets ?? [], vocabulary, this),
          ...{ world, types: vocabulary.components, meet },
          fault: (_, name, error) =>
            engine.reporter.warn('unknown-component', `"${name}" is left out: ${messageOf(error)}`, 'net'),
          missing: ({ id }) => this.doubt(id),
        };
        const nodes = this.#shielded.size > 0 ? patch.nodes?.filter((record) => !isShielded(record)) : patch.nodes;
        applyNodes({ ...patch, nodes }, target);
      });
    } finally {
      world.revivable = undefined;
    }
    for (const id of gone) this.#forget(id);
    for (const { id, add } of patch.nodes ?? []) {
      const node = add?.Presence && world.byId(id);
      if (node) this.#bySlot.set(node.get(Presence)?.slot ?? -1, node);
    }
    this.library.drop(patch.dropped ?? []);
  }

  #adopt(node: Node, handle: number): void {
    this.#unbind(node);
    this.nodes.set(node.id, node);
    this.#asked.delete(node.id);
    this.handles.set(node, handle);
    this.#byHandle.set(handle, node);
  }

  #unbind(node: Node): void {
    const handle = this.handles.get(node) ?? -1;
    if (this.#byHandle.get(handle) === node) this.#byHandle.delete(handle);
  }

  #forget(id: string): void {
    const node = this.nodes.get(id);
    if (node) this.#unbind(node);
    this.nodes.delete(id);
    this.#doubts.delete(id);
    this.#asked.delete(id);
  }

  /** Makes it the room as it now is. Without `base`, it is a room that this has had the base world of. */
  reset(base: Patch | undefined, patches: readonly Patch[], wall: number): void {
    this.noteStrays();
    this.motion.clear();
    for (const id of [...this.#shielded.keys(), ...this.#asked]) this.doubt(id);
    this.#shielded.clear();
    const idsOf = (lists: (readonly { id: string }[] | undefined)[]): Set<string> =>
      new Set(lists.flatMap((list) => list?.map(({ id }) => id) ?? []));
    if (base) this.#base = { nodes: idsOf([base.nodes]), assets: idsOf([base.assets]) };
    for (const patch of base ? [base, ...patches] : patches) this.apply(patch, wall);
    const [nodes, assets] = [idsOf(patches.map((one) => one.nodes)), idsOf(patches.map((one) => one.assets))];
    const gone = [...this.nodes.keys()].filter((id) => !nodes.has(id) && !this.#base.nodes.has(id));
    const dropped = this.library.ids.filter((id) => !assets.has(id) && !this.#base.assets.has(id));
    this.apply({ gone, dropped }, wall);
  }

  /** What has been written here since the last call. */
  takeChanges(): Changes {
    return this.#cursor.take();
  }

  noteStrays(): void {
    const changes = this.#cursor.take();
    const now = performance.now();
    if (changes.empty) return;
    for (const id of changes.removed) if (this.nodes.has(id)) this.doubt(id, QUIET);
    for (const asset of [...changes.editedAssets.keys(), ...changes.releasedAssets.keys()])
      this.#doubtedAssets.set(asset, now + QUIET);
    changes.forEachNode((node, bits) => {
      const isSeenTo = !(bits & SHARED_BITS & ~MOTION) && (this.motion.has(node) || this.#host.predicts(node));
      if (bits & SHARED_BITS && !isSeenTo && this.nodes.get(node.id) === node) this.doubt(node.id, QUIET);
    });
  }

  /** Has the server asked for a node, after so many milliseconds. */
  doubt(id: string, wait = 0): void {
    const now = performance.now();
    this.#doubts.set(id, { soonest: now + wait, latest: this.#doubts.get(id)?.latest ?? now + LONGEST_STRAY });
  }

  /** Leaves out what the server says of a node, until the user has let it be. */
  shield(node: Node): void {
    this.#shielded.set(node.id, performance.now() + QUIET);
  }

  /** The ids that it is time to ask for. */
  dueDoubts(): string[] {
    const now = performance.now();
    if (now - this.#refreshed < REFRESH_INTERVAL) return [];
    for (const [id, until] of this.#shielded) if (until <= now && this.#shielded.delete(id)) this.doubt(id);
    for (const [asset, due] of this.#doubtedAssets) {
      const values = due <= now && this.#doubtedAssets.delete(asset) && this.library.sharedValues(asset);
      if (values) this.write(() => asset.replace(values));
    }
    const due: string[] = [];
    for (const [id, { soonest, latest }] of this.#doubts) {
      if (Math.min(soonest, latest) > now || this.#shielded.has(id)) continue;
      if (due.push(id) === MOST_REFRESHED) break;
    }
    for (const id of due) if (this.#doubts.delete(id)) this.#asked.add(id);
    if (due.length > 0) this.#refreshed = now;
    return due;
  }

  close(): void {
    this.#cursor.close();
  }
}
