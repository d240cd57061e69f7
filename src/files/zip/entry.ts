import { CycloramaError } from '../../core/errors.ts';
import { Cursor } from '../cursor.ts';
import type { Faults } from '../faults.ts';
import { type ByteStream, CHUNK_BYTES } from '../sources/stream.ts';
import type { Entry, Range } from './directory.ts';

const LOCAL_HEADER = 0x04034b50;
const [STORED, DEFLATED] = [0, 8];
const METHODS: Record<number, string> = { 9: 'Deflate64', 12: 'bzip2', 14: 'LZMA', 93: 'Zstandard', 95: 'XZ' };
/** Deflate expands a thousandfold at most, and a browser inflates all of a piece at once. */
const PIECE_BYTES = 65_535;

/** An entry framed as gzip, so that the platform inflates it and checks its CRC, at native speed. */
async function* asGzip(range: Range, start: number, { method, packedSize, size, crc }: Entry) {
  yield Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255);
  for (let at = 0; at < packedSize; at += CHUNK_BYTES) {
    const chunk = await range(start + at, start + Math.min(at + CHUNK_BYTES, packedSize));
    for (let from = 0; from < chunk.length; from += PIECE_BYTES) {
      const piece = chunk.subarray(from, from + PIECE_BYTES);
      const { length } = piece;
      if (method === STORED) yield Uint8Array.of(0, length, length >> 8, ~length, ~length >> 8);
      yield piece;
    }
  }
  if (method === STORED || packedSize === 0) yield Uint8Array.of(1, 0, 0, 255, 255);
  yield new Uint8Array(Uint32Array.of(crc, size).buffer);
}

/** `faults` name the entry. It is never expanded past the size that the archive's list gives. */
export async function streamEntry(range: Range, end: number, entry: Entry, faults: Faults): Promise<ByteStream> {
  const { method, offset, size } = entry;
  const remedy = 'Unpack the archive and open the folder.';
  const damaged = (problem: string, cause?: unknown) =>
    new CycloramaError('file-malformed', `the archive is damaged: ${problem}`, {
      file: faults.file,
      cause,
      remedy: 'Copy or download it again.',
    });
  if (entry.isEncrypted) throw faults.unsupported(undefined, 'it needs a password', remedy);
  if (method !== STORED && method !== DEFLATED)
    throw faults.unsupported(undefined, `it is compressed with ${METHODS[method] ?? `method ${method}`}`, remedy);
  const header = offset + 30 <= end ? new Cursor(await range(offset, offset + 30), faults) : undefined;
  if (header?.u32() !== LOCAL_HEADER) throw damaged('the file is not where the list says');
  header.skip(22);
  const start = offset + 30 + header.u16() + header.u16();
  if (start + entry.packedSize > end) throw faults.truncated(undefined, 'its data ends past the end of the archive');

  const inflater = new DecompressionStream('gzip');
  const [input, output] = [inflater.writable.getWriter(), inflater.readable.getReader()];
  (async () => {
    for await (const piece of asGzip(range, start, entry)) await input.write(piece);
    await input.close();
  })().catch((error) => input.abort(error).catch(() => {}));

  let held: Uint8Array = new Uint8Array(0);
  let left = size;
  const refill = async (): Promise<boolean> => {
    const { value } = await output.read().catch((cause) => Promise.reject(damaged('the data fails its check', cause)));
    if (value) held = value;
    return value !== undefined;
  };
  return {
    size,
    async read(spare) {
      const length = Math.min(CHUNK_BYTES, left);
      const chunk = spare && spare.byteLength >= length ? new Uint8Array(spare, 0, length) : new Uint8Array(length);
      for (let filled = 0; filled < length; ) {
        if (held.length === 0 && !(await refill())) throw damaged('the file is shorter than the list says');
        const part = held.subarray(0, length - filled);
        chunk.set(part, filled);
        filled += part.length;
        held = held.subarray(part.length);
      }
      left -= length;
      // The check comes before the last chunk is given, so that damage is not blamed on a small file's format.
      if (left === 0 && (held.length > 0 || (await refill()))) throw damaged('the file is longer than the list says');
      return length > 0 ? chunk : undefined;
    },
    close: () => output.cancel().catch(() => {}),
  };
}
