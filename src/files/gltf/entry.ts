import type { CycloramaError } from '../../core/errors.ts';
import type { Faults } from '../faults.ts';

type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An object of a glTF's JSON. It checks each value as it is taken, and knows its own place for the error. */
export class Entry {
  readonly json: JsonObject;
  readonly place: string;
  readonly faults: Faults;

  constructor(json: unknown, place: string, faults: Faults) {
    if (!isObject(json)) throw faults.malformed(place || undefined, 'expected an object');
    this.json = json;
    this.place = place;
    this.faults = faults;
  }

  placeOf(key: string): string {
    return this.place ? `${this.place}.${key}` : key;
  }

  fault(problem: string, key?: string): CycloramaError {
    return this.faults.malformed(key ? this.placeOf(key) : this.place, problem);
  }

  /** Some exporters write null for what they leave out. */
  has(key: string): boolean {
    return this.json[key] !== undefined && this.json[key] !== null;
  }

  #take<T>(key: string, fallback: T | undefined, expected: string, accepts: (value: unknown) => boolean): T {
    const value = this.json[key] ?? fallback;
    if (value === undefined) throw this.fault(`is missing; expected ${expected}`, key);
    if (this.has(key) && !accepts(value)) {
      const found = typeof value === 'object' ? '' : `, not ${String(JSON.stringify(value)).slice(0, 40)}`;
      throw this.fault(`expected ${expected}${found}`, key);
    }
    return value as T;
  }

  number(key: string, fallback?: number): number {
    return this.#take(key, fallback, 'a number', Number.isFinite);
  }

  count(key: string, fallback?: number): number {
    return this.#take(
      key,
      fallback,
      'a whole number from 0 up',
      (value) => Number.isSafeInteger(value) && Number(value) >= 0,
    );
  }

  string(key: string, fallback?: string): string {
    return this.#take(key, fallback, 'a string', (value) => typeof value === 'string');
  }

  boolean(key: string, fallback: boolean): boolean {
    return this.#take(key, fallback, 'true or false', (value) => typeof value === 'boolean');
  }

  /** As many as `fallback` has. */
  numbers<T extends number[]>(key: string, fallback: [...T]): T {
    const accepts = (value: unknown) =>
      Array.isArray(value) && value.length === fallback.length && value.every(Number.isFinite);
    return this.#take<T>(key, fallback, `${fallback.length} numbers`, accepts);
  }

  list(key: string): unknown[] {
    return this.#take<unknown[]>(key, [], 'an array', Array.isArray);
  }

  /** An empty one where there is none. */
  child(key: string): Entry {
    return new Entry(this.json[key] ?? {}, this.placeOf(key), this.faults);
  }

  children(key: string): Entry[] {
    return this.list(key).map((item, index) => new Entry(item, `${this.placeOf(key)}[${index}]`, this.faults));
  }

  extension(name: string): Entry | undefined {
    if (!this.has('extensions')) return undefined;
    const extensions = this.child('extensions');
    return extensions.has(name) ? extensions.child(name) : undefined;
  }

  /** The item of `among` whose number is at `key`. */
  refer<T>(key: string, among: readonly T[]): T {
    return this.#item(this.json[key], key, among);
  }

  referAll<T>(key: string, among: readonly T[]): T[] {
    return this.list(key).map((value, index) => this.#item(value, `${key}[${index}]`, among));
  }

  #item<T>(value: unknown, key: string, among: readonly T[]): T {
    if (typeof value !== 'number')
      throw this.fault(`${value === undefined ? 'is missing; ' : ''}expected an index`, key);
    if (among[value] === undefined) throw this.fault(`refers to item ${value} of a list of ${among.length}`, key);
    return among[value];
  }
}
