import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { cyclorama, folderWith, writeFiles } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { CUBE, isRed, script } from '../support/samples.ts';
import { useViewer } from '../support/viewer.ts';

const open = useViewer();
const SMALL = { viewport: { width: 480, height: 300 } };
const IMPORTS = `import { Body, Character, Collider } from 'cyclorama/physics';
  import { Grabbable, Input, Usable } from 'cyclorama/input';
  import { ChaseCamera, Driver, Player } from 'cyclorama/cameras';`;
const FLOOR = `world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(12, 1, 12) }), Collider());`;

/** Takes the clock from the display, so that what follows does not depend on the machine's speed. */
const run = (page: Page, seconds: number) =>
  page.evaluate(
    (frames) => {
      const { engine } = viewer.session;
      engine.stop();
      for (let frame = 0; frame < frames; frame++) engine.step(1 / 60, { draw: false });
    },
    Math.round(60 * seconds),
  );
const eye = (page: Page) => page.evaluate(() => viewer.session.engine.observer.camera.drawnMatrix.slice(12, 15));
const at = (page: Page, name: string) => page.evaluate((n) => viewer.session.engine.world.find(n)?.worldPosition, name);
const pressedMode = (page: Page) =>
  page
    .getByRole('button', { name: /^(Orbit|Fly|Walk)$/, pressed: true })
    .evaluateAll((all) => all.map((b) => b.ariaLabel));
/** In decimal places: within 8 cm, since a character takes a moment to start and to stop. */
const ROUGHLY = 0.8;
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, ROUGHLY));

async function walk(page: Page) {
  await page.getByRole('button', { name: 'Walk' }).click();
  await page.waitForFunction(() => viewer.session.play.walking && !viewer.session.play.loading);
  await run(page, 1);
}

async function hold(page: Page, key: string, seconds: number) {
  await page.keyboard.down(key);
  await run(page, seconds);
  await page.keyboard.up(key);
  await run(page, 0.3);
}

test('it walks from under the camera, uses and carries things, is put back after a fall, and leaves in place', async () => {
  const body = `${FLOOR} world.spawn({ position: [0, 3, 4] }, Camera());
    world.spawn({ name: 'lamp', position: [0, 1.64, 0] }, Mesh({ geometry: box(0.3) }), Grabbable(), Usable({ label: '<b>Light' }));
    world.events.on(Usable.events.used, ({ node }) => node.setProperty('lit', true));`;
  const page = await open(folderWith({ 'a.ts': script(body, IMPORTS) }), ['a.ts'], SMALL);
  const size = () => page.evaluate(() => viewer.session.engine.world.size);
  const before = await size();
  expect(await page.evaluate(() => viewer.session.engine.plugins)).not.toContain('physics');
  await walk(page);
  expect([await eye(page), await pressedMode(page)]).toEqual([near(0, 1.64, 4), ['Walk']]);
  expect(await page.locator('.hint').textContent()).toMatch(/W A S DMove.*SpaceJump.*EscLeave/);

  await hold(page, 'ArrowUp', 1);
  expect(await eye(page)).toEqual(near(0, 1.64, 4 - 2.2));
  expect(await page.locator('.prompt').textContent()).toBe('E<b>LightClickPick up');
  await page.keyboard.press('e');
  await page.keyboard.press('g');
  await run(page, 0.1);
  await hold(page, 'd', 1);
  expect((await at(page, 'lamp'))[0]).toBeCloseTo(2.2, ROUGHLY);
  expect(await page.evaluate(() => viewer.session.engine.world.find('lamp').properties)).toEqual({ lit: true });
  await page.keyboard.press('c');
  await run(page, 0.5);
  expect([(await eye(page))[1], await page.locator('aside').isVisible()]).toEqual([
    expect.closeTo(0.94, ROUGHLY),
    false,
  ]);
  await page.keyboard.press('c');

  await hold(page, 'd', 2.2);
  await run(page, 0.5);
  expect((await eye(page))[1]).toBeLessThan(0);
  await run(page, 2);
  const back = await eye(page);
  expect([back[0] > 3 && back[0] < 6, back[1]]).toEqual([true, expect.closeTo(1.64, ROUGHLY)]);

  await page.keyboard.press('Escape');
  await run(page, 0.1);
  expect([await eye(page), await pressedMode(page), await size()]).toEqual([near(...back), ['Orbit'], before]);
  await page.waitForFunction(() => !document.pointerLockElement);
});

