import { quote } from '../../faults.ts';
import type { FieldData } from '../../model-data.ts';
import type { Entry } from '../entry.ts';
import { atLeastZero } from './values.ts';

type Kind = 'linear' | 'angular';

interface Limit {
  kind: Kind;
  axes: number[];
  min: number | null;
  max: number | null;
  stiffness: number | null;
  damping: number;
}

const AXES = [0, 1, 2];

function limitsOf(entry: Entry): Limit[] {
  const bound = (key: string): number | null => (entry.has(key) ? entry.number(key) : null);
  const range = {
    min: bound('min'),
    max: bound('max'),
    stiffness: entry.has('stiffness') ? atLeastZero(entry, 'stiffness') : null,
    damping: atLeastZero(entry, 'damping', 0),
  };
  const kinds = (['linear', 'angular'] as const).filter((kind) => entry.list(`${kind}Axes`).length > 0);
  if (kinds.length === 0) throw entry.fault('has neither linearAxes nor angularAxes');
  if (range.min === null && range.max === null) return [];
  return kinds.map((kind) => ({ kind, axes: [...new Set(entry.referAll(`${kind}Axes`, AXES))].sort(), ...range }));
}

function driveOf(entry: Entry): FieldData {
  const choice = (key: string, ...choices: string[]): string => {
    const value = entry.string(key, key === 'mode' ? choices[0] : undefined);
    if (!choices.includes(value)) throw entry.fault(`expected ${choices.join(' or ')}, not ${quote(value)}`, key);
    return value;
  };
  return {
    kind: choice('type', 'linear', 'angular'),
    axis: entry.refer('axis', AXES),
    mode: choice('mode', 'force', 'acceleration'),
    position: entry.number('positionTarget', 0),
    velocity: entry.number('velocityTarget', 0),
    stiffness: atLeastZero(entry, 'stiffness', 0),
    damping: atLeastZero(entry, 'damping', 0),
    maxForce: entry.has('maxForce') ? atLeastZero(entry, 'maxForce') : null,
  };
}

/** Over several axes a limit is of a distance or a swing, which is never below 0. */
const isLock = ({ axes, min, max, stiffness }: Limit): boolean =>
  stiffness === null && max === 0 && (min === 0 || (axes.length > 1 && (min ?? 0) <= 0));

/** The joint of a named type that allows just the same motion, if there is one. */
function namedJoint(limits: readonly Limit[]): FieldData | undefined {
  const freeAxes = (kind: Kind): number[] =>
    AXES.filter((axis) => !limits.some((limit) => limit.kind === kind && isLock(limit) && limit.axes.includes(axis)));
  const [slides, turns] = [freeAxes('linear'), freeAxes('angular')];
  const ranges = limits.filter((limit) => !isLock(limit));
  const range = (kind: Kind, count: number) => ranges.find((each) => each.kind === kind && each.axes.length === count);
  const along = (axis: number): number[] => AXES.map((each) => Number(each === axis));
  const softness = ({ stiffness, damping }: Limit): FieldData => ({ stiffness, damping });

  const oneAxis = (type: string, kind: Kind, axis: number): FieldData | undefined => {
    const limit = range(kind, 1);
    if (ranges.length === 0) return { type, axis: along(axis) };
    if (ranges.length > 1 || limit?.axes[0] !== axis) return undefined;
    // The extension measures the other node from this one, and a named joint this one from the other.
    const [min, max] = [limit.max, limit.min].map((bound) => (bound === null ? null : 0 - bound));
    return { type, axis: along(axis), min, max, ...softness(limit) };
  };
  if (slides.length === 1 && turns.length === 0) return oneAxis('slider', 'linear', slides[0]);
  const distance = range('linear', 3);
  if (distance && limits.length === 1)
    return { type: 'distance', min: distance.min, max: distance.max, ...softness(distance) };
  if (slides.length > 0) return undefined;
  if (turns.length === 1) return oneAxis('hinge', 'angular', turns[0]);
  if (ranges.length === 0 && turns.length !== 2) return { type: turns.length === 0 ? 'fixed' : 'point' };

  const [swing, twist] = [range('angular', 2), range('angular', 1)];
  if (!swing || ranges.length > (twist ? 2 : 1) || swing.max === null || (swing.min ?? 0) > 0) return undefined;
  const axis = 3 - swing.axes[0] - swing.axes[1];
  if (!swing.axes.every((each) => turns.includes(each)) || ranges.some(({ stiffness }) => stiffness !== null))
    return undefined;
  if (twist && (twist.axes[0] !== axis || twist.max === null || twist.max < 0 || twist.min !== -twist.max))
    return undefined;
  return { type: 'cone', axis: along(axis), max: swing.max, twist: turns.includes(axis) ? (twist?.max ?? null) : 0 };
}

/** A drive's spring has no equal in a named joint's motor, so a joint with one stays `custom`. */
export function jointOf(description: Entry): FieldData {
  const limits = description.children('limits').flatMap(limitsOf);
  const drives = description
    .children('drives')
    .map(driveOf)
    .filter(({ stiffness, damping }) => stiffness || damping);
  const fields = (drives.length === 0 && namedJoint(limits)) || { type: 'custom', limits, drives };
  return { ...fields, otherFrame: { position: [0, 0, 0], rotation: [0, 0, 0, 1] } };
}
