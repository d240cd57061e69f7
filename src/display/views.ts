// What each eye sees on each screen. All lengths are in the room, until `viewFrom` takes them to the world.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { CycloramaError } from '../core/errors.ts';
import type { Vec2, Vec3 } from '../core/math.ts';
import type { Frustum, Head, View, Viewport } from '../scene/view.ts';
import { pixelsPerRadian } from './curved.ts';
import type { DisplayLayout, Eye, FrustumProjection, PlaneProjection, Screen } from './layout/types.ts';
import { type HeadPose, headInWorld, roomMatrixOf, type Vantage } from './vantage.ts';

/** A frustum from an eye, about the turned -Z. */
export interface Sightline extends Frustum {
  readonly eye: Vector3;
  readonly rotation: Quaternion;
}

/** An eye that is nearer to a wall than this share of its shorter side is taken to be that far, which keeps the frustum finite. */
const NEAREST = 0.0005;
const SIDE: Record<Eye, number> = { left: -0.5, centre: 0, right: 0.5 };

export function eyeAt(layout: DisplayLayout, { tracked, projection }: Screen, head: HeadPose, eye: Eye): Vector3 {
  const resting: HeadPose = { position: layout.head, rotation: [0, 0, 0, 1] };
  const fixed = projection.type === 'frustum' &&
    projection.position && { ...projection, position: projection.position };
  const { position, rotation } = fixed || (tracked ? head : resting);
  return new Vector3(SIDE[eye] * layout.eyeSeparation, 0, 0)
    .applyQuaternion(new Quaternion(...rotation))
    .add(new Vector3(...position));
}

/** A wall's own axes: right, up, and out towards the audience. */
function axesOf({ lowerLeft, lowerRight, upperLeft }: PlaneProjection): { basis: Matrix4; size: Vec2 } {
  const [across, upwards] = [lowerRight, upperLeft].map((to) => new Vector3(...to).sub(new Vector3(...lowerLeft)));
  const right = across.clone().normalize();
  const out = right.clone().cross(upwards).normalize();
  const up = out.clone().cross(right);
  return {
    basis: new Matrix4().makeBasis(right, up, out).setPosition(...lowerLeft),
    size: [across.length(), upwards.dot(up)],
  };
}

export function sightlineOf(projection: PlaneProjection | FrustumProjection, eye: Vector3): Sightline {
  if (projection.type === 'frustum') {
    const { left, right, bottom, top } = projection;
    return { left, right, bottom, top, eye, rotation: new Quaternion(...projection.rotation) };
  }
  const { basis, size } = axesOf(projection);
  const { x, y, z } = eye.clone().applyMatrix4(basis.clone().invert());
  const distance = Math.max(z, NEAREST * Math.min(...size));
  const [left, right, bottom, top] = [-x, size[0] - x, -y, size[1] - y].map((side) => side / distance);
  return { left, right, bottom, top, eye, rotation: new Quaternion().setFromRotationMatrix(basis) };
}

export function viewFrom(
  { eye, rotation, left, right, bottom, top }: Sightline,
  vantage: Vantage,
  viewport: Viewport,
  head?: Head,
): View {
  const pose = new Matrix4()
    .makeRotationFromQuaternion(new Quaternion(...vantage.rotation).multiply(rotation))
    .setPosition(eye.clone().applyMatrix4(roomMatrixOf(vantage)));
  const { near, far, sector } = vantage;
  return { left, right, bottom, top, pose, orthographic: false, near, far, viewport, sector, head };
}

/** The same on every machine of a cluster. `scale` is the pixels that are drawn for each of the layout's. */
export function headOf(layout: DisplayLayout, vantage: Vantage, scale: number): Head {
  let pixel = Infinity;
  for (const { size, screens } of layout.windows) {
    for (const screen of screens) {
      const { projection, viewport } = screen;
      const [width, height] = [size[0] * viewport[2] * scale, size[1] * viewport[3] * scale];
      if (projection.type === 'plane' || projection.type === 'frustum') {
        const { left, right, bottom, top } = sightlineOf(projection, eyeAt(layout, screen, vantage.head, 'centre'));
        pixel = Math.min(pixel, (right - left) / width, (top - bottom) / height);
      } else pixel = Math.min(pixel, 1 / pixelsPerRadian(projection, [width, height]));
    }
  }
  return {
    position: headInWorld(vantage),
    pixel,
    tilt: new Matrix4().makeRotationFromQuaternion(new Quaternion(...vantage.rotation)),
  };
}

/** Metres from a screen to a point before it; below zero behind it. */
function clearanceOf({ projection }: Screen, point: Vector3): number {
  if (projection.type === 'plane') return point.clone().applyMatrix4(axesOf(projection).basis.invert()).z;
  if (projection.type !== 'cylinder') return Infinity;
  const { x, z } = point
    .clone()
    .sub(new Vector3(...projection.centre))
    .applyQuaternion(new Quaternion(...projection.rotation).invert());
  return projection.radius - Math.hypot(x, z);
}

/** The screens that cannot be seen from there. */
export function screensBehind(layout: DisplayLayout, position: Vec3): Screen[] {
  return layout.windows
    .flatMap(({ screens }) => screens)
    .filter((screen) => !(clearanceOf(screen, new Vector3(...(screen.tracked ? position : layout.head))) > 0));
}

/** Throws, and names the walls, if the head is on or behind any. */
export function checkHead(layout: DisplayLayout, position: Vec3 = layout.head): void {
  const names = screensBehind(layout, position).map(({ name }) => `"${name}"`);
  if (names.length === 0) return;
  const walls = `${names.length > 1 ? 'walls' : 'wall'} ${names.join(', ')}`;
  throw new CycloramaError('head-behind-wall', `the head at ${position.join(', ')} is behind the ${walls}`, {
    remedy: "Put the head before it, or check that the wall's corners are given as the audience sees them.",
  });
}
