import { expect } from 'vitest';
import { play } from '../../src/animation/index.ts';
import { Mesh, ModelInstance, posedPositions } from '../../src/index.ts';
import { open } from './support.ts';

/** Numbers that match to so many places. */
export const near = (values, places = 5) => [...values].map((value) => expect.closeTo(value, places));

/** Opens a model, with ways to look at its parts and to pose it. */
export async function openPosable(input, options?) {
  const opened = await open(input, options);
  const { engine, world, root } = opened;
  return {
    ...opened,
    model: root.get(ModelInstance).model,
    part: (name) => root.find(name),
    /** The world positions of all vertices, end to end. */
    vertices: () => world.query(Mesh).flatMap((node) => [...posedPositions(node)]),
    seek(time, clip = '') {
      play(root, clip, { time, loop: false });
      engine.step(0);
    },
  };
}

/** The furthest that a point of either list lies from all points of the other. */
export function gapBetween(one, other) {
  const furthest = (from, to) => {
    let worst = 0;
    for (let i = 0; i < from.length; i += 3) {
      let best = Infinity;
      for (let j = 0; j < to.length; j += 3)
        best = Math.min(best, (from[i] - to[j]) ** 2 + (from[i + 1] - to[j + 1]) ** 2 + (from[i + 2] - to[j + 2]) ** 2);
      worst = Math.max(worst, best);
    }
    return Math.sqrt(worst);
  };
  return Math.max(furthest(one, other), furthest(other, one));
}
