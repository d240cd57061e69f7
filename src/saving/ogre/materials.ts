import type { Vec3 } from '../../core/math.ts';
import { OWN_VARIABLE } from '../../files/ogre/material.ts';
import { remember } from '../../files/remember.ts';
import { MAP_NAMES, type MapName, material, type TextureUse } from '../../scene/material.ts';
import type { Warn } from '../host.ts';
import type { Surface } from '../meshes/contents.ts';
import { type Image, Images, isPlaced, samePlacement } from '../meshes/images.ts';
import { Names } from '../meshes/names.ts';
import { TextureFolder } from '../meshes/texture-folder.ts';
import type { OutputFile } from '../output.ts';
import { short, srgbOf } from './colors.ts';

const HELD_MAPS: readonly MapName[] = [
  'colorMap',
  'opacityMap',
  'normalMap',
  'bumpMap',
  'emissiveMap',
  'occlusionMap',
  'roughnessMap',
  'metallicMap',
];
/** What every pass says exactly. */
const HELD_VALUES = ['name', 'color', 'opacity', 'unlit', 'doubleSided', 'alphaMode', 'bumpScale'];
/** Smoother than this, a highlight's exponent would pass what is read back. */
const LEAST_PHONG_ROUGHNESS = 0.22;
const PLAIN = material().values;

const block = (header: string, lines: readonly string[]): string[] => [
  header,
  '{',
  ...lines.map((line) => `    ${line}`),
  '}',
];

/** The inverse of the reader's `placementOf`. */
function placementOf(use: TextureUse): string[] {
  if (!isPlaced(use)) return [];
  const { offset, rotation, scale } = use;
  const [cosine, sine, u, v] = [Math.cos(rotation), Math.sin(rotation), offset[0] - 0.5, offset[1] - 0.5];
  const scroll = [cosine * u - sine * v + scale[0] / 2, sine * u + cosine * v + scale[1] / 2];
  return [
    `scale ${scale.map((side) => short(1 / (side || 1e-9))).join(' ')}`,
    `scroll ${scroll.map(short).join(' ')}`,
    `rotate ${short((-rotation * 180) / Math.PI)}`,
  ];
}

function unitOf(name: string, file: string | undefined, use: TextureUse | null, ...more: string[]): string[] {
  if (!file || !use) return [];
  const { wrapU, wrapV, filter } = use.texture.values;
  const modes = [wrapU, wrapV].map((wrap) => (wrap === 'repeat' ? 'wrap' : wrap));
  return block(`texture_unit ${name}`, [
    `texture ${file}`,
    ...(use.uvSet === 1 ? ['tex_coord_set 1'] : []),
    ...(modes.some((mode) => mode !== 'wrap') ? [`tex_address_mode ${modes.join(' ')}`] : []),
    ...(filter === 'nearest' ? ['filtering none'] : []),
    ...placementOf(use),
    ...more,
  ]);
}

/** A material script, and the images that it names. */
export class MaterialScript {
  readonly #surfaces = new Map<Surface, Map<boolean, string>>();
  readonly #names = new Names();
  readonly #textures: TextureFolder;
  readonly #images: Images;
  readonly #stem: string;
  readonly #warn: Warn;

  constructor(stem: string, warn: Warn) {
    this.#stem = stem;
    this.#warn = warn;
    this.#images = new Images(warn);
    this.#textures = new TextureFolder(stem);
  }

  /** OGRE shows vertex colours only if the material asks for them. */
  nameOf(surface: Surface, hasColors: boolean): string {
    const names = remember(this.#surfaces, surface, () => new Map<boolean, string>());
    return remember(names, hasColors, () => this.#names.take(surface.name, 'material'));
  }

  async files(signal: AbortSignal | undefined): Promise<OutputFile[]> {
    const chunks: Uint8Array[] = [];
    const lost = new Set<string>();
    for (const [surface, names] of this.#surfaces) {
      signal?.throwIfAborted();
      for (const [hasColors, name] of names) {
        const pass = block('technique', block('pass', await this.#passOf(surface, hasColors)));
        const lines = block(`material ${name}`, [...variablesOf(surface), ...pass]);
        chunks.push(new TextEncoder().encode(`${lines.join('\n')}\n\n`));
      }
      for (const key of MAP_NAMES) {
        const use = surface[key];
        const isOfStage = key === 'roughnessMap' || key === 'metallicMap';
        if (use && !HELD_MAPS.includes(key)) lost.add(key);
        else if (use && isOfStage && (surface.colorMap ? !samePlacement(use, surface.colorMap) : isPlaced(use)))
          lost.add(`a placement of its own for ${key}`);
      }
    }
    if (lost.size > 0) this.#warn('lost-materials', `OGRE's scripts cannot hold ${[...lost].join(', ')}. glTF can.`);
    return [...this.#textures.files(), { name: `${this.#stem}.material`, size: 0, chunks: () => chunks }];
  }

  async #fileOf(making: Promise<Image | undefined> | null | false): Promise<string | undefined> {
    const image = await making;
    return image ? this.#textures.pathOf(image) : undefined;
  }

  async #mapsOf(surface: Surface) {
    const images = this.#images;
    const { colorMap, opacityMap, normalMap, bumpMap, roughnessMap, metallicMap, emissiveMap, occlusionMap } = surface;
    const whole = (use: TextureUse | null) => use && images.whole(use.texture);
    const [color, occlusion, rough, metal] = [colorMap, occlusionMap, roughnessMap, metallicMap].map(
      (use) => use?.texture,
    );
    const none = [undefined, 0] as const;
    return {
      color: await this.#fileOf(
        opacityMap
          ? images.packed('alpha', [
              [color, 0],
              [color, 1],
              [color, 2],
              [opacityMap.texture, 1],
            ])
          : whole(colorMap),
      ),
      normal: await this.#fileOf(whole(normalMap) ?? (bumpMap && images.normalsOf(bumpMap.texture, surface.bumpScale))),
      emissive: await this.#fileOf(surface.emissive.some(Boolean) && whole(emissiveMap)),
      // OGRE multiplies by all three channels.
      occlusion: await this.#fileOf(
        occlusion !== undefined && images.packed('occlusion', [[occlusion, 0], [occlusion, 0], [occlusion, 0], none]),
      ),
      physical: await this.#fileOf(
        rough === metal ? whole(roughnessMap) : images.packed('metal-roughness', [none, [rough, 1], [metal, 2], none]),
      ),
    };
  }

