import { Change, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Mesh } from '../scene/components.ts';
import { isWithin } from '../scene/placement.ts';
import { Exploded } from './components.ts';
import { Explosion } from './explosion.ts';

const OF_SHAPE = Change.Created | Change.Position | Change.Rotation | Change.Scale | Change.Visible;

/** Keeps each node that has `Exploded` drawn apart. It reads the journal only while there is one. */
export class Explosions {
  readonly #world: World;
  readonly #all = new Map<Node, Explosion>();
  #cursor: Cursor | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  update(): void {
    for (const [node, explosion] of this.#all) {
      if (node.alive && node.drawn(Exploded)) continue;
      explosion.dispose();
      this.#all.delete(node);
    }
    const nodes = this.#world.queryDrawn(Exploded);
    if (nodes.length === 0) return void this.dispose();
    for (const node of nodes) if (!this.#all.has(node)) this.#all.set(node, new Explosion(node));
    this.#cursor ??= this.#world.cursor();
    const changes = this.#cursor.take();
    // Where a node has gone from cannot be told.
    const isRearranged = changes.removed.length > 0 || (changes.anyBits & Change.Parent) !== 0;
    const reshaped = [Mesh, Exploded].flatMap((type) => [...(changes.components.get(type)?.keys() ?? [])]);
    changes.forEachNode((node, bits) => bits & OF_SHAPE && reshaped.push(node));
    for (const [top, explosion] of this.#all) {
      if (isRearranged || reshaped.some((node) => node !== top && isWithin(node, top))) explosion.outdate();
      const { amount, levels } = top.drawn(Exploded) ?? Exploded.schema.defaults;
      explosion.show(amount, levels);
    }
  }

  dispose(): void {
    for (const explosion of this.#all.values()) explosion.dispose();
    this.#all.clear();
    this.#cursor?.close();
    this.#cursor = undefined;
  }
}
