import { Character } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { SafetyNet } from '../../src/viewer/walk/safety-net.ts';
import { sea } from '../physics/harbour.ts';

test('a diver is not taken to have fallen out of the world, but one who sinks is', async () => {
  const { engine, world, run } = await sea();
  const bodies = [true, false].map((swims, i) =>
    world.spawn({ position: [5 * i, 0, 0] }, Character({ swims, move: [0, -1.6, 0] })),
  );
  const nets = bodies.map((body) => new SafetyNet(engine, body));
  run(12, () => {
    for (const net of nets) net.watch();
  });
  expect(bodies[0].position[1]).toBeLessThan(-18);
  expect(bodies[1].position[1]).toBeGreaterThan(-13);
});
