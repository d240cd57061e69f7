import type { ComponentType } from '../../core/component.ts';
import { Change, type Changes, type Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { InSector, Sector } from '../../scene/components.ts';
import { PANEL_COMPONENTS, Panel, PanelGroup } from './components.ts';
import { type PanelModel, readPanel } from './model.ts';

export interface RosterListener {
  /** It is new, or has changed. */
  shown(model: PanelModel): void;
  hidden(node: Node): void;
  /** Its pose or its sector. */
  moved(node: Node): void;
  warn(message: string): void;
}

const STRUCTURE = Change.Created | Change.Parent | Change.Visible;
/** With this many more changes than widgets, as when a model loads, it is quicker to go through the widgets. */
const MANY = 100;
const PLACING: readonly ComponentType[] = [Sector, InSector];

/** Follows the journal, and reads a panel again only when it or one of its widgets has changed. */
export class Roster {
  /** Of those that are shown. */
  readonly models = new Map<Node, PanelModel>();
  readonly #world: World;
  readonly #listener: RosterListener;
  /** Open only while there are panels. */
  #cursor: Cursor | null = null;
  /** By the id of a widget or a panel, since a node that is moved or destroyed no longer says where it was. */
  readonly #owners = new Map<string, Node>();
  readonly #stale = new Set<Node>();

  constructor(world: World, listener: RosterListener) {
    this.#world = world;
    this.#listener = listener;
  }

  update(): void {
    const world = this.#world;
    const { components, overrides } = world.store;
    if (!components.get(Panel)?.size && !overrides.byType.has(Panel)) {
      if (this.#cursor) this.dispose();
      return;
    }
    this.#cursor ??= world.cursor({ drawn: true, moves: true });
    const changes = this.#cursor.take();
    if (changes.count === 0) return;
    this.#findStale(changes);
    for (const node of this.#stale) this.#read(node);
    this.#stale.clear();
    const resectored = changes.anyBits & Change.Parent || PLACING.some((type) => changes.components.has(type));
    if (!resectored && !(changes.anyBits & Change.Moved)) return;
    for (const node of this.models.keys())
      if (resectored || changes.bits[node.index] & Change.Moved) this.#listener.moved(node);
  }

  #findStale(changes: Changes): void {
    const stale = this.#stale;
    const was = (id: string): void => {
      const owner = this.#owners.get(id);
      if (owner) stale.add(owner);
    };
    const touch = (node: Node): void => {
      was(node.id);
      let above = node.parent;
      while (above?.drawn(PanelGroup) && !above.drawn(Panel)) above = above.parent;
      for (const one of [node, above]) if (one?.drawn(Panel)) stale.add(one);
    };
    for (const id of changes.removed) was(id);
    for (const type of PANEL_COMPONENTS) for (const node of changes.components.get(type)?.keys() ?? []) touch(node);
    if (!(changes.anyBits & STRUCTURE)) return;
    if (changes.count > MANY + this.#owners.size) {
      for (const node of PANEL_COMPONENTS.flatMap((type) => this.#world.queryDrawn(type)))
        if (changes.bits[node.index] & STRUCTURE) touch(node);
    } else {
      changes.forEachNode((node, bits) => {
        if (bits & STRUCTURE && PANEL_COMPONENTS.some((type) => node.drawn(type))) touch(node);
      });
    }
    if (!(changes.anyBits & (Change.Parent | Change.Visible))) return;
    for (const node of this.#world.queryDrawn(Panel)) if (node.shown !== this.models.has(node)) stale.add(node);
  }

  #read(node: Node): void {
    const before = this.models.get(node);
    for (const { id } of before ? [node, ...before.all.keys()] : [])
      if (this.#owners.get(id) === node) this.#owners.delete(id);
    if (!node.alive || !node.drawn(Panel) || !node.shown) {
      if (this.models.delete(node)) this.#listener.hidden(node);
      return;
    }
    const model = readPanel(node, before, this.#listener.warn);
    for (const { id } of [node, ...model.all.keys()]) this.#owners.set(id, node);
    this.models.set(node, model);
    this.#listener.shown(model);
  }

  dispose(): void {
    this.#cursor?.close();
    this.#cursor = null;
    for (const node of this.models.keys()) this.#listener.hidden(node);
    this.models.clear();
    this.#owners.clear();
  }
}
