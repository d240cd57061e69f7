import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { living } from '../scene/placement.ts';
import { Emitter, type EmitterValues, ParticleEffect } from './components.ts';
import { MOST_DEPTH } from './limits.ts';
import { emittersOf } from './presets.ts';
import type { Layer } from './system.ts';

/** For each `Emitter` that is no sub-emitter, itself and all that emit from it. `lost` hears of those with no source. */
export function emitterLayers(world: World, lost: (node: Node) => void): Map<Node, Layer[]> {
  const valuesOf = (node: Node): EmitterValues => node.drawn(Emitter) as EmitterValues;
  const nodes = world.queryDrawn(Emitter);
  const below = new Map<Node | null, Node[]>();
  for (const node of nodes) {
    const { from } = valuesOf(node);
    if (!below.get(from)?.push(node)) below.set(from, [node]);
  }
  const unplaced = new Set(nodes);
  const add = (layers: Layer[], node: Node, parent: number | null, depth: number): Layer[] => {
    const index = layers.push({ node, values: valuesOf(node), parent }) - 1;
    unplaced.delete(node);
    if (depth < MOST_DEPTH) for (const child of below.get(node) ?? []) add(layers, child, index, depth + 1);
    return layers;
  };
  const systems = new Map((below.get(null) ?? []).map((root) => [root, add([], root, null, 0)]));
  for (const node of unplaced) if (living(valuesOf(node).from)) lost(node);
  return systems;
}

export function effectLayers(node: Node): Layer[] | undefined {
  const effect = node.drawn(ParticleEffect);
  return effect && emittersOf(effect).map(({ values, parent }) => ({ node, values, parent }));
}
