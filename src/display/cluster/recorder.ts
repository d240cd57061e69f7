import type { ComponentType } from '../../core/component.ts';
import { Change, type Changes, type Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { SCALE } from '../../kernels/layout.ts';
import { type Marks, MOTION, marksOn, type NodeRecord, recordsOf, SHARED_BITS } from '../../net/patch.ts';
import { type Naming, writeFields } from '../../net/values.ts';
import { restOf } from '../../saving/rest.ts';
import { Displacements } from './displacements.ts';
import type { DrawnPatch } from './protocol.ts';

type Overridden = Iterable<readonly [ComponentType, Iterable<Node>]>;

/** Turns what is written to a world, private overrides too, into patches. The caller sees to assets. */
export class Recorder {
  readonly #world: World;
  readonly #nodes: Cursor;
  readonly #assets: Cursor;
  readonly #displacements: Displacements;
  readonly #overridden = new Map<ComponentType, Set<Node>>();

  /** It starts from the world as it is, and leaves out what is written under `origin`. */
  constructor(world: World, origin?: string) {
    this.#world = world;
    this.#displacements = new Displacements(world.store);
    this.#nodes = world.cursor({ origin });
    this.#assets = world.cursor({ origin, drawn: true });
    this.#nodes.take();
    this.#assets.take();
  }

  noteOverride(node: Node, type: ComponentType): void {
    this.#overridden.set(type, (this.#overridden.get(type) ?? new Set()).add(node));
  }

  /** What has become of the assets that are drawn, since the last call. */
  takeAssets(): Pick<Changes, 'addedAssets' | 'editedAssets' | 'releasedAssets'> {
    return this.#assets.take();
  }

  /** With `packed`, poses go by handle, in arrays, with those that are only drawn. */
  take(naming: Naming, packed: boolean): DrawnPatch {
    const changes = this.#nodes.take();
    const [marks, moved] = sort(changes, packed);
    const overrides = this.#overrides(this.#overridden, naming);
    this.#overridden.clear();
    const patch = { gone: [...changes.removed], nodes: this.#records(marks, naming), overrides };
    if (!packed) return patch;
    const turned = [...marks].flatMap(([node, { bits }]) => (bits & MOTION ? node : []));
    return { ...patch, ...posesOf(moved), ...this.#displacements.take([...moved, ...turned]) };
  }

  /** The whole world. Call it just after `take`. */
  whole(naming: Naming): DrawnPatch {
    const { store } = this.#world;
    const nodes = store.subtree(0);
    const overridden = [...store.overrides.byType].map(([type, byNode]) => [type, byNode.keys()] as const);
    return {
      nodes: this.#records(new Map(nodes.map((node) => [node, { bits: Change.Created }])), naming),
      overrides: this.#overrides(overridden, naming),
      ...this.#displacements.of(nodes.filter((node) => this.#displacements.has(node))),
    };
  }

  #records(marks: ReadonlyMap<Node, Marks>, naming: Naming): NodeRecord[] {
    const records = recordsOf(marks, naming, 'all');
    for (const record of records) if (record.handle !== undefined) record.handle = this.#world.byId(record.id)?.index;
    return records;
  }

  #overrides(overridden: Overridden, naming: Naming): Required<DrawnPatch>['overrides'] {
    const { overrides } = this.#world.store;
    const list: Required<DrawnPatch>['overrides'] = [];
    for (const [type, nodes] of overridden) {
      for (const node of nodes) {
        const values = overrides.get(node, type);
        const plain = values ? writeFields(type.schema.fields, values, Object.keys(values), naming) : null;
        if (node.alive) list.push([node.id, type.schema.name, plain]);
      }
    }
    return list;
  }
}

function sort(changes: Changes, packed: boolean): [Map<Node, Marks>, Node[]] {
  const [marks, moved] = [new Map<Node, Marks>(), [] as Node[]];
  changes.forEachNode((node, bits) => {
    if (!(bits & SHARED_BITS)) return;
    if (packed && !(bits & SHARED_BITS & ~MOTION)) moved.push(node);
    else marks.set(node, marksOn(changes, node));
  });
  return [marks, moved];
}

function posesOf(nodes: readonly Node[]): DrawnPatch {
  if (nodes.length === 0) return {};
  const [moved, poses] = [new Uint32Array(nodes.length), new Float64Array(SCALE * nodes.length)];
  for (let i = 0; i < nodes.length; i++) {
    const local = restOf(nodes[i]);
    moved[i] = nodes[i].index;
    for (let k = 0; k < SCALE; k++) poses[i * SCALE + k] = local[k];
  }
  return { moved, poses };
}
