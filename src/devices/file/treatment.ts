// Units, axes, the room transform and filters: what a file, a source and a sensor may each say.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { type Field, field, invalid } from '../../core/fields.ts';
import { choice, custom } from '../../display/layout/fields.ts';
import { METRES } from '../../files/frame.ts';
import type { Pose } from '../roles.ts';
import { POSE } from './fields.ts';
import { AS_SENT, NO_OFFSET, type Treatment } from './setup.ts';

const UP = { y: ['x', 'y', 'z'], z: ['x', 'z', '-y'] };

/** What has been said so far. */
export interface Manner {
  /** Null for the protocol's own. */
  readonly units: keyof typeof METRES | null;
  readonly axes: readonly string[];
  readonly room: Pose;
  readonly smoothing: number;
  readonly agility: number;
  readonly prediction: number;
  readonly lostAfter: number;
}

export const PLAIN: Manner = { ...AS_SENT, units: null, axes: UP.y, room: NO_OFFSET };

function parseAxes(input: unknown, path: string): readonly string[] {
  const axes = Array.isArray(input) ? input.map((axis) => /^\+?(-?[xyz])$/.exec(String(axis).toLowerCase())?.[1]) : [];
  if (axes.length === 3 && new Set(axes.map((axis) => axis?.at(-1))).size === 3 && !axes.includes(undefined))
    return axes as string[];
  throw invalid(path, `the tracker's axes that point right, up and back, as in ["x", "z", "-y"]`, input);
}

type MannerFields = { [Key in keyof Manner]: Field<Manner[Key], never> } & { up: Field<'y' | 'z' | null, never> };

/** Fields whose defaults are what an outer level has said. Pass what they read through `mannerOf`. */
export function mannerFields(outer: Manner): MannerFields {
  return {
    units: custom(outer.units, choice('m', ['m', 'mm', 'cm', 'in', 'ft']).parse),
    up: custom<'y' | 'z' | null>(null, choice('y', ['y', 'z']).parse),
    axes: custom(outer.axes, parseAxes),
    room: custom(outer.room, POSE.parse),
    smoothing: field.number({ default: outer.smoothing, min: 0, max: 2 }),
    agility: field.number({ default: outer.agility, min: 0, max: 10_000 }),
    prediction: field.number({ default: outer.prediction, min: 0, max: 0.2 }),
    lostAfter: field.number({ default: outer.lostAfter, min: 0.1, max: 86_400 }),
  };
}

export function mannerOf(given: Manner & { up: 'y' | 'z' | null }, outer: Manner, path: string): Manner {
  if (given.up === null) return given;
  if (given.axes !== outer.axes) throw invalid(path ? `${path}.up` : 'up', 'either "up" or "axes", not both', given.up);
  return { ...given, axes: UP[given.up] };
}

/** `wireUnit` is the metres in the protocol's unit, which its reader has already turned into metres. */
export function treatmentOf(manner: Manner, wireUnit = 1, offset = NO_OFFSET): Treatment {
  const { units, room, smoothing, agility, prediction, lostAfter } = manner;
  const rows = manner.axes.map((axis) =>
    new Vector3().setComponent('xyz'.indexOf(axis.slice(-1)), axis.startsWith('-') ? -1 : 1),
  );
  const axes = new Matrix4().makeBasis(rows[0], rows[1], rows[2]).transpose();
  // The sensor's own axes are renamed with the tracker's. That is the same for a mirror and for its negative, which is a turn.
  const change = new Quaternion().setFromRotationMatrix(axes.clone().multiplyScalar(axes.determinant()));
  const turn = new Quaternion(...room.rotation);
  const scale = new Vector3().setScalar(units === null ? 1 : METRES[units] / wireUnit);
  return {
    matrix: new Matrix4().compose(new Vector3(...room.position), turn, scale).multiply(axes).elements,
    before: turn.multiply(change).toArray(),
    after: change.invert().toArray(),
    offset,
    smoothing,
    agility,
    prediction,
    lostAfter,
  };
}
