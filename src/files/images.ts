import { quote } from './faults.ts';
import { type EncodedImage, type ModelData, warn } from './model-data.ts';
import type { ReadContext } from './reader.ts';

const SIGNATURES: [mimeType: string, signature: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['image/avif', /^.{4}ftypavi[fs]/s],
  ['image/ktx2', /^\xabKTX 20\xbb/],
  ['image/vnd.radiance', /^#\?(RADIANCE|RGBE)/],
  ['image/gif', /^GIF8[79]a/],
  ['image/bmp', /^BM/],
];

export const IMAGE_FORMATS = 'PNG, JPEG, WebP, AVIF, KTX2, HDR, GIF or BMP';

/** By content, since names and declared types are often wrong. */
export function imageType(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}

/** Whether a PNG has an alpha channel or a transparent colour. */
export function isPngWithAlpha({ bytes, mimeType }: EncodedImage): boolean {
  if (mimeType !== 'image/png') return false;
  if (bytes[25] & 4) return true;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let chunk = 8; chunk + 8 <= bytes.length; chunk += 12 + view.getUint32(chunk)) {
    if (String.fromCharCode(...bytes.subarray(chunk + 4, chunk + 8)) === 'tRNS') return true;
  }
  return false;
}

/** A model's image, or a warning if the bytes are not one. */
export function checkImage(model: ModelData, name: string, bytes: Uint8Array): EncodedImage | undefined {
  const mimeType = imageType(bytes);
  if (mimeType) return { name, bytes, mimeType };
  warn(model, 'texture-unsupported', `Texture ${quote(name)} is not a known image. Save it as ${IMAGE_FORMATS}.`);
}

/** An image beside a model, or a warning that says why not. */
export async function readImage(
  context: ReadContext,
  model: ModelData,
  reference: string,
  from?: string,
): Promise<EncodedImage | undefined> {
  const file = await context.sideFile(reference, from);
  if (file.found) return checkImage(model, reference, file.bytes);
  warn(model, file.code, `Texture ${quote(reference)} ${file.problem}. ${file.remedy}`);
}
