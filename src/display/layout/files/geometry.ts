import { Euler, type EulerOrder, MathUtils, Quaternion, Vector3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Sides } from '../description.ts';
import type { PlaneProjection } from '../types.ts';

/** In degrees about each axis. */
export function turnAbout(x: number, y: number, z: number, order: EulerOrder): Quaternion {
  const [a, b, c] = [x, y, z].map(MathUtils.degToRad);
  return new Quaternion().setFromEuler(new Euler(a, b, c, order));
}

/** As SGCT and MPCDI have them, in degrees: to the right, then up, then clockwise. */
export function aviation(yaw: number, pitch: number, roll: number): Quaternion {
  return turnAbout(pitch, -yaw, -roll, 'YXZ');
}

export function tangents(degrees: readonly number[]): Sides {
  return degrees.map((angle) => Math.tan(MathUtils.degToRad(angle))) as unknown as Sides;
}

/** The plane that signed angles in degrees (left, right, down, up) cut out at a distance from the origin. */
export function planeOfAngles(
  angles: readonly number[],
  rotation: Quaternion,
  distance = 10,
  offset: Vec3 = [0, 0, 0],
): PlaneProjection {
  const [left, right, bottom, top] = tangents(angles);
  const at = (x: number, y: number): Vec3 =>
    new Vector3(x, y, -1)
      .multiplyScalar(distance)
      .applyQuaternion(rotation)
      .add(new Vector3(...offset))
      .toArray();
  return { type: 'plane', lowerLeft: at(left, bottom), lowerRight: at(right, bottom), upperLeft: at(left, top) };
}
