import { createEngine } from 'cyclorama';
import { Driver } from 'cyclorama/cameras';
import { Hand, Input, Rig } from 'cyclorama/input';
import { Character, Physics, Ragdoll } from 'cyclorama/physics';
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
  return { physics: engine.get(Physics), world: engine.world, player: engine.world.find('player'), run };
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

test('the figure keeps under the roof of the tunnel, and the slide carries it to the ground', async () => {
  const { player, run } = await playground();
  const head = () => player.find('head').worldPosition[1];
  player.setPosition(-7, 0, 2);
  run(0.1, 'KeyC');
  run(0.5);
  near(head(), 0.9, 0.1);
  run(0.1, 'KeyZ');
  run(3.5, 'KeyA');
  run(0.5, 'Space');
  expect([player.position[0] < -9, head() < 0.5]).toEqual([true, true]);
  player.setPosition(-4.5, 1.8, -5.5);
  run(2);
  expect([player.position[0] > -1.5, head() > 1.4]).toEqual([true, true]);
  near(player.position[1], 0, 0.01);
});

test('the car jumps the ramp and is stopped by the hedge, and on its roof it rights itself', async () => {
  const { world, player, run } = await playground();
  const car = world.find('car');
  player.setPosition(5.2, 0, 2.6);
  run(1);
  run(0.1, 'KeyE');
  let highest = 0;
  for (let tenth = 0; tenth < 80; tenth++) {
    run(0.1, 'KeyW');
    highest = Math.max(highest, car.position[1]);
  }
  expect([highest > 1.8, car.position[2] > -35]).toEqual([true, true]);
  car.setPosition(-34, 1.2, 0).setRotation(0, 0, 1, 0);
  run(5);
  near(car.worldMatrix[5], 1, 0.01);
  // The driver's door is against the hedge.
  run(0.1, 'KeyE');
  run(1);
  near(player.position[0] - car.position[0], 1.6, 0.2);
  near(player.position[1], 0, 0.01);
});

test('the wrecking ball reaches the crates, and running into the dummy topples it', async () => {
  const { world, player, run } = await playground();
  const dummy = world.find('dummy').setPosition(0, 0, 3);
  run(1.2, 'KeyW', 'ShiftLeft');
  expect(dummy.find('figure').get(Ragdoll).active).toBe(true);
  const ball = world.find('wrecking ball');
  player.setPosition(0.9, 0, -4.9);
  run(0.5);
  const { wand } = player.get(Rig);
  for (
    let tries = 0;
    tries < 100 && (wand.get(Hand).over !== ball || Math.abs(ball.worldPosition[0] - 1.6) > 0.3);
    tries++
  )
    run(0.05);
  run(0.05, 'KeyG');
  run(1.2, 'KeyS');
  run(0.05, 'KeyG');
  run(4);
  expect(Math.max(...world.find('crates').children.map(({ position }) => position[1]))).toBeLessThan(2);
});

test('the player walks through the curtain, and takes its hem along', async () => {
  const { physics, player, run } = await playground();
  player.setPosition(7.5, 0, -6);
  run(1.3, 'KeyW');
  const { node, point } = physics.raycast([7.5, 1.6, -12], [0, 0, 1]);
  expect([node.name, point[2] < -8.9]).toEqual(['curtain', true]);
  run(0.7, 'KeyW');
  near(player.position[2], -6 - 2 * 2.2, 0.15);
});
