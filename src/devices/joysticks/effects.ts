import { MathUtils } from 'three';
import { field, invalid } from '../../core/fields.ts';
import type { Vec2 } from '../../core/math.ts';
import { checkOptions } from '../../picking/scope.ts';

export const WAVES = ['sine', 'square', 'triangle', 'sawtooth'] as const;

/** Strengths are shares of what the device can do, and are clamped to that. Right and ahead are positive. */
export type ForceEffect =
  | { type: 'constant'; force: Vec2 }
  | { type: 'spring'; strength?: number; center?: Vec2; deadZone?: number }
  | { type: 'damper' | 'friction'; strength?: number }
  | { type: 'periodic'; strength?: number; frequency?: number; wave?: (typeof WAVES)[number]; direction?: Vec2 }
  | { type: 'rumble'; strong?: number; weak?: number; leftTrigger?: number; rightTrigger?: number };

/** With every field, each in range. */
export type Effect = Required<ForceEffect>;

const [number, pair] = [field.number(), field.vec2()];
const share = (initial: number) => (value: unknown, path: string) =>
  MathUtils.clamp(number.parse((value ?? initial) as number, path), 0, 1);
const inCircle = (initial?: Vec2) => (value: unknown, path: string) => {
  const [x, y] = pair.parse((value ?? initial ?? null) as Vec2, path);
  const length = Math.max(Math.hypot(x, y), 1);
  return [x / length, y / length];
};
const [waves, hertz] = [field.choice(...WAVES), field.number({ min: 0.1, max: 500 })];

const FIELDS: Record<Effect['type'], Record<string, (value: unknown, path: string) => unknown>> = {
  constant: { force: inCircle() },
  spring: { strength: share(0.5), center: inCircle([0, 0]), deadZone: share(0) },
  damper: { strength: share(0.5) },
  friction: { strength: share(0.5) },
  periodic: {
    strength: share(0.5),
    frequency: (value, path) => hertz.parse((value ?? 20) as number, path),
    wave: (value, path) => waves.parse((value ?? 'sine') as 'sine', path),
    direction: inCircle([1, 0]),
  },
  rumble: { strong: share(0), weak: share(0), leftTrigger: share(0), rightTrigger: share(0) },
};

export function parseEffect(given: ForceEffect): Effect {
  if (!Object.hasOwn(FIELDS, given?.type))
    throw invalid('effect.type', `one of ${Object.keys(FIELDS).join(', ')}`, given?.type);
  const fields = FIELDS[given.type];
  checkOptions(`${given.type} effect`, given, ['type', ...Object.keys(fields)]);
  const values = Object.entries(fields).map(([key, parse]) => [key, parse(given[key as 'type'], `effect.${key}`)]);
  return Object.freeze({ type: given.type, ...Object.fromEntries(values) });
}
