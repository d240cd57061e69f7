import { createHash } from 'node:crypto';
import type { Asset } from '../core/asset.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import { Model } from '../files/model.ts';
import { BLANKS, Enclosure, editsOf, fieldsOf } from '../net/assets.ts';
import type { AssetRecord } from '../net/patch.ts';
import type { Naming } from '../net/values.ts';
import { toBytes } from '../net/wire.ts';
import { assetsOf } from '../saving/world/catalog.ts';
import { vocabularyOf } from '../saving/world/vocabulary.ts';

/** In bytes. An asset above the first goes in a pack, if those that are new with it come to more than the second. */
const [HEAVY, WORTH_A_PACK, PACK] = [1024, 65_536, 4 * 2 ** 20];

/** Fields that a packed asset has while it is still blank, since clips are found by name and timed by length. */
const TOLD_AHEAD = ['name', 'duration'];

export const hashOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

interface Entry {
  readonly id: string;
  /** How clients are told of it, while they know it. `edited` also has the fields that have since been put back. */
  shared?: { definition: AssetRecord; defined: object; sent: object; uses: Set<Asset>; edited: Set<string> };
  /** Its values in the base world. */
  base?: object;
}

/**
 * Names a room's assets, and packs them for clients. An id is a hash of the asset's first content, so it means the same after a
 * restart, and after the scene has been edited around it.
 */
