import type { AttributeName, Geometry } from '../../geometry/geometry.ts';
import type { GpuTexture } from '../gpu/textures.ts';
import { Inside } from '../inside/modes.ts';
import type { Modes } from '../parts/parts.ts';
import type { MaterialEntry } from '../shading/material-table.ts';
import { hasBackCopy, isBlended, type StyleVariant } from '../shading/variant.ts';
import type { Form } from './vertex-arrays.ts';

/** What must be equal for slots to share a draw. */
export interface Style {
  readonly key: string;
  readonly variant: StyleVariant;
  readonly textures: readonly GpuTexture[];
  readonly mirrored: boolean;
  readonly form: Form;
  /** Drawn after the rest, back to front. */
  readonly sorted: boolean;
  readonly priority: number;
}

export interface SlotTraits {
  mirrored: boolean;
  wireframe: boolean;
  faded: boolean;
  skinned: boolean;
  dented: boolean;
  morphStride: number;
  modes: Modes;
  /** From -100 to 100; 0 unless given. */
  priority?: number;
}

const OPTIONAL = ['normals', 'tangents', 'uvs', 'uvs1', 'colors'] as const;
const TOPOLOGIES = ['triangles', 'lines', 'points'];

/** A number that is equal wherever `makeStyle` would give the same result for one material. */
export function traitsCode({ values }: Geometry, traits: SlotTraits): number {
  const { mirrored, wireframe, faded, skinned, dented, morphStride } = traits;
  let code =
    (traits.modes.code * 201 + (traits.priority ?? 0) + 100) * 24 +
    TOPOLOGIES.indexOf(values.topology) * 8 +
    Number(mirrored) * 4 +
    Number(wireframe) * 2 +
    Number(faded);
  for (const name of OPTIONAL) code = code * 2 + (values[name] ? 1 : 0);
  return code * 12 + morphStride * 4 + Number(skinned) * 2 + Number(dented);
}

export function makeStyle(
  { surface, textures }: MaterialEntry,
  { values }: Pick<Geometry, 'values'>,
  traits: SlotTraits,
): Style {
  const wireframe = traits.wireframe && values.topology === 'triangles';
  const topology = wireframe ? 'lines' : values.topology;
  const solid = topology === 'triangles';
  const unlit = surface.unlit || (!solid && !values.normals);
  // Lines and points have no tangent frame and nothing behind them to refract.
  const maps = surface.maps.filter(({ name }) => solid || !/normal|bump/i.test(name));
  const lobes = solid ? surface.lobes : { ...surface.lobes, transmission: false, dispersion: false, anisotropy: false };
  const needs: Record<AttributeName, boolean> = {
    positions: true,
    normals: true,
    tangents: Boolean(values.normals) && (lobes.anisotropy || maps.some(({ name }) => /normal|bump/i.test(name))),
    uvs: true,
    uvs1: maps.some(({ uvSet }) => uvSet === 1),
    colors: true,
  };
  const attributes = (['positions', ...OPTIONAL] as const).filter(
    (name) => values[name] && (needs[name] || traits.modes.attributes.includes(name)),
  );
  const mode = traits.modes.byPart.inside ?? 0;
  const xray = solid && (mode & (Inside.Xray | Inside.Outline)) === Inside.Xray;
  const faded = (traits.faded || xray) && surface.alpha !== 'blend';
  const { skinned, dented, morphStride, priority = 0 } = traits;
  const variant = {
    ...surface,
    unlit,
    maps,
    lobes,
    topology,
    attributes,
    faded,
    skinned,
    dented,
    morphStride,
    modes: traits.modes.byPart,
  };
  const mirrored = traits.mirrored && solid;
  const form = wireframe ? 'edges' : hasBackCopy(variant) ? 'bothSides' : 'plain';
  const key = JSON.stringify([variant, textures.map(({ id }) => id), mirrored, form, priority]);
  return { key, variant, textures, mirrored, form, priority, sorted: isBlended(variant) || lobes.transmission };
}
