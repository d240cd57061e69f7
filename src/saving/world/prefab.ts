import { Asset } from '../../core/asset.ts';
import type { CoreEngine } from '../../core/engine.ts';
import type { Node } from '../../core/node.ts';
import { Schema } from '../../core/schema.ts';
import type { UnitsAndUp } from '../../files/frame.ts';
import { type Model, ModelInstance } from '../../files/model.ts';
import type { Origin } from '../../files/origin.ts';
import { remember } from '../../files/remember.ts';
import type { Placement } from '../../files/spawn.ts';
import { PrefabInstance } from '../components.ts';
import { Baseline, placingKey } from './baseline.ts';
import { Catalog } from './catalog.ts';

export const NO_FIELDS = new Schema<object, never>('file', {});

/** @internal */
export interface PrefabSource {
  origin?: Origin;
  /** The files that a world file refers to, however far down. */
  needs?: readonly Origin[];
  lit?: boolean;
  valuesOf?(asset: Asset): object | undefined;
  make(placement: Placement): Node;
}

/** A file that places other files. Its instances share its assets. */
export class Prefab extends Asset {
  readonly kind = 'prefab';
  /** Undefined if the file was not to be had. */
  readonly origin: Origin | undefined;
  /** @internal Only a world file has them. */
  readonly needs: readonly Origin[] | undefined;
  /** @internal Whether its author has lit it. */
  readonly lit: boolean;
  /** @internal See `Library.valuesOf`. */
  readonly valuesOf: PrefabSource['valuesOf'];
  #catalog: Catalog | undefined;
  readonly #engine: CoreEngine;
  readonly #make: PrefabSource['make'];
  readonly #baselines = new Map<string, Baseline>();

  /** @internal */
  constructor(engine: CoreEngine, { origin, needs, lit = false, valuesOf, make }: PrefabSource) {
    super(NO_FIELDS, NO_FIELDS.defaults);
    this.origin = origin;
    this.needs = needs;
    this.lit = lit;
    this.valuesOf = valuesOf;
    this.#engine = engine;
    this.#make = make;
  }

  /** @internal */
  spawn(placement: Placement): Node {
    const { units, up } = placement;
    const root = this.#make(placement).add(PrefabInstance({ prefab: this, units, up }));
    remember(this.#baselines, placingKey(placement), () => new Baseline(root, this.#engine.clock.time));
    return root;
  }

  /** @internal Undefined until it has been placed. */
  get catalog(): Catalog | undefined {
    const [baseline] = this.#baselines.values();
    this.#catalog ??= baseline && new Catalog(baseline, undefined, this.valuesOf);
    return this.#catalog;
  }

  /** @internal Where the models and prefabs in its instances came from. */
  placedOrigins(): Origin[] {
    const [{ components } = { components: new Map() }] = this.#baselines.values();
    const records = [...(components.get(ModelInstance) ?? []), ...(components.get(PrefabInstance) ?? []).slice(1)];
    const files = new Set<Model | Prefab | undefined>(records.map((values) => values?.model ?? values?.prefab));
    return [...files].flatMap((file) =>
      file?.origin ? [file.origin, ...(file instanceof Prefab ? (file.needs ?? []) : [])] : [],
    );
  }

  /** @internal Undefined if it has never been placed so. */
  baseline(placing: UnitsAndUp): Baseline | undefined {
    return this.#baselines.get(placingKey(placing));
  }
}
