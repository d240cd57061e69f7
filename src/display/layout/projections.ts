import { MathUtils, Vector3 } from 'three';
import { CycloramaError } from '../../core/errors.ts';
import { field, type Json } from '../../core/fields.ts';
import { quote } from '../../files/faults.ts';
import { objectAt } from '../../saving/world/json.ts';
import { channels, degrees, length, point, read, sides } from './fields.ts';
import { rotationOf, TURNING } from './turn.ts';
import type { PlaneProjection, Projection } from './types.ts';

/** The screen whose projection is being checked. */
interface Site {
  name: string;
  path: string;
  /** Metres in each unit. */
  unit: number;
  /** Its width over its height, in pixels. */
  aspect: number;
  isWarped: boolean;
}

export const STANDING_HEAD = [0, 1.6, 0] as const;
/** Degrees by which measured corners may miss a right angle. */
const MOST_SKEW = 2;

const type = field.choice('plane', 'frustum', 'fisheye', 'cylinder', 'equirectangular');
const TURN = { type, ...TURNING };

function fault({ name, path }: Site, problem: string, remedy: string): CycloramaError {
  return new CycloramaError('bad-screen', `the wall ${quote(name)} ${problem}`, { place: path, remedy });
}

function plane(input: unknown, site: Site): PlaneProjection {
  const corner = field.optional(point(site.unit));
  const fields = { type, lowerLeft: corner, lowerRight: corner, upperLeft: corner };
  const { lowerLeft, lowerRight, upperLeft } = read(fields, input, site.path);
  const remedy = 'Give three corners of a rectangle: lowerLeft, lowerRight and upperLeft, as the audience sees it.';
  if (!lowerLeft || !lowerRight || !upperLeft) throw fault(site, 'lacks a corner', remedy);
  const [across, up] = [lowerRight, upperLeft].map((end) => new Vector3(...end).sub(new Vector3(...lowerLeft)));
  const angle = MathUtils.radToDeg(across.angleTo(up));
  if (Math.min(across.length(), up.length()) < 1e-6 || Math.abs(angle - 90) > 89.9)
    throw fault(site, 'has collinear corners, so it has no area', remedy);
  if (Math.abs(angle - 90) > MOST_SKEW)
    throw fault(site, `is not a rectangle: its lower left corner has ${angle.toFixed(1)} degrees`, remedy);
  return { type: 'plane', lowerLeft, lowerRight, upperLeft };
}

function frustum(input: unknown, site: Site): Projection {
  const side = field.optional(field.number({ min: -1e4, max: 1e4 }));
  const fields = { left: side, right: side, bottom: side, top: side, fov: degrees(60, 179) };
  const given = read({ ...TURN, ...fields, position: field.optional(point(site.unit)) }, input, site.path);
  const half = Math.tan(MathUtils.degToRad(given.fov / 2));
  const [left, right] = [given.left ?? -half * site.aspect, given.right ?? half * site.aspect];
  const [bottom, top] = [given.bottom ?? -half, given.top ?? half];
  if (right - left < 1e-6 || top - bottom < 1e-6)
    throw fault(site, 'has an empty field of view', 'Make left less than right, and bottom less than top.');
  return { type: 'frustum', left, right, bottom, top, rotation: rotationOf(given), position: given.position };
}

function fisheye(input: unknown, { path, isWarped }: Site): Projection {
  const cropped = sides('that leave some of the picture', (a, b) => a + b < 1);
  const shape = { fov: degrees(180, 360), crop: cropped, fills: field.boolean({ default: isWarped }) };
  const given = read({ ...TURN, ...shape, background: channels(0, 1) }, input, path);
  const { fov, crop, fills, background } = given;
  return { type: 'fisheye', rotation: rotationOf(given), fov, crop, fills, background };
}

function cylinder(input: unknown, { path, unit }: Site): Projection {
  const shape = { centre: point(unit, STANDING_HEAD), radius: length(unit, 3), height: length(unit, 3) };
  const given = read({ ...TURN, ...shape, arc: degrees(360, 360) }, input, path);
  const { centre, radius, height, arc } = given;
  return { type: 'cylinder', rotation: rotationOf(given), centre, radius, height, arc };
}

function equirectangular(input: unknown, { path }: Site): Projection {
  return { type: 'equirectangular', rotation: rotationOf(read(TURN, input, path)) };
}

export function projectionOf(input: unknown, site: Site): Projection {
  if (input === undefined)
    throw fault(site, 'has no projection', 'Give it one, such as its corners: lowerLeft, lowerRight and upperLeft.');
  const kind = type.parse((objectAt(input as Json, site.path).type ?? 'plane') as never, `${site.path}.type`);
  return { plane, frustum, fisheye, cylinder, equirectangular }[kind](input, site);
}
