import { defineComponent } from '../../core/component.ts';
import { field, typedNumbers } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { filterFields, touchFields } from './bodies.ts';

const metres = (initial: number, min = 0.01) => field.number({ default: initial, min, unit: 'm' });
const speed = (initial: number) => field.number({ default: initial, min: 0, unit: 'm/s' });

/** @internal Characters that ignore their `turnSpeed` for now, since it would spin the tracked room that they carry. */
export const steadied = new WeakSet<Node>();

/** An upright capsule that walks. Its node is at its feet, and it faces -Z. Its lengths and speeds follow the node's scale. */
export const Character = defineComponent('Character', {
  /** The velocity that it wants, in world axes. Y counts only while it flies or swims. */
  move: field.vec3(),
  /** The next step jumps if it can, and clears this. */
  jump: field.boolean(),
  /** What it wants. It gets up only when there is room. */
  stance: field.choice('stand', 'crouch', 'crawl'),
  /** No gravity, though it still collides. */
  flying: field.boolean(),
  /** In water deeper than its chest it floats with its head out. Otherwise it walks on the bed. */
  swims: field.boolean({ default: true }),
  /** The most that it makes through water. */
  swimSpeed: speed(1.6),
  height: metres(1.8),
  crouchHeight: metres(1.1),
  crawlHeight: metres(0.55),
  radius: metres(0.27),
  /** The highest step that it walks up. */
  stepHeight: metres(0.35, 0),
  maxSlope: field.number({ default: 0.87, min: 0, max: Math.PI / 2, unit: 'rad' }),
  /** The gap that it keeps from everything. */
  skin: metres(0.02, 0.001),
  jumpHeight: metres(0.9, 0),
  /** How fast it reaches `move` on the ground. */
  acceleration: field.number({ default: 40, min: 0, unit: 'm/s²' }),
  /** The share of that which it has in the air. */
  airControl: field.number({ default: 0.2, min: 0, max: 1 }),
  /** Turns it to face where it goes. With 0, turning is left to you. */
  turnSpeed: field.number({ min: 0, unit: 'rad/s' }),
  mass: field.number({ default: 70, min: 0, unit: 'kg' }),
  /** The most that it pushes bodies with. */
  strength: field.number({ default: 400, min: 0, unit: 'N' }),
  ...filterFields,
  /** It has come up against something, the ground included. */
  hit: field.event(field.record(touchFields)),
});

/** Blends three clips of a model by the speed of the `Character` on or above its root. */
export const Gait = defineComponent('Gait', {
  /** Names of clips. An empty one is looked for among the model's by the word in this field's name. */
  idle: field.string(),
  walk: field.string(),
  run: field.string(),
  /** The speeds that those clips were made for. */
  walkSpeed: speed(1.4),
  runSpeed: speed(4),
  layer: field.number({ integer: true }),
});

/** Has the skeleton below a node fall as jointed bodies. Their shapes are fitted to its skin. */
export const Ragdoll = defineComponent('Ragdoll', {
  /** True takes over from the present pose and its motion. False hands back to the clips. */
  active: field.boolean({ default: true }),
  mass: field.number({ default: 70, min: 0.001, unit: 'kg' }),
  /** How far each joint may bend and twist from where it was bound. */
  swing: field.number({ default: 0.9, min: 0, max: Math.PI, unit: 'rad' }),
  twist: field.number({ default: 0.4, min: 0, max: Math.PI, unit: 'rad' }),
  /** The time that handing back takes. */
  recovery: field.number({ default: 0.6, min: 0, unit: 's' }),
  friction: field.number({ default: 0.7, min: 0 }),
  ...filterFields,
});

/** @internal From a server to its clients: the local position and rotation of each joint that a `Ragdoll` has taken from its clips. */
export const LimpPose = defineComponent('LimpPose', {
  joints: field.list(field.node()),
  pose: field.optional(typedNumbers(Float32Array)),
});
