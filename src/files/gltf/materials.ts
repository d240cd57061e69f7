import { clamp, type MaterialData, type Triple } from '../model-data.ts';
import type { Entry } from './entry.ts';
import type { Textures } from './textures.ts';

/** A property of glTF: the material option that it fills, its default, and its range if that is not 0 to 1. */
export type Factor = [option: string, fallback: number | Triple, low?: number, high?: number];
const UP = Infinity;

/** By extension, less its `KHR_materials_`. A string names the option that a texture fills. */
export const EXTENSIONS: Record<string, Record<string, Factor | string>> = {
  anisotropy: {
    anisotropyStrength: ['anisotropy', 0],
    anisotropyRotation: ['anisotropyRotation', 0, -UP, UP],
    anisotropyTexture: 'anisotropyMap',
  },
  clearcoat: {
    clearcoatFactor: ['clearcoat', 0],
    clearcoatRoughnessFactor: ['clearcoatRoughness', 0],
    clearcoatTexture: 'clearcoatMap',
    clearcoatRoughnessTexture: 'clearcoatRoughnessMap',
    clearcoatNormalTexture: 'clearcoatNormalMap',
  },
  dispersion: { dispersion: ['dispersion', 0, 0, UP] },
  emissive_strength: { emissiveStrength: ['emissiveIntensity', 1, 0, UP] },
  ior: { ior: ['ior', 1.5, 0, UP] },
  iridescence: {
    iridescenceFactor: ['iridescence', 0],
    iridescenceIor: ['iridescenceIor', 1.3, 1, UP],
    iridescenceThicknessMinimum: ['iridescenceThicknessMin', 100, 0, UP],
    iridescenceThicknessMaximum: ['iridescenceThicknessMax', 400, 0, UP],
    iridescenceTexture: 'iridescenceMap',
    iridescenceThicknessTexture: 'iridescenceThicknessMap',
  },
  sheen: {
    sheenColorFactor: ['sheenColor', [0, 0, 0]],
    sheenRoughnessFactor: ['sheenRoughness', 0],
    sheenColorTexture: 'sheenColorMap',
    sheenRoughnessTexture: 'sheenRoughnessMap',
  },
  specular: {
    specularFactor: ['specular', 1],
    specularColorFactor: ['specularColor', [1, 1, 1], 0, UP],
    specularTexture: 'specularMap',
    specularColorTexture: 'specularColorMap',
  },
  transmission: { transmissionFactor: ['transmission', 0], transmissionTexture: 'transmissionMap' },
  volume: {
    thicknessFactor: ['thickness', 0, 0, UP],
    attenuationDistance: ['attenuationDistance', 0, 0, UP],
    attenuationColor: ['attenuationColor', [1, 1, 1]],
    thicknessTexture: 'thicknessMap',
  },
};

export const CORE: Record<string, Factor | string> = {
  emissiveFactor: ['emissive', [0, 0, 0], 0, UP],
  alphaCutoff: ['alphaCutoff', 0.5, 0, UP],
  emissiveTexture: 'emissiveMap',
  normalTexture: 'normalMap',
  occlusionTexture: 'occlusionMap',
};

export const METALLIC_ROUGHNESS: Record<string, Factor | string> = {
  metallicFactor: ['metallic', 1],
  roughnessFactor: ['roughness', 1],
  baseColorTexture: 'colorMap',
  metallicRoughnessTexture: 'roughnessMap',
};

const SPECULAR_GLOSSINESS: Record<string, Factor | string> = {
  specularFactor: ['specularColor', [1, 1, 1]],
  diffuseTexture: 'colorMap',
  specularGlossinessTexture: 'specularColorMap',
};

/** So high that reflectance at normal incidence is the specular colour itself. glTF writes it as 0. */
const ENDLESS_IOR = 1000;

export async function convertMaterial(material: Entry, textures: Textures): Promise<MaterialData> {
  const values: MaterialData['values'] = {};
  const infos = new Map<string, Entry>();

  function take(entry: Entry, properties: Record<string, Factor | string>): void {
    for (const [key, property] of Object.entries(properties)) {
      if (typeof property === 'string') {
        if (entry.has(key)) infos.set(property, entry.child(key));
        continue;
      }
      const [option, fallback, low, high] = property;
      values[option] =
        typeof fallback === 'number'
          ? clamp(entry.number(key, fallback), low, high)
          : (entry.numbers(key, fallback).map((channel) => clamp(channel, low, high)) as Triple);
    }
  }

  take(material, CORE);
  const glossy = material.extension('KHR_materials_pbrSpecularGlossiness');
  const base = glossy ?? material.child('pbrMetallicRoughness');
  take(base, glossy ? SPECULAR_GLOSSINESS : METALLIC_ROUGHNESS);
  for (const [name, properties] of Object.entries(EXTENSIONS)) {
    const extension = material.extension(`KHR_materials_${name}`);
    if (extension) take(extension, properties);
  }

  const [red, green, blue, opacity] = base
    .numbers(glossy ? 'diffuseFactor' : 'baseColorFactor', [1, 1, 1, 1])
    .map((value) => clamp(value));
  const alphaMode = material.string('alphaMode', 'OPAQUE').toLowerCase();
  if (!['opaque', 'mask', 'blend'].includes(alphaMode))
    throw material.fault('expected OPAQUE, MASK or BLEND', 'alphaMode');
  Object.assign(values, {
    name: material.string('name', ''),
    color: [red, green, blue],
    opacity: alphaMode === 'opaque' ? 1 : opacity,
    alphaMode,
    doubleSided: material.boolean('doubleSided', false),
    unlit: material.extension('KHR_materials_unlit') !== undefined,
    normalScale: infos.get('normalMap')?.number('scale', 1) ?? 1,
    clearcoatNormalScale: infos.get('clearcoatNormalMap')?.number('scale', 1) ?? 1,
    occlusionStrength: clamp(infos.get('occlusionMap')?.number('strength', 1) ?? 1),
  });
  if (values.ior === 0) values.ior = ENDLESS_IOR;

  const maps: MaterialData['maps'] = {};
  const found = await Promise.all([...infos.values()].map((info) => textures.use(info)));
  [...infos.keys()].forEach((option, index) => {
    if (found[index]) maps[option] = found[index];
  });
  if (maps.roughnessMap) maps.metallicMap = maps.roughnessMap;
  // Factors are often 1 because a map scales them down, so without that map the model would glow, or be all metal.
  if (infos.has('emissiveMap') && !maps.emissiveMap) values.emissive = [0, 0, 0];
  if (infos.has('roughnessMap') && !maps.roughnessMap) values.metallic = 0;

  if (glossy) {
    const glossiness = clamp(glossy.number('glossinessFactor', 1));
    const roughnessMap = maps.specularColorMap && textures.roughnessFrom(maps.specularColorMap, glossiness, glossy);
    if (roughnessMap) maps.roughnessMap = roughnessMap;
    Object.assign(values, { metallic: 0, ior: ENDLESS_IOR, roughness: roughnessMap ? 1 : 1 - glossiness });
  }
  return { values, maps };
}
