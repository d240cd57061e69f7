import type { ComponentType, ComponentValues } from '../../core/component.ts';
import type { Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { changesSectors } from '../../scene/restructuring.ts';
import { sectorOf } from '../../scene/sectors.ts';

/** The shown nodes that have one component, by sector. */
export class Bearers<Type extends ComponentType> {
  all: readonly Node[] = [];
  /** Whether there is any, even a hidden one. Shaders go by this, so that showing it builds nothing. */
  exists = false;
  readonly #world: World;
  readonly #type: Type;
  #bySector: Map<Node | null, Node[]> | null = null;

  constructor(world: World, type: Type) {
    this.#world = world;
    this.#type = type;
  }

  get any(): boolean {
    return this.all.length > 0;
  }

  update(changes: Changes): void {
    if (this.#bySector && !changes.components.has(this.#type) && !changesSectors(changes)) return;
    const found = this.#world.queryDrawn(this.#type);
    this.exists = found.length > 0;
    this.all = found.filter((node) => node.shown);
    this.#bySector ??= new Map();
    this.#bySector.clear();
    for (const node of this.all) {
      const sector = sectorOf(node);
      if (!this.#bySector.get(sector)?.push(node)) this.#bySector.set(sector, [node]);
    }
  }

  in(sector: Node | null = null): readonly Node[] {
    return this.#bySector?.get(sector) ?? [];
  }

  valuesOf(node: Node): ComponentValues<Type> {
    return node.drawn(this.#type) as ComponentValues<Type>;
  }

  /** Those of the latest in a sector. */
  latest(sector: Node | null = null): ComponentValues<Type> | null {
    const node = this.in(sector).at(-1);
    return node ? this.valuesOf(node) : null;
  }
}
