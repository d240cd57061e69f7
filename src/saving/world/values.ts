// Each kind of field's form in a world file.
import { Color, SRGBColorSpace } from 'three';
import type { Asset } from '../../core/asset.ts';
import { parseCssColor } from '../../core/color.ts';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import { invalid, type Json, field as kinds } from '../../core/fields.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import type { Pixels } from '../../scene/texture.ts';
import { arrayAt, isObject, objectAt, own } from './json.ts';
import { type AnyField, type AnyRecord, defaultAt, type FieldMap, holds, sameValue } from './mapping.ts';
import { readArray, readBytes, readInstant, writeArray, writeBytes, writeInstant } from './numbers.ts';
import { checkKeys, wrongKey } from './problems.ts';

export interface ValueWriter {
  /** The time that instants count from. */
  readonly now: number;
  /** Whether instants must come back to the bit. */
  readonly exact?: boolean;
  node(node: Node, path: string): unknown;
  asset(asset: Asset, path: string): unknown;
}

export interface ValueReader {
  readonly now: number;
  node(json: Json, path: string): Node;
  asset(json: Json, kind: string, path: string): Asset;
}

/** Kinds whose values are JSON as they stand. */
const PLAIN = new Set(['number', 'integer', 'boolean', 'string', 'choice', 'vec2', 'vec3', 'quat', 'json']);
/** Past this many, numbers are not for reading. */
const MOST_LISTED = 64;

function noFileForm(kind: string, path: string): CycloramaError {
  return new CycloramaError('no-file-form', `a field of kind "${kind}" has no file form`, {
    place: path,
    remedy: 'Give the field a `file`: { as, write, read }.',
  });
}

function writeColor(color: Vec3): Json {
  const css = `#${new Color(...color).getHexString(SRGBColorSpace)}`;
  return sameValue(parseCssColor(css), color) ? css : color;
}

export function writeValue(field: AnyField, value: unknown, writer: ValueWriter, path: string): unknown {
  if (field.file) return writeValue(field.file.as, field.file.write(value), writer, path);
  if (PLAIN.has(field.kind)) return value;
  const of = field.of as AnyField;
  if (value === null || (value === undefined && field.kind === 'numbers')) return null;
  switch (field.kind) {
    case 'instant':
      return writeInstant(value as number, writer.now, writer.exact === true);
    case 'color':
      return writeColor(value as Vec3);
    case 'node':
      return writer.node(value as Node, path);
    case 'asset':
      return writer.asset(value as Asset, path);
    case 'optional':
      return writeValue(of, value, writer, path);
    case 'list':
      return (value as unknown[]).map((item, index) => writeValue(of, item, writer, `${path}[${index}]`));
    case 'record':
      return writeFields(field.fields as FieldMap, value as AnyRecord, undefined, writer, path);
    case 'map': {
      const use = writeFields(field.fields as FieldMap, value as AnyRecord, undefined, writer, path);
      return Object.keys(use).length === 1 ? use.texture : use;
    }
    case 'numbers': {
      const numbers = value as ArrayLike<number>;
      // Only a field with a typed default turns a list back into that type.
      const listed = ArrayBuffer.isView(field.default) && numbers.length <= MOST_LISTED;
      return listed ? Array.from(numbers) : writeArray(numbers);
    }
    case 'bytes':
      return writeBytes(value as Uint8Array);
    case 'pixels':
      return { ...(value as Pixels), data: writeArray((value as Pixels).data) };
    default:
      if (isOwnInput(field, value)) return value;
      throw noFileForm(field.kind, path);
  }
}

const anyJson = kinds.json();

/** Whether a value of a user's own kind is JSON that its field takes back unchanged. */
function isOwnInput(field: AnyField, value: unknown): boolean {
  try {
    return sameValue(field.parse(anyJson.parse(value as Json, '') as never, ''), value);
  } catch {
    return false;
  }
}

