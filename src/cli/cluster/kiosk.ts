// A browser that shows one window of a display, and nothing else.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Vec2 } from '../../core/math.ts';
import type { DisplayWindow } from '../../display/layout/types.ts';
import { findBrowser } from '../browser.ts';

export type Placed = Pick<DisplayWindow, 'name' | 'size' | 'position' | 'monitor' | 'fullscreen'>;

/** Places and sizes are in device pixels. */
const UNSCALED = '--force-device-scale-factor=1';
const UNATTENDED = [
  ...[
    '--no-first-run',
    '--no-default-browser-check',
    '--noerrdialogs',
    '--password-store=basic',
    '--use-mock-keychain',
  ],
  ...[
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-features=Translate',
  ],
  '--autoplay-policy=no-user-gesture-required',
  // A wall is drawn whether or not the system thinks that it can be seen.
  ...['--disable-backgrounding-occluded-windows', '--disable-renderer-backgrounding'],
  '--disable-background-timer-throttling',
  // Keeps the bar that warns of these flags off the wall.
  '--test-type',
];
/** In milliseconds, for a browser to end by itself. */
const PARTING = 3000;

/** The top left corner of each monitor: the primary one first, and then from left to right. */
export async function findMonitors(): Promise<Vec2[]> {
  const browser = await chromium
    .launch({
      executablePath: findBrowser(),
      headless: false,
      handleSIGINT: false,
      handleSIGTERM: false,
      args: [UNSCALED],
    })
    .catch((error) => {
      throw new CycloramaError('no-desktop', `the browser did not open (${messageOf(error).split('\n')[0]})`, {
        remedy: "Run this on the machine's own desktop.",
      });
    });
  try {
    const context = await browser.newContext({ viewport: null });
    const page = await context.newPage();
    // Only a secure page may ask. This one is answered in the browser, so nothing is requested.
    await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto('http://localhost/');
    const { targetInfo } = await (await context.newCDPSession(page)).send('Target.getTargetInfo');
    await (await browser.newBrowserCDPSession()).send('Browser.setPermission', {
      ...{ permission: { name: 'window-management' }, setting: 'granted' },
      browserContextId: targetInfo.browserContextId,
    });
    const screens = await page.evaluate<[number, number, number][]>(
      'getScreenDetails().then(({ screens }) => screens.map((one) => [one.isPrimary ? 0 : 1, one.left, one.top]))',
    );
    return screens.sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]).map(([, left, top]) => [left, top]);
  } finally {
    await browser.close();
  }
}

export function kioskArguments(leader: string, window: Placed, monitors: readonly Vec2[]): string[] {
  const { name, size, position, monitor, fullscreen } = window;
  const corner = monitor === null ? [0, 0] : monitors[monitor];
  if (!corner) {
    const problem = `the window "${name}" is for monitor ${monitor}, but this machine has ${monitors.length}, counted from 0`;
    throw new CycloramaError('no-monitor', problem, { remedy: 'Turn it on, or change the display file.' });
  }
  const url = new URL(leader);
  url.search = String(new URLSearchParams({ window: name, ...(!fullscreen && { fit: '' }) }));
  const place = corner.map((start, axis) => start + (position?.[axis] ?? 0));
  return [
    ...UNATTENDED,
    UNSCALED,
    // So that every wall has the graphics API that the leader's own windows have.
    ...(url.protocol === 'http:' ? [`--unsafely-treat-insecure-origin-as-secure=${url.origin}`] : []),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(position || monitor !== null ? [`--window-position=${place}`] : []),
    `--window-size=${size}`,
    ...(fullscreen ? ['--kiosk'] : []),
    `--app=${url}`,
  ];
}

/** Each is a process with a profile of its own, so that one that fails takes no other with it. */
export class Kiosk {
  /** Resolves, to the last line that it wrote, once it has ended and its profile is gone. */
  readonly ended: Promise<string>;
  readonly #process: ChildProcess;

  constructor(args: readonly string[], env: Record<string, string> = {}) {
    const program = findBrowser();
    const profile = mkdtempSync(join(tmpdir(), 'cyclorama-wall-'));
    const extra = process.env.CYCLORAMA_BROWSER_FLAGS?.split(' ').filter(Boolean) ?? [];
    let lastLine = '';
    this.#process = spawn(program, [`--user-data-dir=${profile}`, ...extra, ...args], {
      stdio: ['ignore', 'ignore', 'pipe'],
      env: { ...process.env, ...env },
    });
    this.#process.stderr?.on('data', (chunk) => {
      lastLine = String(chunk).trim().split('\n').at(-1) ?? '';
    });
    this.ended = new Promise<string>((resolve) => {
      const end = (): void => resolve(lastLine);
      this.#process.on('error', (error) => resolve(messageOf(error)));
      // Its helpers write to the profile until they too have gone.
      this.#process.on('close', end).on('exit', () => setTimeout(end, PARTING).unref());
    }).finally(() => rmSync(profile, { recursive: true, force: true, maxRetries: 10 }));
    this.ended.catch(() => {});
  }

  async close(): Promise<void> {
    const timer = setTimeout(() => this.#process.kill('SIGKILL'), PARTING);
    this.#process.kill();
    await this.ended.catch(() => {});
    clearTimeout(timer);
  }
}
