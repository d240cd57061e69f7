import { defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';

const pedal = field.number({ min: 0, max: 1 });
const size = field.optional(field.number({ min: 0.001, unit: 'm' }));

/** Drives a dynamic `Body` on the `Wheel`s below it. It faces -Z, and changes gear by itself. */
export const Vehicle = defineComponent('Vehicle', {
  /** Below 0 it reverses. Against the way that it is rolling, it brakes first. */
  throttle: field.number({ min: -1, max: 1 }),
  /** 1 is full right. */
  steer: field.number({ min: -1, max: 1 }),
  brake: pedal,
  handbrake: pedal,
  /** The engine's most. Null gives it a third of a newton metre for each kilogram. */
  torque: field.optional(field.number({ min: 0, unit: 'N m' })),
});

/** A wheel of the `Vehicle` above it. Its node is where its centre rests, and is drawn rolling, steering and on its spring. */
export const Wheel = defineComponent('Wheel', {
  /** Null fits it to the meshes on and below the node. */
  radius: size,
  width: size,
  /** At full `steer`. Below 0 it turns the other way, as a rear wheel would. */
  steering: field.number({ min: -Math.PI / 2, max: Math.PI / 2, unit: 'rad' }),
  driven: field.boolean({ default: true }),
  handbrake: field.boolean(),
  /** How far it can rise from where it rests. */
  travel: field.number({ default: 0.15, min: 0.001, unit: 'm' }),
  /** Of its spring. */
  frequency: field.number({ default: 1.6, min: 0.1, max: 30, unit: 'Hz' }),
  /** 1 just keeps it from bouncing. */
  damping: field.number({ default: 0.5, min: 0 }),
  /** Scales the tyre's friction. */
  grip: field.number({ default: 1, min: 0 }),
});
