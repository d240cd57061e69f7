import { remember } from '../../files/remember.ts';
import type { Warn } from '../host.ts';

// biome-ignore lint/suspicious/noExplicitAny: glTF's objects are built up key by key, and its validator checks them in the tests
export type Part = Record<string, any>;

export const VERTICES = 34962;
export const INDICES = 34963;

type Numbers = Float32Array | Uint16Array | Uint32Array;

const TYPES: Record<number, string> = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };

/** The number of a node, in an extension or in extras. It can still be changed. */
export interface NodeReference {
  index: number;
  toJSON(): number;
}

/** The lists of a glTF, and the pieces of its one buffer, which are never joined. */
export class Gltf {
  readonly lists = new Map<string, Part[]>();
  readonly pieces: Uint8Array[] = [];
  readonly used = new Set<string>();
  readonly required = new Set<string>();
  readonly references: NodeReference[] = [];
  readonly warn: Warn;
  byteLength = 0;
  readonly #accessors = new Map<Numbers, Map<string, number>>();

  constructor(warn: Warn) {
    this.warn = warn;
  }

  list(name: string): Part[] {
    return remember(this.lists, name, () => []);
  }

  /** Returns its index. */
  add(list: string, part: Part): number {
    return this.list(list).push(part) - 1;
  }

  refer(index: number): NodeReference {
    const reference = { index, toJSON: (): number => reference.index };
    this.references.push(reference);
    return reference;
  }

  /** Returns the extension's object on `part`, made if need be. */
  extend(part: Part, name: string): Part {
    this.used.add(name);
    part.extensions ??= {};
    part.extensions[name] ??= {};
    return part.extensions[name];
  }

  view({ buffer, byteOffset, byteLength }: ArrayBufferView, target?: number): number {
    const index = this.add('bufferViews', { buffer: 0, byteOffset: this.byteLength, byteLength, target });
    const padding = -byteLength & 3;
    this.pieces.push(new Uint8Array(buffer, byteOffset, byteLength));
    if (padding > 0) this.pieces.push(new Uint8Array(padding));
    this.byteLength += byteLength + padding;
    return index;
  }

  /** One array is stored once, however often it is given. */
  accessor(values: Numbers, size: number, { target, bounded }: { target?: number; bounded?: boolean } = {}): number {
    const known = remember(this.#accessors, values, () => new Map<string, number>());
    return remember(known, `${size} ${target} ${bounded}`, () =>
      this.add('accessors', {
        bufferView: this.view(values, target),
        componentType: values instanceof Float32Array ? 5126 : values instanceof Uint32Array ? 5125 : 5123,
        count: values.length / size,
        type: TYPES[size],
        ...(bounded && boundsOf(values, size)),
      }),
    );
  }
}

function boundsOf(values: Numbers, size: number): { min: number[]; max: number[] } {
  const [min, max] = [new Array(size).fill(Infinity), new Array(size).fill(-Infinity)];
  for (let axis = 0; axis < size; axis++) {
    let [low, high] = [Infinity, -Infinity];
    for (let i = axis; i < values.length; i += size) {
      if (values[i] < low) low = values[i];
      if (values[i] > high) high = values[i];
    }
    [min[axis], max[axis]] = [low, high];
  }
  return { min, max };
}
