import type { Asset } from '../core/asset.ts';
import type { CoreEngine } from '../core/engine.ts';
import { messageOf } from '../core/errors.ts';
import { applyEdits, createAsset } from '../net/assets.ts';
import type { AssetRecord } from '../net/patch.ts';
import { type Finding, type Plain, readFields } from '../net/values.ts';
import { vocabularyOf } from '../saving/world/vocabulary.ts';
import type { Original } from './inventory.ts';

interface Shelved extends Original {
  /** The values that it had before the replay. */
  readonly found: object;
  /** The edits that it has now. */
  edits?: Plain;
}

/** The assets of a replay. Each is made when it is first used, unless the recorded world's own is still to be had. */
export class Shelf {
  readonly #engine: CoreEngine;
  readonly #definitions: ReadonlyMap<string, AssetRecord>;
  readonly #finding: Finding;
  readonly #original: ((id: string) => Original | undefined) | undefined;
  /** Null for one that cannot be made, or is being made. */
  readonly #shelved = new Map<string, Shelved | null>();
  #edits: ReadonlyMap<string, Plain> = new Map();

  constructor(
    engine: CoreEngine,
    definitions: ReadonlyMap<string, AssetRecord>,
    finding: Finding,
    original?: (id: string) => Original | undefined,
  ) {
    this.#engine = engine;
    this.#definitions = definitions;
    this.#finding = finding;
    this.#original = original;
  }

  get(id: string): Asset | undefined {
    const definition = this.#definitions.get(id);
    if (definition && !this.#shelved.has(id)) {
      this.#shelved.set(id, null);
      this.#attempt(() => this.#shelve(definition));
      this.#edit(id, true);
    }
    return this.#shelved.get(id)?.asset;
  }

  #shelve({ id, kind, fields }: AssetRecord): void {
    const original = this.#original?.(id);
    // Never by a generator, with which a few bytes could ask for any amount of work.
    const asset = original?.asset ?? createAsset({ id, kind, fields }, vocabularyOf(this.#engine), this.#finding);
    const shelved = { asset, defined: original?.defined ?? asset.values, found: asset.values };
    // This asks for the assets that an original refers to, which may have edits too.
    if (original) readFields(asset.schema.fields, fields, this.#finding, asset.kind);
    this.#shelved.set(id, shelved);
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#engine.reporter.warn('unknown-asset', `A recorded asset is left out: ${messageOf(error)}`, 'replay');
    }
  }

  #edit(id: string, afresh: boolean): void {
    const [shelved, edits] = [this.#shelved.get(id), this.#edits.get(id)];
    if (!shelved || (!afresh && shelved.edits === edits)) return;
    const before = shelved.edits ?? {};
    const restarts = afresh || Object.keys(before).some((key) => !(key in (edits ?? {})));
    const due = Object.entries(edits ?? {}).filter(([key, value]) => restarts || value !== before[key]);
    shelved.edits = edits;
    if (restarts) shelved.asset.replace(shelved.defined);
    if (due.length > 0) this.#attempt(() => applyEdits(shelved.asset, Object.fromEntries(due), this.#finding));
  }

  /** With `afresh`, those that have edits are written again even if they seem to have them. */
  show(edits: ReadonlyMap<string, Plain>, afresh = false): void {
    const ids = new Set([...this.#edits.keys(), ...edits.keys()]);
    this.#edits = new Map(edits);
    for (const id of ids) this.#edit(id, afresh);
  }

  /** Gives the recorded world's own assets their values back. */
  close(): void {
    for (const shelved of this.#shelved.values()) shelved?.asset.replace(shelved.found);
  }
}
