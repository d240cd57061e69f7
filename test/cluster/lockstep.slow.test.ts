import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { displayFile, openPage, startLeader, until } from './pages.ts';

const FRAMES = 500;
const SIZE = [48, 48];

const SCENE = `
import { box, Camera, Mesh, material, tween } from 'cyclorama';
import { Emitter, particles } from 'cyclorama/particles';
import { Body, Collider, physics } from 'cyclorama/physics';
export const plugins = [physics(), particles()];
export default (engine) => {
  const { world, clock } = engine;
  const paint = material({ unlit: true, color: 'tomato' });
  const cube = Mesh({ geometry: box(0.5), material: paint });
  const camera = world.spawn({ position: [0, 1.6, 3] }, Camera());
  world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(20, 1, 20), material: material({ unlit: true }) }), Collider());
  world.spawn({ position: [0, 0, -1] }, Emitter({ rate: 20 }));
  engine.on('update', ({ dt }) => camera.rotateY(0.2 * dt));
  clock.every(0.25, () => {
    const crate = world.spawn({ position: [Math.random(), 3, Math.random()] }, cube, Body());
    clock.after(2, () => crate.destroy());
    paint.set({ color: [Math.random(), 0.2, 0.1] });
  });
};`;

test('three browser processes, one of them slowed, show the same frame number and state hash for 500 frames', async () => {
  const folder = folderWith({ 'scene.ts': SCENE, 'cave.json': displayFile(SIZE) });
  const flags = ['--display', 'cave.json', '--check-sync', '--barrier-timeout', '15000', '--no-governor'];
  const leader = await startLeader(folder, ['scene.ts', ...flags]);
  const pages = [];
  for (const name of ['front', 'left', 'right']) pages.push(await openPage(`${leader.url}?window=${name}`, SIZE));
  await Promise.all(pages.map((page) => page.shown()));
  await until(async () => expect(Object.values(await leader.states())).toEqual(['in step', 'in step', 'in step']));

  await pages[2].evaluate(() => {
    globalThis.drawnAt = {};
    const dawdle = () => {
      for (const end = performance.now() + 30; performance.now() < end; );
      drawnAt[wall.engine.clock.frame] = Date.now();
    };
    wall.engine.on('render', dawdle, { order: 1000 });
  });
  for (const page of pages)
    await page.evaluate(() => {
      globalThis.log = [];
      wall.onShow = (number, hash) =>
        log.push({ number, hash, at: Date.now(), stamp: document.querySelector('.stamp').textContent });
    });
  await pages[2].waitForFunction((count) => log.length > count, FRAMES + 1, { polling: 500, timeout: 900_000 });
  const logs = await Promise.all(pages.map((page) => page.evaluate(() => log)));
  // The very first may have been drawn before it was slowed.
  const first = logs[2][1].number;
  const [front, left, right] = logs.map((log) => log.filter(({ number }) => number >= first).slice(0, FRAMES));

  const numbers = Array.from({ length: FRAMES }, (_, index) => first + index);
  for (const log of [front, left, right]) {
    expect(log.map(({ number }) => number)).toEqual(numbers);
    expect(log.map(({ stamp }) => stamp)).toEqual(right.map(({ number, hash }) => `${number} ${hash}`));
  }
  expect(new Set(right.map(({ hash }) => hash)).size).toBe(FRAMES);
  // The quick walls held each picture back until the slow one had drawn its own.
  const drawnAt = await pages[2].evaluate(() => drawnAt);
  expect([...front, ...left].filter(({ number, at }) => !(at >= drawnAt[number]))).toEqual([]);
  expect(leader.stderr).not.toMatch(/differs|warning/);

  // The hash is each wall's own: one whose world is disturbed is found out, and comes back in step.
  await pages[1].evaluate(() => void wall.engine.world.spawn({ name: 'stowaway' }));
  await until(() => expect(leader.stderr).toMatch(/left: its state differs from the leader's[\s\S]*left: in step/));
}, 1_200_000);
