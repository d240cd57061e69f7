import { Wind } from 'cyclorama/nature';
import { Boat, Body, Character, Collider } from 'cyclorama/physics';
import { restore, snapshot } from 'cyclorama/saving';
import { expect, test } from 'vitest';
import { headingOf, sea, tiltOf } from './harbour.ts';
import { near, turn } from './kit.ts';

const DINGHY = { size: [1.6, 0.7, 4.5], density: 200 };
const SHIP = { size: [8, 5, 30], density: 400 };

function launch({ world }, hull, values, x = 0, heading = 0) {
  const place = { position: [x, hull.size[1] * (0.5 - hull.density / 1000), 0], rotation: turn([0, 1, 0], heading) };
  return world.spawn(place, Body(), Collider(hull), Boat(values));
}

test('thrust speeds a boat up by its mass, the helm turns it, and it goes astern', async () => {
  const all = await sea();
  const { run, sim } = all;
  const boat = launch(all, DINGHY, { throttle: 0.5, thrust: 1000 });
  run(0.5);
  near(sim.boat(boat).speed, (500 / sim.mass(boat)) * 0.5, 0.01);
  run(15);
  near([boat.position[0], headingOf(boat)], [0, 0], 0.01);
  boat.set(Boat, { steer: 1 });
  run(2);
  const [x, , z] = sim.velocity(boat);
  expect(headingOf(boat)).toBeLessThan(-0.5);
  // It goes where it points, with little skid.
  near(Math.atan2(-x, -z), headingOf(boat), 0.25);
  boat.set(Boat, { steer: 0, throttle: -1 });
  run(8);
  expect(sim.boat(boat).speed).toBeLessThan(-1);
});

test('a boat sails fastest on a reach, heels to leeward, beats to windward, and makes no way straight upwind', async () => {
  const all = await sea();
  const { run, sim, world } = all;
  world.spawn({}, Wind({ speed: 7, direction: 0, gusts: 0 }));
  const rig = { sail: 1, sailArea: 12 };
  const boats = [0, 50, 100, 180].map((degrees, i) => launch(all, DINGHY, rig, 500 * i, (degrees * Math.PI) / 180));
  const furled = launch(all, DINGHY, { ...rig, sail: 0 }, -500, Math.PI / 2);
  const bare = launch(all, DINGHY, { ...rig, keel: 0 }, -1000, Math.PI / 2);
  run(30);
  const [irons, beat, reach, running] = boats.map((boat) => sim.boat(boat));
  expect(irons.speed).toBeLessThan(0);
  expect(sim.velocity(boats[1])[2]).toBeLessThan(-0.7);
  expect(reach.speed).toBeGreaterThan(Math.max(beat.speed, running.speed));
  expect(running.speed).toBeGreaterThan(1.5);
  expect(running.speed).toBeLessThan(7);
  // The wind is on its right.
  expect(Math.max(beat.heel, beat.trim)).toBeLessThan(-0.03);
  expect(Math.abs(running.trim)).toBeGreaterThan(1.3);
  near(sim.boat(furled).speed, 0, 0.1);
  const leeway = (boat) => Math.abs(Math.atan2(-sim.velocity(boat)[0], -sim.velocity(boat)[2]) - headingOf(boat));
  expect(leeway(boats[2])).toBeLessThan(0.05);
  expect(leeway(bare)).toBeGreaterThan(2 * leeway(boats[2]));
});

test('under full sail in a storm neither a dinghy nor a ship capsizes, and one that is upside down rights itself', async () => {
  const all = await sea({ windSpeed: 17, fetch: 25_000 });
  all.world.spawn({}, Wind({ speed: 17 }));
  const boats = [launch(all, DINGHY, { sail: 1, sailArea: 12 }), launch(all, SHIP, { sail: 1, sailArea: 700 }, 300)];
  const upset = launch(all, DINGHY, {}, -300);
  upset.setRotation(0, 0, 1, 0);
  let worst = 0;
  all.run(45, () => {
    worst = Math.max(worst, ...boats.map(tiltOf));
  });
  expect(worst).toBeGreaterThan(0.15);
  expect(worst).toBeLessThan(1.1);
  expect(tiltOf(upset)).toBeLessThan(0.6);
});

test('at anchor a boat lies downwind at its scope, and swings when the wind does', async () => {
  const all = await sea();
  const wind = all.world.spawn({}, Wind({ speed: 12, direction: Math.PI / 2, gusts: 0 }));
  const boat = launch(all, DINGHY, { anchor: [0, -5, -2], scope: 3, sailArea: 12 });
  all.run(70);
  near([boat.position[0], boat.position[2]], [-5.25, -2], 0.6);
  near(headingOf(boat), -Math.PI / 2, 0.15);
  wind.set(Wind, { direction: 0 });
  all.run(70);
  near([boat.position[0], boat.position[2]], [0, 3.25], 0.6);
  near(headingOf(boat), 0, 0.15);
});

test('a character keeps its place on the deck of a ship that sails through waves', async () => {
  const all = await sea({ windSpeed: 12 });
  const { world, run, sim } = all;
  const ship = launch(all, SHIP, { throttle: 0.4, steer: 0.3 });
  const sailor = world.spawn({ position: [1, 3.2, 8] }, Character());
  const aboard = () => {
    const [matrix, at] = [ship.worldMatrix, sailor.position];
    return [0, 4, 8].map((axis) => at.reduce((sum, part, i) => sum + (part - matrix[12 + i]) * matrix[axis + i], 0));
  };
  run(3);
  const start = aboard();
  run(25, () => expect(sim.character(sailor).ground).toBe(ship));
  expect(Math.hypot(...ship.position)).toBeGreaterThan(50);
  near(aboard(), start, 0.3);
});

test('boats, cargo and swimmers go on exactly from a snapshot', async () => {
  const all = await sea({ windSpeed: 9 });
  const { world, run, sim, crate, engine } = all;
  world.spawn({}, Wind({ speed: 9 }));
  launch(all, DINGHY, { sail: 1, sailArea: 12, steer: 0.3, anchor: [0, 0, 0] });
  crate([6, 1, 0], {}, { density: 400 });
  world.spawn({ position: [-6, 0, 0] }, Character({ move: [1, -0.2, 0] }));
  run(2);
  const saved = await snapshot(engine);
  run(3);
  const hash = sim.hash();
  await restore(engine, saved);
  run(3);
  expect(sim.hash()).toBe(hash);
});

test('a boat with no dynamic body is left out, by name', async () => {
  const { world, run, warnings } = await sea();
  world.spawn({ name: 'wreck' }, Body({ type: 'static' }), Collider(DINGHY), Boat());
  run(0.1);
  expect(warnings().join()).toMatch(/wreck.*a boat needs a dynamic Body/);
});
