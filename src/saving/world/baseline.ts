import type { ComponentType } from '../../core/component.ts';
import type { NodeFacts } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import { World } from '../../core/world.ts';
import type { UnitsAndUp } from '../../files/frame.ts';
import type { Model } from '../../files/model.ts';
import { remember } from '../../files/remember.ts';
import { spawnModel } from '../../files/spawn.ts';
import { LOCAL } from '../../kernels/layout.ts';
import { restOf } from '../rest.ts';

/** An instance of a file as it stood when it was made. Overrides are what another instance differs from it by. */
export class Baseline {
  /** The clock's time then, if its instants count from that. */
  readonly time: number | undefined;
  readonly rootId: string;
  /** Each list has the root and then its parts, parents first. */
  readonly facts: readonly NodeFacts[];
  readonly parents: readonly number[];
  readonly components = new Map<ComponentType, (object | undefined)[]>();
  readonly #locals: Float64Array;
  readonly #ids: readonly string[];

  constructor(root: Node, time?: number) {
    const { store } = root;
    const nodes = store.subtree(root.index);
    const line: number[] = [];
    this.time = time;
    this.rootId = root.id;
    this.#ids = nodes.map(({ id }) => id);
    this.facts = nodes.map(({ facts }) => facts);
    this.#locals = new Float64Array(nodes.length * LOCAL);
    this.parents = nodes.map((node, index) => {
      this.#locals.set(restOf(node), index * LOCAL);
      while (line.length > 0 && nodes[line[line.length - 1]] !== node.parent) line.pop();
      return line[line.push(index) - 2] ?? -1;
    });
    for (const [type, byNode] of store.components) {
      const column = nodes.map((node) => byNode.get(node));
      if (column.some(Boolean)) this.components.set(type, column);
    }
  }

  get size(): number {
    return this.facts.length;
  }

  /** A part's id, less the root's and the slash after it. */
  pathOf(index: number): string {
    return this.#ids[index].slice(this.rootId.length + 1);
  }

  localOf(index: number): Float64Array {
    return this.#locals.subarray(index * LOCAL, (index + 1) * LOCAL);
  }

  get<Values extends object>(type: ComponentType<Values>, index: number): Values | undefined {
    return this.components.get(type)?.[index] as Values | undefined;
  }
}

export function placingKey({ units, up }: UnitsAndUp): string {
  return `${units} ${up}`;
}

export const AS_STATED: UnitsAndUp = { units: 'auto', up: 'auto' };

const ofModels = new WeakMap<Model, Map<string, Baseline>>();
/** A world has a WebAssembly memory, too dear to make for each model, and too large to keep for ever. */
let scratch: WeakRef<World> | undefined;

/** Made on first need, so that a plain load pays nothing for it: from `fresh`, an untouched instance, or in a world apart. */
export function baselineOfModel(model: Model, { units, up }: UnitsAndUp, fresh?: Node): Baseline {
  const known = ofModels.get(model) ?? new Map<string, Baseline>();
  ofModels.set(model, known);
  return remember(known, placingKey({ units, up }), () => {
    if (fresh) return new Baseline(fresh);
    const world = scratch?.deref() ?? new World();
    scratch = new WeakRef(world);
    const root = spawnModel(world, model, { id: 'root', name: '', parent: null, units, up });
    const baseline = new Baseline(root);
    root.destroy();
    return baseline;
  });
}
