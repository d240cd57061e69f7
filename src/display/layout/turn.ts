import { Euler, MathUtils, Quaternion } from 'three';
import { type Field, field } from '../../core/fields.ts';
import type { Quat } from '../../core/math.ts';
import type { Turn } from './description.ts';
import { numbers } from './fields.ts';

/** The fields of a `Turn`. */
export const TURNING: { [Key in keyof Turn]-?: Field<Required<Turn>[Key], never> } = {
  rotation: numbers<Quat>([0, 0, 0, 1], 'a quaternion [x, y, z, w]', (q) => Math.abs(Math.hypot(...q) - 1) < 0.1),
  yawDegrees: field.number(),
  pitchDegrees: field.number(),
  rollDegrees: field.number(),
};

export function rotationOf({ rotation, yawDegrees, pitchDegrees, rollDegrees }: Required<Turn>): Quat {
  const [x, y, z] = [pitchDegrees, yawDegrees, rollDegrees].map((angle) => MathUtils.degToRad(angle % 360));
  const turn = new Quaternion().setFromEuler(new Euler(x, y, z, 'YXZ')).multiply(new Quaternion(...rotation));
  return (Math.abs(turn.length() - 1) > 1e-12 ? turn.normalize() : turn).toArray();
}
