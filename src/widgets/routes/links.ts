// The routes of a world by the nodes at their ends, and the few that are worth showing.
import { type Route, Routes } from '../../behavior/components/routes.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';

/** One route, with both of its ends named. */
export interface Link {
  readonly holder: Node;
  readonly route: Route;
  readonly from: Node;
  readonly to: Node;
}

export interface Neighbourhood {
  readonly nodes: readonly Node[];
  readonly links: readonly Link[];
  /** For each node, how many of its routes are not among `links`. */
  readonly unseen: ReadonlyMap<Node, number>;
  /** Whether it holds all that there is to show. */
  readonly whole: boolean;
}

export const MOST_CARDS = 24;
const MOST_WIRES = 200;

const lives = ({ from, to }: Link): boolean => from.alive && to.alive;

export class LinkIndex {
  readonly #world: World;
  #held = new Map<Node, unknown>();
  #byNode = new Map<Node, Link[]>();
  #size = 0;

  constructor(world: World) {
    this.#world = world;
  }

  get size(): number {
    return this.#size;
  }

  /** Returns whether any route has come or gone. */
  update(): boolean {
    const now = this.#world.store.components.get(Routes) ?? new Map<Node, object>();
    let same = now.size === this.#held.size;
    if (same) for (const [holder, values] of now) same &&= this.#held.get(holder) === values;
    if (same) return false;
    [this.#held, this.#byNode, this.#size] = [new Map(now), new Map(), 0];
    for (const holder of this.#world.query(Routes)) {
      for (const route of holder.get(Routes)?.list ?? []) {
        const link = { holder, route, from: route.from ?? holder, to: route.to ?? holder };
        this.#note(link.from, link);
        if (link.to !== link.from) this.#note(link.to, link);
        this.#size++;
      }
    }
    return true;
  }

  #note(node: Node, link: Link): void {
    const known = this.#byNode.get(node);
    if (known) known.push(link);
    else this.#byNode.set(node, [link]);
  }

  of(node: Node): Link[] {
    return this.#byNode.get(node)?.filter(lives) ?? [];
  }

  /** `first`, then what is wired to those, nearest first; then `others` and the rest of the graph, while there is room. */
  around(first: readonly Node[], others: readonly Node[]): Neighbourhood {
    const shown = new Set<Node>();
    let whole = true;
    const admit = (node: Node): boolean => {
      if (shown.size < MOST_CARDS) shown.add(node);
      else whole &&= shown.has(node);
      return whole;
    };
    // A set's iterator also visits what is added on the way.
    const spread = (seeds: readonly Node[]): boolean => {
      const reached = new Set(seeds.filter((node) => node.alive && admit(node)));
      for (const node of reached) {
        for (const { from, to } of this.of(node)) {
          const other = from === node ? to : from;
          if (!admit(other)) return false;
          reached.add(other);
        }
      }
      return whole;
    };
    spread(first.slice(0, MOST_CARDS / 2));
    const near = [...shown];
    for (const node of [...first, ...others]) if (!shown.has(node) && !spread([node])) break;
    for (const node of whole ? this.#byNode.keys() : [])
      if (!shown.has(node) && this.of(node).length > 0 && !spread([node])) break;
    // Of a graph that is too large, strangers would only be in the way of the selection.
    const nodes = whole || near.length < 2 ? [...shown] : near;
    const isShown = (node: Node): boolean => nodes.includes(node);
    const between = nodes.flatMap((node) => this.of(node).filter(({ from, to }) => from === node && isShown(to)));
    const links = new Set(between.slice(0, MOST_WIRES));
    const unseen = new Map(nodes.map((node) => [node, this.of(node).filter((link) => !links.has(link)).length]));
    return { nodes, links: [...links], unseen, whole: whole && links.size === between.length };
  }
}
