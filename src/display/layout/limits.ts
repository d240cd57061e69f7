import { CycloramaError } from '../../core/errors.ts';

const LIMITS = {
  windows: [256, 'windows'],
  screens: [1024, 'screens'],
  textBytes: [2 ** 22, 'bytes in a display file'],
  keys: [4096, 'keys or items in one place'],
  sideFileBytes: [2 ** 28, 'bytes in a mesh or a mask'],
  vertices: [2 ** 21, 'vertices in a warp mesh'],
  triangles: [2 ** 22, 'triangles in a warp mesh'],
  maskSide: [8192, 'pixels on a side of a mask'],
  correctionBytes: [2 ** 30, 'bytes of decoded meshes and masks'],
} as const;

/** Of a window, in pixels. */
export const LONGEST_SIDE = 16_384;
export const LONGEST_NAME = 200;
/** Metres from the room's origin. */
export const FARTHEST = 1e6;

/** Throws if `amount` is past the limit. */
export function checkLimit(limit: keyof typeof LIMITS, amount: number, where: { file?: string; place?: string }): void {
  const [most, unit] = LIMITS[limit];
  if (amount <= most) return;
  const problem = `past the limit of ${most.toLocaleString('en-US')} ${unit}`;
  throw new CycloramaError('file-limit', problem, { ...where, remedy: 'Make it smaller.' });
}
