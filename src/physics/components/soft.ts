import { defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';
import { filterFields } from './bodies.ts';

const share = (initial: number) => field.number({ default: initial, min: 0, max: 1 });

/** Simulates each vertex of its node's mesh. The deformed mesh is drawn, and the `Mesh` keeps the one at rest. */
export const SoftBody = defineComponent('SoftBody', {
  /** A `solid` is a closed mesh that keeps its volume. */
  type: field.choice('cloth', 'solid'),
  mass: field.number({ default: 1, min: 1e-6, unit: 'kg' }),
  /** How well it resists stretching, from 0 (jelly) to 1 (not at all elastic). Null is 1 for cloth and 0.5 for a solid. */
  stiffness: field.optional(share(1)),
  /** How well it resists folding. */
  bending: share(0.1),
  /** Of a solid: how hard it is blown up, as a multiple of what carries its own weight. */
  pressure: field.number({ default: 4, min: 0, max: 1000 }),
  /** Vertices in these boxes, which are in the node's space, are held and move with the node. */
  pins: field.list(field.record({ min: field.vec3(), max: field.vec3() })),
  /** The gap that it keeps from other things. */
  skin: field.number({ default: 0.02, min: 0, unit: 'm' }),
  friction: field.number({ default: 0.5, min: 0 }),
  restitution: share(0),
  damping: field.number({ default: 0.3, min: 0, unit: '1/s' }),
  /** The share of the speed of its sector's `Wind` that reaches it. */
  windShare: share(1),
  iterations: field.number({ default: 6, min: 1, max: 64, integer: true }),
  ...filterFields,
});
