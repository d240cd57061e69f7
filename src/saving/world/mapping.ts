// Finding, replacing and comparing what fields hold, from their kinds alone.
import type { Asset } from '../../core/asset.ts';
import type { Field } from '../../core/fields.ts';
import { Node } from '../../core/node.ts';

export type AnyField = Field<unknown, never>;
export type FieldMap = ReadonlyMap<string, AnyField>;
export type AnyRecord = Record<string, unknown>;

export interface Replacements {
  node?(node: Node): Node;
  asset?(asset: Asset): Asset;
  instant?(time: number): number;
}

const kindsWithin = new WeakMap<AnyField, ReadonlySet<string>>();

function kindsIn(field: AnyField): ReadonlySet<string> {
  let kinds = kindsWithin.get(field);
  if (!kinds) {
    const inner = field.file ? [field.file.as] : field.of ? [field.of] : [...(field.fields?.values() ?? [])];
    kinds = new Set([field.kind, ...inner.flatMap((other) => [...kindsIn(other)])]);
    kindsWithin.set(field, kinds);
  }
  return kinds;
}

export function holds(field: AnyField, kind: keyof Replacements): boolean {
  return kindsIn(field).has(kind);
}

/** Returns `value` itself where nothing in it was replaced. */
export function mapValue(field: AnyField, value: unknown, replace: Replacements): unknown {
  if (value === null || value === undefined) return value;
  const kinds = kindsIn(field);
  const wanted =
    (replace.node && kinds.has('node')) ||
    (replace.asset && kinds.has('asset')) ||
    (replace.instant && kinds.has('instant'));
  if (!wanted) return value;
  const { file, of, fields } = field;
  if (file) {
    const saved = file.write(value);
    const mapped = mapValue(file.as, saved, replace);
    return mapped === saved ? value : field.parse(file.read(mapped as never) as never, field.kind);
  }
  if (fields) return mapFields(fields, value as AnyRecord, replace);
  if (!of) return replace[field.kind as keyof Replacements]?.(value as never);
  if (field.kind !== 'list') return mapValue(of, value, replace);
  const items = (value as unknown[]).map((item) => mapValue(of, item, replace));
  return items.every((item, index) => Object.is(item, (value as unknown[])[index])) ? value : Object.freeze(items);
}

export function mapFields<Values extends object>(fields: FieldMap, values: Values, replace: Replacements): Values {
  let copy: AnyRecord | undefined;
  for (const [key, field] of fields) {
    const before = (values as AnyRecord)[key];
    const after = mapValue(field, before, replace);
    if (Object.is(before, after)) continue;
    copy ??= { ...(values as AnyRecord) };
    copy[key] = after;
  }
  return copy ? (Object.freeze(copy) as Values) : values;
}

export function forEachAsset(fields: FieldMap, values: object, visit: (asset: Asset, key: string) => void): void {
  for (const [key, field] of fields) {
    if (!holds(field, 'asset')) continue;
    const asset = (found: Asset): Asset => {
      visit(found, key);
      return found;
    };
    mapValue(field, (values as AnyRecord)[key], { asset });
  }
}

/** Moves instants from a clock that reads 0 to one that reads `now`. */
export function shiftBy(now: number): Replacements['instant'] {
  return now === 0 ? undefined : (time) => now + time;
}

export function defaultAt(field: AnyField, now: number): unknown {
  return now === 0 ? field.default : mapValue(field, field.default, { instant: shiftBy(now) });
}

const isPlain = (value: object): boolean => [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** Deep for data, by id for nodes, and by identity for assets and other instances. */
export function sameValue(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (a instanceof Node) return b instanceof Node && a.id === b.id;
  if (Array.isArray(a) || ArrayBuffer.isView(a)) {
    const [first, second] = [a as unknown[], b as unknown[]];
    if (a.constructor !== b.constructor || first.length !== second.length) return false;
    for (let i = 0; i < first.length; i++) if (!sameValue(first[i], second[i])) return false;
    return true;
  }
  if (!isPlain(a) || !isPlain(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && sameValue((a as AnyRecord)[key], (b as AnyRecord)[key]))
  );
}
