import { CycloramaError, messageOf } from '../../core/errors.ts';
import { Faults } from '../faults.ts';

export const CHUNK_BYTES = 2 ** 20;

/** An open file. */
export interface ByteStream {
  /** Unknown for some downloads. */
  readonly size: number | undefined;
  /** The next bytes, in memory that the caller then owns; undefined at the end. May fill `spare`, an earlier chunk's. */
  read(spare?: ArrayBuffer): Promise<Uint8Array<ArrayBuffer> | undefined>;
  close(): Promise<void>;
}

export function unreadable(file: string, cause: unknown): CycloramaError {
  const detail = cause instanceof Error && cause.cause ? messageOf(cause.cause) : messageOf(cause);
  const remedy = 'Check that it is there and may be read.';
  return new CycloramaError('file-unreadable', `cannot be read (${detail})`, { file, cause, remedy });
}

export function isAFolder(file: string): CycloramaError {
  return new CycloramaError('file-unreadable', 'this is a folder', { file, remedy: 'Name a file inside it.' });
}

export function sliced(
  size: number,
  slice: (start: number, end: number) => Promise<Uint8Array<ArrayBuffer>>,
): ByteStream {
  let offset = 0;
  return {
    size,
    async read() {
      if (offset >= size) return undefined;
      const start = offset;
      offset = Math.min(size, offset + CHUNK_BYTES);
      return slice(start, offset);
    },
    async close() {},
  };
}

export function streamBlob(blob: Blob): ByteStream {
  return sliced(blob.size, async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()));
}

/** Chunks are copies, so the caller's bytes are never detached or changed. */
export function streamBytes(bytes: Uint8Array): ByteStream {
  return sliced(bytes.length, async (start, end) => new Uint8Array(bytes.subarray(start, end)));
}

/** Reads the first `length` bytes or more, and gives them again to whoever reads `stream`. */
export async function peek(source: ByteStream, length: number): Promise<{ head: Uint8Array; stream: ByteStream }> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let held = 0; held < length; ) {
    const chunk = await source.read();
    if (!chunk) break;
    parts.push(chunk);
    held += chunk.length;
  }
  const head = join(parts);
  let first = head.length > 0 ? head : undefined;
  const read: ByteStream['read'] = async (spare) => {
    const chunk = first;
    first = undefined;
    return chunk ?? source.read(spare);
  };
  return { head: head.subarray(0, length), stream: { size: source.size, read, close: () => source.close() } };
}

export async function readAll(stream: ByteStream, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const faults = new Faults(name);
  faults.limit('wholeFileBytes', stream.size ?? 0);
  // The size is only a hint: a download may be compressed, and a file may be growing.
  const expected = new Uint8Array(stream.size ?? 0);
  const beyond: Uint8Array<ArrayBuffer>[] = [];
  let filled = 0;
  let length = 0;
  let chunk = await stream.read();
  while (chunk) {
    length += chunk.length;
    faults.limit('wholeFileBytes', length);
    const fits = length <= expected.length;
    if (fits) {
      expected.set(chunk, filled);
      filled = length;
    } else beyond.push(chunk);
    chunk = await stream.read(fits ? chunk.buffer : undefined);
  }
  return join([expected.subarray(0, filled), ...beyond]);
}

function join(parts: Uint8Array<ArrayBuffer>[]): Uint8Array<ArrayBuffer> {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
