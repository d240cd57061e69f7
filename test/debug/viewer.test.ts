import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { CUBE } from '../support/samples.ts';
import { drop, useViewer } from '../support/viewer.ts';

const open = useViewer();

test('the viewer fetches the debugger on first use, makes room for it, and keeps it open for the next scene', async () => {
  const folder = folderWith({ 'a.obj': CUBE, 'b.obj': CUBE });
  const page = await open(folder, ['a.obj'], { viewport: { width: 700, height: 320 } });
  const panel = page.getByRole('tablist', { name: 'Debugger' });
  const width = () => page.evaluate(() => viewer.session.canvas.clientWidth);
  const fetched = () => page.evaluate(() => performance.getEntriesByType('resource').length);
  expect(await page.evaluate(() => viewer.session.engine.plugins)).not.toContain('debug');
  const before = await fetched();
  await page.keyboard.press('Backquote');
  await panel.waitFor();
  expect([await width(), (await fetched()) > before]).toEqual([260, true]);
  await page.keyboard.press('F8');
  await panel.waitFor({ state: 'detached' });
  expect(await width()).toBe(700);

  await page.getByRole('button', { name: 'Debugger' }).click();
  await page.getByRole('treeitem', { name: /^a/ }).first().waitFor();
  await drop(page, join(folder, 'b.obj'));
  await page.getByRole('treeitem', { name: /^b/ }).first().waitFor();
  expect(await panel.count()).toBe(1);
});
