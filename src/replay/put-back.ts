// Makes a world's saved nodes as an image has them, writing only what differs.
import { Animator } from '../animation/animator.ts';
import type { Asset } from '../core/asset.ts';
import type { ComponentType } from '../core/component.ts';
import type { NodeFacts } from '../core/facts.ts';
import { Change } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { Store } from '../core/store.ts';
import { FIRST_CHILD, LOCAL, NEXT, PARENT, POSITION, ROTATION, SCALE } from '../kernels/layout.ts';
import { restOf } from '../saving/rest.ts';
import { type Image, isUnsaved, outlineOf, PAGE, type Page } from './image.ts';

interface Was {
  readonly parent: Node | null;
  readonly page: Page;
  readonly row: number;
}

/** Parents first. */
type Cast = ReadonlyMap<Node, Was>;

const PARTS = [
  [Change.Position, POSITION, ROTATION],
  [Change.Rotation, ROTATION, SCALE],
  [Change.Scale, SCALE, LOCAL],
] as const;

function castOf({ outline, pages }: Image): Cast {
  const nodeAt = (index: number): Node | undefined => pages[Math.floor(index / PAGE)].nodes[index % PAGE];
  const cast = new Map<Node, Was>();
  for (let at = 0; at < outline.length; at += 2) {
    const node = nodeAt(outline[at]) as Node;
    // A headset takes a scene's camera for its own in this way.
    if (node.alive && isUnsaved(node)) continue;
    const page = pages[Math.floor(outline[at] / PAGE)];
    cast.set(node, { parent: nodeAt(outline[at + 1]) ?? null, page, row: outline[at] % PAGE });
  }
  return cast;
}

function destroyNewcomers(store: Store, image: Image, cast: Cast): void {
  const outline = outlineOf(store);
  const strangers: Node[] = [];
  for (let at = 0; at < outline.length; at += 2)
    if (!cast.has(store.nodes[outline[at]] as Node)) strangers.push(store.nodes[outline[at]] as Node);
  // What moves leaves first, so that it neither goes with its present parent nor ends up below itself.
  for (const [node, { parent }] of cast)
    if (node.alive && node.parent && node.parent !== parent) store.move(node, null, null);
  if (strangers.length === 0) return;
  // What someone was carrying then was not saved, but is no newcomer.
  const existed = new Set(image.pages.flatMap(({ nodes }) => nodes));
  for (const node of strangers) if (node.alive && !existed.has(node)) store.destroy(node);
}

function placeAll(store: Store, cast: Cast): void {
  const { tree, nodes } = store;
  const latestChild = new Map<Node | null, Node>();
  for (const [node, { parent }] of cast) {
    const [above, previous] = [parent?.index ?? 0, latestChild.get(parent)];
    let next = nodes[previous ? tree.link(previous.index, NEXT) : tree.link(above, FIRST_CHILD)];
    while (next && !cast.has(next)) next = nodes[tree.link(next.index, NEXT)];
    if (!node.alive) {
      store.byId.get(node.id)?.destroy();
      store.insert(node, parent, next ?? null);
    } else if (next !== node || tree.link(node.index, PARENT) !== above) store.move(node, parent, next ?? null);
    latestChild.set(parent, node);
  }
}

function putLocal(node: Node, { page: { locals }, row }: Was): void {
  const [now, from] = [restOf(node), row * LOCAL];
  let bits = 0;
  for (const [bit, first, end] of PARTS)
    for (let at = first; at < end; at++) if (!Object.is(now[at], locals[from + at])) bits |= bit;
  if (bits === 0) return;
  const { store } = node;
  // A clip that drives it would otherwise keep the old transform as the one at rest.
  store.driver?.leaving(node);
  const at = store.editLocal(node, bits);
  store.tree.locals.data.set(locals.subarray(from, from + LOCAL), at);
}

function putComponents(store: Store, cast: Cast, isDue: (type: ComponentType, node: Node) => boolean): void {
  for (const [type, byNode] of store.components) {
    for (const node of byNode.keys()) {
      const was = cast.get(node);
      if (was && !was.page.components.get(type)?.[was.row] && isDue(type, node))
        store.setComponent(node, type, undefined);
    }
  }
  for (const [node, { page, row }] of cast)
    for (const [type, column] of page.components)
      if (column[row] && isDue(type, node)) store.setComponent(node, type, column[row]);
}

/** Those that only unsaved nodes use are left alone, as those nodes are. */
function putAssets(cast: Cast, assets: ReadonlyMap<Asset, object>): void {
  const edited = [...assets].filter(([asset, values]) => asset.values !== values);
  if (edited.length === 0) return;
  const used = new Set<Asset>();
  const use = (asset: Asset): void => {
    if (used.has(asset)) return;
    used.add(asset);
    asset.schema.forEachAsset(assets.get(asset) ?? asset.values, use);
  };
  for (const { page, row } of cast.values())
    for (const [{ schema }, column] of page.components) if (column[row]) schema.forEachAsset(column[row], use);
  for (const [asset, values] of edited) if (used.has(asset)) asset.replace(values);
}

/** Components of the types in `keep` stay as they are now. */
export function putBack(
  store: Store,
  image: Image,
  assets: ReadonlyMap<Asset, object>,
  keep: readonly ComponentType[],
): void {
  const cast = castOf(image);
  destroyNewcomers(store, image, cast);
  placeAll(store, cast);
  for (const [node, was] of cast) {
    const facts = was.page.facts[was.row] as NodeFacts;
    node.serial = was.page.serials[was.row];
    if (node.facts !== facts) store.setFacts(node, facts);
    putLocal(node, was);
  }
  // Clips start and end first: one that ends puts back the fields that it found, and one that starts takes note of them.
  putComponents(store, cast, (type, node) => type === Animator || (!keep.includes(type) && !node.has(type)));
  store.driver?.sync();
  putComponents(store, cast, (type) => !keep.includes(type));
  putAssets(cast, assets);
}
