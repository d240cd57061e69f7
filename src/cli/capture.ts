// The headless page in which `render` draws.
import type { Page } from 'playwright-core';
import { CycloramaError, messageOf } from '../core/errors.ts';
import type { DrawOptions } from '../viewer/stage/manifest.ts';
import type { SceneFlags } from './flags.ts';
import { showProgress } from './output.ts';
import { lendCache } from './page-cache.ts';
import type { Scene } from './scenes.ts';
import { listen, type Reply } from './server/http.ts';

export interface CaptureFlags extends SceneFlags, Required<Pick<DrawOptions, 'backend' | 'lod' | 'occlusion'>> {
  size?: [number, number];
  display?: string;
}

interface Subject {
  /** As the user wrote it. */
  name: string;
  scene: Scene;
  /** More for the page to fetch, by path. */
  extras?: ReadonlyMap<string, Reply>;
}

export const USUAL_SIZE: [number, number] = [1280, 720];

export async function onCapturePage<Result>(
  { name, scene, extras }: Subject,
  flags: CaptureFlags,
  use: (page: Page) => Promise<Result>,
): Promise<Result> {
  const { lod, occlusion, size: [width, height] = USUAL_SIZE } = flags;
  // WebGL2 is there on every machine, and much the faster in software.
  const backend = flags.backend === 'auto' ? 'webgl2' : flags.backend;
  // Slices of depth would make the order of blended meshes depend on which are culled.
  const features = { sortedDraws: Number.MAX_SAFE_INTEGER };
  // Nothing may depend on how fast this machine is.
  const draw: DrawOptions = { backend, lod, occlusion: occlusion && 'always', governor: false, features };
  // Most of a second, which a mistaken flag need not wait for.
  const { sceneRoutes } = await import('./server/scene-server.ts');
  const { launchBrowser } = await import('./browser.ts');
  const routes = await sceneRoutes('capture', [scene], flags, draw);
  const server = await listen(async (url, ...rest) => extras?.get(url.pathname) ?? routes(url, ...rest), 0);
  showProgress('Starting the browser');
  const browser = await launchBrowser(backend).catch((error) => {
    server.close();
    throw error;
  });
  try {
    const page = await browser.newPage({ viewport: { width, height } });
    await page.exposeFunction('showProgress', showProgress);
    await lendCache(page);
    await page.goto(server.url, { timeout: 0 });
    return await use(page);
  } catch (cause) {
    const problem = `the browser stopped while drawing it (${messageOf(cause).split('\n')[0]})`;
    const remedy = `Try ${flags.display === undefined ? 'a smaller --size' : 'smaller windows'}, or the other --backend.`;
    throw new CycloramaError('browser-failed', problem, { file: name, remedy, cause });
  } finally {
    await browser.close();
    server.close();
  }
}
