import { createEngine } from 'cyclorama';
import { CloudLayer, plantsIn, Skies, Wind } from 'cyclorama/nature';
import { Particles } from 'cyclorama/particles';
import { PanelSlider } from 'cyclorama/ui';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { offPath, turned } from '../../demos/valley/land.ts';
import build, { plugins } from '../../demos/valley.ts';

const engine = await createEngine({ plugins });
beforeAll(async () => {
  await build(engine);
  await engine.ready();
}, 60_000);
afterAll(() => engine.dispose());

function slide(name, value, seconds = 0.05) {
  engine.world.events.emit(PanelSlider.events.changed, value, engine.world.find(name));
  for (let step = 0; step < seconds * 60; step++) engine.step();
}

test('nothing grows on the path', () => {
  for (const [name, reach] of [
    ['forest', 100],
    ['rocks', 100],
    ['bushes', 100],
    ['grass', 15],
  ]) {
    const plants = plantsIn(engine.world.find(name), { min: [-reach, -reach], max: [reach, reach] });
    expect(plants.length).toBeGreaterThan(50);
    expect(plants.filter(({ position: [x, , z] }) => offPath(...turned(x, z)) < 0.4)).toEqual([]);
  }
});

test('the panel sets the hour, the clouds and the wind', () => {
  const skies = engine.get(Skies);
  slide('Hour', 12);
  // At latitude 46, with the sun 10 degrees north of the equator.
  expect((skies.sun.altitude * 180) / Math.PI).toBeCloseTo(90 - 46 + 10, 0);
  slide('Hour', 24);
  expect(skies.moon.lit).toBeGreaterThan(0.99);
  expect(skies.moon.altitude).toBeGreaterThan(0.4);
  slide('Clouds', 80);
  expect(engine.world.find('clouds').get(CloudLayer).cover).toBe(0.8);

  const drift = () => {
    const puffs = engine.get(Particles).of(engine.world.find('smoke'));
    return puffs.reduce((sum, { velocity }) => sum + velocity[0] / puffs.length, 0);
  };
  const gentle = drift();
  slide('Wind', 20, 2);
  expect(engine.world.find('wind').get(Wind).speed).toBe(20);
  expect(gentle).toBeGreaterThan(0.3);
  expect(drift()).toBeGreaterThan(2 * gentle);
  expect(engine.reporter.reports).toEqual([]);
}, 60_000);
