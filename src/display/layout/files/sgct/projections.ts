import { type Matrix4, Quaternion, Vector3 } from 'three';
import { invalid } from '../../../../core/fields.ts';
import type { Quat, Vec3 } from '../../../../core/math.ts';
import type { Sides } from '../../description.ts';
import type { PlaneProjection, Projection } from '../../types.ts';
import { aviation, planeOfAngles, turnAbout } from '../geometry.ts';
import type { Part } from '../part.ts';

/** SGCT's cylinder and sphere read a cube that is turned by this many degrees, and their middles lie off the front by it. */
const CUBE_TURN = 45;

/** A quaternion, angles about X, Y and Z in turn, or yaw, pitch and roll by any of their names. */
export function orientationOf(part: Part | undefined): Quaternion {
  if (!part) return new Quaternion();
  const [x, y, z, w] = ['x', 'y', 'z', 'w'].map((key) => part.number(key));
  if (w !== undefined) return new Quaternion(x, y, z, w).normalize();
  const yaw = part.number('yaw', 'heading', 'azimuth') ?? -(y ?? 0);
  const pitch = part.number('pitch', 'elevation') ?? x ?? 0;
  const roll = part.number('roll', 'bank') ?? -(z ?? 0);
  return (x ?? y ?? z) === undefined ? aviation(yaw, pitch, roll) : turnAbout(pitch, -yaw, -roll, 'XYZ');
}

function planeOfCorners(lowerLeft: Vec3, upperLeft: Vec3, upperRight: Vec3): PlaneProjection {
  const lowerRight = lowerLeft.map((value, i) => value + (upperRight[i] - upperLeft[i])) as unknown as Vec3;
  return { type: 'plane', lowerLeft, lowerRight, upperLeft };
}

/** What a viewport with no projection shows. */
export const USUAL_PLANE = planeOfCorners([-1, -1, -2], [-1, 1, -2], [1, 1, -2]);

function corners(part: Part): Projection {
  const listed = part.all('pos');
  if (listed.length > 0 && listed.length !== 3) throw invalid(part.path, 'three corners', listed.length);
  const parts = listed.length > 0 ? listed : ['lowerleft', 'upperleft', 'upperright'].map((key) => part.need(key));
  return planeOfCorners(...(parts.map((corner) => corner.numbers('x', 'y', 'z')) as unknown as [Vec3, Vec3, Vec3]));
}

/** Its angles are measured from the room's origin, not from the user. */
function planar(part: Part): Projection {
  const fov = part.need('fov');
  const side = (key: string, both: string): number => {
    const whole = fov.number(both);
    const angle = whole === undefined ? fov.need(key).asNumber : (fov.number(key) ?? whole / 2);
    if (Math.abs(angle) >= 90) throw invalid(fov.path, 'less than 90 degrees to each side', angle);
    return angle;
  };
  const angles = [-side('left', 'hfov'), side('right', 'hfov'), -side('down', 'vfov'), side('up', 'vfov')];
  const distance = part.number('distance') ?? fov.number('distance');
  return planeOfAngles(angles, orientationOf(part.one('orientation')), distance, part.one('offset')?.asPoint);
}

function fisheye(part: Part): Projection {
  const [cut, colour] = [part.one('crop'), part.one('background')];
  const crop = ['left', 'right', 'bottom', 'top'].map((key) => cut?.number(key) ?? 0) as unknown as Sides;
  const channel = (...keys: string[]): number => (colour ? (colour.number(...keys) ?? 0) : 0.3);
  return {
    type: 'fisheye',
    rotation: aviation(0, 90 - (part.number('tilt') ?? 0), 0).toArray(),
    fov: part.number('fov') ?? 180,
    crop,
    fills: part.flag('keepaspectratio') === false,
    background: [channel('r', 'x'), channel('g', 'y'), channel('b', 'z')],
  };
}

/** It is as high as its radius, and starts `heightoffset` radii above the origin. */
function cylinder(part: Part): Projection {
  const radius = part.number('radius') ?? 5;
  const rotation = aviation(-CUBE_TURN - (part.number('rotation') ?? 0), 0, 0).toArray();
  const centre = [0, ((part.number('heightoffset') ?? 0) + 0.5) * radius, 0] as const;
  return { type: 'cylinder', rotation, centre, radius, height: radius, arc: 360 };
}

/** By the type's name in lower case. */
export const PROJECTIONS = new Map<string, (part: Part) => Projection>([
  ['projectionplane', corners],
  ['viewplane', corners],
  ['planarprojection', planar],
  ['texturemappedprojection', planar],
  ['fisheyeprojection', fisheye],
  ['cylindricalprojection', cylinder],
  ['equirectangularprojection', () => ({ type: 'equirectangular', rotation: aviation(CUBE_TURN, 0, 0).toArray() })],
]);

/** The faces of a cube that a spherical mirror's four meshes show, by the keys of its `geometry`. */
export function mirrorFaces(tilt: number): [string, Projection][] {
  const turns = { bottom: [0, 0], left: [-90, 0], right: [90, 0], top: [0, 90] };
  return Object.entries(turns).map(([key, [yaw, pitch]]) => {
    const rotation = aviation(0, 45 - tilt, 0)
      .multiply(aviation(yaw, pitch, 0))
      .toArray();
    return [key, { type: 'frustum', left: -1, right: 1, bottom: -1, top: 1, rotation, position: null }];
  });
}

/** `matrix` may turn, move and scale evenly. */
export function transformed(projection: Projection, matrix: Matrix4): Projection {
  const [turn, scale] = [new Quaternion(), new Vector3()];
  matrix.decompose(new Vector3(), turn, scale);
  const place = (point: Vec3): Vec3 => new Vector3(...point).applyMatrix4(matrix).toArray();
  if (projection.type === 'plane') {
    const { lowerLeft, lowerRight, upperLeft } = projection;
    return { type: 'plane', lowerLeft: place(lowerLeft), lowerRight: place(lowerRight), upperLeft: place(upperLeft) };
  }
  const rotation: Quat = turn.multiply(new Quaternion(...projection.rotation)).toArray();
  if (projection.type === 'frustum')
    return { ...projection, rotation, position: projection.position && place(projection.position) };
  if (projection.type !== 'cylinder') return { ...projection, rotation };
  const { centre, radius, height } = projection;
  return { ...projection, rotation, centre: place(centre), radius: radius * scale.x, height: height * scale.x };
}
