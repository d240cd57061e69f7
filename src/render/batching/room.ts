import type { Geometry } from '../../geometry/geometry.ts';

export interface Room {
  vertices: number;
  indices: number;
}

/**
 * For a geometry that is one of many that come and go: the most that they are expected to need together.
 * Their page is made that large at once, since growing copies and uploads all that it holds, which stalls a frame.
 */
export const expectedRoom = new WeakMap<Geometry, Room>();
