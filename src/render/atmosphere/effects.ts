import type { Changes } from '../../core/journal.ts';
import { AmbientOcclusion, Bloom, PassOrder } from '../../scene/atmosphere.ts';
import type { View } from '../../scene/view.ts';
import type { Pass } from '../extensions.ts';
import type { Part, PartTools } from '../parts/part.ts';
import type { Air } from './air.ts';
import { Bearers } from './bearers.ts';
import { BloomPass } from './bloom.ts';
import { OcclusionPass } from './occlusion.ts';

/** Offers the built-in passes while the world has their components. */
export class Effects implements Part {
  readonly name = 'effects';
  passes: readonly Pass[] | undefined;
  readonly #air: Air;
  readonly #blooms: Bearers<typeof Bloom>;
  readonly #occlusions: Bearers<typeof AmbientOcclusion>;
  readonly #orders: Bearers<typeof PassOrder>;
  #bloom: BloomPass | null = null;
  #occlusion: OcclusionPass | null = null;
  #airKey = 0;
  #order: object | null = null;

  constructor({ engine: { world } }: PartTools, air: Air) {
    this.#air = air;
    this.#blooms = new Bearers(world, Bloom);
    this.#occlusions = new Bearers(world, AmbientOcclusion);
    this.#orders = new Bearers(world, PassOrder);
  }

  update(changes: Changes): void {
    const [blooms, occlusions, orders] = [this.#blooms, this.#occlusions, this.#orders];
    blooms.update(changes);
    occlusions.update(changes);
    orders.update(changes);
    const order = orders.any ? orders.valuesOf(orders.all[orders.all.length - 1]) : null;
    // Ambient occlusion has the fog in its shader.
    const airKey = occlusions.any ? this.#air.shaderKey + 1 : 0;
    if (order !== this.#order || airKey !== this.#airKey || blooms.any !== (this.#bloom !== null)) {
      if (airKey !== this.#airKey) this.#occlusion = occlusions.any ? new OcclusionPass(this.#air) : null;
      this.#bloom = blooms.any ? (this.#bloom ?? new BloomPass()) : null;
      [this.#order, this.#airKey] = [order, airKey];
      // A new array also has the painter read `PassOrder` again.
      this.passes = [this.#occlusion, this.#bloom].filter((pass) => pass !== null);
    }
    if (this.#bloom) this.#bloom.reach = Math.max(...blooms.all.map((node) => blooms.valuesOf(node).radius));
  }

  /** A view's own sector is entered last, so passes find its values. One that has none takes the default sector's. */
  enter({ sector }: View): void {
    this.#bloom?.enter(this.#blooms.latest(sector) ?? this.#blooms.latest());
    this.#occlusion?.enter(this.#occlusions.latest(sector) ?? this.#occlusions.latest());
  }
}
