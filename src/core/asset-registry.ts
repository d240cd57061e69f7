import type { Asset, AssetWatcher } from './asset.ts';

/** @internal */
export interface RegistryEvents extends AssetWatcher {
  added(asset: Asset): void;
  released(asset: Asset): void;
}

/** Counts the uses of each asset in one world: by components, and by other assets that are in use. */
export class AssetRegistry {
  readonly #counts = new Map<Asset, number>();
  readonly #ids = new WeakMap<Asset, string>();
  readonly #releaseListeners = new Set<(asset: Asset) => void>();
  readonly #events: RegistryEvents;
  readonly #newId: (() => string) | undefined;
  readonly #watcher: AssetWatcher = {
    edited: (asset, before, keys) => {
      asset.schema.forEachAsset(asset.values, this.retain);
      asset.schema.forEachAsset(before, this.release);
      this.#events.edited(asset, before, keys);
    },
  };

  /** @internal */
  constructor(events: RegistryEvents, newId?: () => string) {
    this.#events = events;
    this.#newId = newId;
  }

  get size(): number {
    return this.#counts.size;
  }

  has(asset: Asset): boolean {
    return this.#counts.has(asset);
  }

  /** How many fields refer to it. */
  uses(asset: Asset): number {
    return this.#counts.get(asset) ?? 0;
  }

  /** The id that it got on its first use in this world, and keeps. */
  idOf(asset: Asset): string | undefined {
    return this.#ids.get(asset);
  }

  [Symbol.iterator](): Iterator<Asset> {
    return this.#counts.keys();
  }

  /** Calls `listener` when an asset loses its last use. Returns a function that stops that. */
  onRelease(listener: (asset: Asset) => void): () => void {
    this.#releaseListeners.add(listener);
    return () => this.#releaseListeners.delete(listener);
  }

  /** @internal */
  readonly retain = (asset: Asset): void => {
    const count = this.uses(asset);
    this.#counts.set(asset, count + 1);
    if (count > 0) return;
    if (this.#newId && !this.#ids.has(asset)) this.#ids.set(asset, this.#newId());
    asset.watchers = asset.watchers.concat(this.#watcher);
    asset.schema.forEachAsset(asset.values, this.retain);
    this.#events.added(asset);
  };

  /** @internal */
  readonly release = (asset: Asset): void => {
    const count = this.uses(asset);
    if (count > 1) {
      this.#counts.set(asset, count - 1);
      return;
    }
    this.#counts.delete(asset);
    asset.watchers = asset.watchers.filter((watcher) => watcher !== this.#watcher);
    asset.schema.forEachAsset(asset.values, this.release);
    this.#events.released(asset);
    for (const listener of this.#releaseListeners) listener(asset);
  };
}
