import { type ComponentType, defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';

/** Moves its node as a tracker's sensor moves. In a shared world, the server's devices move shared nodes. */
export const Tracked = defineComponent('Tracked', {
  enabled: field.boolean({ default: true }),
  /** As `cyclorama devices` lists it, such as `Tracker0` or `body`. */
  device: field.string(),
  sensor: field.number({ min: 0, integer: true }),
  /** Where the lab's room is: at the node's `parent`, or around the `person`, so that a prop in their hand travels with them. */
  space: field.choice('parent', 'person'),
  /** From the sensor to the node, in the sensor's frame. */
  offset: field.vec3(),
  turn: field.quat(),
  follows: field.choice('pose', 'position', 'rotation'),
  /** While the sensor is not seen. */
  whenLost: field.choice('hold', 'hide'),
});

export const DEVICE_COMPONENTS: readonly ComponentType[] = [Tracked];
