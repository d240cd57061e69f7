// Images stay encoded until they are needed. In images/decode.ts, which works without a browser, `decodeImage(values)`
// gives a texture's pixels, and `portableImage(values)` gives it as a PNG or JPEG file, for export.
import { CycloramaError } from '../core/errors.ts';
import { Faults, quote } from './faults.ts';
import { inspectImage, latin1 } from './images/inspect.ts';
import { type EncodedImage, type ModelData, warn } from './model-data.ts';
import type { ReadContext } from './reader.ts';

const SIGNATURES: [mimeType: string, signature: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['image/avif', /^.{4}ftypavi[fs]/s],
  ['video/mp4', /^.{4}ftyp(iso|mp4|avc1|M4V|qt|dash)/s],
  ['image/ktx2', /^\xabKTX 20\xbb/],
  ['image/vnd.radiance', /^#\?(RADIANCE|RGBE)/],
  ['image/gif', /^GIF8[79]a/],
  ['image/bmp', /^BM/],
  // biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are binary headers
  ['video/webm', /^\x1aE\xdf\xa3/],
  ['image/x-exr', /^v\/1\x01/],
  // TGA has no mark, so its header must make sense: a palette if it is indexed, and a depth that exists.
  [
    'image/x-tga',
    /^.(\x01[\x01\x09].{4}[\x0f\x10\x18 ].{8}[\x08\x10]|[\0\x01]([\x02\n].{13}[\x0f\x10\x18 ]|[\x03\x0b].{13}[\x08\x10]))/s,
  ],
  ['image/x-pcx', /^\n[\0\x02-\x05][\0\x01][\x01\x02\x04\x08]/],
  // biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are binary headers
];

export const IMAGE_FORMATS = 'PNG, JPEG, WebP, AVIF, KTX2, HDR, EXR, GIF, BMP, TGA or PCX';

/** By content, since names and declared types are often wrong. */
export function imageType(bytes: Uint8Array): string | undefined {
  const head = latin1(bytes, 0, 18);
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

/** Whether a PNG or a TGA, the two that exporters use for cut-outs, can hold alpha. */
export function hasAlpha(image: EncodedImage): boolean {
  return image.mimeType === 'image/x-tga' ? image.bytes[16] === 32 : isPngWithAlpha(image);
}

/** Throws if the bytes are not an image, or are cut off or past the limits. */
export function encodedImage(name: string, bytes: Uint8Array, file = name): EncodedImage {
  const faults = new Faults(file);
  const mimeType = imageType(bytes);
  if (!mimeType) throw faults.unsupported(undefined, 'not a known image', `Save it as ${IMAGE_FORMATS}.`);
  inspectImage(bytes, mimeType, faults);
  return { name, bytes, mimeType };
}

/** A model's image, or a warning that says why it cannot be used. */
export function checkImage(model: ModelData, name: string, bytes: Uint8Array): EncodedImage | undefined {
  if (!imageType(bytes)) {
    warn(model, 'texture-unsupported', `Texture ${quote(name)} is not a known image. Save it as ${IMAGE_FORMATS}.`);
    return undefined;
  }
  try {
    return encodedImage(name, bytes, `Texture ${quote(name)}`);
  } catch (error) {
    if (!(error instanceof CycloramaError)) throw error;
    warn(model, 'bad-texture', error.message);
  }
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
