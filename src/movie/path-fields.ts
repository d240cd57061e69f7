import { field } from '../core/fields.ts';

/** Of one point of a camera's path, but for its node, which code holds and a file names. */
export const POINT_FIELDS = {
  eye: field.optional(field.vec3()),
  target: field.optional(field.vec3()),
  fov: field.optional(field.number({ min: 0.01, max: 179 })),
  time: field.optional(field.number({ min: 0 })),
  wait: field.number({ min: 0 }),
};
