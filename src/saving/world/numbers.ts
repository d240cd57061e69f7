import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { invalid, type Json } from '../../core/fields.ts';
import { isObject } from './json.ts';
import { malformed, wrongKey } from './problems.ts';

export const NOT_FINITE = ['NaN', 'Infinity', '-Infinity'];

export const ARRAY_TYPES = {
  int8: Int8Array,
  uint8: Uint8Array,
  uint8clamped: Uint8ClampedArray,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export function writeNumber(value: number): number | string {
  return Number.isFinite(value) ? value : String(value);
}

/** Anything else is left for the field to refuse. */
export function readNumber(json: Json): Json {
  return typeof json === 'string' && NOT_FINITE.includes(json) ? Number(json) : json;
}

export function readNumbers(json: Json, length: number, path: string): number[] {
  const numbers = Array.isArray(json) ? json.map(readNumber) : [];
  if (numbers.length === length && numbers.every((item) => typeof item === 'number')) return numbers;
  throw invalid(path, `${length} numbers`, json);
}

export function writeBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  return toBase64(new Uint8Array(buffer, byteOffset, byteLength));
}

export function readBytes(json: Json, path: string): Uint8Array<ArrayBuffer> {
  try {
    return fromBase64(json as string) as Uint8Array<ArrayBuffer>;
  } catch {
    throw invalid(path, 'bytes as base64', json);
  }
}

/** A typed array is its type and its bytes, so that it comes back bit for bit. */
export function writeArray(array: ArrayLike<number>): Json {
  const type = Object.entries(ARRAY_TYPES).find(([, Type]) => array instanceof Type)?.[0];
  return type ? { [type]: writeBytes(array as Float32Array) } : Array.from(array, writeNumber);
}

export function readArray(json: Json, path: string): unknown {
  if (!isObject(json)) return json;
  const [type, ...others] = Object.keys(json);
  if (type === undefined || others.length > 0) throw invalid(path, 'numbers, or { "float32": base64 }', json);
  if (!Object.hasOwn(ARRAY_TYPES, type)) throw wrongKey(path, type, Object.keys(ARRAY_TYPES));
  const Type = ARRAY_TYPES[type as keyof typeof ARRAY_TYPES];
  const bytes = readBytes(json[type], `${path}.${type}`);
  if (bytes.length % Type.BYTES_PER_ELEMENT === 0) return new Type(new Uint8Array(bytes).buffer);
  throw malformed(path, `${bytes.length} bytes are not a whole count of ${type}`, 'Save the world again.');
}

/**
 * Seconds from `now`. With `exact`, a second number holds what rounding took, if it took any. Otherwise they are whole
 * nanoseconds once the clock has run, so that opening the file at one time or another does not change its next save.
 */
export function writeInstant(instant: number, now: number, exact: boolean): Json {
  const offset = instant - now;
  if (!exact) return now === 0 ? offset : Number(offset.toFixed(9)) + 0;
  const rest = instant - (now + offset);
  return rest === 0 ? offset : [offset, rest];
}

export function readInstant(json: Json, now: number, path: string): number {
  if (typeof json === 'number') return now === 0 ? json : now + json;
  if (!Array.isArray(json)) throw invalid(path, 'seconds from the time of saving', json);
  const [offset, rest] = readNumbers(json, 2, path);
  return now + offset + rest;
}
