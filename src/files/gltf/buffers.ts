import { fromBase64 } from '@exodus/bytes/base64.js';
import { CycloramaError } from '../../core/errors.ts';
import { quote } from '../faults.ts';
import { remember } from '../remember.ts';
import type { GltfDocument } from './document.ts';
import type { Entry } from './entry.ts';

/** The bytes of buffers and their views, each fetched and unpacked once, and only if something needs it. */
export class Buffers {
  readonly #document: GltfDocument;
  readonly #loaded = new Map<Entry, Promise<Uint8Array>>();

  constructor(document: GltfDocument) {
    this.#document = document;
  }

  /** The view that `user` names under `bufferView`. */
  async viewOf(user: Entry): Promise<{ bytes: Uint8Array; view: Entry }> {
    const view = user.refer('bufferView', this.#document.all('bufferViews'));
    const packed = view.extension('EXT_meshopt_compression') ?? view.extension('KHR_meshopt_compression');
    return {
      view,
      bytes: await remember(this.#loaded, view, () => (packed ? this.#unpack(packed) : this.#range(view))),
    };
  }

  async #range(view: Entry): Promise<Uint8Array> {
    const buffer = view.refer('buffer', this.#document.all('buffers'));
    const bytes = await remember(this.#loaded, buffer, () => this.#load(buffer));
    const start = view.count('byteOffset', 0);
    const end = start + view.count('byteLength');
    if (end > bytes.length) throw view.fault(`ends at byte ${end} of a buffer of ${bytes.length}`);
    return bytes.subarray(start, end);
  }

  async #load(buffer: Entry): Promise<Uint8Array> {
    const { binary, context } = this.#document;
    const length = buffer.count('byteLength');
    buffer.faults.limit('wholeFileBytes', length, buffer.place);
    const uri = buffer.string('uri', '');
    let bytes = uri === '' ? binary : dataOf(buffer);
    if (uri === '' && !bytes) throw buffer.fault('has no uri, and there is no binary chunk');
    const name = bytes ? 'its data' : quote(uri);
    if (!bytes) {
      const file = await context.sideFile(uri);
      if (!file.found) {
        const { code, problem, remedy } = file;
        throw new CycloramaError(code, `${name} ${problem}`, { file: context.name, place: buffer.place, remedy });
      }
      bytes = file.bytes;
    }
    if (bytes.length < length)
      throw buffer.faults.truncated(buffer.place, `${name} has ${bytes.length} of ${length} bytes`);
    return bytes;
  }

  async #unpack(packed: Entry): Promise<Uint8Array> {
    const count = packed.count('count');
    const stride = packed.count('byteStride');
    const mode = packed.string('mode');
    const filter = packed.string('filter', 'NONE');
    const fits = mode === 'ATTRIBUTES' ? stride % 4 === 0 && stride > 0 && stride <= 256 : stride === 2 || stride === 4;
    if (!fits || (mode === 'TRIANGLES' && count % 3 !== 0))
      throw packed.fault(`its count and stride do not suit ${quote(mode)}`);
    if (!MODES.includes(mode)) throw packed.fault(`expected one of ${MODES.join(', ')}`, 'mode');
    if (!FILTERS.includes(filter)) throw packed.fault(`expected one of ${FILTERS.join(', ')}`, 'filter');
    packed.faults.limit('wholeFileBytes', count * stride, packed.place);
    this.#document.spend('decodedBytes', count * stride, packed);
    const source = await this.#range(packed);
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    const bytes = new Uint8Array(count * stride);
    try {
      MeshoptDecoder.decodeGltfBuffer(bytes, count, stride, source, mode, filter);
    } catch {
      throw packed.fault('its meshopt data is damaged');
    }
    return bytes;
  }
}

const MODES = ['ATTRIBUTES', 'TRIANGLES', 'INDICES'];
const FILTERS = ['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR'];

export function isDataUri(uri: string): boolean {
  return /^data:/i.test(uri);
}

/** The bytes of an entry's `uri`, if it holds them itself. */
export function dataOf(entry: Entry): Uint8Array | undefined {
  const uri = entry.string('uri');
  if (!isDataUri(uri)) return undefined;
  try {
    return fromBase64(uri.slice(uri.indexOf(',') + 1).replace(/\s+/g, ''), { padding: 'both' });
  } catch {
    throw entry.fault('its data is not valid base64', 'uri');
  }
}
