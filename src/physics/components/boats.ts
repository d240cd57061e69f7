import { defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';

/** Gives a dynamic `Body`, which floats in any case, a keel, a rudder and the means to move. It faces -Z. */
export const Boat = defineComponent('Boat', {
  /** Of its engine or its oars. Below 0 it goes astern. */
  throttle: field.number({ min: -1, max: 1 }),
  /** At full `throttle`. Null is a newton for each kilogram, or a fifth of that if it has sails. */
  thrust: field.optional(field.number({ min: 0, max: 1e10, unit: 'N' })),
  /** 1 is full right. */
  steer: field.number({ min: -1, max: 1 }),
  /** The share of `sailArea` that is set. The sails trim themselves. */
  sail: field.number({ min: 0, max: 1 }),
  sailArea: field.number({ min: 0, max: 1e5, unit: 'm²' }),
  /** Scales how hard it resists leeway, and how hard its ballast rights it. With 0 it is a bare hull. */
  keel: field.number({ default: 1, min: 0, max: 10 }),
  /** The point in the world that its bow is tied to. Y plays no part. */
  anchor: field.optional(field.vec3()),
  /** How far the bow may get from that point. Null is the boat's length. */
  scope: field.optional(field.number({ min: 0, max: 1e4, unit: 'm' })),
});
