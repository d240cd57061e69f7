import type { Recipe } from './generator.ts';
import { changedKeys, type Schema } from './schema.ts';

/** @internal */
export interface AssetWatcher {
  edited(asset: Asset, before: object, keys: readonly string[]): void;
}

/**
 * Data that nodes share: a geometry, a material, a texture. It belongs to no world, and an edit is
 * journalled in each world that uses it.
 */
export abstract class Asset<Values extends object = object, Input extends object = never> {
  abstract readonly kind: string;
  readonly schema: Schema<Values, Input>;
  /** Rises with each edit. */
  version = 0;
  /** @internal */
  watchers: readonly AssetWatcher[] = [];
  /** @internal What a save compares it with, to find the edits to a file's asset. */
  readonly firstValues: object;
  /** @internal */
  recipe: Recipe | undefined;
  #values: Values;

  constructor(schema: Schema<Values, Input>, values: Values) {
    this.schema = schema;
    this.#values = values;
    this.firstValues = values;
  }

  /** The present record. An edit replaces it, so one that you keep never changes. */
  get values(): Values {
    return this.#values;
  }

  set(changes: Input): this {
    this.replace(this.schema.merge(this.#values, changes));
    assetWrites.listener?.(this as Asset, this.schema.keysIn(changes));
    return this;
  }

  /** @internal */
  replace(values: Values): void {
    const before = this.#values;
    const keys = changedKeys(before, values);
    if (keys.length === 0) return;
    this.#values = values;
    this.version++;
    for (const watcher of this.watchers) watcher.edited(this, before, keys);
  }
}

/** @internal Is told of each `set` on any asset, though it changes nothing or no world uses the asset. */
export const assetWrites: { listener: ((asset: Asset, keys: readonly string[]) => void) | null } = { listener: null };