test('a model with no floor is walked round, at a height that can be changed, and a reload keeps the place', async () => {
  const folder = folderWith({ 'cube.obj': CUBE });
  const page = await open(folder, ['cube.obj'], SMALL);
  await walk(page);
  const foot = await page.evaluate(() => viewer.session.stage.box.min.y);
  await hold(page, 's', 2);
  expect((await eye(page))[1]).toBeCloseTo(foot + 1.64, ROUGHLY);
  await page.keyboard.press('+');
  await run(page, 1);
  const place = await eye(page);
  expect([place[1], await page.locator('.height output').textContent()]).toEqual([
    expect.closeTo(foot + 3.28, ROUGHLY),
    '3.6 m',
  ]);

  await page.evaluate(() => (window.old = viewer.session));
  writeFiles(folder, { 'cube.obj': `${CUBE}\n# Changed.\n` });
  await page.waitForFunction(() => viewer.session !== old && viewer.session.play.walker);
  await run(page, 0.5);
  expect(await eye(page)).toEqual(near(...place));
});

test("a scene's own player has the keys and the mouse, gets a second view, and waits while the user orbits", async () => {
  const body = `${FLOOR} const me = world.spawn({ name: 'me' }, Character(), Player());
    world.spawn({ parent: me, position: [0, 0.9, 0] }, Mesh({ geometry: box(0.4, 1.8, 0.3) }));
    world.spawn({ name: 'chase' }, Camera(), ChaseCamera({ target: me, pitch: 0, pointerLock: false }));`;
  const page = await open(folderWith({ 'a.ts': script(body, IMPORTS) }), ['a.ts'], SMALL);
  await run(page, 0.2);
  expect(await pressedMode(page)).toEqual(['Walk']);
  await page.mouse.move(100, 100);
  await page.mouse.down();
  await page.mouse.move(300, 100);
  await page.mouse.up();
  await hold(page, 'w', 1);
  const place = [2.2 * Math.sin(0.5), 0, -2.2 * Math.cos(0.5)];
  expect(await at(page, 'me')).toEqual(near(...place));
  await page.keyboard.press('v');
  await run(page, 0.5);
  expect(await eye(page)).toEqual(near(place[0], 1.64, place[2]));

  await page.keyboard.press('1');
  await hold(page, 's', 0.5);
  expect([await at(page, 'me'), await pressedMode(page)]).toEqual([near(...place), ['Orbit']]);
  await walk(page);
  await hold(page, 's', 1);
  expect(await eye(page)).toEqual(near(0, 1.64, 0));
  expect(await page.evaluate(() => viewer.session.engine.reporter.reports)).toEqual([]);
});

test('a world file with a player opens ready to walk, and physics comes for a body that appears later', async () => {
  const world = {
    version: 1,
    nodes: [{ name: 'me', position: [1, 0, 2], components: { Character: { flying: true }, Player: {} } }],
  };
  const later = `${FLOOR} globalThis.drop = () => world.spawn({ name: 'crate', position: [0, 3, 0] }, Mesh({ geometry: box(1) }), Body()).id;`;
  const folder = folderWith({ 'a.world.json': JSON.stringify(world), 'b.ts': script(later, IMPORTS) });
  const first = await open(folder, ['a.world.json'], SMALL);
  await run(first, 0.1);
  expect([await eye(first), await pressedMode(first)]).toEqual([near(1, 1.64, 2), ['Walk']]);

  const page = await open(folder, ['b.ts'], SMALL);
  await page.evaluate('drop()');
  await page.waitForFunction(() => viewer.session.engine.world.find('crate').position[1] < 3);
  await run(page, 3);
  expect([await at(page, 'crate'), await page.evaluate(() => viewer.session.engine.reporter.reports)]).toEqual([
    near(0, 0.5, 0),
    [],
  ]);
});

