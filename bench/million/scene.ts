// A square field of boxes around a camera that turns. A larger field only adds boxes beyond the far plane.
import type { Aim, CameraSetting, Vec3 } from '../stages/setting.ts';

export interface FieldSettings {
  /** Boxes along each side: an even number. */
  side: number;
  far: number;
}

export const WIDTH = 160;
export const HEIGHT = 90;
export const KINDS = 8;
/** Frames in a whole turn. */
export const TURN = 61;

const SPACING = 2;

export function aimAt(frame: number): Aim {
  const turn = (2 * Math.PI * frame) / TURN;
  return { eye: [0, 8, 0], target: [-Math.sin(turn), 7.75, -Math.cos(turn)] };
}

export function cameraOf({ far }: FieldSettings): CameraSetting {
  return { ...aimAt(0), fov: 60, near: 0.5, far };
}

/** Row by row. A box's kind depends only on its place, so fields of all sizes agree where they overlap. */
export function* boxesOf({ side }: FieldSettings): Generator<{ position: Vec3; kind: number }> {
  for (let row = -side / 2; row < side / 2; row++) {
    for (let column = -side / 2; column < side / 2; column++) {
      const hash = Math.imul(Math.imul(row, 0x85ebca6b) ^ column, 0x9e3779b1) >>> 16;
      yield { position: [(column + 0.5) * SPACING, 0, (row + 0.5) * SPACING], kind: hash % KINDS };
    }
  }
}
