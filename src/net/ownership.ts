import type { ComponentValues } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { ownerOf as nearestWith } from '../scene/placement.ts';
import { Held, Ownable, RoomSettings } from './components.ts';

/** The id of the participant who owns a node, by the nearest `Ownable` on or above it. Empty if nobody does. */
export function ownerOf(node: Node): string {
  return nearestWith(node, Ownable)?.get(Ownable)?.owner ?? '';
}

/** Likewise, of the one who is moving it. */
export function holderOf(node: Node): string {
  return nearestWith(node, Held)?.get(Held)?.by ?? '';
}

/** With an empty id, nobody holds it. */
export function setHolder(node: Node, by: string): void {
  if (by) node.set(Held, { by });
  else node.remove(Held);
  node.store.handOver(node);
}

export function settingsOf(world: World): ComponentValues<typeof RoomSettings> {
  const any = world.store.components.get(RoomSettings)?.size;
  return (any && world.query(RoomSettings).at(-1)?.get(RoomSettings)) || RoomSettings.schema.defaults;
}
