import { box, Mesh } from 'cyclorama';
import { Lake, Ocean, Wind, waterAt } from 'cyclorama/nature';
import { Body, Collider } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { pond, rms, sea, tiltOf } from './harbour.ts';
import { G, near, turn } from './kit.ts';

test('a box floats at the draught that Archimedes gives, in fresh water and in salt, and then sleeps', async () => {
  const { crate, run, sim, water, world } = await sea();
  const densities = [100, 300, 500, 900];
  const boxes = densities.map((density, i) => crate([5 * i, 1, 0], {}, { size: [2, 0.8, 3], density }));
  const fitted = world.spawn({ position: [-5, 1, 0] }, Mesh({ geometry: box(2, 0.8, 3) }), Body({ mass: 1200 }));
  const draughts = () => [...boxes, fitted].map((node) => 0.4 - node.position[1]);
  const archimedes = (fluid) => [...densities, 250].map((density) => (0.8 * density) / fluid);
  run(20);
  near(draughts(), archimedes(1000), 0.004);
  expect(boxes.map((node) => sim.isAwake(node))).toEqual([false, false, false, false]);
  water.set(Ocean, { density: 1240 });
  run(20);
  near(draughts(), archimedes(1240), 0.004);
});

test('a ball floats with its weight of water in the cap that is under, and a catamaran on its two hulls', async () => {
  const { ball, world, run } = await sea();
  const balls = [0.3, 0.5, 0.8].map((cap, i) => ball([3 * i, 1, 0], {}, { density: 1000 * cap ** 2 * (3 - 2 * cap) }));
  const twin = world.spawn({ position: [0, 1, 10] }, Body({ mass: 1200, centerOfMass: [0, 0.2, 0] }));
  for (const x of [-1, 1]) world.spawn({ parent: twin, position: [x, 0, 0] }, Collider({ size: [0.5, 1, 4] }));
  run(20);
  near(
    balls.map((node) => 0.5 - node.position[1]),
    [0.3, 0.5, 0.8],
    0.01,
  );
  near([0.5 - twin.position[1], tiltOf(twin)], [1.2 / 4, 0], 0.004);
});

test('a raft sinks further by the weight of its load', async () => {
  const { crate, run } = await sea();
  const raft = crate([0, 0.2, 0], { mass: 300 }, { size: [3, 0.5, 3] });
  crate([0, 0.75, 0], { mass: 1500 }, { size: [1.5, 0.5, 1.5] });
  run(15);
  near(0.25 - raft.position[1], 1.8 / 9, 0.005);
});

test('it bobs at the period of its waterplane', async () => {
  const { crate, run } = await sea();
  const raft = crate([0, 0.03, 0], { sleeps: false }, { size: [4, 2, 4], density: 500 });
  const heights = [];
  run(1.8, () => heights.push(raft.position[1]));
  const [rate, damping] = [Math.sqrt(G / 1), 0.28];
  near(heights.indexOf(Math.min(...heights)) / 60, Math.PI / (rate * Math.sqrt(1 - damping ** 2)), 0.04);
});

test('a stone sinks at the speed at which drag bears its weight, and sleeps on the bed under waves', async () => {
  const { crate, block, run, sim } = await sea({ windSpeed: 6 });
  block([0, -60.5, 0], [80, 1, 80]);
  const stone = crate([0, -10, 0], {}, { density: 2500 });
  run(6);
  near(-sim.velocity(stone)[1], Math.sqrt(2 * 1.5 * G), 0.2);
  run(10);
  near(stone.position[1], -59.5, 0.02);
  expect(sim.isAwake(stone)).toBe(false);
});

