import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { isReplica } from '../../scene/sharing.ts';
import { PanelList, PanelTree } from './components.ts';
import { change, clamp, write } from './edits.ts';
import type { Item } from './items.ts';

export type OutlineValues = ComponentValues<typeof PanelList> & { readonly open?: readonly string[] };

export interface Entry extends Item {
  /** Its id or its label, with a count after a twin's. */
  readonly key: string;
  readonly parent: Entry | null;
  /** From 1, among its siblings. */
  readonly position: number;
  children: number;
}

export function entriesOf(items: readonly Item[]): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const ids = new Set(items.map(({ id }) => id).filter(Boolean));
  const twins = new Map<string, number>();
  const path: Entry[] = [];
  let roots = 0;
  for (const { label, id, depth } of items) {
    let key = id || label;
    while (!id && (entries.has(key) || ids.has(key))) {
      twins.set(label, (twins.get(label) ?? 1) + 1);
      key = `${label}#${twins.get(label)}`;
    }
    const parent = path[depth - 1] ?? null;
    path[depth] = { label, id, depth, key, parent, position: parent ? ++parent.children : ++roots, children: 0 };
    entries.set(key, path[depth]);
  }
  return entries;
}

/** The rows that a list or a tree shows, and what can be done to them. */
export class Outline {
  rows: readonly Entry[] = [];
  /** The row of the value, or -1. */
  chosen = -1;
  roots = 0;
  readonly isTree: boolean;
  readonly #node: Node;
  #values: OutlineValues | null = null;
  #entries = new Map<string, Entry>();
  /** The field's, and the ancestors of a value that the program chose. */
  #open = new Set<string>();

  constructor(node: Node, isTree: boolean) {
    this.#node = node;
    this.isTree = isTree;
  }

  update(values: OutlineValues): void {
    const before = this.#values;
    this.#values = values;
    const [newItems, newOpen] = [values.items !== before?.items, values.open !== before?.open];
    if (!newItems && !newOpen && values.value === before?.value) return;
    if (newItems) this.#entries = entriesOf(values.items);
    if (newOpen) this.#open = new Set(values.open);
    const { size } = this.#open;
    if (newItems || values.value !== before?.value)
      for (let above = this.#value?.parent; above; above = above.parent) this.#open.add(above.key);
    if (newItems || newOpen || this.#open.size > size) this.#unfold();
    this.chosen = this.#value ? this.rows.indexOf(this.#value) : -1;
  }

  get #value(): Entry | undefined {
    const value = this.#values?.value ?? null;
    return value === null ? undefined : this.#entries.get(value);
  }

  #unfold(): void {
    const rows: Entry[] = [];
    let shut = Infinity;
    this.roots = 0;
    for (const entry of this.#entries.values()) {
      if (entry.depth > shut) continue;
      rows.push(entry);
      shut = this.isOpen(entry) ? Infinity : entry.depth;
      if (!entry.parent) this.roots++;
    }
    this.rows = rows;
  }

  isOpen({ key }: Entry): boolean {
    return this.#open.has(key);
  }

  choose(entry: Entry | null | undefined): void {
    if (entry) change(this.#node, this.isTree ? PanelTree : PanelList, entry.key);
    this.#catchUp();
  }

  toggle({ key, children }: Entry): void {
    if (children === 0 || !this.#node.alive || !this.#node.drawn(PanelTree)?.enabled) return;
    if (!this.#open.delete(key)) this.#open.add(key);
    // Each participant unfolds a shared tree for themselves.
    if (isReplica(this.#node)) this.#node.override(PanelTree, { open: [...this.#open] });
    else write(this.#node, PanelTree, 'open', [...this.#open]);
    this.#catchUp();
  }

  /** Several keys may come between two frames. */
  #catchUp(): void {
    const values = this.#node.alive && (this.isTree ? this.#node.drawn(PanelTree) : this.#node.drawn(PanelList));
    if (values) this.update(values);
  }

  /** Answers a key of ARIA's listbox and tree patterns, named for text that runs left to right. Returns whether it is one. */
  key(name: string): boolean {
    const { rows } = this;
    let from = this.#value;
    while (from && !rows.includes(from)) from = from.parent ?? undefined;
    const at = from ? rows.indexOf(from) : -1;
    const page = this.#values?.rows ?? 1;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    if (name in steps) this.choose(rows[clamp(at + steps[name as keyof typeof steps], 0, rows.length - 1)]);
    else if (!['ArrowRight', 'ArrowLeft', 'Enter'].includes(name)) return false;
    else if (!from) this.choose(rows[0]);
    else if (name === 'Enter') this.toggle(from);
    else if (from.children > 0 && this.isOpen(from) === (name === 'ArrowLeft')) this.toggle(from);
    else this.choose(name === 'ArrowLeft' ? from.parent : from.children > 0 ? rows[at + 1] : null);
    return true;
  }

  /** Goes to the next row that starts with some letters. A longer start may keep to the present row. */
  seek(start: string): void {
    const { rows } = this;
    const first = Math.max(this.chosen + (start.length > 1 ? 0 : 1), 0);
    const matches = ({ label }: Entry): boolean => label.toLowerCase().startsWith(start.toLowerCase());
    this.choose(rows.slice(first).find(matches) ?? rows.find(matches));
  }
}
