import { mkdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, writeFiles } from '../support/command.ts';
import { script, texturedPanel } from '../support/samples.ts';
import { drop, pictureOf, settle, useViewer, waitFor } from '../support/viewer.ts';

const view = useViewer();

const triangle = (name: string, size = 1) => `o ${name}\nv 0 0 0\nv ${size} 0 0\nv 0 ${size} 0\nf 1 2 3\n`;
const spawning = (name: string, imports = '') =>
  script(`engine.world.spawn({ name: ${name} }, Mesh({ geometry: box(1) }));`, imports);

async function shows(page, name: string, present = true): Promise<void> {
  const isShown = ([wanted, is]) =>
    document.body.dataset.state === 'ready' && Boolean(globalThis.viewer?.session?.engine.world.find(wanted)) === is;
  await page.waitForFunction(isShown, [name, present]);
}

async function poseOf(page) {
  await settle(page);
  return page.evaluate(() =>
    [...viewer.session.engine.observer.camera.worldMatrix].map((value) => Math.round(value * 1e5) + 0),
  );
}

async function orbit(page) {
  const start = await poseOf(page);
  await page.mouse.move(320, 200);
  await page.mouse.down();
  await page.mouse.move(380, 230, { steps: 2 });
  await page.mouse.up();
  const pose = await poseOf(page);
  expect(pose).not.toEqual(start);
  return pose;
}

test('a model that is replaced, rewritten, broken and deleted is followed, from the same view', async () => {
  const folder = folderWith({ 'a.obj': triangle('one') });
  const file = join(folder, 'a.obj');
  const page = await view(folder, ['a.obj']);
  const pose = await orbit(page);

  writeFiles(folder, { draft: triangle('two', 9) });
  renameSync(join(folder, 'draft'), file);
  await shows(page, 'two');
  expect(await poseOf(page)).toEqual(pose);

  // The same size and date, which no cache may take for the same file.
  const { atime, mtime } = statSync(file);
  writeFiles(folder, { 'a.obj': triangle('six', 9) });
  utimesSync(file, atime, mtime);
  await shows(page, 'six');

  writeFiles(folder, { 'a.obj': triangle('ten').replace('f 1 2 3\n', 'f 1 2') });
  await waitFor(page, 'failed');
  expect(await page.getByRole('alert').textContent()).toMatch(/a\.obj: line 5/);
  expect(await page.evaluate(() => viewer.session.engine.world.find('six').name)).toBe('six');
  rmSync(file);
  await page.getByRole('alert').getByText('a.obj: no such file. It opens again').waitFor();
  writeFiles(folder, { 'a.obj': triangle('ten') });
  await shows(page, 'ten');
  expect(await poseOf(page)).toEqual(pose);
});

test('a slow write is one reload, and a neighbour that the scene does not use is none', async () => {
  const folder = folderWith({ 'a.obj': triangle('old') });
  const page = await view(folder, ['a.obj']);
  writeFiles(folder, { 'a.blend': 'x', 'b.obj': triangle('b') });
  await page.waitForTimeout(1000);
  const text = triangle('new');
  // Nothing else runs in this process meanwhile, so the pauses stay short.
  for (let length = 0; length <= text.length; length++) {
    writeFiles(folder, { 'a.obj': text.slice(0, length) });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  await shows(page, 'new');
  expect(await page.evaluate(async () => (await (await fetch('/scene.json')).json()).revision.count)).toBe(1);
});

test('side files count: one that changes, one that is newly used, and one that comes late', async () => {
  const folder = folderWith(texturedPanel(''));
  const page = await view(folder, ['panel.obj']);
  const middle = async () => (await pictureOf(page)).at(320, 200);
  const [red, green] = await middle();
  expect(green).toBeGreaterThan(red + 50);
  writeFiles(folder, { 'panel.mtl': 'newmtl paint\nKd 1 0 0\nmap_Ks late.png\n' });
  await expect.poll(async () => (await middle())[0], { timeout: 60_000 }).toBeGreaterThan(red + 50);
  const warnings = () => page.evaluate(() => viewer.session.engine.reporter.reports.length);
  expect(await warnings()).toBe(1);
  renameSync(join(folder, 'Maps/Green One.png'), join(folder, 'late.png'));
  await expect.poll(warnings, { timeout: 60_000 }).toBe(0);
});

test('a folder gains and loses models, and may be made anew', async () => {
  const folder = folderWith({ 'site/a.obj': triangle('first') });
  const page = await view(folder, ['site']);
  writeFiles(folder, { 'site/hall/b.obj': triangle('second') });
  await shows(page, 'second');
  rmSync(join(folder, 'site'), { recursive: true });
  await page
    .getByRole('alert')
    .getByText(/site\/?: no such file/)
    .waitFor();
  mkdirSync(join(folder, 'site'));
  writeFiles(folder, { 'site/c.obj': triangle('third') });
  await shows(page, 'third');
  await shows(page, 'first', false);
});

test("a script's imports count, and it recovers from errors of both kinds with the view kept", async () => {
  const folder = folderWith({
    'main.ts': spawning('name', `import { name } from './name.ts';`),
    'name.ts': `export const name = 'first';`,
  });
  const page = await view(folder, ['main.ts']);
  const pose = await orbit(page);
  writeFiles(folder, { 'name.ts': `export const name = 'second';` });
  await shows(page, 'second');
  writeFiles(folder, { 'name.ts': `export { name } from './later.ts';` });
  await page.getByRole('alert').getByText('name.ts: line 1').waitFor();
  writeFiles(folder, { 'later.ts': `export const name = 'x'; throw new Error('too soon');` });
  await page.getByRole('alert').getByText('too soon').waitFor();
  writeFiles(folder, { 'later.ts': `export const name = 'third';` });
  await shows(page, 'third');
  expect(await poseOf(page)).toEqual(pose);
});

test('dropped files are not replaced by a change to the served scene', async () => {
  const folder = folderWith({ 'a.obj': triangle('served'), 'b.obj': triangle('dropped') });
  const page = await view(folder, ['a.obj']);
  await drop(page, join(folder, 'b.obj'));
  await shows(page, 'dropped');
  writeFiles(folder, { 'a.obj': triangle('changed') });
  await expect
    .poll(() => page.evaluate(async () => (await (await fetch('/scene.json')).json()).revision.count), {
      timeout: 30_000,
    })
    .toBe(1);
  await settle(page, 30);
  expect(await page.evaluate(() => [document.body.dataset.state, document.title])).toEqual([
    'ready',
    'b.obj – Cyclorama',
  ]);
});
