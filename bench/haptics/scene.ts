/** In metres. With a million triangles, their edges are about 0.4 mm. */
export const RADIUS = 0.06;

/** Of the mesh, along a unit vector. */
export function radiusAt(x: number, y: number, z: number): number {
  return RADIUS * (1 + 0.05 * Math.sin(9 * x) * Math.sin(8 * y + 1) * Math.cos(7 * z));
}

/** What the device saw since it was last asked. */
export interface Tally {
  readonly planesASecond: number;
  /** The share of its reports at which a plane was pushing it. */
  readonly pressed: number;
  /** The mean distance from the foot of the tip on a plane to the true surface, in metres. */
  readonly error: number;
}
