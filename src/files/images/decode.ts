import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Pixels, Texture } from '../../scene/texture.ts';
import { Faults } from '../faults.ts';
import { imageType } from '../images.ts';
import { inspectImage } from './inspect.ts';

/** The values of a texture, or a reader's image. */
type Image = Partial<Pick<Texture['values'], 'name' | 'bytes' | 'pixels'>>;

const DECODERS: Record<string, (bytes: Uint8Array) => Promise<Pixels | undefined>> = {
  'image/webp': async (bytes) => (await import('./threaded.ts')).decodeWebp(bytes),
  'image/ktx2': async (bytes) => (await import('./threaded.ts')).decodeKtx2(bytes),
  'image/png': async (bytes) => (await import('./png.ts')).decodePng(bytes),
  'image/bmp': async (bytes) => (await import('./bitmaps.ts')).decodeBmp(bytes),
  'image/x-tga': async (bytes) => (await import('./bitmaps.ts')).decodeTga(bytes),
  'image/x-pcx': async (bytes) => (await import('./bitmaps.ts')).decodePcx(bytes),
  'image/vnd.radiance': async (bytes) => (await import('./floats.ts')).decodeHdr(bytes),
  'image/x-exr': async (bytes) => (await import('./floats.ts')).decodeExr(bytes),
  async 'image/jpeg'(bytes) {
    const { default: jpeg } = await import('jpeg-js');
    const { width, height, data } = jpeg.decode(bytes, { useTArray: true, maxMemoryUsageInMB: 4096 });
    return { width, height, data };
  },
  async 'image/gif'(bytes) {
    const reader = new (await import('omggif')).default.GifReader(bytes);
    const { width, height } = reader;
    const data = new Uint8Array(width * height * 4);
    reader.decodeAndBlitFrameRGBA(0, data);
    return { width, height, data };
  },
};

/**
 * A texture's pixels, with no browser: floats for HDR and EXR, and otherwise bytes. Undefined for AVIF, and for KTX2
 * that is HDR or packed for one family of GPUs: only a renderer decodes those. Rejects if the image is damaged.
 */
export async function decodeImage({ name = '', bytes, pixels }: Image): Promise<Pixels | undefined> {
  if (pixels || !bytes) return pixels ?? undefined;
  const mimeType = imageType(bytes) ?? '';
  const faults = new Faults(name);
  inspectImage(bytes, mimeType, faults);
  return DECODERS[mimeType]?.(bytes).catch((cause) => {
    throw cause instanceof CycloramaError
      ? cause
      : faults.malformed(undefined, `the image is damaged (${messageOf(cause)})`, cause);
  });
}

/**
 * A texture as a file that any program opens. A PNG or JPEG is given as it is, and others become PNG, with floats
 * clipped to sRGB. Undefined where `decodeImage` is.
 */
export async function portableImage(
  image: Image,
): Promise<{ bytes: Uint8Array; mimeType: 'image/png' | 'image/jpeg' } | undefined> {
  const mimeType = image.bytes && !image.pixels ? imageType(image.bytes) : undefined;
  if (image.bytes && (mimeType === 'image/png' || mimeType === 'image/jpeg')) return { bytes: image.bytes, mimeType };
  const pixels = await decodeImage(image);
  return pixels && { bytes: (await import('./png.ts')).encodePng(pixels), mimeType: 'image/png' };
}
