import type { Asset } from './asset.ts';
import { CycloramaError } from './errors.ts';
import { type EventField, type Field, invalid } from './fields.ts';
import type { Node } from './node.ts';

type AnyField = Field<unknown, never>;
export type Fields = Readonly<Record<string, AnyField | EventField<unknown, never>>>;

export type ValuesOf<F extends Fields> = {
  readonly [K in keyof F as F[K] extends AnyField ? K : never]: F[K] extends { default: infer Value } ? Value : never;
};
export type InputOf<F extends Fields> = {
  readonly [K in keyof F as F[K] extends AnyField ? K : never]?: F[K] extends {
    parse(input: infer Input, path: string): unknown;
  }
    ? Input
    : never;
};

type AnyRecord = Record<string, unknown>;

/** Makes and inspects the immutable records of one set of fields. */
export class Schema<Values extends object = object, Input extends object = object> {
  readonly name: string;
  /** The fields that hold values, in the order declared. */
  readonly fields: ReadonlyMap<string, AnyField>;
  readonly defaults: Values;
  readonly #assetFields: [string, AnyField][];

  constructor(name: string, fields: Fields) {
    const entries = Object.entries(fields).filter((entry): entry is [string, AnyField] => 'parse' in entry[1]);
    this.name = name;
    this.fields = new Map(entries);
    this.defaults = Object.freeze(Object.fromEntries(entries.map(([key, entry]) => [key, entry.default]))) as Values;
    this.#assetFields = entries.filter(([, entry]) => entry.assetsIn);
  }

  /** A copy of `base` with the validated `input` laid over it. Undefined values are left as they were. */
  merge<Base extends Partial<Values> | Values>(base: Base, input: Input, path: string = this.name): Base {
    if (typeof input !== 'object' || input === null) throw invalid(path, 'an object of fields', input);
    const record = { ...base } as AnyRecord;
    for (const key in input) {
      const entry = this.fields.get(key);
      if (!entry) throw unknownKey(path, key, [...this.fields.keys()]);
      if (input[key] !== undefined) record[key] = entry.parse(input[key] as never, `${path}.${key}`);
    }
    return Object.freeze(record) as Base;
  }

  /** The fields that some input gives a value. */
  keysIn(input: Input): string[] {
    return [...this.fields.keys()].filter((key) => (input as AnyRecord)[key] !== undefined);
  }

  forEachAsset(record: Partial<Values>, visit: (asset: Asset) => void): void {
    for (const [key, entry] of this.#assetFields) {
      const value = (record as AnyRecord)[key];
      if (value) for (const asset of entry.assetsIn?.(value) ?? []) visit(asset);
    }
  }

  mapNodes(record: Values, replace: (node: Node) => Node): Values {
    let result = record;
    for (const [key, entry] of this.fields) {
      if (entry.mapNodes) result = { ...result, [key]: entry.mapNodes((record as AnyRecord)[key], replace) };
    }
    return Object.freeze(result);
  }
}

export function unknownKey(owner: string, key: string, known: readonly string[]): CycloramaError {
  return new CycloramaError('unknown-field', `there is no "${key}"`, {
    place: owner,
    remedy: `Use one of ${known.join(', ')}.`,
  });
}

/** The keys whose values differ. Lists are compared item by item, since each write makes a new one. */
export function changedKeys(before: object, after: object): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (key) => !same((before as AnyRecord)[key], (after as AnyRecord)[key]),
  );
}

/** @internal */
export function same(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, i) => same(item, b[i]));
}
