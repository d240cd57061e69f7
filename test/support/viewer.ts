import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from './browser.ts';
import { startViewer } from './command.ts';
import { Picture } from './pixels.ts';

type State = 'empty' | 'asking' | 'loading' | 'ready' | 'failed';

export async function waitFor(page: Page, state: State): Promise<void> {
  await page.locator(`body[data-state=${state}], body[data-state=failed]`).waitFor({ state: 'attached' });
  if (state !== 'failed' && state !== 'asking') expect(await page.getByRole('alert').allTextContents()).toEqual([]);
}

/** One browser for the file. The function returned runs `cyclorama view` and opens its page. */
export function useViewer() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser('webgl2');
  });
  afterAll(() => browser?.close());
  return async (folder: string, args: string[], options: BrowserContextOptions = {}, state: State = 'ready') => {
    const url = await startViewer(folder, ...args, '--backend', 'webgl2');
    const page = await browser.newPage({ viewport: { width: 640, height: 400 }, ...options });
    const uncaught: string[] = [];
    page.on('pageerror', (error) => uncaught.push(error.stack ?? error.message));
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
    onTestFinished(async () => {
      await page.close();
      expect(uncaught).toEqual([]);
    });
    await page.goto(url);
    await waitFor(page, state);
    return page;
  };
}

/** Waits for some of the display's refreshes, and for whatever they drew. */
export function settle(page: Page, refreshes = 3): Promise<void> {
  return page.evaluate(async (count) => {
    for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
    await viewer.session?.graphics.finished();
  }, refreshes);
}

export async function pictureOf(page: Page): Promise<Picture> {
  await settle(page);
  return new Picture(await page.screenshot());
}

/** Drops real files or folders on the page, as the system's file manager does. */
export const drop = (page: Page, ...files: string[]): Promise<void> => dropAt(page, { x: 50, y: 150 }, ...files);

export async function dropAt(page: Page, at: { x: number; y: number }, ...files: string[]): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', {
      type,
      ...at,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}
