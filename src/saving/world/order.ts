// Queries list nodes in the order of their making, which decides the first camera, the latest environment, and the
// order in which systems draw random numbers. A file's nodes count as made in the order of the tree, unless it says otherwise.
import { field, type Json } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { Camera, Environment } from '../../scene/components.ts';
import { arrayAt, stringAt } from './json.ts';

const count = field.number({ min: 1, integer: true });

/** `nodes` are in the order of the tree. Unless `whole`, only the order that can be seen in a still world is kept. */
export function writeOrder(nodes: readonly Node[], whole: boolean, keyOf: (node: Node) => string): Json[] | undefined {
  const isSorted = (some: readonly Node[]): boolean =>
    some.every((node, i) => i === 0 || some[i - 1].serial < node.serial);
  const groups = whole
    ? [nodes]
    : [nodes.filter((node) => node.has(Camera)), nodes.filter((node) => node.has(Environment))];
  if (groups.every(isSorted)) return undefined;
  const places = new Map(nodes.map((node, index) => [node, index]));
  const runs: [Node, number][] = [];
  for (const node of [...new Set(groups.flat())].sort((a, b) => a.serial - b.serial)) {
    const run = runs.at(-1);
    if (run && nodes[(places.get(run[0]) as number) + run[1]] === node) run[1]++;
    else runs.push([node, 1]);
  }
  return runs.map(([first, length]) => (length === 1 ? keyOf(first) : [keyOf(first), length]));
}

/** What the file lists counts as made last. An id that no longer exists is passed over. */
export function applyOrder(
  json: Json | undefined,
  nodes: readonly Node[],
  find: (key: string) => Node | undefined,
): void {
  const runs = arrayAt(json, 'order');
  const places = new Map<Node | undefined, number>(runs.length > 0 ? nodes.map((node, index) => [node, index]) : []);
  const listed = new Set<Node>();
  for (const [index, run] of runs.entries()) {
    const [key, length] = Array.isArray(run) ? run : [run, 1];
    const start = places.get(find(stringAt(key, `order[${index}]`))) ?? nodes.length;
    const end = Math.min(start + count.parse(length, `order[${index}][1]`), nodes.length);
    for (let at = start; at < end && !listed.has(nodes[at]); at++) listed.add(nodes[at]);
  }
  nodes[0]?.world.renumber(listed.size > 0 ? [...nodes.filter((node) => !listed.has(node)), ...listed] : nodes);
}
