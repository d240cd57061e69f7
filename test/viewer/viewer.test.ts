import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { CUBE, gltfSquare, isGreen, isRed, SQUARE, script, texturedPanel } from '../support/samples.ts';
import { drop, pictureOf, settle, useViewer, waitFor } from '../support/viewer.ts';

const open = useViewer();
const eye = (page: Page) => page.evaluate(() => viewer.session.engine.observer.camera.worldPosition);
const frames = (page: Page) => page.evaluate(() => viewer.session.graphics.stats.frames);
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

/** A wall with a small red mark well away from its middle. */
const MARKED = {
  'a.ts': script(`world.spawn({}, Mesh({ geometry: box(4, 3, 0.05) }));
    world.spawn({ position: [1, 0.5, 0] }, Mesh({ geometry: box(0.2, 0.2, 0.06), material: material({ color: 'red' }) }));`),
};

async function mark(page: Page) {
  const { left, right, top, bottom } = (await pictureOf(page)).box(isRed);
  return { x: (left + right + 1) / 2, y: (top + bottom + 1) / 2, height: bottom - top + 1 };
}

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

test('it shows a model, isolated, and then draws nothing until something changes', async () => {
  const page = await open(folderWith(texturedPanel()), ['panel.obj']);
  expect((await pictureOf(page)).centre).toSatisfy(isGreen);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  await press(page, 'Statistics');
  const before = await frames(page);
  await page.mouse.move(420, 200);
  await settle(page, 60);
  expect(await frames(page)).toBe(before);
  expect(await page.getByRole('region', { name: 'Statistics' }).textContent()).toMatch(/Nodes2Triangles2.*idle/);
  await page.mouse.wheel(0, 100);
  await expect.poll(() => frames(page), { timeout: 30_000 }).toBeGreaterThan(before);
});

test('the mouse orbits and zooms about the point under it, and pans', async () => {
  const page = await open(folderWith(MARKED), ['a.ts']);
  const [start, home] = [await mark(page), await eye(page)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(start.x + 50, start.y + 20, { steps: 2 });
  await page.mouse.up();
  expect((await eye(page))[0]).toBeLessThan(home[0] - 1);
  expect(apart(await mark(page), start)).toBeLessThan(2);

  await page.mouse.move(start.x, start.y);
  await page.mouse.wheel(0, -300);
  const zoomed = await mark(page);
  expect(zoomed.height).toBeGreaterThan(1.5 * start.height);
  expect(apart(zoomed, start)).toBeLessThan(3);

  await page.mouse.down({ button: 'right' });
  await page.mouse.move(start.x - 60, start.y + 30);
  await page.mouse.up({ button: 'right' });
  expect(apart(await mark(page), { x: start.x - 60, y: start.y + 30 })).toBeLessThan(3);
  await page.keyboard.press('h');
  expect(await eye(page)).toEqual(home);
});

test('on a phone every control fits, one finger orbits and two pinch', async () => {
  const page = await open(folderWith(MARKED), ['a.ts'], {
    viewport: { width: 320, height: 560 },
    hasTouch: true,
    isMobile: true,
  });
  for (const control of await page.getByRole('button').all()) {
    const { x, width } = await control.boundingBox();
    expect(x >= 0 && x + width <= 320 && width >= 32).toBe(true);
  }
  const devtools = await page.context().newCDPSession(page);
  const swipe = async (from: number[], to: number[], y: number) => {
    const at = (xs: number[]) => xs.map((x, id) => ({ x, y, id }));
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(from) });
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(to) });
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  };
  const start = await mark(page);
  await swipe([start.x - 20, start.x + 20], [start.x - 60, start.x + 60], start.y);
  const pinched = await mark(page);
  expect(pinched.height / start.height).toBeGreaterThan(2.5);
  expect(apart(pinched, start)).toBeLessThan(4);
  const before = await eye(page);
  await swipe([start.x], [start.x - 60], start.y);
  await settle(page);
  expect((await eye(page))[0]).toBeGreaterThan(before[0] + 0.5);
});

test('it flies at the speed that the slider sets, by keyboard alone', async () => {
  const page = await open(folderWith({ 'a.obj': SQUARE }), ['a.obj']);
  await page.keyboard.press('2');
  await page.getByRole('slider').focus();
  await page.keyboard.press('End');
  await expect.poll(() => page.locator('.speed output').textContent(), { timeout: 30_000 }).toBe('354 m/s');
  await page.keyboard.press('s');
  expect((await eye(page))[2]).toBeGreaterThan(8);
  await page.keyboard.press('?');
  expect(await page.getByRole('complementary', { name: 'Help' }).isVisible()).toBe(true);
  await page.keyboard.press('Escape');
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Help');
});

