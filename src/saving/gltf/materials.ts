import { quote } from '../../files/faults.ts';
import { CORE, EXTENSIONS, type Factor, METALLIC_ROUGHNESS } from '../../files/gltf/materials.ts';
import { clamp } from '../../files/model-data.ts';
import { remember } from '../../files/remember.ts';
import type { GeometryData } from '../../geometry/geometry.ts';
import type { TextureUse } from '../../scene/material.ts';
import type { Surface } from '../meshes/contents.ts';
import { type Channel, type Image, Images, isPlaced, samePlacement } from '../meshes/images.ts';
import type { Gltf, Part } from './document.ts';

const WRAPS = { repeat: undefined, clamp: 33071, mirror: 33648 };
/** For images that only a renderer can decode, which go in as they are. */
const IMAGE_EXTENSIONS: Record<string, string> = {
  'image/avif': 'EXT_texture_avif',
  'image/ktx2': 'KHR_texture_basisu',
};
const FULL: Channel = [undefined, 0];

/** An extension that does nothing without its strength is left out with it. */
const STRENGTHS: Record<string, (surface: Surface) => boolean> = {
  anisotropy: ({ anisotropy }) => anisotropy > 0,
  clearcoat: ({ clearcoat }) => clearcoat > 0,
  dispersion: ({ transmission }) => transmission > 0,
  iridescence: ({ iridescence }) => iridescence > 0,
  sheen: ({ sheenColor }) => sheenColor.some(Boolean),
  transmission: ({ transmission }) => transmission > 0,
  volume: ({ transmission }) => transmission > 0,
};

/** Numbers materials as the nodes are walked, and fills them in afterwards, since their images take time. */
export class Materials {
  /** In the order of the glTF's `images`, whose entries lack only their place. */
  readonly images: Image[] = [];
  readonly #gltf: Gltf;
  readonly #maker: Images;
  readonly #numbers = new Map<Surface, number>();
  readonly #isotropic = new Map<Surface, Surface>();
  readonly #known = new Map<unknown, number>();

  constructor(gltf: Gltf) {
    this.#gltf = gltf;
    this.#maker = new Images(gltf.warn);
  }

  add(given: Surface, { normals, tangents }: GeometryData): number {
    const lacksTangents = given.anisotropy > 0 && !(normals && (tangents || given.normalMap));
    const surface = lacksTangents ? remember(this.#isotropic, given, () => this.#withoutAnisotropy(given)) : given;
    return remember(this.#numbers, surface, () => this.#gltf.add('materials', {}));
  }

  #withoutAnisotropy(surface: Surface): Surface {
    this.#gltf.warn(
      'lost-materials',
      `The anisotropy of ${quote(surface.name)} is left out on meshes with no tangents.`,
    );
    return { ...surface, anisotropy: 0 };
  }

  async fill(signal: AbortSignal | undefined): Promise<void> {
    for (const [surface, index] of this.#numbers) {
      signal?.throwIfAborted();
      await this.#convert(surface, this.#gltf.list('materials')[index]);
    }
  }

