import { randomBytes } from 'node:crypto';
import type { Asset } from '../core/asset.ts';
import { FIXED_RATE } from '../core/clock.ts';
import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import { UNSAVED } from '../core/facts.ts';
import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { changedKeys } from '../core/schema.ts';
import { NEXT } from '../kernels/layout.ts';
import { fieldsOf } from '../net/assets.ts';
import { Presence } from '../net/components.ts';
import { SELF_STATE } from '../net/participant.ts';
import { inOrder, MOTION, marksOf, marksOn, PLACED, recordOf } from '../net/patch.ts';
import { unusualKeys } from '../net/values.ts';
import { fromBytes, toBytes } from '../net/wire.ts';
import { ownerOf as nearestWith } from '../scene/placement.ts';
import type { Catalogue } from './catalogue.ts';
import { type Restored, restore } from './restore.ts';
import {
  ASSET,
  type AssetRow,
  migrate,
  NODE,
  type NodeRow,
  nodeKey,
  ROOM_KEY,
  ROWS_VERSION,
  type RoomRow,
} from './rows.ts';
import type { Store } from './store.ts';

/** Nodes that are spawned at run time count from here, so that a scene may grow without taking their ids. */
const FIRST_ID = 1e9;
const TRIES = 3;

interface Parts {
  readonly room: string;
  readonly engine: CoreEngine;
  readonly store: Store;
  readonly catalogue: Catalogue;
  readonly sinceBase: Changes;
}

/** Keeps a room's rows in step with its world. Each node's row says how it differs from the base world. */
export class Ledger {
  readonly secret: Uint8Array;
  /** Rows that are not the world's, as they were when the room opened. */
  readonly others: ReadonlyMap<string, unknown>;
  /** Whether a row that was `put` must be stored before any answer. */
  isUrgent = false;
  /** While a replay has the world's place, only the rows that are not the world's are stored. */
  isHeld = false;
  readonly #parts: Parts;
  readonly #fence: number;
  readonly #baseNames = new Map<string, string>();
  readonly #restored: Restored;
  readonly #cursor: Cursor;
  /** By id. True for those that can wait for a checkpoint, as they have only moved, and outside any transaction. */
  readonly #dirty = new Map<string, boolean>();
  readonly #dirtyAssets = new Set<Asset>();
  readonly #loose = new Map<string, unknown>();
  /** The nodes and assets that have rows. */
  readonly #stored = new Set<string>();
  readonly #storedAssets = new Set<string>();
  #placed: number;
  #commits = 0;

  static async open(parts: Parts): Promise<Ledger> {
    const { fence, rows } = await parts.store.open(parts.room);
    const ledger = new Ledger(parts, fence, new Map([...rows].map(([key, bytes]) => [key, fromBytes(bytes)])));
    await ledger.commit(true);
    return ledger;
  }

