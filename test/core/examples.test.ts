import { readdirSync } from 'node:fs';
import { createEngine, Look, measure } from 'cyclorama';
import { Net } from 'cyclorama/net';
import { expect, test } from 'vitest';
import { expectNear } from './checks.ts';

/** Runs an example as a command would, with no renderer. */
async function simulate(name: string, seconds: number) {
  const script = await import(`../../examples/${name}.ts`);
  const engine = await createEngine({ plugins: script.plugins });
  await script.default(engine);
  await script.local?.(engine, engine.extensions(Net).at(-1)?.me);
  for (let frame = 0; frame < Math.round(seconds * 60); frame++) engine.step(1 / 60);
  expect(engine.reporter.reports).toEqual([]);
  return engine.world;
}

const examples = readdirSync(new URL('../../examples', import.meta.url)).filter((file) => file.endsWith('.ts'));

test.each(examples)('%s builds something to see', async (file) => {
  expect(measure(await simulate(file.slice(0, -3), 0.1)).triangles).toBeGreaterThan(0);
});

test('the carousel sets a seat down after a quarter turn', async () => {
  const world = await simulate('hierarchy', 3);
  expect(world.findTagged('seat')).toHaveLength(5);
  expectNear(world.findPath('seat').worldPosition, [0, 0.25, -2], 0.02);
});

test('each crate spins at its own speed', async () => {
  const world = await simulate('components', 1);
  expectNear([world.find('slow').rotation[1], world.find('fast').rotation[1]], [Math.sin(0.25), Math.sin(1)]);
});

test('the signal reaches a lamp each quarter of a second', async () => {
  expect((await simulate('events', 1.6)).query(Look)).toHaveLength(3);
});

test('the wall falls, stands and falls again', async () => {
  const worlds = await Promise.all([1.5, 2.5, 3.5].map((seconds) => simulate('undo', seconds)));
  expect(worlds.map((world) => world.size)).toEqual([18, 36, 18]);
});

test('the marker lags its ball by at most half a second', async () => {
  expectNear((await simulate('journal', 1.4)).find('marker -2').position, [-2 * Math.cos(1), 0, -2], 0.02);
});
