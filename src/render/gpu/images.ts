import {
  CompressedTexture,
  DataTexture,
  DataUtils,
  HalfFloatType,
  Texture as ThreeTexture,
  UnsignedByteType,
} from 'three/webgpu';
import { decodeImage } from '../../files/images/decode.ts';
import { imageType } from '../../files/images.ts';
import type { Pixels, TextureValues } from '../../scene/texture.ts';
import { bleed } from './bleed.ts';
import type { Device } from './device.ts';
import type { Ktx2Decoder } from './ktx2.ts';

const LARGEST_HALF = 65504;
/** What browsers cannot decode. */
const OURS = ['image/vnd.radiance', 'image/x-exr', 'image/x-tga', 'image/x-pcx'];

/** By the marks of animation that a PNG, a WebP and an AVIF have near their start. Any GIF may have several frames. */
export function mayBeFilm({ bytes }: TextureValues): boolean {
  const type = (bytes && imageType(bytes)) ?? '';
  const mark = { 'image/png': 'acTL', 'image/webp': 'ANIM', 'image/avif': 'avis', 'image/gif': 'GIF' }[type];
  return (
    type.startsWith('video/') ||
    (mark !== undefined && String.fromCharCode(...(bytes?.subarray(0, 4096) ?? [])).includes(mark))
  );
}

export function fromPixels({ width, height, data }: Pixels): ThreeTexture {
  if (!(data instanceof Float32Array)) return new DataTexture(new Uint8Array(data.buffer), width, height);
  // Full floats cannot be filtered everywhere.
  const halves = new Uint16Array(data.length);
  for (let i = 0; i < data.length; i++) halves[i] = DataUtils.toHalfFloat(Math.min(Math.max(data[i], 0), LARGEST_HALF));
  return Object.assign(new DataTexture(halves, width, height), { type: HalfFloatType });
}

/** Replaces a new image by one whose clear texels cannot darken its edges. Compressed and HDR ones stay as they are. */
export function withCleanEdges(image: ThreeTexture): ThreeTexture {
  if (image instanceof CompressedTexture || image.type !== UnsignedByteType || image.mipmaps.length > 0) return image;
  const { width, height } = image.image as { width: number; height: number };
  let data: Uint8ClampedArray;
  if (image.image instanceof ImageBitmap) {
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (!context) return image;
    context.drawImage(image.image, 0, 0);
    data = context.getImageData(0, 0, width, height).data;
    image.image.close();
  } else data = new Uint8ClampedArray((image.image as { data: Uint8Array }).data);
  bleed({ width, height, data });
  return fromPixels({ width, height, data });
}

/** Turns image files into three.js textures, top row first. Each decoder is fetched on its first use. */
export class ImageDecoder {
  readonly #device: Device;
  #ktx2: Promise<Ktx2Decoder> | undefined;

  constructor(device: Device) {
    this.#device = device;
  }

  async decode({ bytes, mimeType: declared }: TextureValues, maxSize: number): Promise<ThreeTexture> {
    const mimeType = (bytes && imageType(bytes)) || declared;
    const file = new Uint8Array(bytes ?? []).buffer;
    if (mimeType === 'image/ktx2') {
      this.#ktx2 ??= import('./ktx2.ts').then(({ Ktx2Decoder }) => new Ktx2Decoder(this.#device.renderer));
      return withinSize(await (await this.#ktx2).decode(file), maxSize);
    }
    const pixels = OURS.includes(mimeType) ? await decodeImage({ bytes }) : undefined;
    if (pixels) return fromPixels(halvedToFit(pixels, maxSize));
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

function halvedToFit(pixels: Pixels, maxSize: number): Pixels {
  const { width, height, data } = pixels;
  if (Math.max(width, height) <= maxSize) return pixels;
  const [across, down] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const half = new (data instanceof Float32Array ? Float32Array : Uint8ClampedArray)(across * down * 4);
  for (let y = 0, out = 0; y < height; y += 2) {
    const below = y + 1 < height ? width * 4 : 0;
    for (let x = 0; x < width; x += 2) {
      const right = x + 1 < width ? 4 : 0;
      for (let at = (y * width + x) * 4, end = at + 4; at < end; at++)
        half[out++] = (data[at] + data[at + right] + data[at + below] + data[at + below + right]) / 4;
    }
  }
  return halvedToFit({ width: across, height: down, data: half }, maxSize);
}
