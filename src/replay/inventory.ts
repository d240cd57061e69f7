import type { Asset } from '../core/asset.ts';
import { editsOf, fieldsOf } from '../net/assets.ts';
import type { AssetRecord } from '../net/patch.ts';
import type { Naming } from '../net/values.ts';
import type { Frame } from './frames.ts';
import { nameNode } from './scope.ts';

/** An asset of the recorded world itself, with the values that its definition has. */
export interface Original {
  readonly asset: Asset;
  readonly defined: object;
}

/** Names the assets of a recording. Each is defined once, by its fields, so that a replay needs no generator and no file. */
export class Inventory implements Naming {
  readonly node = nameNode;
  readonly #known = new WeakMap<Asset, { readonly id: string; readonly defined: object; told: object }>();
  readonly #byId: WeakRef<Asset>[] = [];
  #fresh: AssetRecord[] = [];

  asset(asset: Asset): string {
    const known = this.#known.get(asset);
    if (known) return known.id;
    const fields = fieldsOf(asset, this);
    const id = String(this.#byId.push(new WeakRef(asset)) - 1);
    this.#known.set(asset, { id, defined: asset.values, told: asset.values });
    this.#fresh.push({ id, kind: asset.kind, fields });
    return id;
  }

  /** Of those among `assets` that have been named. */
  edits(assets: Iterable<Asset>): Required<Frame>['edits'] {
    return [...assets].flatMap((asset): Required<Frame>['edits'] => {
      const known = this.#known.get(asset);
      const fields = known && editsOf(asset, known.told, this);
      if (!fields) return [];
      known.told = asset.values;
      return [[known.id, fields]];
    });
  }

  /** Those that have been named since the last call. */
  takeDefinitions(): AssetRecord[] {
    return this.#fresh.splice(0);
  }

  original(id: string): Original | undefined {
    const asset = this.#byId[Number(id)]?.deref();
    return asset && { asset, defined: this.#known.get(asset)?.defined as object };
  }
}
