// A world's nodes at one moment. Records are immutable, so this is references, and a copy of the local transforms.
import type { ComponentType } from '../core/component.ts';
import { type NodeFacts, UNSAVED } from '../core/facts.ts';
import { Change, type Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { Store } from '../core/store.ts';
import { LOCAL, PARENT } from '../kernels/layout.ts';
import { restOf } from '../saving/rest.ts';

/** Rows of the store in a page. An image shares with the one before it each page in which nothing has changed. */
export const PAGE = 128;
const RESHAPES = Change.Created | Change.Vacated | Change.Parent | Change.Tags;

export interface Page {
  readonly nodes: readonly (Node | undefined)[];
  readonly facts: readonly (NodeFacts | undefined)[];
  readonly serials: readonly number[];
  readonly locals: Float64Array;
  readonly components: Map<ComponentType, (object | undefined)[]>;
}

export interface Image {
  /** The rows of the saved nodes, parents first, each followed by its parent's. */
  readonly outline: Uint32Array;
  readonly pages: readonly Page[];
  /** About what it holds that the one before it does not. */
  readonly bytes: number;
}

export const isUnsaved = (node: Node): boolean => node.facts.tags.includes(UNSAVED);

export function outlineOf({ tree, nodes, size }: Store): Uint32Array {
  const outline = new Uint32Array(2 * size);
  let length = 0;
  for (let at = tree.following(0, 0), isSaved = true; at !== 0; at = tree.following(at, 0, isSaved)) {
    isSaved = !isUnsaved(nodes[at] as Node);
    if (!isSaved) continue;
    outline[length++] = at;
    outline[length++] = tree.link(at, PARENT);
  }
  return outline.subarray(0, length);
}

function pageAt(store: Store, number: number): Page {
  const nodes = store.nodes.slice(number * PAGE, (number + 1) * PAGE);
  const locals = store.tree.locals.data.slice(number * PAGE * LOCAL, (number * PAGE + nodes.length) * LOCAL);
  if (store.driver)
    for (let row = 0; row < nodes.length; row++) if (nodes[row]) locals.set(restOf(nodes[row] as Node), row * LOCAL);
  const [facts, serials] = [nodes.map((node) => node?.facts), nodes.map((node) => node?.serial ?? 0)];
  return { nodes, facts, serials, locals, components: new Map() };
}

function addComponents(store: Store, fresh: ReadonlyMap<number, Page>): void {
  const put = (type: ComponentType, { index }: Node, values: object | undefined): void => {
    const components = values && fresh.get(Math.floor(index / PAGE))?.components;
    if (!components) return;
    const column = components.get(type) ?? new Array<object | undefined>(PAGE);
    components.set(type, column);
    column[index % PAGE] = values;
  };
  for (const [type, byNode] of store.components) {
    if (byNode.size <= fresh.size * PAGE) byNode.forEach((values, node) => void put(type, node, values));
    else for (const { nodes } of fresh.values()) for (const node of nodes) if (node) put(type, node, byNode.get(node));
  }
}

/** With the image before it and all that has changed since, it costs only what has changed. */
export function imageOf(store: Store, since?: { image: Image; changes: Changes }): Image {
  const pages = [...(since?.image.pages ?? [])];
  const fresh = new Map<number, Page>();
  const renew = (number: number): void => {
    if (fresh.has(number)) return;
    pages[number] = pageAt(store, number);
    fresh.set(number, pages[number]);
  };
  for (let number = pages.length; number * PAGE < store.nodes.length; number++) renew(number);
  if (since) for (let i = 0; i < since.changes.count; i++) renew(Math.floor(since.changes.indices[i] / PAGE));
  addComponents(store, fresh);
  const kept = since && !(since.changes.anyBits & RESHAPES) ? since.image.outline : undefined;
  const outline = kept ?? outlineOf(store);
  let bytes = 8 * pages.length + (kept ? 0 : outline.byteLength);
  for (const { nodes, components } of fresh.values())
    bytes += 8 * (nodes.length * (LOCAL + 3) + PAGE * components.size);
  return { outline, pages, bytes };
}
