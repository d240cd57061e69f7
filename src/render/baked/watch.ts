import { staleWarning, whyStale } from '../../bake/stale.ts';
import { Change, type Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { Bake, Baked } from '../../scene/baked.ts';
import { Environment, Light, Mesh } from '../../scene/components.ts';

const ANYTHING = Change.Created | Change.Parent | Change.Visible | Change.Components | Change.Moved;

/** Says once that the bake is stale, looking only at what has changed. */
export class StaleWatch {
  #hasWarned = false;
  #count = -1;

  check(world: World, changes: Changes, warn: (code: string, message: string) => void): void {
    // A replica's arrays come in their own time, and its owner does the baking.
    if (this.#hasWarned || world.query(Bake).some((node) => world.isRemote(node))) return;
    const suspects: Node[] = [];
    changes.forEachNode((node, bits) => {
      const isNew = bits & (Change.Created | Change.Visible) && (node.has(Mesh) || node.has(Light));
      if (isNew || (bits & ANYTHING && node.has(Baked))) suspects.push(node);
    });
    const count = world.store.components.get(Baked)?.size ?? 0;
    const isWide = count !== this.#count || changes.editedAssets.size > 0 || changes.components.has(Environment);
    this.#count = count;
    const cause = isWide ? whyStale(world) : suspects.length > 0 ? whyStale(world, suspects) : null;
    if (!cause) return;
    this.#hasWarned = true;
    warn('stale-bake', staleWarning(cause));
  }
}
