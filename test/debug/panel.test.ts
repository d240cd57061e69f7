import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const PATIENT = { timeout: 60_000 };
const NAME = '<img src=x onerror=alert(1)>';

/** A plain page, whose small canvas shows a crate, and which counts the keys and clicks that reach it. */
async function start(page: Page): Promise<void> {
  await page.evaluate(async (name) => {
    await loaded;
    canvas.remove();
    const kit = harness.freshKit(await harness.openEngine({ backend: 'webgl2' }));
    const heard = [];
    const { engine, graphics, service } = kit;
    kit.panel({ unlit: true }, { name, scale: 1 });
    Object.assign(window, { heard, engine, graphics, service });
    addEventListener('keydown', ({ key, defaultPrevented }) => defaultPrevented || heard.push(key));
    document.querySelector('canvas').addEventListener('pointerdown', () => heard.push('press'));
    document.body.append(document.createElement('input'));
    engine.start();
  }, NAME);
}

describe('on a plain page', () => {
  const site = useBrowser('webgl2', { modules: { harness: 'test/debug/kit.ts' }, width: 1280, height: 720 });

  test('the keyboard opens it, works the console and closes it, and the history outlives the page', async () => {
    const { page } = site;
    const { keyboard } = page;
    const [panel, command] = [page.getByRole('tablist'), page.getByRole('textbox', { name: 'Command' })];
    await start(page);
    await page.locator('input').press('Backquote');
    expect([await page.locator('input').inputValue(), await panel.count()]).toEqual(['`', 0]);
    const readers = () => page.evaluate(() => engine.world.store.journal.cursors.length);
    const readersBefore = await readers();
    await keyboard.press('F8');
    await panel.waitFor();
    for (const key of ['End', 'Tab', 'Tab']) await keyboard.press(key);
    for (const start of ['set', '<', 'posi']) {
      await keyboard.type(start);
      await keyboard.press('Tab');
    }
    await keyboard.type('0.25 0 0');
    await keyboard.press('Enter');
    await page.getByText('position = [0.25, 0, 0]').waitFor();
    expect(await page.locator('img').count()).toBe(0);
    await keyboard.press('Backquote');
    await panel.waitFor({ state: 'detached' });
    expect(await page.evaluate(() => [heard, engine.stopwatch, document.activeElement.localName])).toEqual([
      ['`'],
      null,
      'input',
    ]);
    expect(await readers()).toBe(readersBefore);

    await page.reload();
    await start(page);
    await page.evaluate(() => service.open('console'));
    await keyboard.press('ArrowUp');
    expect(await command.inputValue()).toBe(`set "${NAME}" position 0.25 0 0`);
  });

  test('a tablet picks, switches and filters by touch, and no tab has a fault that axe can find', async () => {
    const page = await site.browser.newPage({ viewport: { width: 820, height: 1180 }, hasTouch: true });
    const tab = (name) => page.getByRole('tab', { name }).tap();
    await page.goto(site.url);
    await start(page);
    await page.evaluate(() => {
      engine.reporter.warn('rust', 'The <b>pump</b> is rusty', 'plant');
      for (let i = 0; i < 3; i++) engine.reporter.error(new Error('The valve is stuck'), 'plant');
      return service.open();
    });
    await page.getByRole('button', { name: 'Pick in the picture' }).tap();
    await page.touchscreen.tap(32, 32);
    await expect.poll(() => page.getByRole('textbox', { name: 'Name', exact: true }).inputValue(), PATIENT).toBe(NAME);
    await expect.poll(() => page.evaluate(() => graphics.passes), PATIENT).toContain('debug views');
    await page.getByRole('button', { name: 'Step' }).tap();
    await tab('Views');
    await page.getByText('Bounds').tap();
    await page.getByText('Redraw').tap();
    expect(await page.evaluate(() => [heard, engine.clock.paused, graphics.debug.bounds])).toEqual([[], true, true]);

    await tab('Log');
    const reports = () => page.getByRole('listitem').allTextContents();
    expect(await reports()).toEqual([expect.stringMatching(/stuck× 3$/), expect.stringContaining('<b>pump</b>')]);
    await page.getByRole('button', { name: '1 error' }).tap();
    expect(await reports()).toEqual([expect.stringContaining('pump')]);
    await page.getByRole('searchbox').fill('valve');
    expect(await reports()).toEqual([]);
    await page.getByRole('button', { name: '1 error' }).tap();
    expect(await reports()).toEqual([expect.stringContaining('stuck')]);
    await tab('Profile');
    await page.getByRole('cell', { name: 'scene' }).waitFor();

    await page.evaluate(AXE);
    for (const name of ['Scene', 'Routes', 'Profile', 'Views', 'Log', 'Console']) {
      await tab(name);
      const { violations, passes } = await page.evaluate(() => axe.run(document.body.lastElementChild));
      expect(violations.map(({ id, nodes }) => [name, id, nodes[0].html])).toEqual([]);
      expect(passes.map(({ id }) => id)).toEqual(expect.arrayContaining(['button-name', 'color-contrast']));
    }
    await page.getByRole('button', { name: 'view', exact: true }).tap();
    await page.getByRole('button', { name: 'bounds' }).tap();
    await page.getByRole('button', { name: 'Run' }).tap();
    await page.getByText('bounds: off').waitFor();
    await page.close();
  });
});
