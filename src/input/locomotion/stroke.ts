import { MathUtils, Vector3 } from 'three';
import type { Input } from '../service.ts';

/** At the surface, a swimmer may look this far down, in radians, without diving. */
const DIVE = 0.6;

/** Where the user asks to swim, with -Z ahead, and no longer than 1. `pitch` is how far up they look. */
export function strokeOf(input: Input, pitch: number, submerged: boolean): Vector3 {
  const [right, ahead] = input.vector('move');
  const slope = submerged || pitch < -DIVE ? pitch : 0;
  const rise = input.value('rise') + Number(input.down('jump')) - Number(input.down('crouch'));
  const y = ahead * Math.sin(slope) + MathUtils.clamp(rise, -1, 1);
  return new Vector3(right, y, -ahead * Math.cos(slope)).clampLength(0, 1);
}

/** How far up a node looks, by its matrix in the world. */
export function pitchIn(matrix: ArrayLike<number>): number {
  return Math.atan2(-matrix[9], Math.hypot(matrix[8], matrix[10]));
}
