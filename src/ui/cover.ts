// What lies over the picture, and hides it.
import { definePoint, type Point } from '../core/plugin.ts';

/** In CSS pixels, from the top left of a canvas or a view. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Cover {
  /** What the page's own bars leave free. */
  readonly free: Box;
  readonly boxes: readonly Box[];
}

/** Each gives some boxes on the canvas that labels keep clear of. */
export const Covers: Point<() => Box[]> = definePoint('covers');

/** The pixels that the page's own bars take from each side, in the order of CSS's `padding`. */
export function insetsOf(style: CSSStyleDeclaration): number[] {
  return ['top', 'right', 'bottom', 'left'].map(
    (side) => Number.parseFloat(style.getPropertyValue(`--cyclorama-inset-${side}`)) || 0,
  );
}

export function shifted({ left, top, right, bottom }: Box, across: number, down: number): Box {
  return { left: left + across, top: top + down, right: right + across, bottom: bottom + down };
}

/** A canvas's cover as one of its views has it. */
export function coverIn({ free, boxes }: Cover, view: Box): Cover {
  const both = {
    left: Math.max(free.left, view.left),
    top: Math.max(free.top, view.top),
    right: Math.min(free.right, view.right),
    bottom: Math.min(free.bottom, view.bottom),
  };
  const [first, ...rest] = [both, ...boxes].map((box) => shifted(box, -view.left, -view.top));
  return { free: first, boxes: rest };
}

export function stretched({ free, boxes }: Cover, [across, down]: readonly number[]): Cover {
  const [first, ...rest] = [free, ...boxes].map(({ left, top, right, bottom }) => ({
    left: left * across,
    top: top * down,
    right: right * across,
    bottom: bottom * down,
  }));
  return { free: first, boxes: rest };
}