test('wireframe, screenshot and full screen work', async () => {
  const page = await open(folderWith(texturedPanel()), ['panel.obj']);
  const solid = (await pictureOf(page)).share(isGreen);
  await press(page, 'Wireframe');
  expect((await pictureOf(page)).share(isGreen)).toBeLessThan(solid / 10);
  await press(page, 'Wireframe');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save a screenshot')]);
  expect(download.suggestedFilename()).toBe('panel.png');
  expect(new Picture(readFileSync(await download.path())).share(isGreen)).toBeCloseTo(solid, 2);
  await press(page, 'Full screen');
  await page.waitForFunction(() => document.fullscreenElement);
});

test('a dropped folder opens with its textures, and a bad file then leaves it on show', async () => {
  const folder = folderWith({ ...texturedPanel('shed/'), 'bad.obj': 'v 0 0 0\nf 1 2 3\n' });
  const page = await open(folder, [], {}, 'empty');
  await drop(page, join(folder, 'shed'));
  await waitFor(page, 'ready');
  expect((await pictureOf(page)).centre).toSatisfy(isGreen);
  await drop(page, join(folder, 'bad.obj'));
  expect(await page.getByRole('alert').textContent()).toContain('bad.obj: line 2');
  await page.keyboard.press('Escape');
  expect((await pictureOf(page)).centre).toSatisfy(isGreen);
  expect(await page.locator('canvas').count()).toBe(1);
});

test('a chosen file replaces the scene', async () => {
  const folder = folderWith({ ...MARKED, 'cube.obj': CUBE });
  const page = await open(folder, ['a.ts']);
  await press(page, 'Open');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Files…')]);
  await chooser.setFiles(join(folder, 'cube.obj'));
  await page.getByRole('heading', { name: 'cube.obj', exact: true }).waitFor();
  expect((await pictureOf(page)).share(isRed)).toBe(0);
});

test("a file's cameras and warnings are offered, and its text stays text", async () => {
  const markup = '<img src=x class=injected>';
  const cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }];
  const folder = folderWith({
    'a.gltf': gltfSquare([{ name: markup, camera: 0, translation: [1, 2, 9] }], { cameras }),
    'b.obj': `mtllib ${markup}.mtl\n${SQUARE}`,
  });
  const page = await open(folder, ['a.gltf', 'b.obj']);
  await press(page, 'Warnings');
  expect(await page.getByRole('listitem').first().textContent()).toContain(markup);
  await press(page, 'Viewpoints');
  await press(page, markup);
  expect(await eye(page)).toEqual([1, 2, 9]);
  expect(await page.locator('.injected').count()).toBe(0);
});

test("a script's camera rules until the user moves, and its local part runs", async () => {
  const scene = script(
    `world.spawn({}, Mesh({ geometry: box(1) })); world.spawn({ name: 'own', position: [0, 0, 7] }, Camera());`,
    `export function local(_engine, participant) { document.body.dataset.who = participant.id; }`,
  );
  const page = await open(folderWith({ 'a.ts': scene }), ['a.ts']);
  expect(await page.evaluate(() => [viewer.session.engine.observer.camera.name, document.body.dataset.who])).toEqual([
    'own',
    'local',
  ]);
  await page.keyboard.press('+');
  expect((await eye(page))[2]).toSatisfy((z: number) => z > 3 && z < 7);
  expect(await page.evaluate(() => viewer.session.engine.world.find('own').position)).toEqual([0, 0, 7]);
});

test("a script's exception is shown with its line", async () => {
  const page = await open(folderWith({ 'a.ts': script(`throw new Error('no pump');`) }), ['a.ts'], {}, 'failed');
  expect(await page.getByRole('alert').textContent()).toContain('a.ts: line 3: no pump');
});

test('from a camera in a vast scene, the speed and the pivot suit what is near', async () => {
  const scene = script(`world.spawn({}, Mesh({ geometry: plane(40_000, 40_000) }));
    world.spawn({ position: [0, 2, 0] }, Camera({ fov: 90 }));`);
  const page = await open(folderWith({ 'a.ts': scene }), ['a.ts']);
  expect(await page.evaluate(() => viewer.session.navigator.speed)).toSatisfy((speed) => speed > 0.5 && speed < 5);
  await page.mouse.move(320, 100);
  await page.mouse.down();
  await page.mouse.move(360, 100);
  await page.mouse.up();
  expect(Math.abs((await eye(page))[0])).toSatisfy((metres) => metres > 1 && metres < 20);
});
