import type { Asset } from '../../core/asset.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import type { Vocabulary } from '../../saving/world/vocabulary.ts';
import { applyEdits, BLANKS, createAsset, isEnclosed } from '../assets.ts';
import type { AssetRecord } from '../patch.ts';
import type { Finding, Plain } from '../values.ts';
import { fromBytes } from '../wire.ts';

const [TRIES, RETRY_MS] = [5, 2000];

interface Entry {
  readonly asset: Asset;
  /** What the server last said of it. */
  values: object;
  /** While it is blank: the pack that it waits for, and the edits that came meanwhile. */
  waiting?: { pack: string; edits: Plain[] };
  /** As the last pack that it came in had it. */
  packed?: { pack: string; values: object };
}

interface Host {
  readonly engine: CoreEngine;
  readonly finding: Finding;
  fetch(hash: string): Promise<Uint8Array>;
  /** Runs writes as the server's. */
  write(change: () => void): void;
}

/** A client's copies of a room's assets. A large one is blank until its pack arrives, so that the world need not wait. */
export class Library {
  readonly #host: Host;
  readonly #entries = new Map<string, Entry>();
  readonly #ids = new WeakMap<Asset, string>();
  readonly #loading = new Set<string>();
  #packs = 0;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Packs that have arrived, and that have been asked for. */
  get progress(): { loaded: number; total: number } {
    return { loaded: this.#packs - this.#loading.size, total: this.#packs };
  }

  get(id: string): Asset | undefined {
    return this.#entries.get(id)?.asset;
  }

  idOf(asset: Asset): string | undefined {
    const id = this.#ids.get(asset);
    return id !== undefined && this.get(id) === asset ? id : undefined;
  }

  /** Has an id stand for an asset of this machine's own, so that what is said of it is written to that very one. */
  adopt(id: string, asset: Asset): void {
    if (this.get(id) !== asset) this.#entries.set(id, { asset, values: asset.values });
  }

  apply(records: readonly AssetRecord[], vocabulary: Vocabulary): void {
    for (const record of records) {
      const entry = this.#entries.get(record.id);
      if (isEnclosed(record)) continue;
      try {
        if (record.kind) this.#define(record, entry, vocabulary);
        else if (entry?.waiting) entry.waiting.edits.push(record.fields ?? {});
        else if (entry) this.#edit(entry, record.fields ?? {});
      } catch (error) {
        this.#host.engine.reporter.warn('unknown-asset', `A shared asset is left out: ${messageOf(error)}`, 'net');
      }
    }
  }

  #edit(entry: Entry, fields: Plain): void {
    entry.asset.replace(entry.values);
    applyEdits(entry.asset, fields, this.#host.finding);
    entry.values = entry.asset.values;
  }

  #define(record: AssetRecord, known: Entry | undefined, vocabulary: Vocabulary): void {
    const { id, kind = '', pack } = record;
    const packed = pack && known?.packed?.pack === pack ? known.packed.values : undefined;
    const made = packed
      ? undefined
      : createAsset(
          pack ? { id, kind, fields: { ...BLANKS[kind], ...record.fields } } : record,
          vocabulary,
          this.#host.finding,
        );
    const entry = known ?? { asset: made as Asset, values: {} };
    entry.values = packed ?? (made as Asset).values;
    entry.waiting = pack && !packed ? { pack, edits: [] } : undefined;
    entry.asset.replace(entry.values);
    this.#entries.set(id, entry);
    this.#ids.set(entry.asset, id);
    if (!pack || packed || this.#loading.has(pack)) return;
    this.#loading.add(pack);
    this.#packs++;
    void this.#host.engine.track(this.#load(pack, vocabulary).finally(() => this.#loading.delete(pack)));
  }

  async #load(pack: string, vocabulary: Vocabulary): Promise<void> {
    const { engine } = this.#host;
    const isWanted = (): boolean => [...this.#entries.values()].some(({ waiting }) => waiting?.pack === pack);
    for (let tries = 1; !engine.disposed; tries++) {
      try {
        const records = fromBytes<[string, Uint8Array][]>(await this.#host.fetch(pack));
        if (!engine.disposed) this.#host.write(() => this.#fill(pack, records, vocabulary));
        return;
      } catch (error) {
        if (!isWanted()) return;
        const problem = `Some models or images did not arrive: ${messageOf(error)}`;
        if (tries === TRIES) return engine.reporter.warn('no-blob', problem, 'net');
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  #fill(pack: string, records: readonly [string, Uint8Array][], vocabulary: Vocabulary): void {
    for (const [id, bytes] of records) {
      const entry = this.#entries.get(id);
      if (entry?.waiting?.pack !== pack) continue;
      const { edits } = entry.waiting;
      entry.values = createAsset({ ...fromBytes<AssetRecord>(bytes), id }, vocabulary, this.#host.finding).values;
      entry.packed = { pack, values: entry.values };
      entry.waiting = undefined;
      entry.asset.replace(entry.values);
      for (const fields of edits) this.#edit(entry, fields);
    }
  }

  /** Whether some asset has given up waiting for its pack. */
  get isIncomplete(): boolean {
    return [...this.#entries.values()].some(({ waiting }) => waiting && !this.#loading.has(waiting.pack));
  }

  /** What the server has of an asset that has been edited here. */
  sharedValues(asset: Asset): object | undefined {
    return this.#entries.get(this.idOf(asset) ?? '')?.values;
  }

  drop(ids: Iterable<string>): void {
    for (const id of ids) this.#entries.delete(id);
  }

  get ids(): string[] {
    return [...this.#entries.keys()];
  }
}
