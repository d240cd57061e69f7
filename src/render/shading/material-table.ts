import {
  MAP_NAMES,
  type MapName,
  type Material,
  type MaterialValues,
  MOST_PARAMETERS,
  type TextureUse,
} from '../../scene/material.ts';
import { Table } from '../gpu/table.ts';
import type { GpuTexture, Textures } from '../gpu/textures.ts';
import type { Features } from '../quality.ts';
import { type AnyMap, LAYER_MAPS, type Lobes, type MapVariant, type SurfaceVariant } from './variant.ts';

/** Where each group of constants is in a material's entry, in texels. Lobes follow only if one is in use. */
export const Texel = {
  /** Colour and opacity. */
  Color: 0,
  /** Metallic, roughness, alpha cut-off, point size. */
  Surface: 1,
  /** Emissive colour, and normal or bump scale. */
  Emissive: 2,
  /** Occlusion strength, index of refraction, specular. */
  Misc: 3,
  /** Specular colour, and the clearcoat's normal scale. */
  Specular: 4,
  /** Clearcoat, its roughness, and the anisotropy vector. */
  Coat: 5,
  /** Sheen colour and roughness. */
  Sheen: 6,
  /** Transmission, thickness, dispersion. */
  Volume: 7,
  /** Attenuation colour and distance. */
  Attenuation: 8,
  /** Iridescence, its index, and its least and greatest thickness. */
  Iridescence: 9,
  /** The rest follow only if it has `more`. How far each channel travels below the surface, and the share that does. */
  Subsurface: 10,
  /** Parallax depth and steps; displacement scale and bias. */
  Relief: 11,
  /** Four texels. */
  Parameters: 12,
  /** Three for each: colour and opacity; metallic, roughness, normal scale and sharpness; emission. */
  Layers: 16,
} as const;

const isColor = (name: AnyMap): boolean => /(color|emissive)Map$/i.test(name);
const UNLIT_MAPS: readonly MapName[] = ['colorMap', 'opacityMap', 'heightMap', 'displacementMap'];

export interface MaterialEntry {
  /** Its first texel. */
  readonly address: number;
  readonly size: number;
  readonly surface: SurfaceVariant;
  /** One for each of `surface.maps`. */
  readonly textures: readonly GpuTexture[];
  /** Equal for materials that can share a draw. */
  readonly key: string;
}

/** The constants of every material in use, in one table, so that materials differing only in them share a draw. */
export class MaterialTable {
  readonly table = new Table(new Float32Array(0));
  readonly #entries = new Map<Material, MaterialEntry>();
  /** Addresses, by size. */
  readonly #free = new Map<number, number[]>();
  readonly #textures: Textures;
  readonly #features: Features;
  readonly #warn: (code: string, message: string) => void;
  #end = 0;
  #room = Infinity;

  constructor(textures: Textures, features: Features, warn: (code: string, message: string) => void) {
    this.#textures = textures;
    this.#features = features;
    this.#warn = warn;
  }

  get(material: Material): MaterialEntry {
    return this.#entries.get(material) ?? this.#write(material);
  }

  /** Returns whether its users have to be batched again. */
  edited(material: Material): boolean {
    const before = this.#entries.get(material);
    if (!before) return false;
    this.release(material);
    const after = this.#write(material);
    return after.key !== before.key || after.address !== before.address;
  }

