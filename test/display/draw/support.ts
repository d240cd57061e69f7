import { expect } from 'vitest';
import type { Picture } from '../../support/pixels.ts';

export const KIT = { modules: { kit: 'test/display/draw/kit.ts' } };
export const [RED, GREEN, BLUE] = [0, 1, 2];

/** The middle of all that is bright in one channel and dark in the others, within some rectangle. Null if nothing is. */
export function spot(
  picture: Picture,
  channel: number,
  [left, top, width, height] = [0, 0, picture.width, picture.height],
) {
  let [x, y, total] = [0, 0, 0];
  for (let row = top; row < top + height; row++) {
    for (let column = left; column < left + width; column++) {
      const color = picture.at(column, row);
      const weight = Math.max(0, color[channel] - Math.max(...color.filter((_, other) => other !== channel)));
      [x, y, total] = [x + weight * (column + 0.5 - left), y + weight * (row + 0.5 - top), total + weight];
    }
  }
  return total > 0 ? [x / total, y / total] : null;
}

export function expectNear(actual: number[] | null, expected: number[], pixels = 1) {
  expect(actual, `nothing at ${expected}`).not.toBeNull();
  expect(Math.hypot(actual[0] - expected[0], actual[1] - expected[1]), `${actual} for ${expected}`).toBeLessThan(
    pixels,
  );
}

/** A wall 2 m wide and high, 1 m before a head at the origin. */
export const FRONT = { lowerLeft: [-1, -1, -1], lowerRight: [1, -1, -1], upperLeft: [-1, 1, -1] };

export const wall = (more = {}, size = [96, 96]) => ({
  head: [0, 0, 0],
  windows: [{ name: 'front', size, projection: FRONT, ...more }],
});

/** That wall as two tiles. */
export const tiles = [-1, 0].map((left) => ({
  name: `tile ${left}`,
  size: [48, 96],
  projection: { lowerLeft: [left, -1, -1], lowerRight: [left + 1, -1, -1], upperLeft: [left, 1, -1] },
}));
