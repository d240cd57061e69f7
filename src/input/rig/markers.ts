import { UNSAVED } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import type { Geometry } from '../../geometry/geometry.ts';
import { Walkable } from '../../physics/components/index.ts';
import { intangibles } from '../../picking/scope.ts';
import { Look, Mesh } from '../../scene/components.ts';
import type { Material } from '../../scene/material.ts';

/** A node for things that only show the user what they are doing. Nothing below it is saved or solid. */
export function spawnMarkers(world: World, name: string, parent: Node | null = null): Node {
  return world.spawn({ name, parent, tags: [UNSAVED] }, Walkable({ enabled: false }));
}

/** A mesh that casts no shadow, and that no ray or query finds. */
export function spawnMarker(parent: Node, geometry: Geometry, material: Material, name = ''): Node {
  const node = parent.world.spawn({ name, parent }, Mesh({ geometry, material, castShadow: false }));
  intangibles.add(node);
  return node;
}

/** These two write only a change, which spares the journal. */
export function show(node: Node, visible: boolean): void {
  if (node.visible !== visible) node.visible = visible;
}

const tints = new WeakMap<Node, string>();

export function tint(node: Node, color: string): void {
  if (tints.get(node) !== color) node.set(Look, { tint: color });
  tints.set(node, color);
}
