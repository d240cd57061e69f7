import { Asset } from '../core/asset.ts';
import type { ComponentType } from '../core/component.ts';
import { CycloramaError } from '../core/errors.ts';
import { checkNumbers, type Field } from '../core/fields.ts';
import type { Node } from '../core/node.ts';
import type { Schema } from '../core/schema.ts';

/** Some numbers of a node that a clip or a tween can write. Writes are journalled. */
export interface Property {
  read(): readonly number[];
  /** Values are brought into the field's range. */
  write(values: ArrayLike<number>): void;
  /** Takes what the field takes, such as a CSS colour. */
  parse(input: unknown): readonly number[];
  /** The node or asset that holds it, and its path there. */
  readonly owner: Node | Asset;
  readonly key: string;
  /** False once its path leads to another asset, as when a mesh is given a new material. */
  current(): boolean;
}

type Home = Pick<Property, 'owner' | 'key' | 'current'>;
type Access = Omit<Property, keyof Home>;

export type TypeFinder = (name: string) => ComponentType | undefined;

type AnyField = Field<unknown, never>;
type Values = Record<string, unknown>;

function transformPart(name: string, width: number, read: () => readonly number[], write: Property['write']): Access {
  const parse = (input: unknown): number[] => {
    const values = (name === 'scale' && typeof input === 'number' ? [input, input, input] : input) as number[];
    checkNumbers(values, width, name);
    return Array.from(values);
  };
  return { read, write, parse };
}

function ownProperty(node: Node, name: string): Access | undefined {
  if (name === 'position')
    return transformPart(
      name,
      3,
      () => node.position,
      (v) => node.setPosition(v[0], v[1], v[2]),
    );
  if (name === 'rotation')
    return transformPart(
      name,
      4,
      () => node.rotation,
      (v) => node.setRotation(v[0], v[1], v[2], v[3]),
    );
  if (name === 'scale')
    return transformPart(
      name,
      3,
      () => node.scale,
      (v) => node.setScale(v[0], v[1], v[2]),
    );
  if (name !== 'visible') return undefined;
  return {
    read: () => [Number(node.visible)],
    write(values) {
      node.visible = values[0] >= 0.5;
    },
    parse: (input) => [Number(input)],
  };
}

/** A place in a component or an asset. */
interface Place {
  readonly field: AnyField | undefined;
  get(): unknown;
  set(value: unknown): void;
}

function placeIn(outer: Place, key: string): Place | undefined {
  const value = outer.get();
  if (value instanceof Asset) {
    const field = (value.schema as Schema).fields.get(key);
    return (
      field && { field, get: () => (value.values as Values)[key], set: (next) => value.set({ [key]: next } as never) }
    );
  }
  const outerField = outer.field?.kind === 'optional' ? outer.field.of : outer.field;
  const get = (): unknown => (outer.get() as Values | null)?.[key];
  if (Array.isArray(value) && /^\d{1,4}$/.test(key) && (Number(key) < value.length || outerField?.of)) {
    const set = (next: unknown): void => {
      const items = [...(outer.get() as unknown[])];
      while (items.length < Number(key)) items.push(outerField?.of?.default);
      items[Number(key)] = next;
      outer.set(items);
    };
    return { field: outerField?.of ?? outerField, get: () => get() ?? outerField?.of?.default, set };
  }
  const field = value ? outerField?.fields?.get(key) : undefined;
  return field && { field, get, set: (next) => outer.set({ ...(outer.get() as Values), [key]: next }) };
}

function numeric({ field, get, set }: Place, path: string): Access | undefined {
  const first = get();
  const list = Array.isArray(first);
  if (!field || !(list ? first : [first]).every((value) => typeof value === 'number')) return undefined;
  const { min = field.kind === 'color' ? 0 : -Infinity, max = Infinity, kind } = field.of ?? field;
  const inRange = (value: number): number =>
    Math.min(Math.max(kind === 'integer' ? Math.round(value) : value, min), max);
  const whole = list || ['number', 'integer', 'optional'].includes(field.kind);
  return {
    read: () => [get() ?? first].flat() as number[],
    write: (values) => set(list ? Array.from(values, inRange) : inRange(values[0])),
    parse: (input) => [whole ? field.parse(input as never, path) : input].flat() as number[],
  };
}

/**
 * Follows a path such as `position`, `Light.intensity`, `Morph.weights.2` or `Mesh.material.colorMap.offset`.
 * `material` is short for `Mesh.material`, and `weights` for `Morph.weights`.
 */
export function propertyOf(node: Node, path: string, typeNamed: TypeFinder): Property {
  const own = ownProperty(node, path);
  let home: Home = { owner: node, key: path, current: () => true };
  if (own) return { ...own, ...home };
  const [name, ...keys] = path
    .replace(/^material\./, 'Mesh.$&')
    .replace(/^weights\b/, 'Morph.$&')
    .split('.');
  const type = typeNamed(name);
  let place: Place | undefined = type && {
    field: { kind: 'record', fields: type.schema.fields } as AnyField,
    get: () => node.get(type) ?? type.schema.defaults,
    set: (values) => node.set(type, { [keys[0]]: (values as Values)[keys[0]] } as never),
  };
  for (const [i, key] of keys.entries()) {
    const [outer, owner, { current }] = [place, place?.get(), home];
    if (owner instanceof Asset)
      home = { owner, key: keys.slice(i).join('.'), current: () => current() && outer?.get() === owner };
    place &&= placeIn(place, key);
  }
  const found = place && numeric(place, path);
  if (found) return { ...found, ...home };
  throw new CycloramaError('no-property', `"${node.name || node.id}" has no numbers at "${path}"`, {
    remedy: 'Name position, rotation, scale, or a numeric field, as in Light.intensity or material.color.',
  });
}
