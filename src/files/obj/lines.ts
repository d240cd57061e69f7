import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { ReadContext } from '../reader.ts';

const LF = 10;
const CR = 13;
const BACKSLASH = 92;

/** Takes text as UTF-8 bytes, in runs of whole statements. */
export interface LineSink {
  /** `bytes[end - 1]` is a line break. */
  scan(bytes: Uint8Array, end: number): void;
  /** The last statement, which no line break ended. One has been added. */
  scanUnterminated(bytes: Uint8Array, end: number): void;
  /** Told how long the statement in hand has grown. */
  checkLength(length: number): void;
}

/** Feeds a file to `sink` through one buffer, so that its size costs no memory. */
export async function streamLines(context: Pick<ReadContext, 'chunk'>, sink: LineSink): Promise<void> {
  let buffer = new Uint8Array(0);
  let held = 0;
  let toUtf8: ((chunk: Uint8Array) => Uint8Array) | undefined;
  for (let chunk = await context.chunk(); chunk; chunk = await context.chunk(chunk.buffer)) {
    toUtf8 ??= converterFor(chunk);
    const text = toUtf8(chunk);
    if (buffer.length < held + text.length + 2) {
      const old = buffer;
      buffer = new Uint8Array((held + text.length) * 2 + 2);
      buffer.set(old.subarray(0, held));
    }
    buffer.set(text, held);
    const length = held + text.length;
    const end = endOfLastStatement(buffer, Math.max(0, held - 1), length);
    if (end > 0) {
      sink.scan(buffer, end);
      buffer.copyWithin(0, end, length);
    }
    held = length - end;
    sink.checkLength(held);
  }
  if (held === 0) return;
  const terminated = buffer[held - 1] === CR || buffer[held - 1] === LF;
  // Two, in case the first is swallowed by a backslash.
  const lineBreak = buffer[held - 1] === CR ? CR : LF;
  buffer.fill(lineBreak, held, held + 2);
  if (terminated) sink.scan(buffer, held + 2);
  else sink.scanUnterminated(buffer, held + 2);
}

function converterFor(first: Uint8Array): (chunk: Uint8Array) => Uint8Array {
  const encoding = getBOMEncoding(first);
  if (!encoding || encoding === 'utf-8') return (chunk) => chunk;
  const decoder = new TextDecoder(encoding);
  const encoder = new TextEncoder();
  return (chunk) => encoder.encode(decoder.decode(chunk, { stream: true }));
}

/** After the last line break that no backslash continues, or 0. A final CR waits, since its LF may be to come. */
function endOfLastStatement(bytes: Uint8Array, from: number, length: number): number {
  for (let i = length - 1; i >= from; i--) {
    const isBreak = bytes[i] === LF || (bytes[i] === CR && i + 1 < length && bytes[i + 1] !== LF);
    if (!isBreak) continue;
    let last = bytes[i] === LF && bytes[i - 1] === CR ? i - 2 : i - 1;
    while (bytes[last] <= 32 && bytes[last] !== LF && bytes[last] !== CR) last--;
    if (bytes[last] !== BACKSLASH) return i + 1;
  }
  return 0;
}