test('the picture glides to a viewpoint, and a tour goes round them until the user moves', async () => {
  const body = `${FLOOR} for (const x of [0, 8]) world.spawn({ name: 'at ' + x, position: [x, 2, 9] }, Camera());`;
  const page = await open(folderWith({ 'a.ts': script(body, IMPORTS) }), ['a.ts'], SMALL);
  await page.keyboard.press('v');
  await page.waitForFunction(() => viewer.session.engine.plugins.includes('cameras'));
  await run(page, 0.1);
  await page.getByRole('button', { name: 'at 8' }).click();
  await run(page, 0.4);
  expect(await eye(page)).toEqual(near(4, 2, 9));
  await run(page, 0.5);
  await page.getByRole('button', { name: 'Tour them all' }).click();
  await run(page, 1.5 + 1.5);
  expect(await eye(page)).toEqual(near(4, 2, 9));
  await page.keyboard.press('q');
  await run(page, 2);
  expect([(await eye(page))[0], await at(page, 'tour')]).toEqual([expect.closeTo(4, ROUGHLY), undefined]);
});

test('`render --time` adds the plugins, and draws from where a chase camera has got to', async () => {
  const body = `const car = world.spawn({}, Mesh({ geometry: box(1), material: material({ color: 'red' }) }));
    engine.on('update', ({ time }) => car.setPosition(50 * time, 0, 0));
    world.spawn({}, Camera(), ChaseCamera({ target: car, height: 0, lag: 0 }));`;
  const folder = folderWith({ 'a.ts': script(body, IMPORTS) });
  const { status, stderr } = await cyclorama(folder, 'render a.ts -o a.png --size 80x60 --time 2');
  expect([status, stderr]).toEqual([0, '']);
  expect(new Picture(readFileSync(join(folder, 'a.png'))).centre).toSatisfy(isRed);
});

test('a panel frees the mouse without ending the walk, and gives the keys back when it closes', async () => {
  const page = await open(folderWith({ 'cube.obj': CUBE }), ['cube.obj'], SMALL);
  await walk(page);
  await page.mouse.click(240, 80);
  await page.waitForFunction(() => viewer.session.play.input.pointerLocked);
  await page.keyboard.press('k');
  await page.waitForFunction(() => !viewer.session.play.input.pointerLocked, null, { timeout: 20_000 });
  const saved = page.waitForEvent('download');
  await page.getByRole('button', { name: 'World file' }).click();
  expect(readFileSync(await (await saved).path(), 'utf8')).not.toContain('walker');
  const [, standing] = await eye(page);
  await page.keyboard.press('Space');
  await run(page, 0.4);
  expect([(await eye(page))[1] - standing > 0.6, await pressedMode(page)]).toEqual([true, ['Walk']]);
});

test("in a car, the hint has the car's own word for `use`, and the idle player's cameras are not offered", async () => {
  const body = `${FLOOR} const me = world.spawn({}, Player({ enabled: false }));
    const car = world.spawn({}, Driver(), Usable({ label: 'Get out' }));
    for (const [name, target] of Object.entries({ driving: car, walking: me })) world.spawn({ name }, Camera(), ChaseCamera({ target }));
    engine.on('update', () => engine.extensions(Input)[0]?.pressed('use'));`;
  const page = await open(folderWith({ 'a.ts': script(body, IMPORTS) }), ['a.ts'], SMALL);
  await run(page, 0.1);
  expect(await page.locator('.hint').textContent()).toContain('EGet out');
  await page.keyboard.press('v');
  expect(await page.locator('aside .body button').allTextContents()).toEqual(['driving']);
});