/** The fields that differ from `base`, or from their defaults. */
export function writeFields(
  fields: FieldMap,
  values: AnyRecord,
  base: AnyRecord | undefined,
  writer: ValueWriter,
  path: string,
): Record<string, unknown> {
  const json: Record<string, unknown> = {};
  for (const [key, field] of fields) {
    if (sameValue(values[key], base ? base[key] : defaultAt(field, writer.now))) continue;
    json[key] = writeValue(field, values[key], writer, `${path}.${key}`);
  }
  return json;
}

/** What the field's `parse` takes. */
export function readValue(field: AnyField, json: Json, reader: ValueReader, path: string): unknown {
  if (field.file) return field.file.read(parseValue(field.file.as, json, reader, path) as never);
  if (PLAIN.has(field.kind) || field.kind === 'color' || json === null) return json;
  const of = field.of as AnyField;
  switch (field.kind) {
    case 'instant':
      return readInstant(json, reader.now, path);
    case 'node':
      return reader.node(json, path);
    case 'asset':
      return reader.asset(json, field.choices?.[0] ?? '', path);
    case 'optional':
      return readValue(of, json, reader, path);
    case 'list':
      return arrayAt(json, path).map((item, index) => readValue(of, item, reader, `${path}[${index}]`));
    case 'record':
      return readFields(field.fields as FieldMap, json, true, reader, path);
    case 'map':
      if (isObject(json) && 'texture' in json) return readFields(field.fields as FieldMap, json, true, reader, path);
      return reader.asset(json, 'texture', path);
    case 'numbers':
      return readArray(json, path);
    case 'bytes':
      return readBytes(json, path);
    case 'pixels': {
      const pixels = objectAt(json, path);
      checkKeys(pixels, ['width', 'height', 'data'], path);
      const data = readArray(pixels.data, `${path}.data`);
      return { ...pixels, data: Array.isArray(data) ? Uint8Array.from(data) : data };
    }
    default:
      return json;
  }
}

/** With `whole`, no earlier values lie under these, so instants that are left out count from the reader's time. */
export function readFields(fields: FieldMap, json: Json, whole: boolean, reader: ValueReader, path: string): AnyRecord {
  const given = objectAt(json, path);
  const input: AnyRecord = {};
  for (const key in given) {
    const field = fields.get(key);
    if (!field) throw wrongKey(path, key, fields.keys());
    input[key] = checked(given[key], `${path}.${key}`, () => readValue(field, given[key], reader, `${path}.${key}`));
  }
  if (!whole || reader.now === 0) return input;
  for (const [key, field] of fields)
    if (!(key in given) && holds(field, 'instant')) input[key] = defaultAt(field, reader.now);
  return input;
}

/** Finds the assets that a value names, before any of them is made. What is malformed is left for reading to refuse. */
export function forEachAssetIn(field: AnyField, json: Json, visit: (json: Json, kind: string) => void): void {
  if (json === null || json === undefined || !holds(field, 'asset')) return;
  const inner = field.file?.as ?? (field.kind === 'optional' ? field.of : undefined);
  if (inner) forEachAssetIn(inner, json, visit);
  else if (field.kind === 'asset') visit(json, field.choices?.[0] ?? '');
  else if (field.kind === 'map' && own(json, 'texture') === undefined) visit(json, 'texture');
  else if (field.fields) forEachAssetInFields(field.fields, json, visit);
  else if (field.of && Array.isArray(json)) for (const item of json) forEachAssetIn(field.of, item, visit);
}

export function forEachAssetInFields(
  fields: FieldMap,
  json: Json | undefined,
  visit: (json: Json, kind: string) => void,
): void {
  if (!isObject(json)) return;
  for (const key in json) {
    const field = fields.get(key);
    if (field) forEachAssetIn(field, json[key], visit);
  }
}

export function parseValue(field: AnyField, json: Json, reader: ValueReader, path: string): unknown {
  return checked(json, path, () => field.parse(readValue(field, json, reader, path) as never, path));
}

/** A field's own code may trip over a value of the wrong shape. */
export function checked<T>(json: Json, path: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof CycloramaError
      ? error
      : invalid(path, `a value of the right form (${messageOf(error)})`, json);
  }
}
