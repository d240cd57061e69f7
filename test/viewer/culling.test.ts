import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { CUBE, script } from '../support/samples.ts';
import { drop, pictureOf, settle, useViewer } from '../support/viewer.ts';
import { WALLED_BALLS } from './scenes.ts';

const open = useViewer();
const PATIENT = { timeout: 60_000 };
const row = (page: Page, name: string) =>
  page.getByRole('region', { name: 'Statistics' }).locator(`dt:text-is("${name}") + dd`).textContent();
const checked = (page: Page) => page.locator('label:has(:checked)').allTextContents();

test('the switches change what is drawn, and the statistics say so', async () => {
  const folder = folderWith({ 'a.ts': WALLED_BALLS, 'cube.obj': CUBE });
  const page = await open(folder, ['a.ts'], { viewport: { width: 640, height: 520 } });
  await page.keyboard.press('i');
  await page.keyboard.press('c');
  expect(await checked(page)).toEqual(['Occlusion culling', 'Levels of detail', 'Hold the frame rate']);
  await page.getByLabel('Hold the frame rate').uncheck();
  await expect.poll(() => row(page, 'Governor'), PATIENT).toBe('off');
  // While it is looked at, occlusion culling does not rest.
  await page.getByLabel('Occlusion buffer').check();
  await expect.poll(() => row(page, 'Hidden behind others'), PATIENT).toBe('20');
  expect(await row(page, 'Meshes drawn')).toBe('2');
  await page.getByLabel('Occlusion culling').uncheck();
  await expect.poll(() => row(page, 'Meshes drawn'), PATIENT).toBe('22');
  expect(await row(page, 'Triangles drawn')).not.toBe(await row(page, 'Triangles'));
  await page.getByLabel('Levels of detail').uncheck();
  await expect.poll(() => row(page, 'Triangles drawn'), PATIENT).toBe(await row(page, 'Triangles'));

  for (const name of ['Freeze the culling camera', 'Bounds', 'Colour by level']) await page.getByLabel(name).check();
  const debug = () => page.evaluate(() => ({ ...viewer.session.graphics.debug, lod: viewer.session.graphics.lod }));
  expect(await debug()).toMatchObject({ frozen: true, occlusion: true, bounds: true, levels: true });
  await drop(page, join(folder, 'cube.obj'));
  await page.getByRole('heading', { name: 'cube.obj', exact: true }).waitFor();
  await settle(page);
  expect(await debug()).toMatchObject({ frozen: false, occlusion: true, bounds: true, levels: true, lod: false });
});

test('flags start the switches off', async () => {
  const page = await open(folderWith({ 'a.obj': CUBE }), ['a.obj', '--no-occlusion', '--no-lod', '--no-governor']);
  await page.keyboard.press('c');
  expect([await page.getByRole('checkbox').count(), await checked(page)]).toEqual([7, []]);
});

test('a GPU that falls behind costs detail, shadows and resolution, until the picture is still', async () => {
  const scene = script(`world.spawn({}, Mesh({ geometry: plane(6, 6) }));
    const post = world.spawn({ position: [0, 1, 0] }, Mesh({ geometry: box(1, 2, 1) }));
    engine.on('update', () => globalThis.restless && post.setPosition(Math.random(), 1, 0));
    globalThis.rest = () => { globalThis.restless = false; post.setPosition(0, 1, 0); };`);
  const page = await open(folderWith({ 'a.ts': scene }), ['a.ts'], { viewport: { width: 400, height: 300 } });
  const width = () => page.evaluate(() => viewer.session.canvas.width);
  const sharp = await pictureOf(page);
  await page.evaluate(() => {
    // However fast this machine is, its frames finish late, and the more pixels the later.
    const { graphics, canvas } = viewer.session;
    const finished = graphics.finished.bind(graphics);
    graphics.finished = () => finished().then(() => new Promise((done) => setTimeout(done, 50 + canvas.width / 2)));
    window.restless = true;
  });
  await expect.poll(width, PATIENT).toBe(200);
  await page.keyboard.press('i');
  const rows = ['Detail', 'Shadows', 'Resolution'].map((name) => row(page, `${name} in motion`));
  expect(await Promise.all(rows)).toEqual(['17%', '25%', '50%']);
  await page.keyboard.press('i');
  const shot = await page.evaluate(async () => {
    return (await createImageBitmap(await viewer.session.graphics.screenshot())).width;
  });
  expect(shot).toBe(400);
  await page.evaluate(() => rest());
  await expect.poll(async () => (await pictureOf(page)).difference(sharp, 0), PATIENT).toBe(0);
  const frames = () => page.evaluate(() => viewer.session.graphics.stats.frames);
  const before = await frames();
  await settle(page, 60);
  expect([await frames(), await width()]).toEqual([before, 400]);
});
