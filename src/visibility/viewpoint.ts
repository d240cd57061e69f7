import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { judgedFrom, type View } from '../scene/view.ts';
import type { Pixels } from './occlusion.ts';

/** Where detail is judged from. Views from one eye, with pixels of one size, share it and so show the same levels. */
export interface Viewpoint {
  readonly sector: Node | null;
  /** In the world. */
  readonly eye: Vec3;
  /** Of an orthographic view; otherwise zero. */
  readonly gaze: Vec3;
  /** What may go unnoticed is `atAnyDistance + perMetre * distance` metres. */
  readonly perMetre: number;
  readonly atAnyDistance: number;
  /** The eye moves about this far before shadows are drawn again with new levels. */
  readonly stride: number;
}

export function viewpointOf(view: View, [width, height]: Pixels, pixelError: number): Viewpoint {
  const m = view.pose.elements;
  const pixel = view.head?.pixel ?? Math.min((view.right - view.left) / width, (view.top - view.bottom) / height);
  const tolerance = pixelError * pixel;
  return {
    sector: view.sector ?? null,
    eye: judgedFrom(view),
    gaze: view.orthographic ? [m[8], m[9], m[10]] : [0, 0, 0],
    perMetre: view.orthographic ? 0 : tolerance,
    atAnyDistance: view.orthographic ? tolerance : 0,
    stride: view.orthographic ? view.top - view.bottom : view.near * 16,
  };
}

export function isSameViewpoint(a: Viewpoint, b: Viewpoint): boolean {
  const close = (x: number, y: number): boolean => Math.abs(x - y) <= 0.02 * x;
  const placed = a.sector === b.sector && a.eye.every((at, i) => at === b.eye[i] && a.gaze[i] === b.gaze[i]);
  return placed && close(a.perMetre, b.perMetre) && close(a.atAnyDistance, b.atAnyDistance);
}

/** Changes when the levels seen from here may have changed enough to matter to a shadow. */
export function coarseKey({ eye, stride, perMetre, atAnyDistance }: Viewpoint): string {
  return `${eye.map((at) => Math.round(at / stride))} ${Math.round(Math.log2(perMetre + atAnyDistance) * 4)}`;
}
