import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { cyclorama, folderWith, startViewer } from '../support/command.ts';
import { dropAt, waitFor } from '../support/viewer.ts';
import { handsOn } from './hands.ts';
import { block, crate, worldFile } from './scenes.ts';

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser('webgl2');
});
afterAll(() => browser?.close());

/** Its tabs share what the browser keeps. */
async function tabsOn(folder, ...args) {
  const url = await startViewer(folder, ...args, '--backend', 'webgl2');
  const context = await browser.newContext({ viewport: { width: 1024, height: 420 } });
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
  onTestFinished(() => context.close());
  return async (state = 'ready') => {
    const page = await context.newPage();
    await page.goto(url);
    await waitFor(page, state);
    return { page, ...handsOn(page) };
  };
}

const draftsIn = (page) =>
  page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const kept = await done(
      (await done(indexedDB.open('cyclorama'))).transaction('drafts').objectStore('drafts').getAll(),
    );
    return (await Promise.all(kept.map(({ world }) => world?.text()))).join();
  });

it('brings back unsaved work, dropped files too, after the tab is closed, and saves it beside the models', async () => {
  const folder = folderWith(block('hall/table', [2, 1, 1], '0.5 0.3 0.1'));
  const elsewhere = folderWith({
    ...block('stool', [0.5, 0.5, 0.5], '0 0 1'),
    ...block('peg', [0.1, 1, 0.1], '0 1 0'),
  });
  const tab = await tabsOn(folder, 'hall');
  const first = await tab();
  await first.edit();
  await dropAt(first.page, { x: 400, y: 300 }, join(elsewhere, 'stool.obj'), join(elsewhere, 'stool.mtl'));
  await first.row('stool').waitFor();
  await first.type('Position Y', '7');
  await first.type('Name', 'seat');
  await expect.poll(() => draftsIn(first.page), { timeout: 60_000 }).toContain('seat');
  await first.page.close();
  expect(readdirSync(join(folder, 'hall'))).toHaveLength(2);

  const { page, row, read, button, bench, look, type } = await tab('asking');
  await look('draft');
  await page.getByRole('button', { name: 'Bring it back' }).click();
  await row('seat').click();
  expect(await read(`node('seat').position[1]`)).toBe(7);
  await button('Save').click();
  await bench.getByRole('dialog').waitFor();
  await page.keyboard.type('../up\n');
  await bench.getByText('A name cannot start with a dot.').waitFor();
  await bench.getByRole('dialog').getByLabel('Name').fill('hall');
  await page.keyboard.press('Enter');
  await bench.getByText('Saved hall.world.json').waitFor();
  expect(await draftsIn(page)).toBe('');
  await type('Position Y', '8');
  await page.keyboard.press('Control+s');
  const saved = () => JSON.parse(readFileSync(join(folder, 'hall/hall.world.json'), 'utf8'));
  await expect.poll(() => saved().nodes.at(-1).position[1], { timeout: 60_000 }).toBe(8);
  expect(Object.keys(saved().files).sort()).toEqual([
    expect.stringMatching(/^files\/\w{12}\/stool\.obj$/),
    'table.obj',
  ]);
  expect(await button(/^Undo/).isEnabled()).toBe(true);
  await dropAt(page, { x: 400, y: 300 }, join(elsewhere, 'peg.obj'), join(elsewhere, 'peg.mtl'));
  await row('peg').waitFor();
  await page.keyboard.press('Control+s');
  await expect.poll(() => Object.keys(saved().files), { timeout: 60_000 }).toHaveLength(3);
  expect(
    readdirSync(join(folder, 'hall/files'), { recursive: true }).filter((name) => name.endsWith('.obj')),
  ).toHaveLength(2);
  const { stdout } = await cyclorama(folder, 'info hall --json');
  expect(JSON.parse(stdout)).toMatchObject({ triangles: 36, warnings: [] });
}, 300_000);

it("keeps each tab's unsaved work apart, and offers it only once that tab has gone", async () => {
  const tab = await tabsOn(folderWith({ 'a.world.json': worldFile(crate('one')) }), 'a.world.json');
  const tabs = [];
  for (const name of ['first', 'second']) {
    const { page, edit, row, field } = await tab();
    await edit();
    await row('one').click();
    // It is still being typed as the tab is about to close.
    await field('Name').fill(name);
    const mayClose = () => dispatchEvent(new Event('beforeunload', { cancelable: true }));
    expect(await page.evaluate(mayClose)).toBe(false);
    await expect.poll(() => draftsIn(page), { timeout: 60_000 }).toContain(name);
    tabs.push(page);
  }
  for (const page of tabs) await page.close();
  const { page, row } = await tab('asking');
  await page.getByRole('button', { name: 'Discard it' }).click();
  await expect.poll(() => draftsIn(page), { timeout: 60_000 }).not.toContain('second');
  await page.getByRole('button', { name: 'Bring it back' }).click();
  await row('first').waitFor();
}, 300_000);

it('asks before it writes over a file that has changed on disk, and keeps the edits meanwhile', async () => {
  const folder = folderWith({ 'a.world.json': worldFile(crate('one')) });
  const path = join(folder, 'a.world.json');
  const { page, edit, row, type, bench, button, look } = await (await tabsOn(folder, 'a.world.json'))();
  await edit();
  writeFileSync(path, worldFile(crate('two')));
  await row('two').click();
  await type('Name', 'mine');
  const theirs = worldFile(crate('theirs'));
  writeFileSync(path, theirs);
  await button('Open them again').waitFor();
  await button('Save').click();
  await bench.getByRole('dialog', { name: 'a.world.json has changed on disk' }).waitFor();
  await look('conflict');
  await page.keyboard.press('Escape');
  expect(readFileSync(path, 'utf8')).toBe(theirs);
  await button('Save').click();
  await button('Use another name').click();
  await bench.getByRole('dialog', { name: 'Save the world' }).waitFor();
  await page.keyboard.type('b\n');
  await bench.getByText('Saved b.world.json').waitFor();
  expect([readFileSync(path, 'utf8'), existsSync(join(folder, 'files'))]).toEqual([theirs, false]);
  expect(JSON.parse(readFileSync(join(folder, 'b.world.json'), 'utf8')).nodes).toMatchObject([{ name: 'mine' }]);

  // As if the command had been started again at this port, for another folder.
  await page.route('**/scene.json', (route) => route.fulfill({ json: { home: { folder: '/files/0/elsewhere/' } } }));
  await type('Name', 'mine too');
  await button('Save').click();
  await bench.getByText('now serves another folder').waitFor();
  expect(readFileSync(join(folder, 'b.world.json'), 'utf8')).not.toContain('mine too');
  await page.unroute('**/scene.json');

  await page.keyboard.press('Control+Shift+s');
  await bench.getByRole('dialog').waitFor();
  await page.keyboard.type('a\n');
  await button('Replace it').click();
  await bench.getByText('Saved a.world.json').waitFor();
  expect(readFileSync(path, 'utf8')).toContain('mine');
}, 300_000);
