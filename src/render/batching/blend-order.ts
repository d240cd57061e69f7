import { Entry } from '../../kernels/layout.ts';
import type { View } from '../../scene/view.ts';
import { sizeOf } from '../../visibility/caps.ts';
import type { Slots } from '../../visibility/slots.ts';
import type { Tangle } from '../inside/tangles.ts';
import type { Batch } from './batch.ts';
import type { Batcher } from './batcher.ts';
import { distanceAhead, Sorter } from './sorting.ts';
import type { Style } from './styles.ts';

/** Each costs a view three more passes. Those that look smaller are drawn in one. */
const MOST_LAYERED = 4;

/** Blended entries in the order that they are drawn. */
export interface Run {
  readonly entries: Uint32Array;
  /** Whose they are, if they have one place among the rest. */
  readonly tangle: Tangle | null;
  /** Whether they are drawn in the passes of `Layers`, where order does not matter. */
  readonly layered: boolean;
}

/** Orders a view's blended meshes: by priority, and then from back to front, with each tangle taken as one. */
export class BlendOrder {
  readonly #slots: Slots;
  readonly #batcher: Batcher;
  readonly #sorter: Sorter;

  constructor(slots: Slots, batcher: Batcher, sortedDraws: number) {
    this.#slots = slots;
    this.#batcher = batcher;
    this.#sorter = new Sorter(sortedDraws);
  }

  /** `groups` holds the entries of each batch. Tangles whose meshes have fewer maps than `layerRoom` may be layered. */
  runsOf(view: View, groups: readonly Uint32Array[], layerRoom: number): Run[] {
    const priorityOf = (group: Uint32Array): number => this.#styleOf(group).priority;
    return [...new Set(groups.map(priorityOf))]
      .sort((a, b) => a - b)
      .flatMap((priority) => {
        const own = groups.filter((group) => priorityOf(group) === priority);
        return priority === 0 ? this.#withTangles(view, own, layerRoom) : loose(this.#sort(view, own));
      });
  }

  #styleOf([entry]: Uint32Array): Style {
    const { batches, batchOf } = this.#batcher;
    return (batches[batchOf.data[entry & Entry.Slot]] as Batch).style;
  }

  #sort(view: View, groups: readonly Uint32Array[], distanceOf = distanceAhead(this.#slots, view)): Uint32Array {
    const sorted = new Uint32Array(groups.reduce((sum, { length }) => sum + length, 0));
    this.#sorter.sort(distanceOf, view, groups, this.#batcher.batchOf.data, sorted);
    return sorted;
  }

  #withTangles(view: View, groups: readonly Uint32Array[], layerRoom: number): Run[] {
    const { bySlot } = this.#batcher.tangles;
    if (bySlot.size === 0) return loose(this.#sort(view, groups));
    const members = new Map<Tangle | undefined, Uint32Array[]>();
    for (const group of groups) {
      const parts = new Map<Tangle | undefined, number[]>();
      for (const entry of group) add(parts, bySlot.get(entry & Entry.Slot), entry);
      for (const [tangle, entries] of parts) add(members, tangle, Uint32Array.from(entries));
    }
    const distanceOf = distanceAhead(this.#slots, view);
    const sizeSeen = ({ anchor }: Tangle): number =>
      sizeOf(this.#slots, anchor) / (view.orthographic ? 1 : Math.abs(distanceOf(anchor)) + view.near);
    const tangles = [...members.keys()].filter((tangle) => tangle !== undefined);
    const layered = tangles
      .filter((tangle) => members.get(tangle)?.every((own) => this.#styleOf(own).textures.length < layerRoom))
      .sort((a, b) => sizeSeen(b) - sizeSeen(a))
      .slice(0, MOST_LAYERED);
    // In one pass, by the near side of a ball around each: what is inside another then comes first from everywhere.
    const nearSideOf = (entry: number): number => distanceOf(entry) - sizeOf(this.#slots, entry & Entry.Slot) / 6;

    const rest = this.#sort(view, members.get(undefined) ?? []);
    const runs: Run[] = [];
    let at = 0;
    for (const tangle of tangles.sort((a, b) => distanceOf(b.anchor) - distanceOf(a.anchor) || a.anchor - b.anchor)) {
      const [from, own] = [at, members.get(tangle) ?? []];
      while (at < rest.length && distanceOf(rest[at]) >= distanceOf(tangle.anchor)) at++;
      runs.push(...loose(rest.subarray(from, at)));
      if (layered.includes(tangle)) for (const entries of own) runs.push({ entries, tangle, layered: true });
      else runs.push({ entries: this.#sort(view, own, nearSideOf), tangle, layered: false });
    }
    return runs.concat(loose(rest.subarray(at)));
  }
}

const loose = (entries: Uint32Array): Run[] => (entries.length > 0 ? [{ entries, tangle: null, layered: false }] : []);

function add<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
