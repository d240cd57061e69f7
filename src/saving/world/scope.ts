import { UNSAVED } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import type { UnitsAndUp } from '../../files/frame.ts';
import { ModelInstance } from '../../files/model.ts';
import { PrefabInstance } from '../components.ts';
import { type Baseline, baselineOfModel } from './baseline.ts';
import type { Placeable } from './library.ts';

/** A model or a prefab, with the nodes that stand for its baseline's: undefined where one is gone. */
export interface Instance extends UnitsAndUp {
  readonly root: Node;
  readonly file: Placeable;
  readonly baseline: Baseline;
  readonly members: readonly (Node | undefined)[];
}

/** On and below `top`, or in the whole world, parents first, leaving out what is tagged as unsaved. */
export function savedNodes(world: World, top: Node | undefined): Node[] {
  const { tree, nodes } = world.store;
  const start = top?.index ?? 0;
  const found: Node[] = [];
  for (let at = start || tree.following(0, 0); at !== 0; ) {
    const node = nodes[at] as Node;
    const isSaved = node === top || !node.facts.tags.includes(UNSAVED);
    if (isSaved) found.push(node);
    at = tree.following(at, start, isSaved);
  }
  return found;
}

/** The nodes that a file is to hold: which of them are parts of other files, and the id that each has in it. */
export class Scope {
  readonly nodes: readonly Node[];
  readonly instances: Instance[] = [];
  /** Loaded world files whose nodes are written out, in place of a reference. */
  readonly opened: ReadonlySet<Node>;
  /** By a node's index. The root of an instance is its member 0. */
  readonly #instanceOf: (Instance | undefined)[];
  readonly #memberOf: Int32Array;
  readonly #within: Uint8Array;
  readonly #prefix: string | undefined;
  readonly #firstSteps = new Set<string>();

  /** The ids below `base` lose its own, as they were in its file. */
  constructor(world: World, nodes: readonly Node[], opened: ReadonlySet<Node>, base: Node | undefined) {
    const { end } = world.store.tree;
    this.nodes = nodes;
    this.opened = opened;
    this.#instanceOf = new Array(end).fill(undefined);
    this.#memberOf = new Int32Array(end).fill(-1);
    this.#within = new Uint8Array(end);
    this.#prefix = base && `${base.id}/`;
    for (const node of nodes) this.#within[node.index] = 1;
    for (const { id } of base ? nodes : [])
      if (id.startsWith(this.#prefix as string)) this.#firstSteps.add(firstStep(id.slice(this.#prefix?.length)));
    const roots = nodes.filter((node) => !opened.has(node) && (node.has(ModelInstance) || node.has(PrefabInstance)));
    // An instance inside a prefab has the longer id, wherever it has been moved, and is just some of its parts.
    const ranks = new Map(roots.map((root, rank) => [root, rank]));
    for (const root of roots.sort((a, b) => a.id.length - b.id.length)) if (this.memberOf(root) < 0) this.#claim(root);
    this.instances.sort((a, b) => (ranks.get(a.root) as number) - (ranks.get(b.root) as number));
  }

  #claim(root: Node): void {
    const [asPrefab, asModel] = [root.get(PrefabInstance), root.get(ModelInstance)];
    const model = asModel?.model?.origin && asModel.model;
    const file = asPrefab?.prefab ?? model;
    const placing = asPrefab?.prefab ? asPrefab : asModel;
    const baseline =
      placing && (asPrefab?.prefab ? asPrefab.prefab.baseline(placing) : model && baselineOfModel(model, placing));
    if (!file || !baseline) return;
    const members: (Node | undefined)[] = [];
    const instance = { root, file, baseline, members, units: placing.units, up: placing.up };
    const { id, world } = root;
    for (let index = 0; index < baseline.size; index++) {
      const node = index === 0 ? root : world.byId(`${id}/${baseline.pathOf(index)}`);
      const isMember = node !== undefined && this.has(node) && this.memberOf(node) < 0;
      members.push(isMember ? node : undefined);
      if (!isMember) continue;
      this.#instanceOf[node.index] = instance;
      this.#memberOf[node.index] = index;
    }
    this.instances.push(instance);
  }

  has(node: Node): boolean {
    return this.#within[node.index] === 1;
  }

  instanceOf(node: Node): Instance | undefined {
    return this.#instanceOf[node.index];
  }

  /** Its place in its instance's baseline, or -1. */
  memberOf(node: Node): number {
    return this.#memberOf[node.index];
  }

  keyOf({ id }: Node): string {
    const prefix = this.#prefix;
    if (prefix === undefined) return id;
    if (id.startsWith(prefix)) return id.slice(prefix.length);
    // A node made since the load may have an id that the file has from an earlier run.
    const step = firstStep(id);
    let free = step;
    for (let count = 1; this.#firstSteps.has(free); count++) free = `${step}#${count}`;
    return free + id.slice(step.length);
  }
}

function firstStep(id: string): string {
  return id.split('/', 1)[0];
}
