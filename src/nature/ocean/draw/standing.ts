// How a view's head stands to a water.
import { MathUtils, Vector4 } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import type { WaterBody } from '../body.ts';
import type { Look } from './call.ts';

export interface Standing {
  readonly body: WaterBody;
  readonly look: Look;
  /** As a call has them. */
  readonly head: Vector4;
  readonly plane: Vector4;
  readonly near: number;
  /** 1 if all of the near plane is above the surface, -1 if all is below, and otherwise 0. */
  readonly side: number;
}

/** How far above or below the head the near plane may reach. */
function nearReach({ left, right, bottom, top, near, head, orthographic, pose }: View): number {
  const [across, up] = [Math.max(-left, right), Math.max(-bottom, top)];
  if (orthographic) return near + across * Math.abs(pose.elements[1]) + up * Math.abs(pose.elements[5]);
  // Where there are several eyes or walls, all must hold the mesh alike.
  return near * (head ? 3 : Math.hypot(1, across, up));
}

export function standingOf(body: WaterBody, look: Look, view: View, origin: Vec3): Standing {
  const [x, y, z] = judgedFrom(view);
  const reach = nearReach(view) + 0.08;
  // A ripple's slope must not tilt a wide stretch of the surface.
  const { height, normal } = body.sample(x, z, view.orthographic ? Infinity : 2 * reach);
  const clearance = Math.abs(y - height) / reach;
  const held = view.orthographic || view.clip ? 0 : reach * (1 - MathUtils.smoothstep(clearance, 1.1, 1.6));
  return {
    ...{ body, look, near: view.near, side: clearance > 1.1 ? Math.sign(y - height) : 0 },
    head: new Vector4(x - origin[0], z - origin[2], y - height, 0),
    plane: new Vector4(-normal[0] / normal[1], -normal[2] / normal[1], height - origin[1], Math.max(held, 1e-6)),
  };
}

export function distanceTo({ outline, level }: WaterBody, [x, y, z]: Vec3): number {
  const beside = outline ? Math.hypot(x - outline.centre[0], z - outline.centre[1]) - Math.hypot(...outline.half) : 0;
  return Math.hypot(Math.max(beside, 0), y - level);
}
