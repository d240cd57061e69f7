// Textures as files that other programs read, with their channels moved to where a format wants them.
import { CycloramaError } from '../../core/errors.ts';
import { quote } from '../../files/faults.ts';
import { decodeImage, portableImage } from '../../files/images/decode.ts';
import { remember } from '../../files/remember.ts';
import { baseName, withoutExtension } from '../../files/sources/paths.ts';
import type { TextureUse } from '../../scene/material.ts';
import type { Pixels, Texture, TextureValues } from '../../scene/texture.ts';
import type { Warn } from '../host.ts';

export interface Image {
  /** With no extension. */
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly mimeType: string;
}

/** Where one channel of a new image comes from. With no texture it is full. */
export type Channel = readonly [texture: Texture | undefined, channel: number];

/** As the renderer has it: at a `bumpScale` of 1, white stands this share of the image's width above black. */
const BUMP_HEIGHT = 0.01;

export function isPlaced({ offset, rotation, scale }: TextureUse): boolean {
  return rotation !== 0 || offset.some((value) => value !== 0) || scale.some((value) => value !== 1);
}

export function samePlacement(a: TextureUse, b: TextureUse): boolean {
  return `${[a.uvSet, a.offset, a.rotation, a.scale]}` === `${[b.uvSet, b.offset, b.rotation, b.scale]}`;
}

export function extensionFor({ mimeType }: Image): string {
  return mimeType === 'image/jpeg' ? '.jpg' : `.${mimeType.slice('image/'.length)}`;
}

const nameOf = ({ name }: TextureValues): string => withoutExtension(baseName(name));

function channelAt({ width, height, data }: Pixels, u: number, v: number, channel: number): number {
  const value = data[(Math.floor(v * height) * width + Math.floor(u * width)) * 4 + channel];
  return data instanceof Float32Array ? Math.min(Math.max(value, 0), 1) * 255 : value;
}

/** Each image is made once. What cannot be made is undefined, with a warning. */
export class Images {
  readonly #warn: Warn;
  readonly #made = new Map<unknown, Promise<Image | undefined>>();
  readonly #numbers = new Map<object | undefined, number>();

  constructor(warn: Warn) {
    this.#warn = warn;
  }

  /** `kept` are the types that the format takes as they are, if they cannot be made PNG. */
  whole({ values }: Texture, kept: readonly string[] = []): Promise<Image | undefined> {
    return this.#make(values.pixels ?? values.bytes, values, async () => {
      const { bytes, mimeType } = values;
      const file =
        (await portableImage(values)) ?? (bytes && kept.includes(mimeType) ? { bytes, mimeType } : undefined);
      return file && { ...file, name: nameOf(values) };
    });
  }

  /** As large as the largest of its sources. */
  packed(suffix: string, channels: readonly [Channel, Channel, Channel, Channel]): Promise<Image | undefined> {
    const textures = [...new Set(channels.flatMap(([texture]) => texture ?? []))];
    const key = channels.map(([texture, channel]) => `${this.#numberOf(texture)}:${channel}`).join();
    return this.#make(key, textures[0].values, async () => {
      const decoded = new Map<Texture | undefined, Pixels | undefined>();
      for (const texture of textures) decoded.set(texture, await decodeImage(texture.values));
      const sources = [...decoded.values()].filter((pixels) => pixels !== undefined);
      if (sources.length < textures.length) return undefined;
      const [width, height] = [
        Math.max(...sources.map((each) => each.width)),
        Math.max(...sources.map((each) => each.height)),
      ];
      const data = new Uint8Array(width * height * 4).fill(255);
      for (const [to, [texture, from]] of channels.entries()) {
        const source = decoded.get(texture);
        for (let y = 0; source && y < height; y++)
          for (let x = 0; x < width; x++)
            data[(y * width + x) * 4 + to] = channelAt(source, (x + 0.5) / width, (y + 0.5) / height, from);
      }
      return this.#encoded(`${nameOf(textures[0].values)}-${suffix}`, { width, height, data });
    });
  }

  /** A normal map with the slopes of the heights in a texture's red channel. */
  normalsOf(texture: Texture, scale: number): Promise<Image | undefined> {
    const { values } = texture;
    return this.#make(`${this.#numberOf(texture)} ${scale}`, values, async () => {
      const heights = await decodeImage(values);
      if (!heights) return undefined;
      const { width, height } = heights;
      const inside = (at: number, size: number, wrap: string): number =>
        ((wrap === 'repeat' ? (at + size) % size : Math.min(Math.max(at, 0), size - 1)) + 0.5) / size;
      const at = (x: number, y: number): number =>
        channelAt(heights, inside(x, width, values.wrapU), inside(y, height, values.wrapV), 0);
      const rise = (scale * BUMP_HEIGHT) / 255 / 2;
      const data = new Uint8Array(width * height * 4).fill(255);
      for (let y = 0, out = 0; y < height; y++) {
        for (let x = 0; x < width; x++, out += 4) {
          const right = (at(x - 1, y) - at(x + 1, y)) * rise * width;
          const up = (at(x, y + 1) - at(x, y - 1)) * rise * height;
          const toByte = 127.5 / Math.sqrt(right * right + up * up + 1);
          data[out] = 128 + right * toByte;
          data[out + 1] = 128 + up * toByte;
          data[out + 2] = 128 + toByte;
        }
      }
      return this.#encoded(`${nameOf(values)}-normal`, { width, height, data });
    });
  }

  #numberOf(texture: Texture | undefined): number {
    return remember(
      this.#numbers,
      texture?.values.pixels ?? texture?.values.bytes ?? undefined,
      () => this.#numbers.size,
    );
  }

  async #encoded(name: string, pixels: Pixels): Promise<Image | undefined> {
    const file = await portableImage({ pixels });
    return file && { ...file, name };
  }

  #make(key: unknown, { name }: TextureValues, make: () => Promise<Image | undefined>): Promise<Image | undefined> {
    const lose = (problem: string): undefined =>
      void this.#warn('lost-texture', `The texture ${quote(name)} is left out: ${problem}.`);
    return remember(this.#made, key, () =>
      make().then(
        (image) => image ?? lose('only a renderer can decode it'),
        (error) => (error instanceof CycloramaError ? lose(error.problem) : Promise.reject(error)),
      ),
    );
  }
}
