// The wire form of fields, from their schemas: as they are, but for nodes and assets, which go by id.
import type { Asset } from '../core/asset.ts';
import { type Field, invalid } from '../core/fields.ts';
import type { Node } from '../core/node.ts';
import { same } from '../core/schema.ts';

type AnyField = Field<unknown, never>;
export type AnyFields = ReadonlyMap<string, AnyField>;
export type Plain = Record<string, unknown>;

export interface Naming {
  /** Null for one that the reader cannot have. */
  node(node: Node): string | null;
  asset(asset: Asset): string;
}

export interface Finding {
  node(id: string): Node | undefined;
  asset(id: string): Asset | undefined;
}

export function writeValue(field: AnyField, value: unknown, naming: Naming): unknown {
  const { kind, of, fields, file } = field;
  if (value === null || value === undefined) return null;
  if (file) return writeValue(file.as, file.write(value), naming);
  if (kind === 'node') return naming.node(value as Node);
  if (kind === 'asset') return naming.asset(value as Asset);
  if (kind === 'optional' && of) return writeValue(of, value, naming);
  if (kind === 'list' && of) return (value as unknown[]).map((item) => writeValue(of, item, naming));
  return fields ? writeFields(fields, value as Plain, unusualKeys(fields, value as Plain), naming) : value;
}

export function writeFields(fields: AnyFields, values: object, keys: Iterable<string>, naming: Naming): Plain {
  const plain: Plain = {};
  for (const key of keys) {
    const [field, value] = [fields.get(key) as AnyField, (values as Plain)[key]];
    // A reader's geometry leaves out what it has none of.
    plain[key] = writeValue(field, value === undefined ? field.default : value, naming);
  }
  return plain;
}

/** Those whose values are not their defaults. */
export function unusualKeys(fields: AnyFields, values: object): string[] {
  const keys: string[] = [];
  fields.forEach((field, key) => {
    if (!same(field.default, (values as Plain)[key])) keys.push(key);
  });
  return keys;
}

/** Returns input for the field, which has yet to check it. A node or an asset can only come from `finding`. */
export function readValue(field: AnyField, value: unknown, finding: Finding, path: string): unknown {
  const { kind, of, fields, file } = field;
  if (value === null) return null;
  if (file) return file.read(file.as.parse(readValue(file.as, value, finding, path) as never, path) as never);
  if (kind === 'node' || kind === 'asset') {
    const found = typeof value === 'string' ? finding[kind](value) : undefined;
    if (!found && (kind === 'asset' || typeof value !== 'string'))
      throw invalid(path, `the id of a known ${kind}`, value);
    return found ?? null;
  }
  if (kind === 'optional' && of) return readValue(of, value, finding, path);
  if (kind === 'list' && of) {
    if (!Array.isArray(value)) throw invalid(path, 'an array', value);
    return value.map((item, index) => readValue(of, item, finding, `${path}[${index}]`));
  }
  return fields ? readFields(fields, value, finding, path) : value;
}

export function readFields(fields: AnyFields, plain: unknown, finding: Finding, path: string): Plain {
  if (Object.getPrototypeOf(plain ?? 0) !== Object.prototype) throw invalid(path, 'an object of fields', plain);
  return Object.fromEntries(
    Object.entries(plain as Plain).map(([key, value]) => {
      const field = fields.get(key);
      return [key, field ? readValue(field, value, finding, `${path}.${key}`) : value];
    }),
  );
}

/** Reads a value, and checks it. */
export function parseValue<Value>(field: Field<Value, never>, value: unknown, finding: Finding, path: string): Value {
  return field.parse(readValue(field, value ?? null, finding, path) as never, path);
}