  private constructor(parts: Parts, fence: number, rows: Map<string, unknown>) {
    const { engine, catalogue, room } = parts;
    const { world, clock, random } = engine;
    const keys = [...rows.keys()];
    if (migrate(room, rows)) for (const key of [...keys, ...rows.keys()]) this.put(key, rows.get(key) ?? null);
    const saved = rows.get(ROOM_KEY) as RoomRow | undefined;
    this.#parts = parts;
    this.#fence = fence;
    this.secret = saved?.secret ?? randomBytes(32);
    this.others = new Map([...rows].filter(([key]) => !key.startsWith(NODE) && !key.startsWith(ASSET)));
    world.traverse(({ id, name }) => this.#baseNames.set(id, name));
    world.lastId = Math.max(world.lastId, saved?.lastId ?? FIRST_ID);
    if (saved) {
      clock.jump(saved.time);
      clock.tick = Math.floor(saved.time * FIXED_RATE + 1e-6);
      random.restore(saved.random as never);
    }
    for (const key of rows.keys()) {
      if (key.startsWith(NODE)) this.#stored.add(key);
      if (key.startsWith(ASSET)) this.#storedAssets.add(key.slice(ASSET.length));
    }
    catalogue.reserved = (id) => this.#storedAssets.has(id);
    this.#restored = restore(engine, catalogue, rows, this.#baseNames);
    this.#placed = [...this.#restored.placed.values()].reduce((most, one) => Math.max(most, one), 0);
    this.#sweep(rows);
    this.#cursor = world.cursor({ origin: SELF_STATE });
    this.#cursor.take();
  }

  /** Deletes the assets that no row needs. */
  #sweep(rows: ReadonlyMap<string, unknown>): void {
    const needed = new Set<string>();
    const need = (id: string): void => {
      if (needed.has(id)) return;
      needed.add(id);
      for (const inner of (rows.get(ASSET + id) as AssetRow | undefined)?.uses ?? []) need(inner);
    };
    for (const id of this.#restored.pinned) need(id);
    for (const id of needed) this.#restored.pinned.add(id);
    for (const [key, row] of rows) {
      if (key.startsWith(NODE)) (row as NodeRow).uses.forEach(need);
      if (key.startsWith(ASSET) && (row as AssetRow).edited?.length) need(key.slice(ASSET.length));
    }
    for (const id of this.#storedAssets) if (!needed.has(id)) this.put(ASSET + id, null);
  }

  /** What was the world's before it was hung on a person stays so, though the person is not saved. */
  #isSaved(node: Node): boolean {
    let isOlder = false;
    for (let at: Node | null = node; at; at = at.parent) {
      if (at.tags.includes(UNSAVED)) return isOlder && nearestWith(at, Presence) !== null;
      isOlder ||= this.#baseNames.has(at.id) || this.#stored.has(nodeKey(at.id, undefined));
    }
    return true;
  }

  /** The saved nodes that hang on a person. */
  carriedBy(person: Node): Node[] {
    return person.children.flatMap((child) => (this.#isSaved(child) ? [child] : this.carriedBy(child)));
  }

  /** Whether more than motion has changed since the last commit. */
  get isBehind(): boolean {
    return this.#dirtyAssets.size > 0 || [...this.#dirty.values()].includes(false);
  }

  /** Has the next commit write a row of another kind, or with null delete it. */
  put(key: string, value: unknown): void {
    this.#loose.set(key, value);
  }

  /** Takes note of what has changed. Returns whether anything that lasts has. */
  collect(inTransaction: boolean): boolean {
    const changes = this.#cursor.take();
    const marks = marksOf(changes);
    let any = changes.editedAssets.size > 0;
    const mark = (id: string, canWait = false): void => {
      this.#dirty.set(id, canWait && this.#dirty.get(id) !== false);
      any = true;
    };
    for (const id of changes.removed) {
      this.#restored.placed.delete(id);
      this.#restored.leftovers.delete(id);
      mark(id);
    }
    const stamped = new Set<Node>();
    for (const [node, after] of inOrder(marks)) {
      const { bits = 0 } = marks.get(node) ?? {};
      if (bits & (Change.Parent | Change.Tags)) node.traverse(({ id }) => mark(id));
      if (!this.#isSaved(node)) continue;
      mark(node.id, !inTransaction && !(bits & ~MOTION));
      if (!(bits & PLACED) || stamped.has(node)) continue;
      // Rows are put back by appending, so those that it has gone ahead of are placed again too.
      for (let at: Node | null = node; at; at = after === undefined ? null : at.store.relative(at, NEXT)) {
        this.#restored.placed.set(at.id, ++this.#placed);
        stamped.add(at);
        mark(at.id);
      }
    }
    const { editedAssets, addedAssets, releasedAssets } = changes;
    for (const asset of [...editedAssets.keys(), ...addedAssets, ...releasedAssets.keys()])
      this.#dirtyAssets.add(asset);
    return any;
  }

  #nodeRow(id: string, used: Set<Asset>): NodeRow | null {
    const { engine, catalogue, sinceBase } = this.#parts;
    const node = engine.world.byId(id);
    if (!node) return this.#baseNames.has(id) ? { uses: [] } : null;
    if (!this.#isSaved(node)) return null;
    const own = new Set<Asset>();
    const record = recordOf(node, marksOn(sinceBase, node), catalogue.naming(own), 'all');
    const [placed, kept] = [this.#restored.placed.get(id), this.#restored.leftovers.get(id)];
    if (placed !== undefined) record.parent = node.parent?.id ?? null;
    if (node.parent && !this.#isSaved(node.parent))
      Object.assign(record, { parent: null, position: [...node.worldPosition], rotation: [...node.worldRotation] });
    const parentName = this.#baseNames.get(record.parent ?? '');
    if (kept?.add) record.add = { ...kept.add, ...record.add };
    if (kept?.set) record.set = { ...kept.set, ...record.set };
    for (const asset of own) used.add(asset);
    const uses = [...[...own].map((asset) => catalogue.idOf(asset)), ...(kept?.uses ?? [])];
    return { record, placed, parentName, uses };
  }

  /** Adds the rows of the assets that `used` has and the store lacks, and of those that have been edited or dropped. */
  #assetRows(used: Set<Asset>, rows: Map<string, unknown>): Map<Asset, object | undefined> {
    const { engine, catalogue } = this.#parts;
    const { assets: stored, pinned } = this.#restored;
    const written = new Map<Asset, object | undefined>();
    for (const asset of this.#dirtyAssets) {
      const base = catalogue.baseValuesOf(asset);
      if (base ? base !== asset.values || stored.has(asset) : stored.has(asset) && engine.world.assets.has(asset))
        used.add(asset);
      else if (stored.has(asset) && !pinned.has(catalogue.idOf(asset))) written.set(asset, undefined);
    }
    for (const asset of written.keys()) rows.set(ASSET + catalogue.idOf(asset), null);
    for (const asset of used) {
      if (stored.get(asset) === asset.values) continue;
      const [id, base, inner] = [catalogue.idOf(asset), catalogue.baseValuesOf(asset), new Set<Asset>()];
      const edited = base && Object.keys(fieldsOf(asset, catalogue.naming(new Set()), changedKeys(base, asset.values)));
      const keys = [...new Set([...unusualKeys(asset.schema.fields, asset.values), ...(edited ?? [])])];
      const record = { id, kind: asset.kind, fields: fieldsOf(asset, catalogue.naming(inner), keys) };
      rows.set(ASSET + id, { record, edited, uses: [...inner].map((one) => catalogue.idOf(one)) } satisfies AssetRow);
      written.set(asset, asset.values);
      for (const one of inner) used.add(one);
    }
    catalogue.dropDrafts();
    return written;
  }

  /** Stores all that has changed, as one. Unless it is a checkpoint, what has only moved is left out. If it fails, all is still due. */
  async commit(checkpoint: boolean): Promise<void> {
    const { engine, store, room, catalogue } = this.#parts;
    const { world, clock, random } = engine;
    const [rows, used, loose] = [new Map(this.#loose), new Set<Asset>(), [...this.#loose]];
    const { isHeld } = this;
    const ids = isHeld ? [] : [...this.#dirty].flatMap(([id, canWait]) => (checkpoint || !canWait ? [id] : []));
    for (const id of ids) {
      const [key, row] = [nodeKey(id, this.#baseNames.get(id)), this.#nodeRow(id, used)];
      if (row || this.#stored.has(key)) rows.set(key, row);
    }
    const written = isHeld ? [] : this.#assetRows(used, rows);
    const { secret } = this;
    const own: RoomRow = {
      version: ROWS_VERSION,
      secret,
      time: clock.time,
      lastId: world.lastId,
      random: random.snapshot(),
    };
    if (!isHeld) rows.set(ROOM_KEY, own);
    // One that fails may have been stored all the same, so from now on these count as there.
    for (const [key, row] of rows) if (row && key.startsWith(NODE)) this.#stored.add(key);
    const encoded = new Map([...rows].map(([key, row]) => [key, row === null ? null : toBytes(row)]));
    const commit = { fence: this.#fence, key: `${this.#fence}/${++this.#commits}`, rows: encoded };
    for (let tries = 1; ; tries++) {
      try {
        await store.commit(room, commit);
        break;
      } catch (error) {
        if (tries === TRIES || !(error instanceof CycloramaError) || error.code !== 'store-failed') throw error;
      }
    }
    for (const id of ids) this.#dirty.delete(id);
    for (const [key, value] of loose) if (this.#loose.get(key) === value) this.#loose.delete(key);
    for (const [key, row] of rows) if (!row) this.#stored.delete(key);
    for (const [asset, values] of written) {
      if (values) this.#restored.assets.set(asset, values);
      else this.#restored.assets.delete(asset);
      this.#storedAssets[values ? 'add' : 'delete'](catalogue.idOf(asset));
    }
    if (!isHeld) this.#dirtyAssets.clear();
    this.isUrgent = false;
  }

  close(): void {
    this.#cursor.close();
  }
}
