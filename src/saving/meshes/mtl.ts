import { Color, SRGBColorSpace } from 'three';
import type { Vec3 } from '../../core/math.ts';
import { isPngWithAlpha } from '../../files/images.ts';
import { remember } from '../../files/remember.ts';
import { MAP_NAMES, type MapName, type TextureUse } from '../../scene/material.ts';
import type { Warn } from '../host.ts';
import type { OutputFile } from '../output.ts';
import type { Surface } from './contents.ts';
import { type Image, Images, samePlacement } from './images.ts';
import { Names } from './names.ts';
import { TextureFolder } from './texture-folder.ts';

const HELD_MAPS: readonly MapName[] = [
  'colorMap',
  'opacityMap',
  'emissiveMap',
  'normalMap',
  'bumpMap',
  'roughnessMap',
  'metallicMap',
];
const UNHELD = ['transmission', 'iridescence', 'dispersion'] as const;

const short = (value: number): number => Number(value.toFixed(6));

function colorText(color: Vec3): string {
  const { r, g, b } = new Color(...color).getRGB({ r: 0, g: 0, b: 0 }, SRGBColorSpace);
  // Values past 1 are read as linear.
  return [r, g, b].map((value, i) => short(color[i] >= 1 ? color[i] : value)).join(' ');
}

/** OBJ has one set of texture coordinates, so this map's placement is worked into them. */
export function leadingMap(surface: Surface): TextureUse | undefined {
  return HELD_MAPS.map((name) => surface[name]).find((use) => use !== null);
}

/** A material library, and the images that it names. */
export class MaterialLibrary {
  readonly #names = new Map<Surface, string>();
  readonly #materialNames = new Names();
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

  get fileName(): string {
    return `${this.#stem}.mtl`;
  }

  nameOf(surface: Surface): string {
    return remember(this.#names, surface, () => this.#materialNames.take(surface.name, 'material'));
  }

  async files(signal: AbortSignal | undefined): Promise<OutputFile[]> {
    const chunks: Uint8Array[] = [];
    const lost = new Set<string>();
    for (const [surface, name] of this.#names) {
      signal?.throwIfAborted();
      const lines = [`newmtl ${name}`, ...constantsOf(surface), ...(await this.#mapsOf(surface))];
      chunks.push(new TextEncoder().encode(`${lines.join('\n')}\n\n`));
      for (const key of UNHELD) if (surface[key] > 0) lost.add(key);
      const leading = leadingMap(surface) as TextureUse;
      for (const key of MAP_NAMES) {
        if (surface[key] && !HELD_MAPS.includes(key)) lost.add(key);
        else if (surface[key] && !samePlacement(surface[key], leading)) lost.add(`a placement of its own for ${key}`);
      }
    }
    if (lost.size > 0) this.#warn('lost-materials', `MTL cannot hold ${[...lost].join(', ')}. glTF can.`);
    return [...this.#textures.files(), { name: this.fileName, size: 0, chunks: () => chunks }];
  }

  async #mapsOf({
    colorMap,
    opacityMap,
    emissiveMap,
    normalMap,
    bumpMap,
    roughnessMap,
    metallicMap,
    ...rest
  }: Surface): Promise<string[]> {
    const images = this.#images;
    const lines: string[] = [];
    const add = async (
      key: string,
      use: TextureUse | null,
      make: (use: TextureUse) => Promise<Image | undefined>,
      scale = 1,
    ) => {
      const image = use && (await make(use));
      if (!image) return;
      const file = this.#textures.pathOf(image);
      const { wrapU, wrapV } = use.texture.values;
      lines.push(
        `${key}${wrapU === 'clamp' && wrapV === 'clamp' ? ' -clamp on' : ''}${scale === 1 ? '' : ` -bm ${short(scale)}`} ${file}`,
      );
    };
    const whole = ({ texture }: TextureUse) => images.whole(texture);
    // Readers differ in the channel that they take, so all three get it.
    const grey =
      (suffix: string, channel: number) =>
      ({ texture }: TextureUse) =>
        images.packed(suffix, [
          [texture, channel],
          [texture, channel],
          [texture, channel],
          [undefined, 3],
        ]);
    const colorImage = colorMap && (await whole(colorMap));
    const hasAlpha = Boolean(colorImage && isPngWithAlpha(colorImage));
    // Readers take an alpha channel for a cut-out.
    const solid = ({ texture }: TextureUse) =>
      images.packed('opaque', [
        [texture, 0],
        [texture, 1],
        [texture, 2],
        [undefined, 3],
      ]);
    await add('map_Kd', colorMap, hasAlpha && rest.alphaMode === 'opaque' ? solid : whole);
    if (opacityMap) await add('map_d', opacityMap, grey('opacity', 1));
    else if (hasAlpha && rest.alphaMode === 'blend') await add('map_d', colorMap, whole);
    await add('map_Ke', rest.emissive.some(Boolean) ? emissiveMap : null, whole);
    await add('map_Pr', roughnessMap, grey('roughness', 1));
    await add('map_Pm', rest.metallic > 0 ? metallicMap : null, grey('metallic', 2));
    await add('norm', normalMap, whole, rest.normalScale);
    await add('bump', normalMap ? null : bumpMap, whole, rest.bumpScale);
    return lines;
  }
}

function constantsOf(surface: Surface): string[] {
  const { color, emissive, emissiveIntensity, roughness, opacity, ior, specular, metallic, clearcoat, anisotropy } =
    surface;
  const [r, g, b] = emissive.map((value) => value * emissiveIntensity);
  const sheen = Math.max(...surface.sheenColor);
  return [
    `Kd ${colorText(color)}`,
    `Ks ${[0, 1, 2].map(() => short(specular / 2)).join(' ')}`,
    // The Blinn-Phong exponent with as wide a highlight.
    `Ns ${short(Math.min(2 / roughness ** 4 - 2, 1000))}`,
    `Ke ${colorText([r, g, b])}`,
    `Ni ${short(Math.min(ior, 10))}`,
    `d ${short(opacity)}`,
    `illum ${surface.unlit ? 0 : 2}`,
    `Pr ${short(roughness)}`,
    `Pm ${short(metallic)}`,
    ...(clearcoat > 0 ? [`Pc ${short(clearcoat)}`, `Pcr ${short(surface.clearcoatRoughness)}`] : []),
    ...(sheen > 0 ? [`Ps ${short(sheen)}`] : []),
    ...(anisotropy > 0
      ? [`aniso ${short(anisotropy)}`, `anisor ${short(surface.anisotropyRotation / 2 / Math.PI)}`]
      : []),
  ];
}
