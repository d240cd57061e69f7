import { createEngine, sectorOf } from 'cyclorama';
import { FirstPersonCamera } from 'cyclorama/cameras';
import { Input } from 'cyclorama/input';
import { heightAt, plantsIn, Skies, Weather, Weathers, waterAt } from 'cyclorama/nature';
import { Boat, Physics } from 'cyclorama/physics';
import { PanelButton, PanelList, PanelSlider } from 'cyclorama/ui';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { addControls } from '../../demos/bay/controls.ts';
import { MIDDLE, offPath } from '../../demos/bay/land.ts';
import { Helm } from '../../demos/bay/orders.ts';
import build, { local, plugins } from '../../demos/bay.ts';
import { startRoom, visit } from '../server/kit.ts';
import { folderWith } from '../support/command.ts';

const engine = await createEngine({ plugins });
const { world } = engine;
const [physics, skies] = [engine.get(Physics), engine.get(Skies)];
const keyboard = engine.get(Input).connect({ kind: 'keyboard', name: 'keys' });
beforeAll(async () => {
  await build(engine);
  await local(engine);
  await engine.ready();
});
afterEach(() => expect(engine.reporter.reports).toEqual([]));
afterAll(() => engine.dispose());

/** It ends early once `each` returns true. */
async function run(seconds, keys = [], each = () => false) {
  for (const key of keys) keyboard.set(key, 1);
  for (let step = 0; step < seconds * 30 && !each(); step++) {
    engine.step(1 / 30);
    await null;
  }
  for (const key of keys) keyboard.set(key, 0);
}
const work = (name, event, value, where = world) => where.events.emit(event, value, where.find(name));
const press = (name) => work(name, PanelButton.events.pressed, null);
const apart = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);

test('the sky is that of Port Royal, eight times as fast, and the panel sets its hour', async () => {
  const start = skies.date.getTime();
  await run(2);
  expect((skies.date.getTime() - start) / 1000).toBeCloseTo(16, -0.5);
  work('Hour', PanelSlider.events.changed, 12);
  await run(0.5);
  // At latitude 17.94, with the sun 5 degrees north of the equator.
  expect((skies.sun.altitude * 180) / Math.PI).toBeCloseTo(90 - 17.94 + 5, -0.2);
  expect(world.find('Hour').get(PanelSlider).value).toBe(12);
});

test('plants keep off the paths and out of the sea', () => {
  for (const [name, [x, z], reach] of [
    ['trees', [300, -50], 200],
    ['trees', [1150, -850], 200],
    ['dune grass', [-62, 68], 20],
  ]) {
    const [min, max] = [-reach, reach].map((by) => [x - MIDDLE[0] + by, z - MIDDLE[1] + by]);
    const places = plantsIn(world.find(name), { min, max }).map(({ position }) => position);
    expect(places.length, name).toBeGreaterThan(50);
    expect(places.filter(([x, y, z]) => y < 0.5 || offPath(x, z) < 0.3)).toEqual([]);
  }
});

test('one walks from the start to the citadel, through its vault, and out on the ramparts', async () => {
  const [walker, eyes] = [world.find('walker'), world.find('on foot')];
  // biome-ignore format: a table
  for (const [x, z] of [[-124, 50], [-102, 51], [-62, 68], [0, 62], [44, 44], [46, 2], [36, 2]]) {
    await run(20, ['KeyW', 'ShiftLeft'], () => {
      const [east, , south] = walker.worldPosition;
      eyes.set(FirstPersonCamera, { yaw: Math.atan2(east - x, south - z) });
      return apart(walker.worldPosition, [x, 0, z]) < 0.3;
    });
    expect(apart(walker.worldPosition, [x, 0, z])).toBeLessThan(0.3);
  }
  eyes.set(FirstPersonCamera, { yaw: Math.PI / 2 });
  await run(3, ['KeyW']);
  expect(sectorOf(walker)?.name).toBe('vault');
  await run(10, ['KeyW', 'ShiftLeft'], () => !sectorOf(walker));
  await run(0.5, ['KeyW']);
  expect([sectorOf(walker), physics.character(walker).grounded]).toEqual([null, true]);
  const [x, y, z] = walker.worldPosition;
  expect(y - heightAt(world, x, z)).toBeGreaterThan(4);
});

