import type { Material } from '../scene/material.ts';

/** What the kernels know of a slot. One with none is hidden, broken or empty, and is not in the index. */
export const SlotFlag = {
  Drawn: 1,
  CastsShadow: 2,
  ReceivesShadow: 4,
  /** It is not one of the coarser levels that an artist made. */
  Queried: 8,
  Occludes: 16,
  TwoSided: 32,
  /** It is never merged with its neighbours. */
  Unmerged: 64,
  /** It is drawn beyond its box, as points are. */
  Overhangs: 128,
} as const;

/** How a material's surfaces hide others. The default material is solid from both sides. */
export function solidityOf(material: Material | null): number {
  if (!material) return SlotFlag.Occludes | SlotFlag.TwoSided;
  const { alphaMode, opacity, opacityMap, transmission, doubleSided } = material.values;
  const opaque = alphaMode === 'opaque' || (alphaMode === 'auto' && opacity === 1 && opacityMap === null);
  return opaque && transmission === 0 ? SlotFlag.Occludes | (doubleSided ? SlotFlag.TwoSided : 0) : 0;
}

/** A hash of how a slot is coloured, of which a byte is kept. */
export function paintOf(material: Material | null, tint: readonly number[]): number {
  const [red, green, blue] = material?.values.color ?? [0, 0, 0];
  return 1e4 * (red * tint[0] + Math.SQRT2 * green * tint[1] + Math.PI * blue * tint[2]);
}
