import { type ComponentType, defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';

const enabled = field.boolean({ default: true });

/** A person's head, hands and wand, as nodes below this one. Put it on or below a `Character`, or on a node by itself. */
export const Rig = defineComponent('Rig', {
  enabled,
  /**
   * `view` points through the middle of the picture, and at what is clicked or tapped. `cursor` follows the mouse or the finger,
   * and drags things. `tracked` leaves it to you, or to a device, to place the parts.
   */
  aim: field.choice('view', 'cursor', 'tracked'),
  /** How far its hands reach. Null is 3 m for a `Character`, and otherwise any distance. */
  reach: field.optional(field.number({ min: 0, unit: 'm' })),
  /** Those that are null are spawned. The wand gets a `Hand`. */
  head: field.node(),
  leftHand: field.node(),
  rightHand: field.node(),
  wand: field.node(),
});

/** Has a part of a `Rig` point along its -Z, and grab and use what it points at. */
export const Hand = defineComponent('Hand', {
  /** The names of its actions. */
  grab: field.string({ default: 'grab' }),
  throw: field.string({ default: 'throw' }),
  use: field.string({ default: 'use' }),
  /** The `Grabbable` or `Usable` node that it points at. The rig writes it. */
  over: field.node(),
  /** What it carries. Write a node to hand it that, or null to have it let go. */
  held: field.node(),
});

const by = { hand: field.node(), rig: field.node() };

/** A hand can pick up the node, by any mesh on or below it. */
export const Grabbable = defineComponent('Grabbable', {
  enabled,
  /** For a hint, such as "Pick up the crate". */
  label: field.string(),
  throwSpeed: field.number({ default: 8, min: 0, unit: 'm/s' }),
  grabbed: field.event(field.record(by)),
  /** `velocity` is what it leaves with, which only a dynamic `Body` keeps. */
  released: field.event(field.record({ ...by, velocity: field.vec3(), thrown: field.boolean() })),
});

/** A hand can use the node: a switch, a door, a car. */
export const Usable = defineComponent('Usable', {
  enabled,
  /** For a hint, such as "Get in". */
  label: field.string(),
  used: field.event(field.record({ ...by, point: field.vec3() })),
});

const allowed = field.boolean({ default: true });

/**
 * Moves its node's `Rig`, or the `Character` that has the rig, by the standard actions. Lengths and speeds follow the rig's scale.
 */
export const Locomotion = defineComponent('Locomotion', {
  enabled,
  /** Of `move`, which `run` doubles. A `Player` walks at its own. */
  speed: field.number({ default: 2, min: 0, unit: 'm/s' }),
  /** While it is set, `move` goes where the head looks and `rise` goes up. A `Character` has its own `flying`. */
  flying: field.boolean(),
  /** Whether the action `fly` takes off and lands. */
  canFly: allowed,
  flySpeed: field.number({ default: 4, min: 0, unit: 'm/s' }),
  turning: field.choice('snap', 'smooth', 'none'),
  snapAngle: field.number({ default: Math.PI / 6, min: 0, max: Math.PI, unit: 'rad' }),
  turnSpeed: field.number({ default: 1.6, min: 0, unit: 'rad/s' }),
  /** How far the arc of `teleport` carries over level ground. With 0 there is no teleporting. */
  range: field.number({ default: 12, min: 0, unit: 'm' }),
  /** The steepest ground that it lands on. */
  maxSlope: field.number({ default: 0.7, min: 0, max: Math.PI / 2, unit: 'rad' }),
  /** How long a teleport takes, to black and back. */
  fade: field.number({ default: 0.24, min: 0, unit: 's' }),
  /** The height in the world of an unseen floor to land on, for a scene that has none. */
  floor: field.optional(field.number({ unit: 'm' })),
  /** `resize` keeps the scale between these. */
  minScale: field.number({ default: 0.01, min: 1e-9 }),
  maxScale: field.number({ default: 100, min: 1e-9 }),
  /** Both are places of the feet, in the world. */
  teleported: field.event(field.record({ from: field.vec3(), to: field.vec3() })),
  /** By so many radians to the left. */
  turned: field.event(field.number()),
});

export const RIG_COMPONENTS: readonly ComponentType[] = [Rig, Hand, Grabbable, Usable, Locomotion];
