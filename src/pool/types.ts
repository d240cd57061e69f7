// The types of value that a key can have, and how each lies in memory.
import { field, invalid, type Json } from '../core/fields.ts';
import type { Quat, Vec2, Vec3 } from '../core/math.ts';
import type { Memory } from './memory.ts';
import type { Register } from './register.ts';

export interface PoolValues {
  number: number;
  boolean: boolean;
  vec2: Vec2;
  vec3: Vec3;
  quat: Quat;
  pose: { readonly position: Vec3; readonly rotation: Quat };
  /** Any number of them. */
  numbers: readonly number[];
  string: string;
  json: Json;
  bytes: Uint8Array;
}

export type PoolType = keyof PoolValues;
export type PoolValue = PoolValues[PoolType];
/** What a writer takes. */
export type PoolInput<Type extends PoolType> = Type extends 'numbers' ? ArrayLike<number> : PoolValues[Type];

export interface Codec<Value = unknown> {
  /** Checks the whole value before it begins a slot. */
  write(memory: Memory, register: Register, value: Value, key: string): void;
  read(memory: Memory, at: number, length: number): Value;
}

function check(values: ArrayLike<number>, count: number | undefined, key: string): void {
  let valid = typeof values === 'object' && values?.length >= 0 && values.length === (count ?? values.length);
  for (let i = 0; valid && i < values.length; i++) valid = Number.isFinite(values[i]);
  if (!valid) throw invalid(key, count ? `${count} finite numbers` : 'finite numbers', values);
}

function put({ doubles }: Memory, at: number, values: ArrayLike<number>): void {
  for (let i = 0, to = at >> 3; i < values.length; i++) doubles[to + i] = values[i];
}

function numbersAt({ doubles }: Memory, at: number, length: number): number[] {
  const values = new Array<number>(length >> 3);
  for (let i = 0, from = at >> 3; i < values.length; i++) values[i] = doubles[from + i];
  return values;
}

function numbers(count?: number): Codec<ArrayLike<number>> {
  return {
    write(memory, register, values, key) {
      check(values, count, key);
      put(memory, register.begin(values.length * 8), values);
    },
    read: numbersAt,
  };
}

export const RAW: Codec<Uint8Array> = {
  write(memory, register, value, key) {
    if (!(value instanceof Uint8Array)) throw invalid(key, 'a Uint8Array', value);
    memory.bytes.set(value, register.begin(value.length));
  },
  read: (memory, at, length) => memory.bytes.slice(at, at + length),
};

const [encoder, decoder] = [new TextEncoder(), new TextDecoder('utf-8', { ignoreBOM: true })];
const [text, json, flag, finite] = [field.string(), field.json(), field.boolean(), field.number()];

const string: Codec<string> = {
  write: (memory, register, value, key) => RAW.write(memory, register, encoder.encode(text.parse(value, key)), key),
  read: (memory, at, length) => decoder.decode(RAW.read(memory, at, length)),
};

export const CODECS: Readonly<Record<PoolType, Codec>> = {
  number: {
    write({ doubles }: Memory, register: Register, value: number, key: string) {
      finite.parse(value, key);
      doubles[register.begin(8) >> 3] = value;
    },
    read: ({ doubles }, at) => doubles[at >> 3],
  },
  boolean: {
    write({ bytes }: Memory, register: Register, value: boolean, key: string) {
      flag.parse(value, key);
      bytes[register.begin(1)] = Number(value);
    },
    read: ({ bytes }, at) => bytes[at] !== 0,
  },
  vec2: numbers(2),
  vec3: numbers(3),
  quat: numbers(4),
  pose: {
    write(memory: Memory, register: Register, pose: PoolValues['pose'], key: string) {
      check(pose?.position, 3, key);
      check(pose.rotation, 4, key);
      const at = register.begin(56);
      put(memory, at, pose.position);
      put(memory, at + 24, pose.rotation);
    },
    read: ({ doubles: d }, byte) => {
      const at = byte >> 3;
      return { position: [d[at], d[at + 1], d[at + 2]], rotation: [d[at + 3], d[at + 4], d[at + 5], d[at + 6]] };
    },
  },
  numbers: numbers(),
  string,
  json: {
    write: (memory: Memory, register: Register, value: Json, key: string) =>
      string.write(memory, register, JSON.stringify(json.parse(value, key)), key),
    read: (memory, at, length) => JSON.parse(string.read(memory, at, length)),
  },
  bytes: RAW,
};

/** A key stores its type's place in this list. */
export const TYPES = Object.keys(CODECS) as [PoolType, ...PoolType[]];
