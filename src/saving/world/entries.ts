// The keys of an entry that say what a node is, apart from its components and its place in the tree.
import { Quaternion, Vector3 } from 'three';
import { factSchema, type NodeFacts } from '../../core/facts.ts';
import { field, type Json } from '../../core/fields.ts';
import { aim, decompose } from '../../core/math.ts';
import { IDENTITY_LOCAL } from '../../core/tree.ts';
import { frameOf, reframeValues, type UnitsAndUp } from '../../files/frame.ts';
import { LOCAL, POSITION, ROTATION, SCALE, SHEAR } from '../../kernels/layout.ts';
import { dictionary, isEmpty, type JsonObject, objectAt } from './json.ts';
import { sameValue } from './mapping.ts';
import { readNumbers, writeNumber } from './numbers.ts';

export type Entry = Record<string, unknown>;

const PIECES = [
  ['position', POSITION, ROTATION],
  ['rotation', ROTATION, SCALE],
  ['scale', SCALE, SHEAR],
  ['shear', SHEAR, LOCAL],
] as const;

const keys = field.list(field.string());

/** Lays what an entry says over `local`. Returns whether it said anything. */
export function readTransform(json: JsonObject, local: Float64Array, path: string): boolean {
  let said = json.matrix !== undefined;
  if (said) local.set(decompose(readNumbers(json.matrix, 16, `${path}.matrix`)));
  for (const [key, start, end] of PIECES) {
    const given = json[key];
    if (given === undefined) continue;
    said = true;
    if (key === 'scale' && typeof given === 'number') local.fill(given, start, end);
    else local.set(readNumbers(given, end - start, `${path}.${key}`), start);
  }
  if (json.lookAt === undefined) return said;
  const target = new Vector3(...readNumbers(json.lookAt, 3, `${path}.lookAt`));
  local.set(aim(new Vector3().fromArray(local, POSITION), target, new Vector3(0, 1, 0)), ROTATION);
  return true;
}

/** A clip leaves a rotation at unit length, which a file's single precision only comes near. That is no edit. */
function isUnitOf(local: ArrayLike<number>, base: ArrayLike<number>): boolean {
  const unit = new Quaternion().fromArray(base, ROTATION).normalize().toArray();
  return unit.every(
    (value, i) => Object.is(value, local[ROTATION + i]) || Math.abs(local[ROTATION + i] / value - 1) < 1e-15,
  );
}

export function writeTransform(entry: Entry, local: ArrayLike<number>, base: ArrayLike<number>): void {
  for (const [key, start, end] of PIECES) {
    let at = start;
    while (at < end && Object.is(local[at], base[at])) at++;
    if (at === end || (key === 'rotation' && base !== IDENTITY_LOCAL && isUnitOf(local, base))) continue;
    const numbers: (number | string)[] = [];
    for (at = start; at < end; at++) numbers.push(writeNumber(local[at]));
    const isEven = key === 'scale' && numbers.every((side) => typeof side === 'number' && Object.is(side, numbers[0]));
    entry[key] = isEven ? numbers[0] : numbers;
  }
}

/** Puts a topmost node's transform in the engine's units and axes. */
export function reframeLocal(local: Float64Array, placing: UnitsAndUp): void {
  const frame = frameOf(placing);
  for (const [key, start, end] of PIECES)
    local.set(reframeValues(key === 'shear' ? 'scale' : key, local.subarray(start, end), frame), start);
}

/** `properties` are laid over those of `base` key by key, so that a model's new ones still arrive. */
export function readFacts(json: JsonObject, base: NodeFacts, path: string): NodeFacts {
  const { name, visible, tags, unset } = json;
  let properties = json.properties;
  if (
    name === undefined &&
    visible === undefined &&
    tags === undefined &&
    properties === undefined &&
    unset === undefined
  )
    return base;
  if (properties !== undefined || unset !== undefined) {
    const gone = new Set(keys.parse((unset ?? []) as string[], `${path}.unset`));
    const left = Object.entries(base.properties).filter(([key]) => !gone.has(key));
    properties = { ...Object.fromEntries(left), ...objectAt(properties, `${path}.properties`) };
  }
  return factSchema.merge(base, { name, visible, tags, properties } as NodeFacts, path);
}

/** All but the name, which an entry has first. */
export function writeFacts(entry: Entry, facts: NodeFacts, base: NodeFacts): void {
  if (facts.visible !== base.visible) entry.visible = facts.visible;
  if (!sameValue(facts.tags, base.tags)) entry.tags = facts.tags;
  if (facts.properties === base.properties) return;
  const changed = dictionary<Json>();
  const unset: string[] = [];
  for (const key of Object.keys({ ...base.properties, ...facts.properties })) {
    if (!Object.hasOwn(facts.properties, key)) unset.push(key);
    else if (!Object.hasOwn(base.properties, key) || !sameValue(facts.properties[key], base.properties[key]))
      changed[key] = facts.properties[key];
  }
  if (!isEmpty(changed)) entry.properties = changed;
  if (unset.length > 0) entry.unset = unset;
}
