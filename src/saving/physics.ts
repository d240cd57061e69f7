// What the writers of glTF and DotScene share: each says what its format can, and adds the fields that this would lose.
import { Quaternion, Vector3 } from 'three';
import { Asset } from '../core/asset.ts';
import type { ComponentType } from '../core/component.ts';
import type { Vec3 } from '../core/math.ts';
import { Node } from '../core/node.ts';
import { quote } from '../files/faults.ts';
import type { FieldData } from '../files/model-data.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { Body, Gait, Joint, PHYSICS_COMPONENTS } from '../physics/components/index.ts';
import { bodyAbove } from '../physics/fit.ts';
import type { Warn } from './host.ts';

/** A `Gait` plays the clips of the model that it is the root of, and in these formats no node below the top is one. */
export const WRITTEN_PHYSICS = PHYSICS_COMPONENTS.filter((type) => type !== Gait);

/** A node's components of physics. */
export class PhysicalValues extends Map<ComponentType, object> {
  of<Values extends object>(type: ComponentType<Values>): Values | undefined {
    return this.get(type) as Values | undefined;
  }
}

/** As they must be in a file that holds only some of the world's nodes. Undefined if there are none. */
export function physicsOf(node: Node, isWritten: (node: Node) => boolean, warn: Warn): PhysicalValues | undefined {
  let all: PhysicalValues | undefined;
  for (const type of WRITTEN_PHYSICS) {
    const values = node.get(type);
    if (!values) continue;
    all ??= new PhysicalValues();
    all.set(type, values);
  }
  if (!all) return undefined;
  const [body, joint] = [all.of(Body), all.of(Joint)];
  if (body && node.parent && !isWritten(node.parent)) {
    const turn = new Quaternion(...node.parent.worldRotation);
    const inWorld = (vector: Vec3) => new Vector3(...vector).applyQuaternion(turn).toArray();
    all.set(Body, { ...body, velocity: inWorld(body.velocity), angularVelocity: inWorld(body.angularVelocity) });
  }
  const holder = joint && (joint.other ?? (bodyAbove(node) ?? node).parent);
  if (!joint || !holder || isWritten(holder)) return all;
  if (joint.other)
    warn(
      'lost-joint',
      `The joint of ${quote(node.name || node.id)} leads to a node that is not written, so it holds to the world.`,
    );
  all.set(Joint, { ...joint, other: null, otherFrame: null });
  return all;
}

export interface References {
  node(node: Node): unknown;
  geometry(geometry: Geometry): unknown;
}

function isNear(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) <= 1e-12 * Math.max(1, Math.abs(a));
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object' || a instanceof Node || a instanceof Asset)
    return false;
  const [first, second] = [a, b] as FieldData[];
  const keys = Object.keys(first);
  return keys.length === Object.keys(second).length && keys.every((key) => isNear(first[key], second[key]));
}

function asJson(value: unknown, references: References): unknown {
  if (value instanceof Node) return references.node(value);
  if (value instanceof Asset) return references.geometry(value as Geometry);
  return value instanceof Float32Array ? Array.from(value, (each) => Number(each.toPrecision(9))) : value;
}

/**
 * By component, the fields in which `values` differ from those that a reader will find, which are `readBack`. A component
 * that it will find and the node lacks is null.
 */
export function fieldsBeyond(
  values: ReadonlyMap<ComponentType, object>,
  readBack: Readonly<Record<string, FieldData | undefined>>,
  references: References,
): Record<string, FieldData | null> {
  const beyond: Record<string, FieldData | null> = {};
  for (const type of WRITTEN_PHYSICS) {
    const { name } = type.schema;
    const own = values.get(type);
    if (!own) {
      if (readBack[name]) beyond[name] = null;
      continue;
    }
    const found = type(readBack[name] as never).values as FieldData;
    const differing = Object.entries(own).filter(([key, value]) => !isNear(found[key], value));
    if (differing.length > 0 || !readBack[name])
      beyond[name] = Object.fromEntries(differing.map(([key, value]) => [key, asJson(value, references)]));
  }
  return beyond;
}
