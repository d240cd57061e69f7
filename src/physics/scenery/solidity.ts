import { Agent } from '../../agents/components.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { ModelInstance, SharedModel } from '../../files/model.ts';
import { Presence } from '../../net/components.ts';
import { Camera, Mesh } from '../../scene/components.ts';
import { derived, lands, placedLands, placedStands } from '../../scene/land.ts';
import { Body, Collider, MOVERS, Walkable } from '../components/index.ts';
import { bodyAbove } from '../fit.ts';

/** What a mesh with no collider stops: everything, only characters, or nothing. They are the roles of its bodies. */
export type Solidity = 'static' | 'barrier' | null;

/** Says which meshes are scenery. Make a new one when the world's structure changes. */
export class Solidities {
  readonly #world: World;
  readonly #known = new WeakMap<Node, Solidity>();
  /** By their roots, the models that have physics of their own. */
  readonly #authored = new Map<Node, Solidity>();
  /** Whether any mesh may stop bodies. */
  readonly stopsBodies: boolean;

  constructor(world: World) {
    const models = [...world.query(ModelInstance), ...world.query(SharedModel)];
    this.#world = world;
    for (const node of models.length > 0 ? [...world.query(Body), ...world.query(Collider)] : []) {
      const isGround =
        (node.get(Collider)?.role ?? 'solid') === 'solid' &&
        (bodyAbove(node)?.get(Body)?.type ?? 'static') === 'static';
      const model = modelAbove(node);
      if (model && this.#authored.get(model) !== null) this.#authored.set(model, isGround ? null : 'barrier');
    }
    const isPlain = (model: Node): boolean => !this.#authored.has(model) && this.#find(model) === 'static';
    this.stopsBodies =
      placedLands(world).length + placedStands(world).length > 0 ||
      models.some(isPlain) ||
      world.query(Walkable).some((node) => node.get(Walkable)?.enabled);
  }

  of(node: Node): Solidity {
    let solidity = this.#known.get(node);
    if (solidity === undefined) {
      if (lands.get(node.store)?.of(node)) return this.isGround(node) ? 'static' : null;
      const geometry = this.#world.store.components.get(Mesh)?.has(node) ? node.get(Mesh)?.geometry : null;
      solidity =
        geometry?.triangleCount && !geometry.values.joints && !node.has(Collider) && !derived.has(node)
          ? this.#find(node)
          : null;
      this.#known.set(node, solidity);
    }
    return solidity;
  }

  /** Terrain and trunks stop everything, unless the nearest `Walkable` says otherwise. */
  isGround(node: Node | null): boolean {
    return !node || (node.get(Walkable)?.enabled ?? this.isGround(node.parent));
  }

  #find(node: Node): Solidity {
    let said: boolean | undefined;
    for (let at: Node | null = node; at; at = at.parent) {
      const holder = at;
      if (MOVERS.some((type) => holder.has(type)) || at.has(Camera) || at.has(Presence) || at.has(Agent)) return null;
      said ??= at.get(Walkable)?.enabled ?? (at.get(Collider)?.role === 'solid' ? false : undefined);
    }
    if (said !== undefined) return said ? 'static' : null;
    const model = modelAbove(node);
    if (!model) return 'barrier';
    return this.#authored.has(model) ? (this.#authored.get(model) as Solidity) : 'static';
  }
}

export function modelAbove(node: Node): Node | null {
  let at: Node | null = node;
  while (at && !at.has(ModelInstance) && !at.has(SharedModel)) at = at.parent;
  return at;
}
