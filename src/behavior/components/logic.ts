import { defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';
import { pulse } from './shared.ts';

export const Toggle = defineComponent('Toggle', { on: field.boolean(), flip: field.event(pulse) });

/** Sorts a stream of booleans. `whenTrue` sends true, and `whenFalse` false. */
export const Filter = defineComponent('Filter', {
  input: field.event(field.boolean()),
  whenTrue: field.event(field.boolean()),
  whenFalse: field.event(field.boolean()),
  negated: field.event(field.boolean()),
});

/** Keeps `result` true to `a` and `b`, and lets `input` through to `output` while that is true. */
export const Gate = defineComponent('Gate', {
  operation: field.choice('and', 'or', 'xor', 'nand', 'nor'),
  a: field.boolean(),
  b: field.boolean(),
  result: field.boolean(),
  input: field.event(pulse),
  output: field.event(field.instant()),
});

export const Compare = defineComponent('Compare', {
  operation: field.choice('>', '>=', '<', '<=', '==', '!='),
  a: field.number(),
  b: field.number(),
  result: field.boolean(),
});

export const Counter = defineComponent('Counter', {
  count: field.number({ integer: true }),
  up: field.event(pulse),
  down: field.event(pulse),
  reset: field.event(pulse),
});

/** Takes a number from one range to another. */
export const Remap = defineComponent('Remap', {
  from: field.vec2({ default: [0, 1] }),
  to: field.vec2({ default: [0, 1] }),
  clamp: field.boolean({ default: true }),
  input: field.event(field.number()),
  value: field.event(field.number()),
});

/** Moves `value` towards 1 while it is `on`, and back to 0 while it is not: a door that may be turned back half way. */
export const Ramp = defineComponent('Ramp', {
  on: field.boolean(),
  /** For the whole way. */
  duration: field.number({ default: 1, min: 0, unit: 's' }),
  value: field.number({ min: 0, max: 1 }),
  /** The same, slow at both ends. */
  eased: field.event(field.number({ min: 0, max: 1 })),
  flip: field.event(pulse),
});

/** Slides and turns its node away from where it stands while it is `on`, and back while it is not: a door, a drawer, a lid. */
export const Mover = defineComponent('Mover', {
  on: field.boolean(),
  /** For the whole way. */
  duration: field.number({ default: 1, min: 0, unit: 's' }),
  /** Along the node's own axes, in its parent's lengths. */
  offset: field.vec3(),
  angle: field.number({ unit: 'rad' }),
  /** The hinge, in the node's own space. */
  axis: field.vec3({ default: [0, 1, 0] }),
  pivot: field.vec3(),
  /** The mover writes these two: how far it has gone, and while it is away, the pose that it goes back to. */
  progress: field.number({ min: 0, max: 1 }),
  home: field.optional(field.record({ position: field.vec3(), rotation: field.quat() })),
  flip: field.event(pulse),
  /** As it comes to rest, at either end. */
  ended: field.event(field.instant()),
});

/** Shows one of its node's children, by its number, or with -1 none. */
export const Switch = defineComponent('Switch', { choice: field.number({ default: -1, integer: true }) });
