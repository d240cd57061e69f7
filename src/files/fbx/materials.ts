import { srgbToLinear } from '../color.ts';
import { clamp, type MaterialData, type Triple } from '../model-data.ts';
import type { MaterialSource } from '../phong/materials.ts';
import { type FbxObject, type Link, Properties } from './document.ts';
import { child, type FbxFile, textIn } from './record.ts';
import type { Textures } from './textures.ts';

/** The properties that each map may hang on, best first. Those of Maya's and 3ds Max's own shaders have no prefix here. */
const SLOTS: Record<string, string[]> = {
  colorMap: ['base_color_map', 'baseColor', 'TEX_color_map', 'DiffuseColor', 'DiffuseFactor'],
  opacityMap: ['opacity_map', 'cutout_map', 'opacity', 'TransparentColor', 'TransparencyFactor'],
  normalMap: ['norm_map', 'TEX_normal_map', 'normalCamera', 'NormalMap'],
  bumpMap: ['bump_map', 'Bump'],
  emissiveMap: ['emit_color_map', 'emissionColor', 'TEX_emissive_map', 'EmissiveColor', 'EmissiveFactor'],
  specularColorMap: ['SpecularColor', 'SpecularFactor'],
  roughnessMap: ['roughness_map', 'Roughness_Map', 'specularRoughness', 'TEX_roughness_map'],
  metallicMap: ['metalness_map', 'metalness', 'TEX_metallic_map'],
  occlusionMap: ['ao_map', 'TEX_ao_map'],
};

/** Blender has no Phong materials, and hangs these maps on the nearest property. */
const BLENDER_SLOTS = { ...SLOTS, roughnessMap: ['ShininessExponent'], metallicMap: ['ReflectionFactor'] };

export interface MaterialUse {
  /** Absent where an old file gives a mesh only textures. */
  material: FbxObject | undefined;
  /** Those that an old file hangs on the mesh. */
  textures: Link[];
  /** The name of the mesh's second set of texture coordinates. */
  secondUvs: string;
}

/** What depends on the program that wrote a file. */
export interface Dialect {
  /** Whether colours are linear, or sRGB. */
  isLinear: boolean;
  /** Whether materials are Blender's Principled ones in disguise. */
  isPrincipled: boolean;
}

export function dialectOf({ root }: FbxFile): Dialect {
  const header = child(root, 'FBXHeaderExtension');
  const saved = new Properties(child(header, 'SceneInfo') ?? child(child(root, 'Objects'), 'SceneInfo'));
  const blender = Number(/Blender\D*(\d+\.\d+)/.exec(textIn(header, 'Creator') + textIn(root, 'Creator'))?.[1] ?? 0);
  const maya = saved.text('LastSaved|ApplicationName') === 'Maya' ? saved.text('LastSaved|ApplicationVersion') : '';
  return { isLinear: blender > 0 || Number(maya.slice(0, 4)) >= 2016, isPrincipled: blender >= 2.8 };
}

export function convertMaterial(
  use: MaterialUse,
  textures: Textures,
  { isLinear, isPrincipled }: Dialect,
): MaterialSource {
  const { material, secondUvs } = use;
  const links = [...(material?.inputs ?? []), ...use.textures];
  const maps: MaterialSource['maps'] = {};
  for (const [slot, names] of Object.entries(isPrincipled ? BLENDER_SLOTS : SLOTS)) {
    const candidates = names.flatMap((name) => links.filter(({ property }) => property.split('|').at(-1) === name));
    maps[slot] = candidates.map(({ object }) => textures.mapOf(object, secondUvs)).find(Boolean);
  }
  // Normal maps are often plugged in as bumps.
  if (maps.bumpMap && !maps.normalMap && /normal|[_-](n|nrm|nor|norm)\.\w+$/i.test(maps.bumpMap.image.name))
    [maps.normalMap, maps.bumpMap] = [maps.bumpMap, undefined];
  if (!material) return { name: '', diffuse: [0.6, 0.6, 0.6], maps };

  const { properties, name } = material;
  const toLinear = (channel: number) => (isLinear || channel > 1 ? channel : srgbToLinear(channel));
  const factor = (key: string) => Math.max(0, properties.number(`${key}Factor`) ?? 1);
  const color = (key: string, fallback: Triple, convert = toLinear) =>
    (properties.triple(`${key}Color`) ?? properties.triple(key) ?? fallback).map(
      (channel) => convert(channel) * factor(key),
    ) as Triple;
  const isLambert = /lambert/i.test(textIn(material.record, 'ShadingModel'));
  const shininess = properties.number(properties.has('Shininess') ? 'Shininess' : 'ShininessExponent');
  const values = physicalValues(properties);
  if (isPrincipled) {
    values.roughness = clamp(1 - Math.sqrt(Math.max(0, shininess ?? 25)) / 10);
    values.metallic = clamp(properties.number('ReflectionFactor') ?? 0);
    values.specular = clamp(factor('Specular') * 4);
  }
  const tint = clamp(values.color ? 1 : factor('Diffuse'));
  return {
    name,
    diffuse: color('Diffuse', [0.8, 0.8, 0.8]),
    emissive: color('Emissive', [0, 0, 0]),
    specular: isLambert ? 0 : Math.max(...color('Specular', [0.2, 0.2, 0.2], Number)),
    shininess: isLambert ? 0 : shininess,
    opacity: opacityOf(properties),
    maps,
    values,
    whenMapped: {
      colorMap: { color: [tint, tint, tint] },
      emissiveMap: { emissiveIntensity: factor('Emissive') || 1 },
    },
  };
}

/** Maya keeps the factor at 1 and varies the colour; others do the reverse, and nearly all write the result too. */
function opacityOf(properties: Properties): number {
  if (properties.has('Opacity')) return properties.number('Opacity') ?? 1;
  const [r, g, b] = properties.triple('TransparentColor') ?? [0, 0, 0];
  const opacity = 1 - ((properties.number('TransparencyFactor') ?? 0) * (r + g + b)) / 3;
  return opacity > 0 ? opacity : 1;
}

/** From Maya's Stingray and Standard Surface shaders, and 3ds Max's Physical and PBR materials. */
function physicalValues(properties: Properties): MaterialData['values'] {
  const values: MaterialData['values'] = {};
  const own = (...names: string[]) =>
    ['Maya|', '3dsMax|Parameters|', '3dsMax|main|']
      .flatMap((prefix) => names.map((name) => prefix + name))
      .find((name) => properties.has(name)) ?? '';
  const metallic = properties.number(own('metalness', 'metallic'));
  if (metallic === undefined) return values;
  const color = properties.triple(own('base_color', 'baseColor', 'basecolor'));
  const roughness = clamp(properties.number(own('roughness', 'specularRoughness')) ?? 0.5);
  if (color) values.color = color.map((channel) => clamp(channel)) as Triple;
  values.roughness = properties.number(own('roughness_inv')) ? 1 - roughness : roughness;
  return { ...values, metallic: clamp(metallic), specular: 1 };
}