  async #convert(given: Surface, material: Part): Promise<void> {
    const gltf = this.#gltf;
    const glow = Math.max(1, ...given.emissive);
    const { name, color, opacity, alphaMode, doubleSided, unlit } = given;
    const surface: Surface = {
      ...given,
      emissive: [given.emissive[0] / glow, given.emissive[1] / glow, given.emissive[2] / glow],
      emissiveIntensity: given.emissiveIntensity * glow,
      ior: Math.max(given.ior, 1),
      alphaCutoff: alphaMode === 'mask' ? given.alphaCutoff : 0.5,
    };
    const base: Part = { baseColorFactor: [...color.map((channel) => clamp(channel)), opacity] };
    Object.assign(material, {
      name: name || undefined,
      pbrMetallicRoughness: base,
      doubleSided: doubleSided || undefined,
    });
    if (alphaMode !== 'opaque') material.alphaMode = alphaMode.toUpperCase();
    if (unlit) {
      gltf.extend(material, 'KHR_materials_unlit');
      Object.assign(base, { metallicFactor: 0, baseColorTexture: await this.#map('colorMap', surface) });
      if (alphaMode === 'mask') material.alphaCutoff = surface.alphaCutoff;
      return;
    }
    Object.assign(base, await this.#properties(METALLIC_ROUGHNESS, surface));
    Object.assign(material, await this.#properties(CORE, surface));
    for (const [extension, table] of Object.entries(EXTENSIONS)) {
      const properties = (STRENGTHS[extension]?.(surface) ?? true) ? await this.#properties(table, surface) : {};
      if (Object.keys(properties).length > 0)
        Object.assign(gltf.extend(material, `KHR_materials_${extension}`), properties);
    }
    if (material.extensions?.KHR_materials_dispersion) gltf.extend(material, 'KHR_materials_volume');
  }

  /** Those of a table that differ from glTF's defaults. */
  async #properties(table: Record<string, Factor | string>, surface: Surface): Promise<Part> {
    const properties: Part = {};
    for (const [key, property] of Object.entries(table)) {
      if (typeof property === 'string') {
        const info = await this.#map(property, surface);
        if (info) properties[key] = info;
        continue;
      }
      const [option, fallback, low, high] = property;
      const value = surface[option as keyof Surface] as number | number[];
      const fitted =
        typeof value === 'number' ? clamp(value, low, high) : value.map((channel) => clamp(channel, low, high));
      if (String(fitted) !== String(fallback)) properties[key] = fitted;
    }
    return properties;
  }

  /** glTF has no maps of their own for opacity, metal and heights. */
  async #map(option: string, surface: Surface): Promise<Part | undefined> {
    const maker = this.#maker;
    const { colorMap, opacityMap, roughnessMap, bumpMap } = surface;
    const own = surface[option as keyof Surface] as TextureUse | null;
    if (option === 'colorMap' && opacityMap && this.#canJoin(colorMap, opacityMap, 'opacityMap', surface)) {
      const rgb = (channel: number): Channel => [colorMap?.texture, channel];
      return this.#info(
        colorMap ?? opacityMap,
        await maker.packed('alpha', [rgb(0), rgb(1), rgb(2), [opacityMap.texture, 1]]),
      );
    }
    if (option === 'roughnessMap') {
      const joins = surface.metallicMap && this.#canJoin(roughnessMap, surface.metallicMap, 'metallicMap', surface);
      const metallicMap = joins ? surface.metallicMap : null;
      const isAsGltf = roughnessMap && (roughnessMap.texture === metallicMap?.texture || surface.metallic === 0);
      const use = roughnessMap ?? metallicMap;
      if (use && !isAsGltf)
        return this.#info(
          use,
          await maker.packed('metal', [FULL, [roughnessMap?.texture, 1], [metallicMap?.texture, 2], FULL]),
        );
    }
    if (option === 'normalMap' && !own && bumpMap)
      return this.#info(bumpMap, await maker.normalsOf(bumpMap.texture, surface.bumpScale));
    const info = own ? this.#info(own, await maker.whole(own.texture, Object.keys(IMAGE_EXTENSIONS))) : undefined;
    const scale = { normalMap: surface.normalScale, clearcoatNormalMap: surface.clearcoatNormalScale }[option] ?? 1;
    if (info && scale !== 1) info.scale = scale;
    if (info && option === 'occlusionMap' && surface.occlusionStrength !== 1) info.strength = surface.occlusionStrength;
    return info;
  }

  #canJoin(first: TextureUse | null, second: TextureUse, option: string, { name }: Surface): boolean {
    if (!first || samePlacement(first, second)) return true;
    this.#gltf.warn(
      'lost-materials',
      `The ${option} of ${quote(name)} is left out: it is placed unlike the map that it must share an image with.`,
    );
    return false;
  }

  #info(use: TextureUse, image: Image | undefined): Part | undefined {
    if (!image) return undefined;
    const gltf = this.#gltf;
    const { wrapU, wrapV, filter, mipmaps } = use.texture.values;
    const isNearest = filter === 'nearest';
    const magFilter = isNearest ? 9728 : 9729;
    const sampling = {
      magFilter,
      minFilter: mipmaps ? (isNearest ? 9986 : 9987) : magFilter,
      wrapS: WRAPS[wrapU],
      wrapT: WRAPS[wrapV],
    };
    const sampler = remember(this.#known, JSON.stringify(sampling), () => gltf.add('samplers', sampling));
    const source = remember(this.#known, image, () => {
      this.images.push(image);
      return gltf.add('images', { name: image.name || undefined, mimeType: image.mimeType });
    });
    const index = remember(this.#known, `${sampler} ${source}`, () => {
      const texture: Part = { sampler };
      const extension = IMAGE_EXTENSIONS[image.mimeType];
      if (extension) gltf.required.add(extension);
      (extension ? gltf.extend(texture, extension) : texture).source = source;
      return gltf.add('textures', texture);
    });
    const info: Part = { index, texCoord: use.uvSet || undefined };
    const { offset, rotation, scale } = use;
    if (isPlaced(use)) Object.assign(gltf.extend(info, 'KHR_texture_transform'), { offset, rotation, scale });
    return info;
  }
}
