// Edits of the tree. Each is a plain write: call it inside `editor.edit`.
import { Box3, Matrix4, Vector3 } from 'three';
import { UNSAVED } from '../core/facts.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Presence } from '../net/components.ts';
import { raycast } from '../picking/raycast.ts';
import { PrefabInstance } from '../saving/components.ts';
import { Look } from '../scene/components.ts';
import { derived } from '../scene/land.ts';
import { boundsOf, measure } from '../scene/measure.ts';
import { isWithin } from '../scene/placement.ts';
import { sectorOf } from '../scene/sectors.ts';

/** Whether a node is the author's, and not a person, or something that the engine or the viewer has made. */
export function isAuthored(node: Node): boolean {
  return !node.facts.tags.includes(UNSAVED) && !derived.has(node) && !node.has(Presence);
}

/** Where new things go: under the world file that is open, if that is all there is. */
export function homeOf(world: World, among: readonly Node[] = world.roots): Node | null {
  const roots = among.filter(isAuthored);
  return roots.length === 1 && roots[0].get(PrefabInstance)?.prefab?.needs ? roots[0] : null;
}

/** Those that are not below another of them. */
export function topmost(nodes: readonly Node[]): Node[] {
  const all = new Set(nodes);
  return nodes.filter((node) => {
    let above = node.parent;
    while (above && !all.has(above)) above = above.parent;
    return !above;
  });
}

export function siblingsOf(node: Node): Node[] {
  return node.parent?.children ?? node.world.roots;
}

/** The world box round some nodes' meshes, or else round their origins. */
export function boxAround(nodes: readonly Node[], exact = false): Box3 {
  const box = new Box3();
  for (const node of nodes) {
    const bounds = exact ? measure(node).bounds : boundsOf(node);
    for (const corner of bounds ? [bounds.min, bounds.max] : [node.worldPosition])
      box.expandByPoint(new Vector3(...corner));
  }
  return box;
}

/** Moves a node by so much in the world, whatever its parent's pose. */
export function shift(node: Node, by: Vector3): void {
  const inwards = new Matrix4()
    .fromArray(node.parent?.worldMatrix ?? new Matrix4().elements)
    .setPosition(0, 0, 0)
    .invert();
  node.setPosition(
    ...by
      .clone()
      .applyMatrix4(inwards)
      .add(new Vector3(...node.position))
      .toArray(),
  );
}

/** Each stays where it is in the world, and they keep their order. */
export function reparent(nodes: readonly Node[], parent: Node | null, before?: Node): void {
  const tops = new Set(topmost(nodes));
  const inOrder = tops.size > 1 ? nodes[0].store.subtree(0).filter((node) => tops.has(node)) : tops;
  for (const node of inOrder) node.setParent(parent, { keepWorldPose: node.parent !== parent, before });
}

/** `name`, or that with a number if one of `taken` has it. */
export function freeName(name: string, taken: ReadonlySet<string>): string {
  const stem = name.replace(/ \d+$/, '');
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${stem} ${count}`;
  return free;
}

export function namesBelow(world: World, parent: Node | null): Set<string> {
  return new Set((parent?.children ?? world.roots).map(({ name }) => name));
}

/** Puts nodes under a new one, which stands at the middle of their foot, and returns that. */
export function group(nodes: readonly Node[]): Node {
  const tops = topmost(nodes);
  const [{ world }] = tops;
  let holder = tops[0];
  const holdsAll = (above: Node | null): boolean => !above || tops.every((node) => isWithin(node, above));
  while (!holdsAll(holder.parent)) holder = holder.parent as Node;
  const { parent } = holder;
  const made = world.spawn({ name: freeName('Group', namesBelow(world, parent)), parent });
  made.setParent(parent, { before: holder });
  shift(made, footOf(boxAround(tops)).sub(new Vector3(...made.worldPosition)));
  reparent(tops, made);
  return made;
}

/** Returns the copies, which stand where the originals do. */
export function duplicate(nodes: readonly Node[]): Node[] {
  const names = new Map<Node | null, Set<string>>();
  return topmost(nodes).map((node) => {
    const taken = names.get(node.parent) ?? namesBelow(node.world, node.parent);
    const copy = node.clone();
    if (node.name) copy.name = freeName(node.name, taken);
    names.set(node.parent, taken.add(copy.name));
    return copy;
  });
}

export function isolated(world: World): Node[] {
  return world.query(Look).filter((node) => node.get(Look)?.isolate);
}

/** Shows only these. With none, it shows everything again. */
export function isolate(world: World, nodes: readonly Node[]): void {
  for (const node of isolated(world)) {
    const values = node.set(Look, { isolate: null }).get(Look) ?? {};
    if (JSON.stringify(values) === JSON.stringify(Look.schema.defaults)) node.remove(Look);
  }
  for (const node of nodes) node.set(Look, { isolate: true });
}

export const footOf = (box: Box3): Vector3 => box.getCenter(new Vector3()).setY(box.min.y);

/** Puts the middle of a node's foot on a point of the world. */
export function standAt(node: Node, point: Vec3): void {
  shift(node, new Vector3(...point).sub(footOf(boxAround([node], true))));
}

/** Lowers a node onto the highest surface under its middle and its corners, or to height 0 where there is none. */
export function dropToFloor(node: Node): void {
  const box = boxAround([node], true);
  const [middle, size] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
  const options = { sector: sectorOf(node), portals: false, filter: (mesh: Node) => !isWithin(mesh, node) };
  const heights = [
    [0, 0],
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
  ].flatMap(([x, z]) => {
    const from: Vec3 = [middle.x + 0.45 * x * size.x, middle.y, middle.z + 0.45 * z * size.z];
    return raycast(node.world, from, [0, -1, 0], options)?.point[1] ?? [];
  });
  shift(node, new Vector3(0, (heights.length > 0 ? Math.max(...heights) : 0) - box.min.y, 0));
}

/** The gap between things that are spread out, as a share of their mean width. */
const GAP = 0.35;
const LONGEST_ROW = 6;

/** Stands nodes side by side, in rows about where they were. */
export function spreadOut(nodes: readonly Node[]): void {
  const tops = topmost(nodes);
  const foot = footOf(boxAround(tops, true));
  const items = tops.map((node) => ({ node, size: boxAround([node], true).getSize(new Vector3()) }));
  const gap = (GAP * items.reduce((sum, { size }) => sum + Math.max(size.x, size.z), 0)) / items.length;
  const across = Math.max(LONGEST_ROW, Math.ceil(Math.sqrt(items.length)));
  const rows = Array.from({ length: Math.ceil(items.length / across) }, (_, row) =>
    items.slice(row * across, (row + 1) * across),
  );
  const depths = rows.map((row) => Math.max(...row.map(({ size }) => size.z)) + gap);
  let z = foot.z - depths.reduce((sum, depth) => sum + depth, 0) / 2;
  for (const [index, row] of rows.entries()) {
    let x = foot.x - row.reduce((sum, { size }) => sum + size.x + gap, 0) / 2;
    for (const { node, size } of row) {
      standAt(node, [x + (size.x + gap) / 2, foot.y, z + depths[index] / 2]);
      x += size.x + gap;
    }
    z += depths[index];
  }
}
