import { defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';

const bound = field.optional(field.number());
const axis = field.number({ min: 0, max: 2, integer: true });
const kind = field.choice('linear', 'angular');
const most = field.optional(field.number({ min: 0 }));

const softness = {
  /** Makes the limits springs, in N/m or N m/rad. Null keeps them hard. */
  stiffness: field.optional(field.number({ min: 0 })),
  damping: field.number({ min: 0 }),
};

/**
 * Joins the body that its node is in to another, or to the world. Lengths are metres and angles radians. They say how this node has
 * moved from `otherFrame`; in a `custom` joint, as in glTF, how that frame has moved from this node.
 */
export const Joint = defineComponent('Joint', {
  /** `point` turns freely. `cone` swings up to `max` away from the axis. `custom` is made of `limits` and `drives`. */
  type: field.choice('fixed', 'hinge', 'slider', 'cone', 'distance', 'point', 'custom'),
  /** A node in the other body, or in none for the world. Null is this body's parent. */
  other: field.node(),
  /** The pivot, in this node's space. */
  anchor: field.vec3(),
  /** Of a hinge, a slider or a cone, in this node's space. */
  axis: field.vec3({ default: [0, 1, 0] }),
  /**
   * Where `anchor` and this node's axes are when the joint is at zero: in the space of `other`, or with none, of this body's parent.
   * Null takes the place where they are now, and physics fills it in. For a distance joint it is the far end, and null is the origin
   * of `other`.
   */
  otherFrame: field.optional(field.record({ position: field.vec3(), rotation: field.quat() })),
  /** Null is no limit. A distance joint with neither keeps the length that it has. */
  min: bound,
  max: bound,
  /** How far a cone may twist either way about its axis. */
  twist: most,
  ...softness,
  /** The force or torque that resists a hinge, a slider or a cone. */
  friction: field.number({ min: 0 }),
  /** Drives a hinge, a slider, or a cone's twist, at or to `target`. */
  motor: field.choice('off', 'velocity', 'position'),
  target: field.number(),
  /** The motor's most, in N or N m. */
  maxForce: most,
  /** One axis limits a distance along it or an angle about it. Several limit the distance or the swing in all of them together. */
  limits: field.list(field.record({ kind, axes: field.list(axis), min: bound, max: bound, ...softness })),
  /** Each pushes with stiffness × (position - present) + damping × (velocity - present). */
  drives: field.list(
    field.record({
      kind,
      axis,
      /** With `acceleration`, that is multiplied by the mass that it moves. */
      mode: field.choice('force', 'acceleration'),
      position: field.number(),
      velocity: field.number(),
      stiffness: field.number({ min: 0 }),
      damping: field.number({ min: 0 }),
      maxForce: most,
    }),
  ),
  /** Whether the two bodies collide with each other. */
  collide: field.boolean(),
  enabled: field.boolean({ default: true }),
  /** Pulled apart by more newtons than this, it is disabled and emits `broke`. */
  breakForce: most,
  broke: field.event(field.number({ unit: 'N' })),
});
