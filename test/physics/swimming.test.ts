import { waterAt } from 'cyclorama/nature';
import { Character } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { sea } from './harbour.ts';
import { near, turn } from './kit.ts';

const EYES = 1.64;

test('a character that falls in comes up, rides the waves with its eyes out, and dives and rises', async () => {
  const { world, run, sim, engine } = await sea({ windSpeed: 10 });
  const swimmer = world.spawn({ position: [0, 6, 0] }, Character());
  const clearance = () => swimmer.position[1] + EYES - waterAt(engine, swimmer.position).height;
  run(5);
  const heights = [];
  run(15, () => {
    heights.push(swimmer.position[1]);
    near(clearance(), 0.27, 0.22);
  });
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(1);
  expect(sim.character(swimmer)).toMatchObject({ swimming: true, submerged: false, grounded: false });
  swimmer.set(Character, { move: [0, -1, 0] });
  run(4);
  expect(clearance()).toBeLessThan(-2.5);
  expect(sim.character(swimmer).submerged).toBe(true);
  swimmer.set(Character, { move: [0, 0, 0] });
  run(14);
  expect(clearance()).toBeGreaterThan(0);
});

test('it swims at its swimSpeed with the current, wades out on a beach, and wades in again', async () => {
  const { world, run, sim, block } = await sea({ current: [0, 0.3] });
  block([0, -0.5, 0], [80, 1, 80], {}, { rotation: turn([0, 0, 1], 0.15) });
  const swimmer = world.spawn({ position: [-20, -1.4, 0] }, Character({ move: [4, 0, 0], stance: 'crouch' }));
  run(3);
  near(sim.velocity(swimmer), [1.6, 0, 0.3], 0.02);
  expect(sim.character(swimmer).stance).toBe('stand');
  const states = [];
  const note = () => states.at(-1) === sim.character(swimmer).swimming || states.push(sim.character(swimmer).swimming);
  run(10, note);
  expect(swimmer.position[1]).toBeGreaterThan(0.3);
  expect(sim.character(swimmer)).toMatchObject({ grounded: true, stance: 'crouch' });
  swimmer.set(Character, { move: [-4, 0, 0] });
  run(12, note);
  expect(states).toEqual([true, false, true]);
});

test('it climbs out on to a quay by jumping, and one that cannot swim walks on the bed', async () => {
  const { world, run, sim, block } = await sea();
  block([0, -4.5, 0], [80, 1, 80]);
  block([12, -1.7, 0], [20, 4.6, 8]);
  const swimmer = world.spawn({ position: [0, -1.4, 0] }, Character({ move: [1.5, 0, 0] }));
  const diver = world.spawn({ position: [-5, 0, 0] }, Character({ swims: false }));
  run(3);
  expect(sim.character(swimmer).swimming).toBe(true);
  swimmer.set(Character, { jump: true });
  run(2);
  near([swimmer.position[1], diver.position[1]], [0.6, -4], 0.03);
});
