import { field, invalid } from '../core/fields.ts';
import type { Vec2 } from '../core/math.ts';
import { unknownKey } from '../core/schema.ts';
import { checkControl } from './controls.ts';

export const PARTS = ['control', 'negative', 'positive', 'left', 'right', 'down', 'up'] as const;
export type BindingPart = (typeof PARTS)[number];

/** Each control is written `device/control`, as in `keyboard/KeyW`. */
export interface FullBinding {
  /** For a vector it names a pair: `gamepad/leftStick` is `leftStickX` and `leftStickY`. */
  readonly control?: string;
  /** Two controls as an axis. */
  readonly negative?: string;
  readonly positive?: string;
  /** Four controls as a vector. */
  readonly left?: string;
  readonly right?: string;
  readonly down?: string;
  readonly up?: string;
  /** It counts only while this control is held. */
  readonly with?: string;
  /** Less than this counts as nothing, and the rest is stretched to fill the range. 0.15 for a gamepad's sticks, else 0. */
  readonly deadZone?: number;
  /** Below 0 it inverts. */
  readonly scale?: number | Vec2;
}

/** A string is short for `{ control }`. */
export type Binding = string | FullBinding;
export type ActionType = 'button' | 'axis' | 'vector';

const KEYS = [...PARTS, 'with', 'deadZone', 'scale'];
export const PARTS_OF: Record<ActionType, readonly BindingPart[]> = {
  button: ['control'],
  axis: ['control', 'negative', 'positive'],
  vector: ['control', 'left', 'right', 'down', 'up'],
};
const MOST_BINDINGS = 64;
const STICK_DEAD_ZONE = 0.15;
const STICK = /^(gamepad|joystick|leftHand|rightHand)[^/]*\/(\w+Stick|stick|twist|axis\d+)[XY]?[+-]?$/;
const [deadZone, factor, factors] = [field.number({ min: 0, max: 0.99 }), field.number(), field.vec2()];

function parseBinding(given: Binding, type: ActionType | undefined, path: string): FullBinding {
  const binding = typeof given === 'string' ? { control: given } : given;
  if (typeof binding !== 'object' || binding === null || Array.isArray(binding))
    throw invalid(path, 'a control such as "keyboard/Space", or an object of controls', given);
  const allowed = type ? PARTS_OF[type] : PARTS;
  const keys = KEYS.filter((key) => allowed.includes(key as BindingPart) || !PARTS.includes(key as BindingPart));
  for (const key in binding) if (!keys.includes(key)) throw unknownKey(path, key, keys);
  if (controlsOf(binding).length === 0) throw invalid(path, `at least one of ${allowed.join(', ')}`, given);
  for (const part of [...PARTS, 'with'] as const) {
    const control = binding[part];
    const isPair = part === 'control' && type === undefined ? undefined : part === 'control' && type === 'vector';
    if (control !== undefined) checkControl(control, isPair, typeof given === 'string' ? path : `${path}.${part}`);
  }
  if (binding.deadZone !== undefined) deadZone.parse(binding.deadZone, `${path}.deadZone`);
  const { scale } = binding;
  if (scale === undefined) return Object.freeze({ ...binding });
  const place = `${path}.scale`;
  return Object.freeze({
    ...binding,
    scale: typeof scale === 'number' ? factor.parse(scale, place) : factors.parse(scale, place),
  });
}

/** With no `type`, they may suit an action of any. */
export function parseBindings(
  bindings: readonly Binding[],
  type: ActionType | undefined,
  path: string,
): readonly FullBinding[] {
  if (!Array.isArray(bindings) || bindings.length > MOST_BINDINGS)
    throw invalid(path, `an array of at most ${MOST_BINDINGS} bindings`, bindings);
  return Object.freeze(bindings.map((binding, index) => parseBinding(binding, type, `${path}[${index}]`)));
}

export function controlsOf(binding: FullBinding): string[] {
  return PARTS.flatMap((part) => (binding[part] === undefined ? [] : [binding[part]]));
}

/** What `read` makes of a binding, before its dead zone and scale. An axis is the first number. */
export function combine(binding: FullBinding, type: ActionType, read: (control: string) => number): Vec2 {
  const { control } = binding;
  const part = (name: BindingPart): number => (binding[name] ? read(binding[name]) : 0);
  if (type !== 'vector') return [part('control') + part('positive') - part('negative'), 0];
  const [x, y] = control ? [read(`${control}X`), read(`${control}Y`)] : [0, 0];
  return [x + part('right') - part('left'), y + part('up') - part('down')];
}

/** The dead zone is round, so a stick keeps its direction, and two keys at once are no faster than one. */
export function shapeHeld(binding: FullBinding, [x, y]: Vec2): Vec2 {
  const length = Math.hypot(x, y);
  if (length === 0) return [0, 0];
  const dead = binding.deadZone ?? (controlsOf(binding).some((control) => STICK.test(control)) ? STICK_DEAD_ZONE : 0);
  const share = Math.max(Math.min(length, 1) - dead, 0) / (1 - dead) / length;
  return scaled(binding, [x * share, y * share]);
}

export function scaled({ scale = 1 }: FullBinding, [x, y]: Vec2): Vec2 {
  const [across, along] = typeof scale === 'number' ? [scale, scale] : scale;
  return [x * across + 0, y * along + 0];
}
