import { CompressedTexture, DataTexture, DataUtils, HalfFloatType, Texture as ThreeTexture } from 'three/webgpu';
import type { Pixels, TextureValues } from '../../scene/texture.ts';
import type { Device } from './device.ts';
import type { Ktx2Decoder } from './ktx2.ts';

const LARGEST_HALF = 65504;

export function fromPixels({ width, height, data }: Pixels): ThreeTexture {
  if (!(data instanceof Float32Array)) return new DataTexture(new Uint8Array(data.buffer), width, height);
  // Full floats cannot be filtered everywhere.
  const halves = Uint16Array.from(data, (value) => DataUtils.toHalfFloat(Math.min(Math.max(value, 0), LARGEST_HALF)));
  return Object.assign(new DataTexture(halves, width, height), { type: HalfFloatType });
}

/** Turns image files into three.js textures, top row first. Each decoder is fetched on its first use. */
export class ImageDecoder {
  readonly #device: Device;
  #ktx2: Promise<Ktx2Decoder> | undefined;

  constructor(device: Device) {
    this.#device = device;
  }

  async decode({ bytes, mimeType }: TextureValues, maxSize: number): Promise<ThreeTexture> {
    const file = bytes?.slice().buffer ?? new ArrayBuffer(0);
    if (mimeType === 'image/ktx2') {
      this.#ktx2 ??= import('./ktx2.ts').then(({ Ktx2Decoder }) => new Ktx2Decoder(this.#device.renderer));
      return withinSize(await (await this.#ktx2).decode(file), maxSize);
    }
    if (mimeType === 'image/vnd.radiance') {
      const { HDRLoader } = await import('three/addons/loaders/HDRLoader.js');
      const { data, width, height } = new HDRLoader().parse(file);
      return Object.assign(new DataTexture(data, width, height), { type: HalfFloatType });
    }
    // glTF asks for the stored values, whatever colour profile the file names.
    const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
    const bitmap = await createImageBitmap(new Blob([file], { type: mimeType }), options);
    const shrink = maxSize / Math.max(bitmap.width, bitmap.height);
    if (shrink >= 1) return new ThreeTexture(bitmap);
    const [resizeWidth, resizeHeight] = [bitmap.width, bitmap.height].map(
      (side) => Math.ceil(side * shrink - 0.5) || 1,
    );
    const smaller = await createImageBitmap(bitmap, { ...options, resizeWidth, resizeHeight, resizeQuality: 'high' });
    bitmap.close();
    return new ThreeTexture(smaller);
  }

  dispose(): void {
    this.#ktx2?.then(
      (decoder) => decoder.dispose(),
      () => {},
    );
  }
}

/** Drops the mip levels that are too large. */
function withinSize(texture: ThreeTexture, maxSize: number): ThreeTexture {
  if (!(texture instanceof CompressedTexture)) return texture;
  const first = texture.mipmaps.findIndex(({ width, height }) => Math.max(width, height) <= maxSize);
  if (first > 0) {
    texture.mipmaps = texture.mipmaps.slice(first);
    texture.image = { width: texture.mipmaps[0].width, height: texture.mipmaps[0].height };
  }
  return texture;
}
