// Change lists between threads. They are a room's patches, with each asset sent whole when it is first named.
import type { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import type { Changes } from '../../core/journal.ts';
import type { World } from '../../core/world.ts';
import { applyNodes } from '../../net/apply.ts';
import { type AssetRecord, marksOf, type NodeRecord, type Patch, recordsOf } from '../../net/patch.ts';
import { type Finding, type Naming, type Plain, unusualKeys, writeFields } from '../../net/values.ts';

/** How one thread's world takes in components and assets. */
export interface Dialect {
  /** Any others are passed over. */
  types(): ReadonlyMap<string, ComponentType>;
  create(record: AssetRecord, finding: Finding): Asset;
  edit(asset: Asset, fields: Plain, finding: Finding): void;
  /** Something in a list could not be applied. The rest is. */
  fault(what: string, error: unknown): void;
}

/** One thread's end of an exchange. */
export class Lists {
  readonly #world: World;
  readonly #dialect: Dialect;
  readonly #prefix: string;
  readonly #ids = new Map<Asset, string>();
  readonly #assets = new Map<string, Asset>();
  /** An asset is made when a known component first names it. */
  readonly #unmade = new Map<string, AssetRecord>();
  readonly #finding: Finding = { node: (id) => this.#world.byId(id), asset: (id) => this.#make(id) };
  #count = 0;

  /** `prefix` starts the ids of the assets that this end names. */
  constructor(world: World, dialect: Dialect, prefix: string) {
    this.#world = world;
    this.#dialect = dialect;
    this.#prefix = prefix;
  }

  #know(id: string, asset: Asset): void {
    this.#ids.set(asset, id);
    this.#assets.set(id, asset);
    this.#unmade.delete(id);
  }

  #make(id: string): Asset | undefined {
    const record = this.#unmade.get(id);
    if (record) this.#know(id, this.#dialect.create(record, this.#finding));
    return this.#assets.get(id);
  }

  isUsed(id: string): boolean {
    return this.#world.assets.has(this.#assets.get(id) as Asset);
  }

  forget(ids: readonly string[] = []): void {
    for (const id of ids) {
      this.#ids.delete(this.#assets.get(id) as Asset);
      this.#assets.delete(id);
      this.#unmade.delete(id);
    }
  }

  /** Its `dropped` are only a proposal: the other end may have taken one up meanwhile. */
  write(changes: Changes): Patch {
    const assets: AssetRecord[] = [];
    const fieldsOf = ({ schema, values }: Asset, keys: Iterable<string>): Plain =>
      writeFields(schema.fields, values, keys, naming);
    const naming: Naming = {
      node: (node) => (node.alive ? node.id : null),
      asset: (asset) => {
        const known = this.#ids.get(asset);
        if (known) return known;
        const fields = fieldsOf(asset, unusualKeys(asset.schema.fields, asset.values));
        const id = `${this.#prefix}${++this.#count}`;
        this.#know(id, asset);
        assets.push({ id, kind: asset.kind, fields });
        return id;
      },
    };
    // One that is out of use may be edited unseen, while the other end still uses it.
    const left = [...changes.releasedAssets].flatMap(([asset, version]) => (version === asset.version ? [] : asset));
    const edited = [...changes.editedAssets.keys(), ...changes.addedAssets, ...left];
    for (const asset of edited.filter((one) => this.#ids.has(one))) {
      // Only a material's fields stand each by itself.
      const keys = (asset.kind === 'material' && changes.editedAssets.get(asset)) || asset.schema.fields.keys();
      const fields = fieldsOf(asset, keys);
      assets.push({ id: naming.asset(asset), fields });
    }
    const nodes = recordsOf(marksOf(changes), naming, 'all');
    const dropped = [...changes.releasedAssets.keys()].flatMap((asset) => this.#ids.get(asset) ?? []);
    return { assets, gone: [...changes.removed], nodes, dropped };
  }

  /** Each side may have put the other's node under its own. The later move then makes a root. */
  #untangled({ nodes: records = [], gone }: Patch, keepsOrphans: boolean): NodeRecord[] {
    const [made, going] = [
      new Set(records.flatMap(({ id, handle }) => (handle === undefined ? [] : id))),
      new Set(gone),
    ];
    const willBe = (id: string) => made.has(id) || (!going.has(id) && this.#world.byId(id));
    const parents = new Map(
      records.flatMap(({ id, parent }) => (parent === undefined ? [] : [[id, null as string | null]])),
    );
    const parentOf = (id: string) => (parents.has(id) ? parents.get(id) : this.#world.byId(id)?.parent?.id);
    return records.map((record) => {
      let above = record.parent;
      while (above && above !== record.id) above = parentOf(above);
      const isOrphan = record.parent && !willBe(record.parent);
      if (above || (isOrphan && keepsOrphans)) return { ...record, parent: null, after: undefined };
      if (record.parent) parents.set(record.id, record.parent);
      return record;
    });
  }

  /** A node whose parent has gone goes too, unless it is to be kept, as a root, until the engine has had its say. */
  apply(patch: Patch, keepsOrphans = false): void {
    const dialect = this.#dialect;
    for (const record of patch.assets ?? []) {
      const { id, kind, fields = {} } = record;
      const [made, unmade] = [this.#assets.get(id), this.#unmade.get(id)];
      try {
        if (unmade) this.#unmade.set(id, { ...unmade, fields: { ...unmade.fields, ...fields } });
        else if (made && !kind) dialect.edit(made, fields, this.#finding);
        else if (!made && kind) this.#unmade.set(id, record);
      } catch (error) {
        dialect.fault(`an edit to a ${made?.kind}`, error);
      }
    }
    if (keepsOrphans)
      for (const id of patch.gone ?? [])
        for (const child of this.#world.byId(id)?.children ?? []) child.setParent(null);
    const types = dialect.types();
    const nodes = this.#untangled(patch, keepsOrphans);
    const orphans: string[] = [];
    applyNodes(
      { ...patch, nodes },
      {
        ...{ ...this.#finding, world: this.#world, types },
        missing: ({ id }) => orphans.push(id),
        fault: ({ id }, name, error) => types.has(name) && dialect.fault(`${name} of "${id}"`, error),
      },
    );
    // Last, since other records may be of nodes below them.
    for (const id of orphans) this.#world.byId(id)?.destroy();
  }
}
