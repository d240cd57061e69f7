import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { GroupMaterial, Look } from '../scene/components.ts';
import type { Material } from '../scene/material.ts';

/** What flows down the tree. Immutable, so that a node that adds nothing shares its parent's. */
export interface Inherited {
  readonly shown: boolean;
  readonly tint: Vec3;
  readonly opacity: number;
  readonly wireframe: boolean;
  readonly material: Material | null;
  readonly override: boolean;
}

export const AT_ROOT: Inherited = {
  shown: true,
  tint: [1, 1, 1],
  opacity: 1,
  wireframe: false,
  material: null,
  override: false,
};

export function inherit(above: Inherited, node: Node): Inherited {
  let result = node.drawnVisible ? above : { ...above, shown: false };
  const look = node.drawn(Look);
  if (look) {
    result = {
      ...result,
      tint: [above.tint[0] * look.tint[0], above.tint[1] * look.tint[1], above.tint[2] * look.tint[2]],
      opacity: above.opacity * look.opacity,
      wireframe: look.wireframe ?? above.wireframe,
    };
  }
  const group = node.drawn(GroupMaterial);
  if (group?.material && (group.override || !above.override)) result = { ...result, ...group };
  return result;
}

export function sameInherited(a: Inherited, b: Inherited | undefined): boolean {
  if (a === b || !b) return a === b;
  const sameLook = a.opacity === b.opacity && a.wireframe === b.wireframe && a.tint.every((v, i) => v === b.tint[i]);
  return sameLook && a.shown === b.shown && a.material === b.material && a.override === b.override;
}
