import type { CameraSetting, Vec3 } from '../stages/setting.ts';

export interface ParticlesSettings {
  /** Alive at once. */
  count: number;
}

export const DT = 1 / 60;
export const LIFE = 2;
/** Frames after which as many die as are born. */
export const FILLING_FRAMES = 130;

/** They fly out from a small ball, slow down and fall, while they grow, turn from red to blue and fade. */
export const FLIGHT = { radius: 0.5, slowest: 6, fastest: 24, gravity: 9.81, drag: 1 };
export const SIZES = [0.55, 0.9];
export const COLORS: Vec3[] = [
  [1, 0.1, 0],
  [0, 0.1, 1],
];
export const CAMERA: CameraSetting = { eye: [0, -4, 42], target: [0, -4, 0], fov: 60, near: 0.1, far: 200 };

/** Each adds its light, so that the order of drawing does not matter. At any count they come to about the same picture. */
export function opacitiesOf({ count }: ParticlesSettings): [number, number] {
  const first = Math.min(1, 3000 / count);
  return [first, first * 0.6];
}

export const DOT_SIDE = 32;

/** A soft white dot, as RGBA bytes. */
export function dotPixels(): Uint8Array<ArrayBuffer> {
  return new Uint8Array(DOT_SIDE ** 2 * 4).map((_, index) => {
    const [x, y] = [(index >> 2) % DOT_SIDE, Math.floor((index >> 2) / DOT_SIDE)];
    const distance = Math.hypot((2 * x + 1) / DOT_SIDE - 1, (2 * y + 1) / DOT_SIDE - 1);
    return index % 4 < 3 ? 255 : 255 * Math.max(0, 1 - distance ** 2);
  });
}
