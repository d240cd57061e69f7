import { windows1252toString } from '@exodus/bytes/single-byte.js';
import type { Cursor } from '../cursor.ts';
import { LARGEST_COORDINATE } from '../limits.ts';
import type { Triple } from '../model-data.ts';

const HEADER_BYTES = 6;

/** The chunks that fill the rest of a cursor, each with a cursor confined to its content. */
export function* chunksOf(holder: Cursor): Generator<[id: number, content: Cursor]> {
  while (holder.left >= HEADER_BYTES) {
    const id = holder.u16();
    const what = `chunk 0x${id.toString(16).padStart(4, '0')}`;
    yield [id, holder.part(holder.u32() - HEADER_BYTES, what)];
  }
}

/** The last chunk of each kind. */
export function chunkMap(holder: Cursor): Map<number, Cursor> {
  return new Map(chunksOf(holder));
}

/** The format is from DOS, and its writers from Windows. */
export function nameIn(chunk: Cursor): string {
  return windows1252toString(chunk.terminated());
}

export function floatIn(chunk: Cursor): number {
  const value = chunk.f32();
  if (Math.abs(value) <= LARGEST_COORDINATE) return value;
  throw chunk.faults.malformed(`byte ${chunk.at - 4}`, `${chunk.what} holds the number ${value}`);
}

export function tripleIn(chunk: Cursor): Triple {
  return [floatIn(chunk), floatIn(chunk), floatIn(chunk)];
}

/** A colour from 0 to 1, if the chunks have one as floats or as bytes. */
export function colorIn(chunks: Map<number, Cursor>): Triple | undefined {
  const floats = chunks.get(0x0010) ?? chunks.get(0x0013);
  const bytes = chunks.get(0x0011) ?? chunks.get(0x0012);
  return floats ? tripleIn(floats) : bytes && [bytes.u8() / 255, bytes.u8() / 255, bytes.u8() / 255];
}

/** A percentage as a share, if the chunks have one. */
export function shareIn(chunks: Map<number, Cursor>): number | undefined {
  const [whole, float] = [chunks.get(0x0030), chunks.get(0x0031)];
  return whole ? whole.i16() / 100 : float && floatIn(float) / 100;
}