  async #passOf(surface: Surface, hasColors: boolean): Promise<string[]> {
    const { color, opacity, roughness, metallic, alphaMode, unlit, emissive, emissiveIntensity } = surface;
    const maps = await this.#mapsOf(surface);
    const tint = srgbOf(color).join(' ');
    const isPhysical = metallic > 0 || roughness < LEAST_PHONG_ROUGHNESS || maps.physical !== undefined;
    const highlight = short(surface.specular / 2);
    const glow = emissive.map((channel) => channel * emissiveIntensity) as unknown as Vec3;
    // A pass's own colour counts for nothing where there are vertex colours or no lights.
    const isManual = (unlit || hasColors) && (opacity < 1 || color.some((channel) => channel !== 1));
    const manual = [
      `colour_op_ex modulate src_manual src_current ${tint}`,
      `alpha_op_ex modulate src_manual src_current ${short(opacity)}`,
    ];
    const stage = `lighting_stage metal_roughness${maps.physical ? ` texture ${maps.physical}` : ''}`;
    return [
      ...(hasColors
        ? ['ambient vertexcolour', 'diffuse vertexcolour']
        : [`ambient ${tint} 1`, `diffuse ${tint} ${short(opacity)}`]),
      isPhysical
        ? `specular ${short(roughness)} ${short(metallic)} 0 0 0`
        : `specular ${highlight} ${highlight} ${highlight} 1 ${short(2 / roughness ** 4 - 2)}`,
      ...(glow.some(Boolean) && !maps.emissive ? [`emissive ${srgbOf(glow).join(' ')} 1`] : []),
      ...(unlit ? ['lighting off'] : []),
      ...(surface.doubleSided ? ['cull_hardware none', 'cull_software none'] : []),
      ...(alphaMode === 'blend' ? ['scene_blend alpha_blend', 'depth_write off'] : []),
      ...(alphaMode === 'mask'
        ? [`alpha_rejection greater_equal ${Math.round(Math.min(surface.alphaCutoff, 1) * 255)}`]
        : []),
      ...unitOf('colour', maps.color, surface.colorMap ?? surface.opacityMap),
      ...(isManual ? block('texture_unit', manual) : []),
      ...unitOf('occlusion', maps.occlusion, surface.occlusionMap),
      ...unitOf('emission', maps.emissive, surface.emissiveMap, 'colour_op add'),
      ...unitOf(
        'normal',
        maps.normal,
        surface.normalMap ?? surface.bumpMap,
        ...block('rtshader_system', ['normal_map tangent_space']),
      ),
      ...(isPhysical ? block('rtshader_system', [stage]) : []),
    ];
  }
}

/** Variables that nothing in the script uses, so OGRE passes over them. */
function variablesOf(surface: Surface): string[] {
  // OGRE's map takes the place of both factors.
  const isMapped = surface.roughnessMap !== null || surface.metallicMap !== null;
  return Object.entries(surface).flatMap(([key, value]) => {
    const isPlain = `${value}` === `${PLAIN[key as keyof typeof PLAIN]}`;
    const isNeeded =
      key === 'roughness' || key === 'metallic'
        ? isMapped
        : key === 'alphaCutoff'
          ? surface.alphaMode === 'mask'
          : !isPlain && !HELD_VALUES.includes(key) && !key.endsWith('Map');
    if (!isNeeded) return [];
    return `set ${OWN_VARIABLE}${key} "${JSON.stringify(value)}"`;
  });
}
