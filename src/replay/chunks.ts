// The container of a `.run` file. docs/replay.md describes it.
import { deflateSync, inflateSync } from 'fflate';
import { CycloramaError } from '../core/errors.ts';
import { fromBytes, toBytes, viewOf } from '../net/wire.ts';

/** Raise it with any change that an older reader would get wrong. That includes the forms in `net/patch.ts`. */
const RUN_VERSION = 1;
export const LARGEST_RUN = 2e9;
export const Kind = { Head: 1, Assets: 2, Base: 3, Events: 4, Frames: 5, Key: 6, End: 7, Uses: 8 } as const;

const MAGIC = 'CYCLORUN';
const [OPENING, HEADER] = [12, 28];
/** Larger bodies are images and vertices, which would hold up a frame and gain little. It also bounds what a reader inflates. */
const LARGEST_DEFLATED = 2 ** 23;

export interface Chunk {
  readonly kind: number;
  /** Seconds into the run. */
  readonly time: number;
  /** Where it starts in the file. */
  readonly at: number;
  /** Of the body once it is inflated; 0 if it is stored as it is. */
  readonly size: number;
  readonly body: Uint8Array;
}

/** For each byte, followed by none to three zeros, so that a file is checked four bytes at a time. */
const TABLE = Int32Array.from({ length: 1024 }, (_, index) => {
  let value = index & 255;
  for (let bit = 0; bit < 8 * (1 + (index >> 8)); bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

function crc32(bytes: Uint8Array): number {
  const view = viewOf(bytes);
  let [value, at] = [-1, 0];
  for (const end = bytes.length - 3; at < end; at += 4) {
    const word = value ^ view.getInt32(at, true);
    value =
      TABLE[768 + (word & 255)] ^
      TABLE[512 + ((word >> 8) & 255)] ^
      TABLE[256 + ((word >> 16) & 255)] ^
      TABLE[word >>> 24];
  }
  for (; at < bytes.length; at++) value = TABLE[(value ^ bytes[at]) & 255] ^ (value >>> 8);
  return ~value >>> 0;
}

export function opening(): Uint8Array {
  const bytes = new Uint8Array(OPENING);
  new TextEncoder().encodeInto(MAGIC, bytes);
  viewOf(bytes).setUint32(MAGIC.length, RUN_VERSION, true);
  return bytes;
}

export function writeChunk(kind: number, time: number, value: unknown): Uint8Array {
  const plain = toBytes(value);
  const body = plain.length > LARGEST_DEFLATED ? plain : deflateSync(plain, { level: 3 });
  const bytes = new Uint8Array(HEADER + body.length);
  const view = viewOf(bytes);
  for (const [index, word] of [kind, body.length, body === plain ? 0 : plain.length, crc32(body)].entries())
    view.setUint32(4 * index, word, true);
  view.setFloat64(16, time, true);
  view.setUint32(24, crc32(bytes.subarray(0, 24)), true);
  bytes.set(body, HEADER);
  return bytes;
}

export function contentOf<T>({ size, body }: Chunk): T {
  if (size > LARGEST_DEFLATED) throw new Error('it is too large once inflated');
  return fromBytes(size === 0 ? body : inflateSync(body, { out: new Uint8Array(size) }));
}

export function damaged(file: string | undefined, at: number, cause?: unknown): CycloramaError {
  const remedy = `Copy it again, or cut it to its first ${at} bytes to play what comes before.`;
  return new CycloramaError('run-damaged', 'the recording is damaged', { file, place: `byte ${at}`, remedy, cause });
}

function checkOpening(bytes: Uint8Array, file: string | undefined): void {
  const refuse = (code: string, problem: string, remedy: string): never => {
    throw new CycloramaError(code, problem, { file, remedy });
  };
  if (!MAGIC.startsWith(String.fromCharCode(...bytes.subarray(0, MAGIC.length))))
    refuse('run-foreign', 'this is not a recording of a run', 'Record one with `serve --record`, or in the viewer.');
  if (bytes.length > LARGEST_RUN)
    refuse('run-too-large', 'a recording may have 2 GB at most', `Cut it to ${LARGEST_RUN} bytes.`);
  const version = bytes.length < OPENING ? RUN_VERSION : viewOf(bytes).getUint32(MAGIC.length, true);
  if (version !== RUN_VERSION)
    refuse('run-version', `the recording has version ${version}, and this reads ${RUN_VERSION}`, 'Update Cyclorama.');
}

/** All the whole chunks, checked. What a crash leaves after them is part of one, or zeros; anything else is damage. */
export function readChunks(bytes: Uint8Array, file?: string): Chunk[] {
  checkOpening(bytes, file);
  const [view, chunks] = [viewOf(bytes), [] as Chunk[]];
  const isBlankFrom = (from: number): boolean => bytes.subarray(from).every((byte) => byte === 0);
  for (let at = OPENING; at + HEADER <= bytes.length; ) {
    const [kind, length, size, sum] = [0, 4, 8, 12].map((offset) => view.getUint32(at + offset, true));
    const hasHeader = view.getUint32(at + 24, true) === crc32(bytes.subarray(at, at + 24));
    const end = at + HEADER + (hasHeader ? length : 0);
    if (end > bytes.length) break;
    const body = bytes.subarray(at + HEADER, end);
    if (!hasHeader || crc32(body) !== sum) {
      if (isBlankFrom(end - 1)) break;
      throw damaged(file, at);
    }
    const time = view.getFloat64(at + 16, true);
    if (!(time >= (chunks.at(-1)?.time ?? 0) && time < Infinity)) throw damaged(file, at);
    chunks.push({ kind, time, at, size, body });
    at = end;
  }
  return chunks;
}
