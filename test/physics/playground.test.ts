import { createEngine } from 'cyclorama';
import { Driver } from 'cyclorama/cameras';
import { Input } from 'cyclorama/input';
import { Character, Ragdoll } from 'cyclorama/physics';
import { expect, onTestFinished, test } from 'vitest';
import build, { plugins } from '../../demos/playground.ts';
import { near } from './kit.ts';

async function playground() {
  const engine = await createEngine({ plugins });
  await build(engine);
  onTestFinished(() => {
    expect(engine.reporter.reports).toEqual([]);
    engine.dispose();
  });
  const keyboard = engine.get(Input).connect({ kind: 'keyboard', name: 'keys' });
  const run = (seconds, ...keys) => {
    for (const key of keys) keyboard.set(key, 1);
    for (let step = 0; step < seconds * 60; step++) engine.step();
    for (const key of keys) keyboard.set(key, 0);
  };
  return { world: engine.world, player: engine.world.find('player'), run };
}

test('the dummy falls down the stairs and gets up, and the player walks up them', async () => {
  const { world, player, run } = await playground();
  const dummy = world.find('dummy');
  run(6.5);
  expect(dummy.find('figure').get(Ragdoll).active).toBe(true);
  expect(dummy.find('head').worldPosition[1]).toBeLessThan(1.2);
  run(2.5);
  near(dummy.find('head').worldPosition[1] - dummy.position[1], 1.47, 0.05);
  player.setPosition(-7, 0, -1);
  run(1.9, 'KeyW');
  near(player.position[1], 1.8, 0.01);
  expect(world.query(Character)).toHaveLength(2);
  near(Math.max(...world.find('crates').children.map(({ position }) => position[1])), 4.5 * 0.55, 0.02);
});

test('the player gets in the car, drives off and gets out beside it', async () => {
  const { world, player, run } = await playground();
  const car = world.find('car');
  player.setPosition(5.2, 0, 2.6);
  run(1);
  run(0.1, 'KeyE');
  expect(car.get(Driver).enabled).toBe(true);
  run(1.5, 'KeyW');
  run(2, 'Space');
  run(0.1, 'KeyE');
  run(1);
  expect(car.position[2]).toBeLessThan(-4);
  near(Math.hypot(player.position[0] - car.position[0], player.position[2] - car.position[2]), 1.6, 0.2);
  near(player.position[1], 0, 0.01);
});