test('one swims over the reef, and dives', async () => {
  const walker = world.find('walker');
  press('Swim');
  await run(1);
  const from = walker.worldPosition;
  await run(3, ['KeyW']);
  expect(physics.character(walker)).toMatchObject({ swimming: true, submerged: false });
  expect(apart(walker.worldPosition, from)).toBeGreaterThan(2);
  await run(1.5, ['KeyC']);
  expect(physics.character(walker).submerged).toBe(true);
});

test('one sails the sloop, which anchors when one flies off', async () => {
  const sloop = world.find('sloop');
  const berth = sloop.worldPosition;
  press('Sail');
  await run(9, ['KeyW', 'KeyD']);
  await run(8);
  expect(physics.boat(sloop).speed).toBeGreaterThan(0.7);
  expect(apart(sloop.worldPosition, berth)).toBeGreaterThan(10);
  expect(apart(engine.observer.camera.worldPosition, sloop.worldPosition)).toBeLessThan(25);
  press('Fly');
  await run(0.2);
  const from = engine.observer.camera.worldPosition;
  expect(apart(sloop.get(Boat).anchor, sloop.worldPosition)).toBeLessThan(2);
  await run(1, ['KeyW']);
  expect(apart(engine.observer.camera.worldPosition, from)).toBeGreaterThan(10);
});

test('the ships ride out a storm at anchor', async () => {
  const ships = ['Swan', 'Guernsey', 'Siam Merchant', 'Mordaunt'].map((name) => world.find(name));
  const berths = ships.map((ship) => ship.worldPosition);
  const heights = ships.map(() => []);
  work('Weather', PanelList.events.changed, 'thunderstorm');
  await run(45, [], () => {
    for (const [i, { worldPosition, worldMatrix }] of ships.entries()) {
      heights[i].push(worldPosition[1]);
      if (worldMatrix[5] < Math.cos(0.4)) throw new Error(`${ships[i].name} heels by ${Math.acos(worldMatrix[5])}`);
    }
  });
  expect(engine.get(Weathers).state.windSpeed).toBeGreaterThan(12);
  for (const [i, ship] of ships.entries()) {
    expect(apart(ship.worldPosition, berths[i])).toBeLessThan(15);
    expect(Math.abs(heights[i].reduce((sum, y) => sum + y) / heights[i].length)).toBeLessThan(0.2);
    expect(Math.max(...heights[i]) - Math.min(...heights[i])).toBeGreaterThan(0.1);
    expect(Math.abs(ship.worldPosition[1] - waterAt(engine, ship.worldPosition).height)).toBeLessThan(2);
  }
});

test("under `serve`, one person's panel sets the weather for all, and the sloop anchors when its helmsman leaves", async () => {
  const soon = { timeout: 30_000 };
  const { links } = await startRoom(folderWith(), 'bay');
  const [ada, bo] = [
    await visit(links.main.participant, { plugins }),
    await visit(links.main.participant, { plugins }),
  ];
  for (const person of [ada, bo]) addControls(person.engine);
  work('Weather', PanelList.events.changed, 'fog', ada.world);
  await expect.poll(() => bo.world.find('weather').get(Weather).preset, soon).toBe('fog');
  await expect.poll(() => bo.world.find('Weather').get(PanelList).value, soon).toBe('fog');
  await ada.net.command(Helm, { throttle: 1, steer: 1 });
  await expect.poll(() => bo.world.find('sloop').get(Boat), soon).toMatchObject({ sail: 1, anchor: null });
  ada.session.leave();
  await expect.poll(() => bo.world.find('sloop').get(Boat).sail, soon).toBe(0);
});
