import { clipsOf, placingOf } from '../animation/targets.ts';
import type { World } from '../core/world.ts';
import { ModelInstance, SharedModel } from '../files/model.ts';

/** Gives each new model's root what clients and the store need of it, since neither has its file. */
export function describeModels({ store }: World): void {
  for (const root of store.components.get(ModelInstance)?.keys() ?? [])
    if (!root.has(SharedModel)) root.add(SharedModel({ clips: clipsOf(root), ...placingOf(root) }));
}
