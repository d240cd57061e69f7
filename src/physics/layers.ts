import type { Node } from '../core/node.ts';
import { changedKeys } from '../core/schema.ts';
import { Unfit } from './faults.ts';
import type { Jolt, JoltApi } from './jolt/runtime.ts';

/** A `character` is the body that others meet, and a `walker` or a `wheel` is what looks for the ground. */
export type Role = 'static' | 'moving' | 'cloth' | 'character' | 'trigger' | 'barrier' | 'walker' | 'wheel';

export interface Filter {
  readonly groups: readonly string[];
  readonly collidesWith: readonly string[];
  readonly ignores: readonly string[];
}

export const NO_FILTER: Filter = { groups: [], collidesWith: [], ignores: [] };

export interface Layer extends Filter {
  readonly number: number;
  readonly sector: Node | null;
  readonly role: Role;
  readonly key: string;
  /** That of a body whose parts differ. It meets every group, and the listener then asks each part's own layer. */
  readonly mixed: boolean;
  users: number;
}

const MOST_LAYERS = 4096;

const MEETS: Record<Role, readonly Role[]> = {
  static: ['moving', 'cloth', 'walker', 'wheel'],
  moving: ['static', 'moving', 'cloth', 'character', 'trigger', 'walker', 'wheel'],
  // It gives way to a character's body, so the character must not stop at it.
  cloth: ['static', 'moving', 'character'],
  character: ['moving', 'cloth', 'trigger', 'walker'],
  trigger: ['moving', 'character'],
  barrier: ['walker'],
  wheel: ['static', 'moving'],
  walker: ['static', 'moving', 'character', 'barrier'],
};

export function accepts({ collidesWith, ignores }: Omit<Filter, 'groups'>, { groups }: Filter): boolean {
  const isIn = (list: readonly string[]): boolean => groups.some((group) => list.includes(group));
  return (collidesWith.length === 0 || isIn(collidesWith)) && !isIn(ignores);
}

export function sameFilter(a: Filter, b: Filter): boolean {
  return a === b || changedKeys(a, b).every((key) => !(key in NO_FILTER));
}

/** Gives each combination of sector, role and groups one of Jolt's layers, so that all filtering is a look-up in its table. */
export class Layers {
  readonly pairs: Jolt.ObjectLayerPairFilterTable;
  /** Even layers go in the tree of what stays put, and odd ones in the other. */
  readonly trees: Jolt.BroadPhaseLayerInterfaceTable;
  readonly #byKey = new Map<string, Layer>();
  readonly #byNumber: (Layer | undefined)[] = [];

  constructor(api: JoltApi) {
    this.pairs = new api.ObjectLayerPairFilterTable(MOST_LAYERS);
    this.trees = new api.BroadPhaseLayerInterfaceTable(MOST_LAYERS, 2);
    const trees = [new api.BroadPhaseLayer(0), new api.BroadPhaseLayer(1)];
    for (let number = 0; number < MOST_LAYERS; number++)
      this.trees.MapObjectToBroadPhaseLayer(number, trees[number % 2]);
  }

  /** A null filter gives a mixed layer. */
  acquire(sector: Node | null, role: Role, filter: Filter | null): Layer {
    const { groups, collidesWith, ignores } = filter ?? NO_FILTER;
    const mixed = filter === null;
    const key = JSON.stringify([sector?.serial, role, mixed, groups, collidesWith, ignores]);
    const layer = this.#byKey.get(key) ?? this.#add({ key, sector, role, mixed, groups, collidesWith, ignores });
    layer.users++;
    return layer;
  }

  release(layer: Layer): void {
    if (--layer.users > 0) return;
    this.#byKey.delete(layer.key);
    this.#byNumber[layer.number] = undefined;
  }

  #add(description: Omit<Layer, 'number' | 'users'>): Layer {
    let number = description.role === 'static' || description.role === 'barrier' ? 0 : 1;
    while (this.#byNumber[number]) number += 2;
    if (number >= MOST_LAYERS)
      throw new Unfit(
        `there are ${MOST_LAYERS / 2} combinations of sectors and collision groups already`,
        'physics-limit',
      );
    const layer = { ...description, number, users: 0 };
    this.#byKey.set(layer.key, layer);
    this.#byNumber[number] = layer;
    for (const other of this.#byKey.values()) {
      const meets = layer.sector === other.sector && MEETS[layer.role].includes(other.role);
      if (meets && (layer.mixed || other.mixed || (accepts(layer, other) && accepts(other, layer))))
        this.pairs.EnableCollision(number, other.number);
      else this.pairs.DisableCollision(number, other.number);
    }
    return layer;
  }
}
