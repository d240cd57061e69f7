// A motion, a shape and a material as the fields of components. The writer uses these to see what would be lost.
import { type Quaternion, Vector3 } from 'three';
import { quote } from '../../faults.ts';
import { clamp, type FieldData } from '../../model-data.ts';
import type { Entry } from '../entry.ts';
import { unitRotation } from '../hierarchy.ts';

/** Kilograms. It stands for no limit in a body that can still be turned. */
const IMMOVABLE_MASS = 1e12;
/** Metres. It stands for no edge in a plane that has one on its other axis. */
const ENDLESS = 10_000;
const COMBINE_RULES = ['average', 'minimum', 'maximum', 'multiply'];

export function atLeastZero(entry: Entry, key: string, fallback?: number): number {
  const value = entry.number(key, fallback);
  if (value < 0) throw entry.fault(`expected a number from 0 up, not ${value}`, key);
  return value;
}

/** `rotation` is the node's, in its parent. */
export function bodyOf(motion: Entry, rotation: Quaternion): FieldData {
  const given = <T>(key: string, read: (key: string) => T): T | undefined => (motion.has(key) ? read(key) : undefined);
  const triple = (key: string) => motion.numbers(key, [0, 0, 0]);
  const inParent = (key: string) => new Vector3(...triple(key)).applyQuaternion(rotation).toArray();
  const mass = given('mass', (key) => atLeastZero(motion, key));
  const inertia = given('inertiaDiagonal', triple);
  if (inertia?.some((moment) => moment < 0)) throw motion.fault('expected numbers from 0 up', 'inertiaDiagonal');
  // Zero is the extension's infinity.
  const isKinematic = motion.boolean('isKinematic', false) || (mass === 0 && !inertia?.some(Boolean));
  return {
    type: isKinematic ? 'kinematic' : 'dynamic',
    mass: mass === 0 ? (isKinematic ? null : IMMOVABLE_MASS) : mass,
    centerOfMass: given('centerOfMass', triple),
    inertia,
    inertiaRotation: given('inertiaOrientation', (key) => unitRotation(motion.numbers(key, [0, 0, 0, 1]))),
    velocity: given('linearVelocity', inParent),
    angularVelocity: given('angularVelocity', inParent),
    gravityScale: motion.number('gravityFactor', 1),
  };
}

/** Undefined for a type that is not one of the implicit shapes. */
export function implicitShapeOf(shape: Entry): FieldData | undefined {
  const type = shape.string('type');
  if (type === 'box') return { shape: type, size: shape.child(type).numbers('size', [1, 1, 1]).map(Math.abs) };
  if (type === 'sphere') return { shape: type, radius: atLeastZero(shape.child(type), 'radius', 0.5) };
  if (type === 'plane') {
    const plane = shape.child(type);
    const [x, z] = ['sizeX', 'sizeZ'].map((key) => atLeastZero(plane, key, ENDLESS));
    return { shape: type, size: plane.has('sizeX') || plane.has('sizeZ') ? [x, 0, z] : null };
  }
  if (type !== 'capsule' && type !== 'cylinder') return undefined;
  const round = shape.child(type);
  // Early drafts have one radius.
  const both = atLeastZero(round, 'radius', 0.25);
  const [radius, top] = [atLeastZero(round, 'radiusBottom', both), atLeastZero(round, 'radiusTop', both)];
  const height = atLeastZero(round, 'height', 0.5);
  const fields = { shape: type, radius, topRadius: top === radius ? null : top };
  if (type === 'cylinder') return { ...fields, height };
  // Its origin is midway between the spheres' centres, and ours midway between the tips.
  return { ...fields, height: height + radius + top, offset: [0, (top - radius) / 2, 0] };
}

/**
 * Blender's exporter leaves `average` unsaid. Said, it would override another material's rule, so it is taken only where
 * the file has none.
 */
export function surfacesOf(materials: readonly Entry[], generator: string): FieldData[] {
  const unsaid = ['frictionCombine', 'restitutionCombine'].filter(
    (key) => generator.includes('Blender') && !materials.some((material) => material.has(key)),
  );
  const rules = Object.fromEntries(unsaid.map((key) => [key, 'average']));
  return materials.map((material) => ({ ...surfaceOf(material), ...rules }));
}

/** The simulation has one friction, for which the extension asks that the dynamic one be used. */
export function surfaceOf(material: Entry): FieldData {
  const rule = (key: string): string => {
    if (!material.has(key)) return 'auto';
    const name = material.string(key).toLowerCase();
    if (COMBINE_RULES.includes(name)) return name;
    throw material.fault(`expected one of ${COMBINE_RULES.join(', ')}, not ${quote(name)}`, key);
  };
  return {
    friction: atLeastZero(material, 'dynamicFriction', 0.6),
    restitution: clamp(material.number('restitution', 0)),
    frictionCombine: rule('frictionCombine'),
    restitutionCombine: rule('restitutionCombine'),
  };
}
