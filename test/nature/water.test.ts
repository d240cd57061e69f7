import { afterEach, describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { createEngine, Sector } from '../../src/index.ts';
import { Lake, nature, Ocean, Wind, waterAt } from '../../src/nature/index.ts';

const G = 9.81;
const engines = [];
afterEach(() => {
  for (const engine of engines.splice(0)) engine.dispose();
});

async function worldOf(...components) {
  const engine = await createEngine({ plugins: [nature()] });
  engines.push(engine);
  const [node] = components.map((component) => engine.world.spawn({}, component));
  return { engine, node };
}

/** Four deviations of the height, at random places and times. */
function significantHeight(engine, [width, depth] = [20000, 20000], count = 1500) {
  const random = new Random(5);
  const heights = Array.from({ length: count }, () => {
    const point = [random.range(-width, width) / 2, 0, random.range(-depth, depth) / 2];
    return waterAt(engine, point, { time: random.range(0, 5000) }).height;
  });
  const mean = heights.reduce((sum, height) => sum + height) / count;
  return 4 * Math.sqrt(heights.reduce((sum, height) => sum + (height - mean) ** 2, 0) / count);
}

describe('the height of the sea', () => {
  test.each([3, 5, 8, 12, 17, 21, 25])("is Pierson and Moskowitz's in a wind of %d m/s", async (speed) => {
    for (const direction of [0, 1, 2.5, 4]) {
      const { engine } = await worldOf(Ocean(), Wind({ speed, direction }));
      expect(Math.abs(significantHeight(engine) / ((0.21 * speed ** 2) / G) - 1)).toBeLessThan(0.1);
    }
  });
});
