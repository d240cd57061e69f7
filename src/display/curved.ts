// Domes, cylinders and panoramas are pieced together from the faces of a cube around the eye.
import { Euler, MathUtils, Quaternion, Vector3 } from 'three';
import type { Vec2 } from '../core/math.ts';
import type { Frustum } from '../scene/view.ts';
import type { CurvedProjection, CylinderProjection, FisheyeProjection, Projection } from './layout/types.ts';

/** Front, right, back, left, up and down, in the projection's own axes. */
export const FACES: readonly Quaternion[] = [
  [0, 0],
  [0, -1],
  [0, 2],
  [0, 1],
  [1, 0],
  [-1, 0],
].map(([x, y]) => new Quaternion().setFromEuler(new Euler((x * Math.PI) / 2, (y * Math.PI) / 2)));

/** The part of one face that the picture shows. */
export interface Face extends Frustum {
  readonly index: number;
}

/** Directions tried along each side of the picture. */
const SAMPLES = 64;
/** Directions this far past a face still count for it, which covers the gaps between them. */
const OVERHANG = 1.3;
/** Sides are rounded outwards to this, so that a moving head seldom resizes a picture. */
const STEP = 1 / 8;

export function isCurved(projection: Projection): projection is CurvedProjection {
  return projection.type !== 'plane' && projection.type !== 'frustum';
}

/** Of what is left of the circle's square, in diameters. */
export function croppedSize({ crop: [left, right, bottom, top] }: FisheyeProjection): Vec2 {
  return [1 - left - right, 1 - bottom - top];
}

export function pixelsPerRadian(projection: CurvedProjection, [width, height]: Vec2): number {
  if (projection.type === 'equirectangular') return Math.max(width / 2, height) / Math.PI;
  if (projection.type === 'cylinder')
    return Math.max(width / MathUtils.degToRad(projection.arc), (height * projection.radius) / projection.height);
  const [across, down] = croppedSize(projection);
  return (projection.fills ? Math.max : Math.min)(width / across, height / down) / MathUtils.degToRad(projection.fov);
}

/** The eye in the projection's own axes. Only a cylinder depends on it. */
export function eyeWithin(projection: CurvedProjection, eye: Vector3): Vector3 {
  if (projection.type !== 'cylinder') return new Vector3();
  return eye
    .clone()
    .sub(new Vector3(...projection.centre))
    .applyQuaternion(new Quaternion(...projection.rotation).invert());
}

/** In even steps of angle at the eye, since a few pixels of the picture are a wide angle to an eye that is near them. */
function towardsCylinder({ arc, radius, height }: CylinderProjection, u: number, v: number, eye: Vector3): Vector3 {
  const bearing = (angle: number): number => {
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    return angle + Math.atan2(-eye.x * cos - eye.z * sin, radius - eye.x * sin + eye.z * cos);
  };
  const half = MathUtils.degToRad(arc / 2);
  const around = MathUtils.lerp(bearing(-half), bearing(half), u);
  const [x, z] = [Math.sin(around), -Math.cos(around)];
  const aside = x * eye.z - z * eye.x;
  const reach = Math.sqrt(Math.max(radius ** 2 - aside ** 2, 0)) - x * eye.x - z * eye.z;
  const up = MathUtils.lerp(Math.atan2(height / 2 - eye.y, reach), Math.atan2(-height / 2 - eye.y, reach), v);
  return new Vector3(x * Math.cos(up), Math.sin(up), z * Math.cos(up));
}

/** All that the picture shows, as `u` and `v` go from 0 to 1. Past a fisheye's circle, it is what the rim does. */
function directionAt(projection: CurvedProjection, u: number, v: number, eye: Vector3): Vector3 {
  if (projection.type === 'equirectangular')
    return new Vector3().setFromSphericalCoords(1, v * Math.PI, -2 * Math.PI * u);
  if (projection.type === 'cylinder') return towardsCylinder(projection, u, v, eye);
  const [[across, down], [left, , , top]] = [croppedSize(projection), projection.crop];
  const [x, y] = [2 * (left + u * across) - 1, 1 - 2 * (top + v * down)];
  const radius = Math.hypot(x, y) || 1e-9;
  const angle = (Math.min(radius, 1) * MathUtils.degToRad(projection.fov)) / 2;
  return new Vector3((Math.sin(angle) * x) / radius, (Math.sin(angle) * y) / radius, -Math.cos(angle));
}

/** The faces that the picture needs, each cut down to what it shows. `eye` is in the projection's own axes. */
export function facesOf(projection: CurvedProjection, eye: Vector3): Face[] {
  const directions = Array.from({ length: (SAMPLES + 1) ** 2 }, (_, i) =>
    directionAt(projection, (i % (SAMPLES + 1)) / SAMPLES, Math.floor(i / (SAMPLES + 1)) / SAMPLES, eye),
  );
  const seen = new Vector3();
  return FACES.flatMap((rotation, index) => {
    const toFace = rotation.clone().invert();
    let [left, right, bottom, top, reach] = [Infinity, -Infinity, Infinity, -Infinity, Infinity];
    for (const direction of directions) {
      const { x, y, z } = seen.copy(direction).applyQuaternion(toFace);
      const outwards = Math.max(Math.abs(x), Math.abs(y)) / -z;
      if (!(z < 0 && outwards <= OVERHANG)) continue;
      [left, right] = [Math.min(left, x / -z), Math.max(right, x / -z)];
      [bottom, top] = [Math.min(bottom, y / -z), Math.max(top, y / -z)];
      reach = Math.min(reach, outwards);
    }
    if (reach > 1 + STEP / 2) return [];
    const outer = (side: number): number => MathUtils.clamp(Math.ceil(side / STEP + 0.5) * STEP, STEP - 1, 1);
    return { index, left: -outer(-left), right: outer(right), bottom: -outer(-bottom), top: outer(top) };
  });
}
