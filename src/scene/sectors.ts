import type { Node } from '../core/node.ts';
import { InSector, Sector } from './components.ts';

/** The sector that a node itself names: null for the default one, and undefined if it leaves that to its parent. */
export function ownSector(node: Node): Node | null | undefined {
  return node.drawn(Sector) ? node : node.drawn(InSector)?.sector;
}

/** The node with a `Sector` whose space this node is in, or null for the default sector. */
export function sectorOf(node: Node): Node | null {
  for (let at: Node | null = node; at; at = at.parent) {
    const sector = ownSector(at);
    if (sector !== undefined) return sector;
  }
  return null;
}
