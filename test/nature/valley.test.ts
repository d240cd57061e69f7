import { createEngine } from 'cyclorama';
import { Player } from 'cyclorama/cameras';
import { CloudLayer, heightAt, plantsIn, Skies, Wind } from 'cyclorama/nature';
import { Particles } from 'cyclorama/particles';
import { Character } from 'cyclorama/physics';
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

test('a trunk stops the walker', () => {
  const { world } = engine;
  const [
    {
      position: [x, , z],
    },
  ] = plantsIn(world.find('forest'), { min: [-45, -45], max: [45, 45] });
  const walker = world.find('walker').set(Player, { enabled: false });
  walker.setPosition(x - 1.5, heightAt(world, x - 1.5, z) + 0.1, z);
  for (let step = 0; step < 90; step++) {
    const [east, , south] = walker.position;
    walker.set(Character, { move: [2 * (x - east), 0, 2 * (z - south)] });
    engine.step();
  }
  const gap = Math.hypot(walker.position[0] - x, walker.position[2] - z);
  // With nothing in the way it would be within 0.1 m.
  expect(gap).toBeGreaterThan(0.35);
  expect(gap).toBeLessThan(0.9);
}, 60_000);
