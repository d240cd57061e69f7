// A path such as `Mesh.material.color` leads from a node to one value.
import { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import { factSchema } from '../../core/facts.ts';
import { type Field, field } from '../../core/fields.ts';
import { Node } from '../../core/node.ts';
import { OwnFields } from '../../core/overrides.ts';
import { unknownKey } from '../../core/schema.ts';

type AnyField = Field<unknown, never>;

export interface Place {
  readonly value: unknown;
  /** Absent for a whole component. */
  readonly field?: AnyField;
  write(value: unknown): void;
  /** What lies within it, by name. */
  parts(): Map<string, Place>;
}

const LETTERS: Readonly<Record<string, string>> = { vec2: 'xy', vec3: 'xyz', quat: 'xyzw', color: 'rgb' };
const [NUMBER, DATA] = [field.number(), field.json()];

export function innerOf(of: AnyField): AnyField {
  return of.kind === 'optional' && of.of ? innerOf(of.of) : of;
}

function membersOf(
  record: object,
  fields: Iterable<readonly [string, AnyField]>,
  write: (changes: never) => void,
): Map<string, Place> {
  const member = (key: string, of: AnyField): Place =>
    placeOf(Reflect.get(record, key), of, (value) => write({ [key]: value } as never));
  return new Map(Array.from(fields, ([key, of]) => [key, member(key, of)]));
}

function placeOf(value: unknown, given: AnyField, write: (value: unknown) => void): Place {
  const { kind, of, fields } = innerOf(given);
  const parts = (): Map<string, Place> => {
    if (value instanceof Asset) return membersOf(value.values, value.schema.fields, (changes) => value.set(changes));
    if (Array.isArray(value)) {
      const item = (at: number): Place =>
        placeOf(value[at], of ?? (LETTERS[kind] ? NUMBER : DATA), (next) => write(value.with(at, next)));
      return new Map(value.map((_, at) => [LETTERS[kind]?.[at] ?? `${at}`, item(at)]));
    }
    if (typeof value !== 'object' || value === null || !(fields || kind === 'json')) return new Map();
    const members = fields ?? Object.keys(value).map((key) => [key, DATA] as const);
    return membersOf(value, members, (changes: object) => write({ ...value, ...changes }));
  };
  return { value, field: given, write, parts };
}

function partsOf(node: Node): Map<string, Place> {
  const pose = (key: 'position' | 'rotation' | 'scale', write: (...values: never[]) => void): [string, Place] => {
    const of = OwnFields.schema.fields.get(key) as AnyField;
    return [key, placeOf(node[key], of, (value) => write.apply(node, of.parse(value as never, key) as never[]))];
  };
  const component = (type: ComponentType, values: object): [string, Place] => {
    const write = (changes: never): void => void node.set(type, changes);
    return [type.schema.name, { value: values, write, parts: () => membersOf(values, type.schema.fields, write) }];
  };
  return new Map([
    ...membersOf(node, factSchema.fields, (changes) => Object.assign(node, changes)),
    pose('position', node.setPosition),
    pose('rotation', node.setRotation),
    pose('scale', node.setScale),
    ...[...node.store.components].flatMap(([type, byNode]) =>
      byNode.has(node) ? [component(type, byNode.get(node) as object)] : [],
    ),
  ]);
}

/** What a node holds, or what is within some part of it. */
export function partsAt(node: Node, keys: readonly string[]): Map<string, Place> {
  return keys.length > 0 ? placeAt(node, keys).parts() : partsOf(node);
}

export function placeAt(node: Node, keys: readonly string[]): Place {
  const [above, key] = [keys.slice(0, -1), keys.at(-1) as string];
  const parts = partsAt(node, above);
  const place = parts.get(key);
  if (place) return place;
  const known = parts.size > 0 ? [...parts.keys()].slice(0, 60) : [`the fields above ${above.join('.')}`];
  throw unknownKey(above.join('.') || node.name || node.id, key.slice(0, 60), known);
}

/** One line, which for plain values can be typed in again. */
export function describe(value: unknown, depth = 0): string {
  if (typeof value === 'number') return `${Number(value.toPrecision(10))}`;
  if (value instanceof Node) return `#${value.id}`;
  if (value instanceof Asset) return `(${value.kind})`;
  if (ArrayBuffer.isView(value)) return `(${value.byteLength} bytes)`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (depth > 3) return '…';
  const entries = Object.entries(value);
  const shown = entries
    .slice(0, 40)
    .map(([key, item]) => (Array.isArray(value) ? '' : `${JSON.stringify(key)}: `) + describe(item, depth + 1));
  const inside = [...shown, ...(entries.length > 40 ? ['…'] : [])].join(', ');
  return Array.isArray(value) ? `[${inside}]` : `{${inside}}`;
}
