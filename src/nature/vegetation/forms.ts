import { remember } from '../../files/remember.ts';
import type { Species } from './components.ts';
import { shapeOfModel } from './models.ts';
import { growPlant } from './plants/grow.ts';
import type { Plot } from './plots.ts';
import type { PlantShape } from './shape.ts';

/** Generated shapes, by what they were grown from. A plot takes over those of the last one that asked. */
export type Nursery = Map<string, PlantShape>;

export interface Form {
  readonly species: Species;
  readonly shape: PlantShape;
  /** The number of its species. */
  readonly index: number;
}

/** A plot's shapes, in the order that its plants number them. `nursery` is left holding just the generated ones. */
export function formsOf({ species: all, scatter }: Plot, nursery: Nursery): Form[] {
  const earlier = new Map(nursery);
  nursery.clear();
  return all.flatMap((species, index) =>
    Array.from({ length: scatter.plan.species[index].forms }, (_, form) => {
      const { kind, model, seed, color } = species;
      const key = `${kind} ${seed} ${form} ${color}`;
      const grow = (): PlantShape => earlier.get(key) ?? growPlant(kind, { seed, form, color });
      return { species, index, shape: model ? shapeOfModel(model) : remember(nursery, key, grow) };
    }),
  );
}