  /** Says how many samplers the rest of a shader leaves. Returns the materials whose users have to be batched again. */
  fitInto(room: number): Material[] {
    if (room === this.#room) return [];
    const least = Math.min(room, this.#room);
    this.#room = room;
    const crowded = [...this.#entries].filter(([, { textures }]) => textures.length + 1 >= least);
    return crowded.flatMap(([material]) => (this.edited(material) ? material : []));
  }

  release(material: Material): void {
    const entry = this.#entries.get(material);
    if (!entry) return;
    this.#entries.delete(material);
    if (!this.#free.get(entry.size)?.push(entry.address)) this.#free.set(entry.size, [entry.address]);
  }

  #write(material: Material): MaterialEntry {
    const values = this.#features.transmission ? material.values : withoutTransmission(material.values);
    const lobes = lobesOf(values);
    const constants = constantsOf(values, Object.values(lobes).some(Boolean));
    if (lobes.more) constants.push(...moreConstants(values));
    const textures: GpuTexture[] = [];
    const maps = this.#usedMaps(values, lobes).map(([name, use]): MapVariant => {
      const { offset, rotation, scale, uvSet } = use;
      const placed = rotation !== 0 || offset.some((value) => value !== 0) || scale.some((value) => value !== 1);
      const transform = placed ? constants.length / 4 : null;
      if (placed) constants.push(...uvRows(use));
      const texture = this.#textures.get(use.texture, isColor(name) ? 'color' : 'data');
      if (!textures.includes(texture)) textures.push(texture);
      return { name, uvSet, transform, binding: textures.indexOf(texture) };
    });
    const blends = values.opacity < 1 || values.opacityMap !== null;
    const alpha = values.alphaMode === 'auto' ? (blends ? 'blend' : 'opaque') : values.alphaMode;
    const surface = { unlit: values.unlit, doubleSided: values.doubleSided, alpha, lobes, maps };

    const size = constants.length / 4;
    const address = this.#free.get(size)?.pop() ?? this.#end;
    this.#end = Math.max(this.#end, address + size);
    this.table.reserve(this.#end).set(constants, address * 4);
    this.table.mark(address, size);
    const entry = { address, size, surface, textures, key: JSON.stringify([surface, textures.map(({ id }) => id)]) };
    this.#entries.set(material, entry);
    return entry;
  }

  #usedMaps(values: MaterialValues, lobes: Lobes): [AnyMap, TextureUse][] {
    const shows = (name: MapName): boolean => {
      if (values.shader || (name === 'thicknessMap' && lobes.more?.subsurface)) return true;
      if (values.unlit) return UNLIT_MAPS.includes(name);
      if (name === 'bumpMap') return values.normalMap === null;
      const lobe = name === 'thicknessMap' ? 'transmission' : Object.keys(lobes).find((key) => name.startsWith(key));
      return lobe === undefined || Boolean(lobes[lobe as keyof Lobes]);
    };
    const used = MAP_NAMES.flatMap((name): [AnyMap, TextureUse][] =>
      values[name] && shows(name) ? [[name, values[name]]] : [],
    );
    for (const [index, layer] of values.layers.entries())
      for (const name of LAYER_MAPS) if (layer[name]) used.push([`layer${index}.${name}`, layer[name]]);
    // Glass takes one sampler for what is behind it.
    const limit = Math.max(0, Math.min(this.#features.mapsPerMaterial, this.#room) - Number(lobes.transmission));
    const imagesIn = (count: number): number =>
      [true, false].reduce((sum, color) => {
        const alike = used.slice(0, count).filter(([name]) => isColor(name) === color);
        return sum + new Set(alike.map(([, { texture }]) => texture)).size;
      }, 0);
    const tooMany = used.length > limit ? used.findIndex((_, at) => imagesIn(at + 1) > limit) : -1;
    if (tooMany >= 0) {
      const dropped = used.splice(tooMany).map(([name]) => name);
      this.#warn(
        'too-many-maps',
        `material "${values.name}" is drawn without ${dropped.join(', ')}: ${limit} images fit here`,
      );
    }
    return used;
  }
}

function withoutTransmission(values: MaterialValues): MaterialValues {
  if (values.transmission === 0) return values;
  const opacity = values.opacity * (1 - 0.75 * values.transmission * (1 - values.metallic));
  return { ...values, transmission: 0, opacity, alphaMode: 'blend' };
}

function lobesOf(values: MaterialValues): Lobes {
  const lit = !values.unlit;
  const tinted = values.specularColor.some((channel) => channel !== 1) || values.specularColorMap !== null;
  return {
    specular: lit && (values.ior !== 1.5 || values.specular !== 1 || values.specularMap !== null || tinted),
    clearcoat: lit && values.clearcoat > 0,
    sheen: lit && values.sheenColor.some((channel) => channel > 0),
    transmission: lit && values.transmission > 0,
    dispersion: lit && values.transmission > 0 && values.dispersion > 0,
    iridescence: lit && values.iridescence > 0,
    anisotropy: lit && values.anisotropy > 0,
    ...moreOf(values),
  };
}

function moreOf(values: MaterialValues): Pick<Lobes, 'more'> {
  const { triplanar, shader, heightMap, displacementMap } = values;
  const subsurface = !values.unlit && values.subsurface > 0;
  const layers = values.layers.map(({ mask, channel }) => ({ mask, channel }));
  if (!(subsurface || shader || heightMap || displacementMap || layers.length > 0 || triplanar !== 'none')) return {};
  return {
    more: { subsurface, parallaxShadows: Boolean(heightMap) && values.parallaxShadows, triplanar, layers, shader },
  };
}

function moreConstants(v: MaterialValues): number[] {
  return [
    [...v.subsurfaceColor.map((channel) => Math.max(channel * v.subsurfaceDistance, 1e-9)), v.subsurface],
    [v.parallaxDepth, v.parallaxSteps, v.displacementScale, v.displacementBias],
    Array.from({ length: MOST_PARAMETERS }, (_, at) => v.parameters[at] ?? 0),
    ...v.layers.map((l) => [
      ...l.color,
      l.opacity,
      l.metallic,
      l.roughness,
      l.normalScale,
      l.sharpness,
      ...l.emissive,
      0,
    ]),
  ].flat();
}

function constantsOf(v: MaterialValues, withLobes: boolean): number[] {
  const texels = [
    [...v.color, v.opacity],
    [v.metallic, v.roughness, v.alphaCutoff, v.pointSize],
    [...v.emissive.map((channel) => channel * v.emissiveIntensity), v.normalMap ? v.normalScale : v.bumpScale],
    // glTF's index of 0 stands for an infinite one.
    [v.occlusionStrength, v.ior === 0 ? 1000 : v.ior, v.specular, 0],
  ];
  if (!withLobes) return texels.flat();
  const direction = [Math.cos(v.anisotropyRotation), Math.sin(v.anisotropyRotation)];
  texels.push(
    [...v.specularColor, v.clearcoatNormalScale],
    [v.clearcoat, v.clearcoatRoughness, ...direction.map((part) => part * v.anisotropy)],
    [...v.sheenColor, v.sheenRoughness],
    [v.transmission, v.thickness, v.dispersion, 0],
    [...v.attenuationColor.map((channel) => Math.max(channel, 1e-6)), v.attenuationDistance],
    [v.iridescence, v.iridescenceIor, v.iridescenceThicknessMin, v.iridescenceThicknessMax],
  );
  return texels.flat();
}

/** glTF's translation × rotation × scale, as two rows. */
function uvRows({ offset, rotation, scale }: TextureUse): number[] {
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return [cos * scale[0], sin * scale[1], offset[0], 0, -sin * scale[0], cos * scale[1], offset[1], 0];
}
