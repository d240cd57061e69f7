import { createEngine, texture } from 'cyclorama';
import { heightmap, nature, plantsIn } from 'cyclorama/nature';
import { encode } from 'fast-png';
import { expect } from 'vitest';
import { watchWarnings } from '../support/warnings.ts';

export const ROUGH = { noise: { seed: 5, wavelength: 120, spacing: 1 }, height: 40 };
export const ANY_SLOPE = [0, Math.PI];

/** The test fails on any warning that it has not taken with `warnings()`. */
export async function start(...plugins) {
  const engine = await createEngine({ plugins: [nature(), ...plugins] });
  const run = (seconds, each) => {
    for (let step = 0; step < seconds * 60; step++) {
      engine.step(1 / 60);
      each?.();
    }
  };
  return { engine, world: engine.world, run, warnings: watchWarnings(engine) };
}

/** 129 by 129 samples, a metre apart, about the origin. */
export const shaped = (heightOf) =>
  heightmap({
    columns: 129,
    rows: 129,
    samples: Array.from({ length: 129 * 129 }, (_, i) => heightOf((i % 129) - 64, Math.floor(i / 129) - 64)),
  });

/** `colorOf(u, v)` gives RGBA bytes for a place from 0 to 1. */
export function pixelsOf(side, colorOf) {
  const colors = Array.from({ length: side * side }, (_, i) =>
    colorOf(((i % side) + 0.5) / side, (Math.floor(i / side) + 0.5) / side),
  );
  return { width: side, height: side, data: Uint8Array.from(colors.flat()) };
}

export const pngOf = (side, colorOf) => encode(pixelsOf(side, colorOf));
export const mapOf = (side, colorOf, more) => texture({ pixels: pixelsOf(side, colorOf), ...more });
export const plantsAbout = (node, half, [x, z] = [0, 0]) =>
  plantsIn(node, { min: [x - half, z - half], max: [x + half, z + half] });

/** Within four standard deviations of a binomial count. */
export function expectChance(count, trials, chance) {
  expect(Math.abs(count - trials * chance), `${count} of ${trials}, by a chance of ${chance}`).toBeLessThanOrEqual(
    4 * Math.sqrt(trials * chance * (1 - chance)),
  );
}
