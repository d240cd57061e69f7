import type { View } from '../../scene/view.ts';
import type { Size } from '../portals/sight.ts';

/** In pixels. */
export type Band = readonly [left: number, top: number, right: number, bottom: number];

/** On each side, a band is at most this many times the view's longer side. */
const WIDEST = 0.5;
/** Pixels for filters, which read a little past their own place. */
const SLACK = 3;
/** Bands grow by this many pixels at a time, or a tracked head would have the targets made again in each frame. */
const STEP = 16;
const STEEPEST = 1.5;

/** Of a pixel on the view's axis. An orthographic view counts as one radian high. */
export function pixelAngle(view: View, rows: number): number {
  const { top, bottom } = view.orthographic ? (view.shown ?? view) : { top: 1, bottom: 0 };
  return (view.top - view.bottom) / (top - bottom) / rows;
}

/** Widens a view by whole pixels, until it holds all that is within `reach` radians of the part that is shown. */
export function guarded(view: View, size: Size, reach: number): { view: View; size: Size; band?: Band } {
  if (!(reach > 0)) return { view, size };
  const { left, right, bottom, top } = view.shown ?? view;
  const [across, up] = [(view.right - view.left) / size[0], (view.top - view.bottom) / size[1]];
  const pixelsPast = (edge: number, drawn: number, corner: number, pixel: number): number => {
    // Towards its corners, a side's plane turns further for the same angle.
    const turn = reach * Math.hypot(1, corner / Math.hypot(1, edge));
    const wanted = view.orthographic
      ? edge + reach * (top - bottom)
      : Math.tan(Math.min(Math.atan(edge) + turn, STEEPEST));
    const pixels = Math.min((wanted - drawn) / pixel + SLACK, WIDEST * Math.max(...size));
    return Math.max(0, Math.ceil(pixels / STEP) * STEP);
  };
  const [widest, tallest] = [Math.max(-left, right), Math.max(-bottom, top)];
  const band = [
    pixelsPast(-left, -view.left, tallest, across),
    pixelsPast(top, view.top, widest, up),
    pixelsPast(right, view.right, tallest, across),
    pixelsPast(-bottom, -view.bottom, widest, up),
  ] as const;
  if (band.every((pixels) => pixels === 0)) return { view, size };
  const sides = {
    left: view.left - band[0] * across,
    top: view.top + band[1] * up,
    right: view.right + band[2] * across,
    bottom: view.bottom - band[3] * up,
  };
  return {
    view: { ...view, ...sides, shown: { left, right, bottom, top } },
    size: [size[0] + band[0] + band[2], size[1] + band[1] + band[3]],
    band,
  };
}
