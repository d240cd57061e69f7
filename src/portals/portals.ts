import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { Reporter } from '../core/reporter.ts';
import type { World } from '../core/world.ts';
import { changesSectors } from '../scene/restructuring.ts';
import { Portal } from './components.ts';
import { type PlacedPortal, place } from './placed.ts';

const byWorld = new WeakMap<World, Portals>();
const NONE: readonly PlacedPortal[] = [];

/** The usable portals of a world, by sector. Each is placed again only when it changes. */
export class Portals {
  readonly #world: World;
  /** Open only while there are portals, so that other worlds mark nothing for it. */
  #cursor: Cursor | null = null;
  /** A string is the reason why one cannot be used. */
  readonly #placed = new Map<Node, PlacedPortal | string>();
  readonly #bySector = new Map<Node | null, PlacedPortal[]>();
  #all = NONE;
  readonly #faults = new Set<string>();

  /** The world's portals, up to date. */
  static of(world: World): Portals {
    const portals = byWorld.get(world) ?? new Portals(world);
    portals.#update();
    return portals;
  }

  private constructor(world: World) {
    this.#world = world;
    byWorld.set(world, this);
  }

  get empty(): boolean {
    return this.#bySector.size === 0;
  }

  /** The same array until any of them changes. */
  get all(): readonly PlacedPortal[] {
    return this.#all;
  }

  in(sector: Node | null): readonly PlacedPortal[] {
    return this.#bySector.get(sector) ?? NONE;
  }

  /** Names the portals that have become unusable. */
  report(reporter: Reporter): void {
    if (this.#faults.size === 0) return;
    for (const fault of this.#faults) reporter.warn('bad-portal', fault, 'portals');
    this.#faults.clear();
  }

  #update(): void {
    const { components, overrides } = this.#world.store;
    const any = Boolean(components.get(Portal)?.size) || overrides.byType.has(Portal);
    if (!any && !this.#cursor) return;
    this.#cursor ??= this.#world.cursor({ drawn: true, moves: true });
    if (this.#follow(this.#cursor.take())) this.#group();
    if (any) return;
    this.#cursor.close();
    this.#cursor = null;
  }

  /** Returns whether any portal has changed. */
  #follow(changes: Changes): boolean {
    if (changes.count === 0) return false;
    const restructured = changes.components.has(Portal) || changesSectors(changes);
    const moved = (node: Node | null | undefined): boolean => Boolean(node && changes.bits[node.index] & Change.Moved);
    const due = restructured
      ? this.#world.queryDrawn(Portal).filter((node) => node.shown)
      : [...this.#placed.keys()].filter((node) => moved(node) || moved(node.drawn(Portal)?.exit));
    const before = restructured ? new Map(this.#placed) : this.#placed;
    if (restructured) this.#placed.clear();
    for (const node of due) {
      const portal = place(node);
      if (typeof portal === 'string' && portal !== before.get(node))
        this.#faults.add(`portal "${node.name || node.id}" is left out, as ${portal}`);
      this.#placed.set(node, portal);
    }
    return restructured || due.length > 0;
  }

  #group(): void {
    this.#bySector.clear();
    this.#all = [...this.#placed.values()].filter((portal) => typeof portal !== 'string');
    for (const portal of this.#all) {
      const neighbours = this.#bySector.get(portal.from) ?? [];
      neighbours.push(portal);
      this.#bySector.set(portal.from, neighbours);
    }
  }
}