test('a plank comes level, a post falls over, and ballast keeps one up', async () => {
  const { crate, run } = await sea();
  const leaning = { rotation: turn([0, 0, 1], 0.3) };
  const plank = crate([0, 0, 0], {}, { size: [2, 0.1, 3], density: 500 }, leaning);
  const post = crate([9, 0, 0], {}, { size: [0.5, 3, 1], density: 500 }, leaning);
  const buoy = crate([18, 0, 0], { centerOfMass: [0, -1.2, 0] }, { size: [0.5, 3, 1], density: 500 }, leaning);
  run(30);
  near([plank, post, buoy].map(tiltOf), [0, Math.PI / 2, 0], 0.03);
});

test('what is nearly as light as air neither shakes nor is shot out', async () => {
  const { ball, crate, run } = await sea();
  const things = [ball([0, -3, 0], {}, { density: 3 }), crate([5, -3, 0], {}, { size: [1, 0.02, 2], density: 20 })];
  let highest = 0;
  run(12, () => {
    highest = Math.max(highest, ...things.map((node) => node.position[1]));
  });
  expect(highest).toBeLessThan(2);
  near([things[0].position[1], things[1].position[1]], [0.47, 0.01], 0.025);
});

test('a crate rides the waves and stays awake, and a ship ignores the chop', async () => {
  const { crate, run, sim, engine } = await sea({ windSpeed: 3.5 });
  const small = crate([0, 0, 0], {}, { size: [1, 0.4, 1], density: 500 });
  const ship = crate([60, 0, 0], {}, { size: [8, 4, 30], density: 500 });
  const [waves, gaps, heaves, tilts] = [[], [], [], []];
  run(3);
  run(20, () => {
    const { height } = waterAt(engine, small.position);
    waves.push(height);
    gaps.push(small.position[1] - height);
    heaves.push(ship.position[1]);
    tilts.push(tiltOf(small));
    expect(sim.isAwake(small)).toBe(true);
  });
  expect(rms(waves)).toBeGreaterThan(0.04);
  expect(rms(gaps)).toBeLessThan(0.3 * rms(waves));
  expect(rms(tilts)).toBeGreaterThan(0.03);
  expect(rms(heaves)).toBeLessThan(0.6 * rms(waves));
});

test('it wakes to a current, a wind and waves, and drifts with them', async () => {
  const { crate, run, sim, water, world } = await sea();
  const raft = crate([0, 0, 0], {}, { size: [1, 0.5, 1], density: 500 });
  const settle = () => {
    sim.setVelocity(raft, [0, 0, 0], [0, 0, 0]);
    run(10);
    expect(sim.isAwake(raft)).toBe(false);
  };
  settle();
  water.set(Ocean, { current: [0, 0.8] });
  run(20);
  near(sim.velocity(raft), [0, 0, 0.8], 0.04);
  water.set(Ocean, { current: [0, 0] });
  settle();
  const wind = world.spawn({}, Wind({ speed: 10, gusts: 0 }));
  run(20);
  // Half in the air and half in the water, it makes a few hundredths of the wind's speed.
  near(sim.velocity(raft), [0.3, 0, 0], 0.1);
  wind.destroy();
  settle();
  water.set(Ocean, { windSpeed: 5 });
  run(0.1);
  expect(sim.isAwake(raft)).toBe(true);
});

test('a lake holds up only what is in it, follows its node, and drops things when it goes', async () => {
  const { crate, block, run, water } = await pond({ size: [10, 10], depth: 3 });
  block([0, -9.5, 0], [80, 1, 80]);
  const wood = { size: [1, 0.5, 1], density: 500 };
  const things = [crate([0, 1, 0], {}, wood), crate([8, 1, 0], {}, wood), crate([2, -5, 0], {}, wood)];
  const heights = () => things.map((node) => node.position[1]);
  run(10);
  near(heights(), [0, -8.75, -8.75], 0.02);
  water.setPosition(0, 1, 0);
  run(10);
  near(heights(), [1, -8.75, -8.75], 0.02);
  water.remove(Lake);
  run(4);
  near(heights(), [-8.75, -8.75, -8.75], 0.02);
});
