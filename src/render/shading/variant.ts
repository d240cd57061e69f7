import type { AttributeName, Topology } from '../../geometry/geometry.ts';
import type { MapName, MaterialValues } from '../../scene/material.ts';

/** The optional parts of the lighting model. What is off costs nothing. */
export type Lobes = Record<
  'specular' | 'clearcoat' | 'sheen' | 'transmission' | 'dispersion' | 'iridescence' | 'anisotropy',
  boolean
> & {
  /** Absent unless the material has something that glTF does not. */
  readonly more?: More;
};

export interface More {
  readonly subsurface: boolean;
  readonly parallaxShadows: boolean;
  readonly triplanar: MaterialValues['triplanar'];
  readonly layers: readonly Pick<MaterialValues['layers'][number], 'mask' | 'channel'>[];
  readonly shader: string;
}

export const LAYER_MAPS = ['maskMap', 'colorMap', 'normalMap', 'roughnessMap'] as const;
/** A material's own map, or one of a layer's. */
export type AnyMap = MapName | `layer${number}.${(typeof LAYER_MAPS)[number]}`;

export interface MapVariant {
  readonly name: AnyMap;
  readonly uvSet: number;
  /** The first of the two texels that place it, if it is moved, turned or scaled. */
  readonly transform: number | null;
  /** Which of the draw's textures it reads. */
  readonly binding: number;
}

/** The part of a material that is code rather than constants. */
export interface SurfaceVariant {
  readonly unlit: boolean;
  readonly doubleSided: boolean;
  readonly alpha: 'opaque' | 'mask' | 'blend';
  readonly lobes: Lobes;
  readonly maps: readonly MapVariant[];
}

/** What a shader takes from the slots that it draws. */
export interface StyleVariant extends SurfaceVariant {
  readonly topology: Topology;
  readonly attributes: readonly AttributeName[];
  /** Its `Look` makes it translucent, whatever the material says. */
  readonly faded: boolean;
  readonly skinned: boolean;
  readonly dented: boolean;
  /** Those of the renderer's parts, by name. */
  readonly modes: Readonly<Record<string, number>>;
  /** The texels that each morph has for a vertex; 0 if none are blended. */
  readonly morphStride: number;
}

/** All that a shader depends on. It is plain data, so its JSON is its key. */
export interface Variant extends StyleVariant {
  /** Its slots are fading, or standing in for others. That discards pixels, which slows a GPU, so it is a shader apart. */
  readonly staged: boolean;
  /** Each vertex names its slot; otherwise each instance does. */
  readonly merged: boolean;
}

/** three's names for the vertex arrays. */
export const ATTRIBUTE_NAMES: Record<AttributeName, string> = {
  positions: 'position',
  normals: 'normal',
  tangents: 'tangent',
  uvs: 'uv',
  uvs1: 'uv1',
  colors: 'color',
};

export function deforms({ skinned, morphStride }: StyleVariant): boolean {
  return skinned || morphStride > 0;
}

export function isBlended({ alpha, faded }: Pick<Variant, 'alpha' | 'faded'>): boolean {
  return alpha === 'blend' || faded;
}

/** Whether its triangles come twice, reversed first, so that each blended mesh shows its back and then its front. */
export function hasBackCopy(variant: StyleVariant): boolean {
  return variant.doubleSided && variant.topology === 'triangles' && isBlended(variant);
}
