import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { dropAt, settle, useViewer, waitFor } from '../support/viewer.ts';
import { handsOn } from './hands.ts';
import { block } from './scenes.ts';

const open = useViewer();

it('lets a new user build a world from a folder of models, save it, and find it all again', async () => {
  const elsewhere = folderWith({
    ...block('kit/bell', [0.4, 0.4, 0.4], '0.8 0.1 0.1'),
    ...block('kit/crate', [1, 1, 1], '0.7 0.5 0.2'),
    ...block('kit/door', [1, 2, 0.1], '0.2 0.4 0.7'),
  });
  const folder = folderWith();
  const page = await open(folder, [], { viewport: { width: 1280, height: 720 } }, 'empty');
  const { bench, button, row, read, look, type, drag, middle, grip, clickAt, faults } = handsOn(page);
  const { keyboard } = page;
  const heightOfCrate = () => read(`node('crate').worldPosition[1]`);

  await look('welcome');
  await page.getByRole('button', { name: 'Build a world' }).click();
  await button('Done').waitFor();
  await look('empty');
  await dropAt(page, { x: 600, y: 400 }, join(elsewhere, 'kit'));
  await row('kit').waitFor();
  await look('dropped');

  // Arranging
  await row('kit').click({ button: 'right' });
  await look('actions');
  await bench.getByRole('option', { name: 'Stand side by side' }).click();
  await button('Look at the selection').click();
  await button('Add').click();
  await look('add');
  await keyboard.type('floor\n');
  await page.keyboard.press('Escape');
  await clickAt(await read(`node('crate').worldPosition.with(1, 0.5)`));
  expect(await bench.getByRole('treeitem', { selected: true }).allInnerTexts()).toEqual(['crate']);
  await button('Snap').click();
  const tip = await grip('move Y');
  await drag(tip, { x: tip.x, y: tip.y - 150 }, () => look('move'));
  const lifted = await heightOfCrate();
  expect(lifted).toBeGreaterThan(0.5);
  expect(lifted % 0.25).toBe(0);

  // Physics
  await button('Add a component').click();
  await look('components');
  await keyboard.type('falls\n');
  await look('body');
  await button('Play').click();
  await expect.poll(heightOfCrate, { timeout: 60_000 }).toBeLessThan(0.03);
  await button('Reset').click();
  expect(await heightOfCrate()).toBe(lifted);

  // Wiring
  const port = (name, label) =>
    bench.getByRole('group', { name, exact: true }).getByRole('button', { name: label, exact: true });
  await bench.getByRole('tab', { name: 'Behaviour' }).click();
  for (const [name, behaviour] of [
    ['bell', 'Is clicked'],
    ['door', 'Swings open'],
  ]) {
    await row(name).click();
    await port(name, 'Add behaviour').click();
    await bench.getByRole('option', { name: behaviour }).click();
  }
  await settle(page);
  await drag(await middle(port('bell', 'Is clicked')), await middle(port('door', 'Open or close')));
  await look('wired');
  expect(await faults()).toEqual([]);
  const bell = await read(`node('bell').worldPosition.with(1, 0.2)`);
  const turnOfDoor = () => read(`2 * Math.acos(node('door').rotation[3])`);
  const ring = async () => {
    await clickAt(bell);
    await expect.poll(turnOfDoor, { timeout: 60_000 }).toBeCloseTo(Math.PI / 2);
  };
  await button('Play').click();
  await bench.getByText('Playing.').waitFor();
  await ring();
  await look('playing');
  await button('Reset').click();
  expect(await turnOfDoor()).toBe(0);

  // Slides
  await bench.getByRole('tab', { name: 'Slides' }).click();
  await button('New slide').click();
  await row('crate').click();
  await keyboard.press('h');
  await drag({ x: 300, y: 150 }, { x: 380, y: 170 });
  await button('New slide').click();
  await row('crate').click();
  await keyboard.press('h');
  await row('door').click();
  await keyboard.press('f');
  await button('New slide').click();
  await bench.getByLabel('Caption').nth(1).fill('Without the <crate>');
  await keyboard.press('Enter');
  await type('Name', 'front door');
  await look('slides');
  expect(await faults()).toEqual([]);

  await keyboard.press('Control+s');
  await bench.getByRole('dialog').waitFor();
  await keyboard.type('lesson');
  await look('save');
  await keyboard.press('Enter');
  await bench.getByText('Saved lesson.world.json').waitFor();
  expect(readdirSync(folder).sort()).toEqual(['files', 'lesson.world.json']);

  // It all comes back, in the page and to the command
  await page.reload();
  await waitFor(page, 'ready');
  await expect.poll(heightOfCrate, { timeout: 60_000 }).toBeLessThan(0.03);
  await clickAt(bell);
  await expect
    .poll(() => read(`2 * Math.acos(node('front door').rotation[3])`), { timeout: 60_000 })
    .toBeCloseTo(Math.PI / 2);
  await keyboard.press('l');
  await page.getByText('1 of 3').waitFor();
  expect(await read(`node('crate').shown`)).toBe(true);
  await keyboard.press('ArrowRight');
  await page.getByText('2 of 3').waitFor();
  await page.getByText('Without the <crate>').waitFor({ state: 'attached' });
  expect(await read(`node('crate').shown`)).toBe(false);
  await look('presenting');
  await keyboard.press('y');
  await button('Done').waitFor();
  expect(await heightOfCrate()).toBe(lifted);
  await bench.getByRole('searchbox').fill('door');
  await expect.poll(() => bench.getByRole('treeitem').allInnerTexts()).toContain('front door\nkit');
  await look('reopened');
  const { stdout } = await cyclorama(folder, 'info lesson.world.json --json --time 3 --node crate');
  expect(JSON.parse(stdout)).toMatchObject({ triangles: 48, warnings: [] });
  expect(JSON.parse(stdout).node.position[1]).toBeCloseTo(0, 1);
}, 400_000);
