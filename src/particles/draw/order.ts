import type { Manner } from './style.ts';

/** A stream or a sprite that a view shows. */
export interface Item {
  readonly manner: Manner;
  /** Along the view's axis, to its node. */
  distance: number;
  /** Its place in its effect, whose parts are drawn in their own order. */
  readonly layer: number;
}

/** So many of the nearest keep their exact order, whatever that costs. */
const EXACT = 24;
/** Each slice beyond them is this many times as large as the one before. */
const GROWTH = 1.6;

/**
 * Sorts from back to front. If that takes more than `mostDraws`, the farther ones are ordered only by slices of depth, and
 * like ones are brought together within each.
 */
export function arrange<T extends Item>(items: T[], mostDraws: number): T[] {
  items.sort((a, b) => b.distance - a.distance || 0);
  const draws = items.reduce((sum, item, at) => sum + Number(item.manner.id !== items[at - 1]?.manner.id), 0);
  if (draws <= mostDraws) return items;
  for (let end = items.length - EXACT, size = EXACT / 2; end > 0; size = Math.ceil(size * GROWTH)) {
    let start = Math.max(0, end - size);
    // A slice holds whole effects.
    while (end > 0 && items[end].distance === items[end - 1].distance && items[end].layer > 0) end--;
    while (start > 0 && items[start].layer > 0) start--;
    const slice = items.slice(start, end);
    const distance = slice.at(-1)?.distance ?? 0;
    slice.sort((a, b) => a.layer - b.layer || a.manner.id - b.manner.id);
    for (const [offset, item] of slice.entries()) items[start + offset] = Object.assign(item, { distance });
    end = start;
  }
  return items;
}
