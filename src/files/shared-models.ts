import type { Asset } from '../core/asset.ts';
import type { AssetRegistry } from '../core/asset-registry.ts';
import type { Job } from './job.ts';
import type { Model } from './model.ts';

interface Entry {
  job: Job<Model>;
  model?: Model;
  /** Loads that have asked for it and not yet ended. */
  holds: number;
}

/** Models that are being read, and those that have an instance. */
export class SharedModels {
  readonly #entries = new Map<string, Entry>();
  readonly #keys = new WeakMap<Asset, string>();
  readonly #assets: AssetRegistry;

  constructor(assets: AssetRegistry) {
    this.#assets = assets;
    assets.onRelease((asset) => this.#forgetIfUnused(this.#keys.get(asset)));
  }

  /** The job for `key`, started if need be. It is kept at least until `release` is called. */
  hold(key: string, start: () => Job<Model>): { job: Job<Model>; keep(model: Model): void; release(): void } {
    const known = this.#entries.get(key);
    const entry = known && !known.job.failed ? known : { job: start(), holds: 0 };
    this.#entries.set(key, entry);
    entry.holds++;
    return {
      job: entry.job,
      keep: (model) => {
        entry.model = model;
        this.#keys.set(model, key);
      },
      release: () => {
        entry.holds--;
        this.#forgetIfUnused(key);
      },
    };
  }

  clear(): void {
    this.#entries.clear();
  }

  #forgetIfUnused(key: string | undefined): void {
    if (key === undefined) return;
    const { holds, model } = this.#entries.get(key) ?? {};
    if (!holds && !(model && this.#assets.has(model))) this.#entries.delete(key);
  }
}
