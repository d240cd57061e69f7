import { defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';

/** A stylus that feels the meshes around it. Its node is the middle of the device's workspace, and scales it. */
export const Stylus = defineComponent('Stylus', {
  enabled: field.boolean({ default: true }),
  /** `auto` is `node` if it `follows` one, or else a force device, or a tracked right hand, or the mouse. */
  device: field.choice('auto', 'force', 'rightHand', 'leftHand', 'mouse', 'node'),
  follows: field.node(),
  /** The id or kind of an input device that vibrates with the force. A hand's own does anyway. */
  vibrates: field.string(),
  /** Only the meshes on and below it are felt. Null for all. */
  touches: field.node(),
  /** A force device's own limit holds too. */
  maxForce: field.number({ default: 3, min: 0, unit: 'N' }),
  /** Of its tip, which does not pass through a crack under one and a half times as wide. */
  radius: field.number({ default: 5e-5, min: 1e-6, max: 0.01, unit: 'm' }),
  /** How far the mouse presses in. The wheel changes that while it presses. */
  depth: field.number({ default: 0.004, min: 0, max: 0.1, unit: 'm' }),
  /** Whether it is drawn, with an arrow for its force. */
  show: field.boolean({ default: true }),
  /** `point` is in the world. */
  touched: field.event(field.record({ node: field.node(), point: field.vec3() })),
  released: field.event(field.record({ node: field.node() })),
});
