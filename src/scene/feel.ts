// How surfaces feel to a stylus, and the dent that one makes.
import { defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';
import type { ValuesOf } from '../core/schema.ts';

/** Lengths are the hand's: a stylus on a scaled node feels the same. */
export const FEEL_FIELDS = {
  /** With 0 there is no surface. */
  stiffness: field.number({ default: 500, min: 0, unit: 'N/m' }),
  /** Against motion into the surface. */
  damping: field.number({ min: 0, unit: 'N s/m' }),
  friction: field.number({ default: 0.2, min: 0, max: 2 }),
  /** Before it slips. Null is the same as `friction`. */
  staticFriction: field.optional(field.number({ min: 0, max: 2 })),
  /** The height of its bumps, and the distance between them. */
  texture: field.number({ min: 0, unit: 'm' }),
  grain: field.number({ default: 0.002, min: 1e-5, unit: 'm' }),
  /** The drag inside a closed mesh. Above 0 the mesh has no surface, unless it has a `puncture`. */
  density: field.number({ min: 0, unit: 'N s/m' }),
  /** The force at which the surface lets the stylus in. */
  puncture: field.optional(field.number({ min: 0, unit: 'N' })),
  /** The radius of the dent that a press makes; 0 for none. */
  dent: field.number({ default: 0.015, min: 0, unit: 'm' }),
};

export type FeelValues = ValuesOf<typeof FEEL_FIELDS>;

/** How the meshes on and below a node feel, in place of their materials' `feel`. The nearest one applies. */
export const Feel = defineComponent('Feel', FEEL_FIELDS);

/** Pushes in part of its node's mesh, as it is drawn. Only vertices move, so the mesh has to be fine enough. */
export const Dent = defineComponent('Dent', {
  /** Its middle, and how far that moves, both in the node's own space. */
  point: field.vec3(),
  push: field.vec3(),
  /** In the world. */
  radius: field.number({ default: 0.05, min: 1e-9, unit: 'm' }),
});
