import { createReadStream, existsSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { type Backend, launchBrowser } from '../../src/cli/browser.ts';
import { keptBundle } from '../../src/cli/kept-bundle.ts';
import { PROJECT, SHARED } from './needs.ts';
import { Picture } from './pixels.ts';

export { type Backend, launchBrowser };
export const BACKENDS: Backend[] = ['webgl2', 'webgpu'];

export interface SiteOptions {
  /** Globals for the page: each name holds the exports of a module, given by its path from the project's root. */
  modules?: Record<string, string>;
  /** Folders to serve, by URL prefix. `../shared` is always at `/shared/`. */
  mounts?: Record<string, string>;
  /** False leaves out the cross-origin isolation headers, and so `SharedArrayBuffer`. */
  isolated?: boolean;
  /** The canvas's size in pixels; 160x120 by default. */
  width?: number;
  height?: number;
}

const DEFAULT_MODULES = { cyclorama: 'src/index.ts', cycloramaRender: 'src/render/index.ts' };
const TYPES: Record<string, string> = { js: 'text/javascript', wasm: 'application/wasm' };

/** Serves, on loopback, a page that holds one full-window canvas (the global `canvas`) and the bundled modules. */
export async function serveSite({ modules = DEFAULT_MODULES, mounts = {}, isolated = true }: SiteOptions = {}) {
  const names = Object.keys(modules);
  const { built, files } = await keptBundle(
    {
      entryPoints: Object.fromEntries(names.map((name) => [name, join(PROJECT, modules[name])])),
      alias: {
        cyclorama: join(PROJECT, 'src/index.ts'),
        'cyclorama/agents': join(PROJECT, 'src/agents/index.ts'),
        'cyclorama/cameras': join(PROJECT, 'src/cameras/index.ts'),
        'cyclorama/input': join(PROJECT, 'src/input/index.ts'),
        'cyclorama/physics': join(PROJECT, 'src/physics/index.ts'),
        'cyclorama/particles': join(PROJECT, 'src/particles/index.ts'),
        'cyclorama/audio': join(PROJECT, 'src/audio/index.ts'),
        'cyclorama/ui': join(PROJECT, 'src/ui/index.ts'),
        'cyclorama/display': join(PROJECT, 'src/display/index.ts'),
        'cyclorama/debug': join(PROJECT, 'src/debug/index.ts'),
        'cyclorama/devices': join(PROJECT, 'src/devices/index.ts'),
        'cyclorama/haptics': join(PROJECT, 'src/haptics/index.ts'),
        'cyclorama/behavior': join(PROJECT, 'src/behavior/index.ts'),
        'cyclorama/edit': join(PROJECT, 'src/edit/index.ts'),
        'cyclorama/present': join(PROJECT, 'src/present/index.ts'),
        'cyclorama/handles': join(PROJECT, 'src/handles/index.ts'),
        'cyclorama/nature': join(PROJECT, 'src/nature/index.ts'),
        'cyclorama/bake': join(PROJECT, 'src/bake/index.ts'),
        'cyclorama/movie': join(PROJECT, 'src/movie/index.ts'),
        'cyclorama/net': join(PROJECT, 'src/net/index.ts'),
        'cyclorama/pool': join(PROJECT, 'src/pool/index.ts'),
        'cyclorama/scripts': join(PROJECT, 'src/scripts/index.ts'),
        'cyclorama/render': join(PROJECT, 'src/render/index.ts'),
        'cyclorama/three': join(PROJECT, 'src/three.ts'),
      },
    },
    'tests',
  );
  const html = `<!doctype html><link rel="icon" href="data:,"><body style="margin:0">
    <canvas id="canvas" style="display:block;width:100vw;height:100vh"></canvas>
    <script>window.loaded = Promise.all(${JSON.stringify(names)}.map(async (n) => { window[n] = await import('/' + n + '.js'); }))</script>`;
  const folders = Object.entries({ '/shared/': SHARED, ...mounts });
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? '/', 'http://localhost').pathname);
    if (isolated) {
      response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
      response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    }
    if (path === '/') return response.setHeader('Content-Type', 'text/html').end(html);
    response.setHeader('Content-Type', TYPES[path.split('.').at(-1) ?? ''] ?? 'application/octet-stream');
    if (built.has(path)) return response.end(built.get(path));
    const mount = folders.find(([prefix]) => path.startsWith(prefix));
    const file = files.get(path) ?? (mount && join(mount[1], path.slice(mount[0].length)));
    if (!file || !existsSync(file) || !statSync(file).isFile()) return response.writeHead(404).end();
    createReadStream(file).pipe(response.setHeader('Content-Length', statSync(file).size));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export interface BrowserTest {
  browser: Browser;
  /** A fresh page for each test. It also has the globals `backend` and `gc`. */
  page: Page;
  url: string;
  /** The page's console errors and warnings during this test. */
  messages: string[];
  /** What the page shows now. */
  picture(): Promise<Picture>;
}

/** Call inside `describe`: one browser for the suite, one page a test. An uncaught error in the page fails the test. */
export function useBrowser(backend: Backend = 'webgl2', options: SiteOptions = {}): BrowserTest {
  const state = { picture: async () => new Picture(await state.page.screenshot()) } as BrowserTest;
  let site: Awaited<ReturnType<typeof serveSite>> | undefined;
  let uncaught: string[] = [];
  beforeAll(async () => {
    site = await serveSite(options);
    state.url = site.url;
    state.browser = await launchBrowser(backend, ['--js-flags=--expose-gc', '--enable-precise-memory-info']);
  });
  beforeEach(async () => {
    uncaught = [];
    state.messages = [];
    state.page = await state.browser.newPage({
      viewport: { width: options.width ?? 160, height: options.height ?? 120 },
    });
    state.page.setDefaultTimeout(90_000);
    state.page.on('pageerror', (error) => uncaught.push(error.stack ?? error.message));
    state.page.on('console', (message) => {
      if (message.type() === 'error' || message.type() === 'warning') state.messages.push(message.text());
    });
    await state.page.goto(state.url);
    await state.page.evaluate(`window.backend = '${backend}'; loaded`);
  });
  afterEach(async () => {
    await state.page?.close();
    expect(uncaught).toEqual([]);
  });
  afterAll(async () => {
    await state.browser?.close();
    site?.close();
  });
  return state;
}
