import { Change, type Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { isAuthored } from '../../edit/nodes.ts';
import { PARENT } from '../../kernels/layout.ts';
import { plainName } from '../words.ts';

const OF_STRUCTURE = Change.Created | Change.Parent | Change.Vacated | Change.Tags;
/** Listing again, for changes that the user did not make, takes at most this share of the time. */
const BUDGET = 0.1;

/** The rows of a tree: the nodes whose parents are open or, under a search, those that match. It needs no page. */
export class Outline {
  rows: Node[] = [];
  depths: number[] = [];
  readonly #world: World;
  readonly #cursor: Cursor;
  readonly #open = new WeakSet<Node>();
  #words: string[] = [];
  #isStale = true;
  #due = 0;

  constructor(world: World) {
    this.#world = world;
    this.#cursor = world.cursor();
  }

  get isSearching(): boolean {
    return this.#words.length > 0;
  }

  /** Each word must be in a node's name, in a tag or in the name of one of its components. */
  search(query: string): void {
    this.#words = query.toLowerCase().split(/\s+/).filter(Boolean);
    this.outdate();
  }

  isOpen(node: Node): boolean {
    return this.#open.has(node);
  }

  setOpen(node: Node, open: boolean): void {
    if (open === this.isOpen(node)) return;
    if (open) this.#open.add(node);
    else this.#open.delete(node);
    this.outdate();
  }

  reveal(node: Node): void {
    for (let above = node.parent; above; above = above.parent) this.setOpen(above, true);
  }

  /** The next `update` lists the rows again, whatever that costs. */
  outdate(): void {
    this.#isStale = true;
    this.#due = 0;
  }

  update(): void {
    const { anyBits } = this.#cursor.take();
    this.#isStale ||= (anyBits & (OF_STRUCTURE | (this.isSearching ? Change.Name : 0))) !== 0;
    const start = performance.now();
    if (!this.#isStale || start < this.#due) return;
    this.#list();
    this.#isStale = false;
    this.#due = start + (performance.now() - start) / BUDGET;
  }

  #list(): void {
    const { tree, nodes } = this.#world.store;
    const matches = this.isSearching ? this.#matcher() : undefined;
    const depthOf = new Uint32Array(tree.end);
    [this.rows, this.depths] = [[], []];
    for (let at = tree.following(0, 0); at !== 0; ) {
      const node = nodes[at] as Node;
      const isListed = isAuthored(node);
      depthOf[at] = depthOf[tree.link(at, PARENT)] + 1;
      if (isListed && (matches?.(node) ?? true)) {
        this.rows.push(node);
        this.depths.push(matches ? 0 : depthOf[at] - 1);
      }
      at = tree.following(at, 0, isListed && (!!matches || this.isOpen(node)));
    }
  }

  #matcher(): (node: Node) => boolean {
    const { components } = this.#world.store;
    const tests = this.#words.map((word) => {
      const startsName = (name: string): boolean =>
        word.length > 2 && ` ${name} ${plainName(name)}`.toLowerCase().includes(` ${word}`);
      return {
        word,
        holders: [...components].filter(([{ schema }]) => startsName(schema.name)).map(([, byNode]) => byNode),
      };
    });
    return (node) => {
      const { name, tags } = node.facts;
      const text = (tags.length > 0 ? `${name} ${tags.join(' ')}` : name).toLowerCase();
      return tests.every(({ word, holders }) => text.includes(word) || holders.some((byNode) => byNode.has(node)));
    };
  }

  dispose(): void {
    this.#cursor.close();
  }
}
