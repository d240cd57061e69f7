import { Matrix4, Quaternion, Vector3 } from 'three/webgpu';
import type { Frustum, View } from '../../../scene/view.ts';
import { roomMatrixOf, type Vantage } from '../../vantage.ts';
import { type Sightline, viewFrom } from '../../views.ts';

/** What can be read without turning the eyes far. */
const HUD: Frustum = { left: -0.45, right: 0.45, bottom: -0.36, top: 0.28 };
const WHOLE = [0, 0, 1, 1] as const;

function placeOf({ position: p, orientation: q }: XRRigidTransform): Pick<Sightline, 'eye' | 'rotation'> {
  return { eye: new Vector3(p.x, p.y, p.z), rotation: new Quaternion(q.x, q.y, q.z, q.w) };
}

/** Only the sides are taken from the headset's matrix. Depth is ours, reversed or in ranges. */
function sightlineOf({ projectionMatrix: m, transform }: XRView): Sightline {
  const [left, right] = [(m[8] - 1) / m[0], (m[8] + 1) / m[0]];
  return { left, right, bottom: (m[9] - 1) / m[5], top: (m[9] + 1) / m[5], ...placeOf(transform) };
}

/** The narrowest frustum, turned as the head is, that holds them all. It starts a little behind the eyes. */
export function enclosing(lines: readonly Sightline[], head: Pick<Sightline, 'eye' | 'rotation'>): Sightline {
  const toHead = new Matrix4().makeRotationFromQuaternion(head.rotation).setPosition(head.eye).invert();
  const corners = lines.flatMap(({ left, right, bottom, top, rotation }) =>
    [left, right].flatMap((x) =>
      [bottom, top].map((y) => new Vector3(x, y, -1).applyQuaternion(rotation).transformDirection(toHead)),
    ),
  );
  const [xs, ys] = (['x', 'y'] as const).map((axis) => corners.map((to) => to[axis] / Math.max(-to.z, 1e-3)));
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const setBacks = lines.map(({ eye }) => {
    const { x, y, z } = eye.clone().applyMatrix4(toHead);
    return z + Math.max(x / left, x / right, y / bottom, y / top);
  });
  const eye = new Vector3(0, 0, Math.max(...setBacks, 0)).applyQuaternion(head.rotation).add(head.eye);
  return { left, right, bottom, top, eye, rotation: head.rotation };
}

/** One view that stands for all the eyes, which it lists. `rows` is the height of an eye's picture. */
export function viewOfEyes(
  pose: Pick<XRViewerPose, 'transform' | 'views'>,
  vantage: Vantage,
  rows: number,
): View & Required<Pick<View, 'eyes' | 'head'>> {
  const lines = pose.views.map(sightlineOf);
  const place = placeOf(pose.transform);
  const position = place.eye.clone().applyMatrix4(roomMatrixOf(vantage)).toArray();
  const head = { position, pixel: (lines[0].top - lines[0].bottom) / rows };
  const view = (line: Sightline): View => ({ ...viewFrom(line, vantage, WHOLE, head), hud: HUD });
  return { ...view(enclosing(lines, place)), eyes: lines.map(view), head };
}
