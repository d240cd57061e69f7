import type { ComponentValues } from '../core/component.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { GroupMaterial, Lod, Look } from '../scene/components.ts';
import type { Material } from '../scene/material.ts';
import { ownSector } from '../scene/sectors.ts';
import { Morph, Skin } from '../scene/skin.ts';

/** The fields of a `Look` of which the nearest that is given applies. */
export interface Marking {
  readonly xray: boolean;
  readonly outline: Vec3 | null;
  readonly outlineWidth: number;
  readonly edges: boolean;
  readonly isolate: boolean;
  readonly cuttable: boolean;
  readonly priority: number;
}

export const UNMARKED: Marking = {
  xray: false,
  outline: null,
  outlineWidth: 2,
  edges: false,
  isolate: false,
  cuttable: true,
  priority: 0,
};
const MARKS = Object.keys(UNMARKED) as (keyof Marking)[];

/** What flows down the tree. Immutable, so that a node that adds nothing shares its parent's. */
export interface Inherited {
  readonly shown: boolean;
  readonly tint: Vec3;
  readonly opacity: number;
  readonly wireframe: boolean;
  readonly marking: Marking;
  readonly material: Material | null;
  readonly override: boolean;
  readonly sector: Node | null;
  /** The node's own, which makes levels of its children. */
  readonly lod: ComponentValues<typeof Lod> | null;
  /** The top node of the innermost artist-made level, or 0. */
  readonly band: number;
  /** Whether any level that it is in is not the first. */
  readonly coarse: boolean;
  /** Whether the node has a `Skin` or a `Morph` of its own, which its children's meshes use too. */
  readonly deforms: boolean;
}

export const AT_ROOT: Inherited = {
  shown: true,
  tint: [1, 1, 1],
  opacity: 1,
  wireframe: false,
  marking: UNMARKED,
  material: null,
  override: false,
  sector: null,
  lod: null,
  band: 0,
  coarse: false,
  deforms: false,
};

/** `rank` is the node's place among its siblings, where those are levels. */
export function inherit(above: Inherited, node: Node, rank: number): Inherited {
  let result = node.drawnVisible ? above : { ...above, shown: false };
  const look = node.drawn(Look);
  if (look) {
    result = {
      ...result,
      tint: [above.tint[0] * look.tint[0], above.tint[1] * look.tint[1], above.tint[2] * look.tint[2]],
      opacity: above.opacity * look.opacity,
      wireframe: look.wireframe ?? above.wireframe,
    };
    for (const key of MARKS)
      if (look[key] !== null) result = { ...result, marking: { ...result.marking, [key]: look[key] } };
  }
  const group = node.drawn(GroupMaterial);
  if (group?.material && (group.override || !above.override)) result = { ...result, ...group };
  const sector = ownSector(node);
  if (sector !== undefined) result = { ...result, sector };
  if (above.lod) result = { ...result, band: node.index, coarse: above.coarse || rank > 0 };
  const lod = node.drawn(Lod) ?? null;
  if (lod !== above.lod) result = { ...result, lod };
  const deforms = Boolean(node.drawn(Skin) ?? node.drawn(Morph));
  if (deforms !== above.deforms) result = { ...result, deforms };
  return result;
}

export function sameInherited(a: Inherited, b: Inherited | undefined): boolean {
  if (!b || a.deforms || b.deforms) return false;
  if (a === b) return true;
  const sameLook = a.opacity === b.opacity && a.wireframe === b.wireframe && a.tint.every((v, i) => v === b.tint[i]);
  const sameLevel = a.lod === b.lod && a.band === b.band && a.coarse === b.coarse;
  return (
    sameLook &&
    sameLevel &&
    MARKS.every((key) => a.marking[key] === b.marking[key]) &&
    a.sector === b.sector &&
    a.shown === b.shown &&
    a.material === b.material &&
    a.override === b.override
  );
}
