// The CAVE that walks through the `city` scene, as plain numbers.
import type { Vec3 } from '../stages/setting.ts';

export interface Wall {
  name: string;
  lowerLeft: Vec3;
  lowerRight: Vec3;
  upperLeft: Vec3;
}

/** In the middle of a cube of 3 m, as high as the city's camera. */
export const HEAD: Vec3 = [0, 1.7, 0];
export const EYE_SEPARATION = 0.064;
export const WALLS: Wall[] = [
  { name: 'front', lowerLeft: [-1.5, 0, -1.5], lowerRight: [1.5, 0, -1.5], upperLeft: [-1.5, 3, -1.5] },
  { name: 'left', lowerLeft: [-1.5, 0, 1.5], lowerRight: [-1.5, 0, -1.5], upperLeft: [-1.5, 3, 1.5] },
  { name: 'right', lowerLeft: [1.5, 0, -1.5], lowerRight: [1.5, 0, 1.5], upperLeft: [1.5, 3, -1.5] },
  { name: 'floor', lowerLeft: [-1.5, 0, 1.5], lowerRight: [1.5, 0, 1.5], upperLeft: [-1.5, 0, -1.5] },
];

/** The views are in a row, each wall's left eye first. */
export const VIEWS = 2 * WALLS.length;
