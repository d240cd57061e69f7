import type { Node } from '../../core/node.ts';

/** What a display needs to know to spare its user's stomach. */
export interface Comfort {
  /** How dark a teleport has made all, from 0 to 1. */
  fade: number;
  /** Rises with each teleport and snap turn, neither of which is motion. */
  jumps: number;
  /** Set by a headset, which darkens its own picture, and whose wearer no mouse should turn. */
  worn: boolean;
}

const byRig = new WeakMap<Node, Comfort>();

export function comfortOf(rig: Node): Comfort {
  const comfort = byRig.get(rig) ?? { fade: 0, jumps: 0, worn: false };
  byRig.set(rig, comfort);
  return comfort;
}
