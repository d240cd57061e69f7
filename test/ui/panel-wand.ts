import { Pointer } from 'cyclorama';
import { Panels, panel, ui } from 'cyclorama/ui';
import { desk } from '../input/desk.ts';

/** A headless engine with a panel that hangs from [0, 2, 0], and wands that point from a metre before it. */
export async function room(options = {}) {
  const all = await desk({ plugins: [ui()] });
  const { engine, world } = all;
  const sign = panel(world, { title: 'Sign', show: 'world', position: [0, 2, 0], ...options });
  const at = (node, part?) => engine.get(Panels).pointOf(node, part);
  const wand = (origin = [0, 1.7, 1]) => {
    const pointer = new Pointer(world);
    const aim = (point) => {
      engine.step();
      pointer.aim({ origin, direction: point.map((value, axis) => value - origin[axis]) });
    };
    const drag = (...points) => {
      aim(points[0]);
      pointer.press();
      for (const point of points.slice(1)) aim(point);
      pointer.release();
      engine.step();
    };
    return { pointer, aim, drag, click: (node, part?) => drag(at(node, part)) };
  };
  return { ...all, sign, at, wand, ...wand() };
}

/** A point some of a panel's pixels to the right of another, and below it. */
export const beside = ([x, y, z], right: number, down: number) => [x + right / 500, y - down / 500, z];

export const numbered = (count: number) => Array.from({ length: count }, (_, index) => `item ${index}`);