export class Catalogue {
  readonly #engine: CoreEngine;
  readonly #entries = new WeakMap<Asset, Entry>();
  /** Those that clients know. Each comes after those that its definition refers to. */
  readonly #shared = new Map<string, Asset>();
  /** By id, all that have been given one and are still in memory. */
  readonly #named = new Map<string, WeakRef<Asset>>();
  readonly #forgetter = new FinalizationRegistry<string>(
    (id) => this.#named.get(id)?.deref() ?? this.#named.delete(id),
  );
  readonly #twins = new Map<string, number>();
  readonly #blobs = new Map<string, { bytes: Uint8Array; users: number }>();
  /** Definitions that have been worked out for an id, and not yet sent. */
  #drafts = new Map<Asset, { record: AssetRecord; bytes: Uint8Array; uses: Set<Asset> }>();
  /** Those that differ from the base world, or are not in it. */
  readonly #changed = new Set<Asset>();
  /** The ids that stored rows have, which new assets must not take. */
  reserved: (id: string) => boolean = () => false;

  constructor(engine: CoreEngine) {
    this.#engine = engine;
  }

  /** One that clients know. */
  find(id: string): Asset | undefined {
    return this.#shared.get(id);
  }

  blob(hash: string): Uint8Array | undefined {
    return this.#blobs.get(hash)?.bytes;
  }

  addBlob(bytes: Uint8Array, users = 1): string {
    const hash = hashOf(bytes);
    this.#blobs.set(hash, { bytes, users: users + (this.#blobs.get(hash)?.users ?? 0) });
    return hash;
  }

  baseValuesOf(asset: Asset): object | undefined {
    return this.#entries.get(asset)?.base;
  }

  /** Names nodes by `node`, and adds each asset that it names to `used`. */
  naming(used: Set<Asset>, node: Naming['node'] = ({ id }) => id): Naming {
    return {
      node,
      asset: (asset) => {
        used.add(asset);
        return this.idOf(asset);
      },
    };
  }

  /** For a message to only some clients: what the others must not have goes with it. */
  enclosure(): Enclosure {
    return new Enclosure(
      ({ id }: Node) => id,
      (asset) => (this.#entries.get(asset)?.shared ? this.idOf(asset) : undefined),
    );
  }

  idOf(asset: Asset): string {
    const known = this.#entries.get(asset);
    if (known) return known.id;
    const hash = createHash('sha256').update(this.#draft(asset).bytes).digest('base64url').slice(0, 14);
    let [id, twin] = [hash, this.#twins.get(hash) ?? 0];
    while (this.#named.has(id) || this.reserved(id)) id = `${hash}#${++twin}`;
    if (twin > 0) this.#twins.set(hash, twin);
    this.adopt(asset, id);
    return id;
  }

  adopt(asset: Asset, id: string): void {
    this.#entries.set(asset, { id });
    this.#named.set(id, new WeakRef(asset));
    this.#forgetter.register(asset, id);
  }

  #draft(asset: Asset): { record: AssetRecord; bytes: Uint8Array; uses: Set<Asset> } {
    const { kind, recipe, values } = asset;
    const uses = new Set<Asset>();
    const isGenerated = recipe?.values === values && vocabularyOf(this.#engine).generators.has(recipe.generator);
    const content = isGenerated
      ? { kind, generator: recipe.generator, args: recipe.args }
      : { kind, fields: fieldsOf(asset, this.naming(uses)) };
    const draft = { record: content as AssetRecord, bytes: toBytes(content), uses };
    this.#drafts.set(asset, draft);
    return draft;
  }

  /** Forgets the definitions that were worked out only for an id. Call it before any asset can be edited. */
  dropDrafts(): void {
    if (this.#drafts.size > 0) this.#drafts = new Map();
  }

  /** The records that bring clients up to date on the `edited` assets, and tell them of the new ones among `used`. */
  publish(used: Set<Asset>, edited: Iterable<Asset>): AssetRecord[] {
    const edits = [...edited].flatMap((asset): AssetRecord[] => {
      const { id = '', shared } = this.#entries.get(asset) ?? {};
      const fields = shared && editsOf(asset, shared.sent, this.naming(used));
      if (!fields) return [];
      shared.sent = asset.values;
      for (const key in fields) shared.edited.add(key);
      this.#changed.add(asset);
      return [{ id, fields }];
    });
    const fresh = new Map<Asset, Uint8Array>();
    const visit = (asset: Asset): void => {
      const id = this.idOf(asset);
      const entry = this.#entries.get(asset) as Entry;
      if (entry.shared) return;
      const { record, bytes, uses } = this.#drafts.get(asset) ?? this.#draft(asset);
      for (const inner of uses) visit(inner);
      entry.shared = {
        definition: { ...record, id },
        defined: asset.values,
        sent: asset.values,
        uses,
        edited: new Set(),
      };
      this.#shared.set(id, asset);
      this.#changed.add(asset);
      fresh.set(asset, bytes);
    };
    for (const asset of used) visit(asset);
    this.#pack(fresh);
    this.dropDrafts();
    return [...[...fresh.keys()].map((asset) => this.#sharing(asset).definition), ...edits];
  }

  #sharing(asset: Asset): Required<Entry>['shared'] {
    return this.#entries.get(asset)?.shared as Required<Entry>['shared'];
  }

  /** A model's assets are packed by themselves, so that its packs have the same hashes in any scene. */
  #pack(fresh: ReadonlyMap<Asset, Uint8Array>): void {
    const sizeOf = (asset: Asset): number => fresh.get(asset)?.length ?? 0;
    const heavy = new Set([...fresh.keys()].filter((asset) => BLANKS[asset.kind] && sizeOf(asset) > HEAVY));
    if ([...heavy].reduce((sum, asset) => sum + sizeOf(asset), 0) < WORTH_A_PACK) return;
    const models = [...this.#engine.world.assets].filter((asset) => asset instanceof Model);
    const groups = models.map((model) => assetsOf(model).filter((asset) => heavy.has(asset)));
    const large = groups.filter((group) => group.reduce((sum, asset) => sum + sizeOf(asset), 0) >= WORTH_A_PACK);
    for (const asset of large.flat()) heavy.delete(asset);
    for (const group of [...large, [...heavy]]) {
      for (let first = 0, end = 0, size = 0; first < group.length; first = end, size = 0) {
        while (end < group.length && size < PACK) size += sizeOf(group[end++]);
        const assets = group.slice(first, end);
        const pack = this.addBlob(toBytes(assets.map((asset) => [this.idOf(asset), fresh.get(asset)])), assets.length);
        for (const asset of assets) {
          const keys = TOLD_AHEAD.filter((key) => asset.schema.fields.has(key));
          const fields = fieldsOf(asset, this.naming(new Set()), keys);
          this.#sharing(asset).definition = { id: this.idOf(asset), kind: asset.kind, pack, fields };
        }
      }
    }
  }

  /** All that has been published is the base world's, and is kept for as long as the room runs. */
  sealBase(): void {
    for (const asset of this.#changed) (this.#entries.get(asset) as Entry).base = asset.values;
    this.#changed.clear();
  }

  /** Forgets those that nothing uses, and returns their ids. */
  drop(released: Iterable<Asset>): string[] {
    const { assets } = this.#engine.world;
    return [...released].flatMap((asset) => {
      const entry = this.#entries.get(asset);
      if (!entry?.shared || entry.base || assets.has(asset)) return [];
      const { pack = '' } = entry.shared.definition;
      const blob = this.#blobs.get(pack);
      if (blob && --blob.users === 0) this.#blobs.delete(pack);
      entry.shared = undefined;
      this.#shared.delete(entry.id);
      this.#changed.delete(asset);
      return [entry.id];
    });
  }

  /** What a client that has the base world needs, to have every asset as it now is. */
  sinceBase(): AssetRecord[] {
    const records = new Map<Asset, AssetRecord>();
    const add = (asset: Asset): void => {
      const { id, base, shared } = this.#entries.get(asset) as Entry;
      if (records.has(asset) || !shared || (base && !this.#changed.has(asset))) return;
      const uses = new Set<Asset>();
      const naming = this.naming(uses);
      const isAsDefined = !base && shared.defined === asset.values;
      const keys = base && [...shared.edited];
      const record = isAsDefined
        ? shared.definition
        : { id, kind: base ? undefined : asset.kind, fields: fieldsOf(asset, naming, keys) };
      for (const inner of isAsDefined ? shared.uses : uses) add(inner);
      records.set(asset, record);
    };
    for (const asset of this.#changed) add(asset);
    return [...records.values()];
  }
}
