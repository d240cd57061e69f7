import { CycloramaError } from '../../../core/errors.ts';
import type { Bundle } from '../../../files/bundle.ts';
import { Faults, quote } from '../../../files/faults.ts';
import { decodeImage } from '../../../files/images/decode.ts';
import { viewOf } from '../../../files/images/inspect.ts';
import { imageType } from '../../../files/images.ts';
import { checkLimit } from '../limits.ts';
import type { Mask } from '../types.ts';
import type { MeshFile, MeshReader } from './meshes/mesh.ts';
import { readMpcdiPfm } from './meshes/pfm.ts';
import { readSciss } from './meshes/sciss.ts';
import { readSimcad } from './meshes/simcad.ts';
import { readBourke, readDomeprojection, readObjWarp, readScalable, readSkySkan } from './meshes/text.ts';

const MESH_READERS = new Map<string, MeshReader>([
  ['data', readBourke],
  ['obj', readObjWarp],
  ['pfm', readMpcdiPfm],
  ['csv', readDomeprojection],
  ['sgc', readSciss],
  ['ol', readScalable],
  ['simcad', readSimcad],
  ['skyskan', readSkySkan],
  ['txt', readSkySkan],
]);

export function extensionOf(reference: string): string {
  return reference.slice(reference.lastIndexOf('.') + 1).toLowerCase();
}

export function meshReaderFor(extension: string): MeshReader | undefined {
  return MESH_READERS.get(extension);
}

export async function bytesOf(file: Bundle, limit: 'textBytes' | 'sideFileBytes'): Promise<Uint8Array> {
  checkLimit(limit, file.size ?? 0, { file: file.name });
  const bytes = await file.bytes();
  checkLimit(limit, bytes.length, { file: file.name });
  return bytes;
}

/** The meshes and masks of one display. One that is not to be had is a warning, and one that is damaged an error. */
export class SideFiles {
  readonly #file: Bundle;
  readonly #spent: { bytes: number };

  constructor(file: Bundle, spent = { bytes: 0 }) {
    this.#file = file;
    this.#spent = spent;
  }

  /** For the references of another file of the same display. */
  of(file: Bundle): SideFiles {
    return new SideFiles(file, this.#spent);
  }

  async find(reference: string): Promise<Bundle | undefined> {
    try {
      return await this.#file.follow(reference);
    } catch (error) {
      if (!(error instanceof CycloramaError) || !error.code.startsWith('side-file-')) throw error;
      const remedy = `Put it beside the display file${error.code === 'side-file-outside' ? ', or allow its folder with --root' : ''}.`;
      const problem = error.problem.replace(/the model's folder$/, "the display file's folder");
      this.#file.warn(error.code, `${problem}, so it is left out. ${remedy}`);
    }
  }

  async mesh(
    reference: string,
    aspect: number,
    read = meshReaderFor(extensionOf(reference)),
  ): Promise<MeshFile | undefined> {
    if (!read) {
      const kinds = [...MESH_READERS.keys()].map((extension) => `.${extension}`).join(', ');
      const problem = `${quote(reference)} is an unsupported kind of warp mesh, so it is left out`;
      this.#file.warn('display-unsupported', `${problem}. Export it as one of ${kinds}.`);
      return undefined;
    }
    const file = await this.find(reference);
    const mesh = file && read(await bytesOf(file, 'sideFileBytes'), new Faults(file.name), aspect);
    if (mesh) this.#spend(mesh.warp.positions.length * 14 + mesh.warp.indices.byteLength);
    return mesh;
  }

  async mask(reference: string): Promise<Mask | undefined> {
    const file = await this.find(reference);
    if (!file) return undefined;
    const bytes = await bytesOf(file, 'sideFileBytes');
    const where = { file: file.name };
    // Before decoding, since a plain mask of any size packs into a few bytes.
    if (imageType(bytes) === 'image/png' && bytes.length >= 24)
      checkLimit('maskSide', Math.max(viewOf(bytes).getUint32(16), viewOf(bytes).getUint32(20)), where);
    const pixels = imageType(bytes) && (await decodeImage({ name: file.name, bytes }));
    if (!pixels || pixels.data instanceof Float32Array)
      throw new Faults(file.name).unsupported(undefined, 'this is not an image that a mask can be', 'Save it as PNG.');
    const { width, height, data } = pixels;
    checkLimit('maskSide', Math.max(width, height), where);
    this.#spend(data.length);
    return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
  }

  #spend(bytes: number): void {
    this.#spent.bytes += bytes;
    checkLimit('correctionBytes', this.#spent.bytes, { file: this.#file.name });
  }
}
