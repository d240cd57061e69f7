import type { View } from '../../scene/view.ts';

/** The ratio of far to near that an ordinary 24-bit depth buffer resolves well. */
const DEEPEST_RANGE = 100_000;

/** Splits a view that is too deep into ranges, farthest first, each to be drawn over the last with fresh depth. */
export function depthRanges(view: View): View[] {
  const ratio = view.far / view.near;
  if (view.orthographic || ratio <= DEEPEST_RANGE) return [view];
  const count = Math.ceil(Math.log(ratio) / Math.log(DEEPEST_RANGE));
  const boundary = (index: number): number => view.near * ratio ** ((count - index) / count);
  // They overlap a little, or rounding would leave a crack between them.
  return Array.from({ length: count }, (_, index) => ({
    ...view,
    far: boundary(index) * 1.001,
    near: boundary(index + 1),
  }));
}
