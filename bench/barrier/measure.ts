// What the barrier adds to a frame on loopback, with the real leader and a browser process for each wall.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser } from '../../src/cli/browser.ts';
import type { Leader } from '../../src/cli/cluster/leader.ts';
import { displayLayout } from '../../src/display/layout/check.ts';
import { ROOT } from '../harness/paths.ts';

/** In milliseconds a frame. Each is the median over rounds, in which the two ways take turns. */
export interface BarrierFigures {
  /** Each frame is sent when all walls have drawn the last. */
  withBarrier: number;
  /** The same frames are sent with no wait, and each wall draws and shows them as fast as it can. */
  without: number;
  added: number;
}

const SIDE = 32;
const ROUNDS = 10;
const STEP = 1 / 60;

/** The walls' page is bundled from the built package, so the leader has to be that too. */
const built = <Module>(path: string): Promise<Module> => import(pathToFileURL(join(ROOT, 'dist', path)).href);
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
const now = (): number => performance.timeOrigin + performance.now();

/** From now until the last wall has shown the last of the frames that `send` starts. */
async function timeFrames(leader: Leader, pages: Page[], count: number, send: () => unknown): Promise<number> {
  const watch = `globalThis.end = new Promise((resolve) => {
    wall.onShow = (number) => number === ${leader.number + count} && resolve(performance.timeOrigin + performance.now());
  }), 0`;
  await Promise.all(pages.map((page) => page.evaluate(watch)));
  const start = now();
  for (let frame = 0; frame < count; frame++) await send();
  const ends = await Promise.all(pages.map((page) => page.evaluate<number>('end')));
  return (Math.max(...ends) - start) / count;
}

export async function measureBarrier({ walls = 3, frames = 300 } = {}): Promise<BarrierFigures> {
  const { startCluster } = await built<typeof import('../../src/cli/cluster/start.ts')>('cli/cluster/start.js');
  const windows = Array.from({ length: walls }, (_, index) => ({
    name: `wall ${index}`,
    size: [SIDE, SIDE] as const,
    projection: { type: 'frustum' as const, yawDegrees: (360 * index) / walls },
  }));
  const scene = { title: 'barrier', kind: 'script', path: join(ROOT, 'bench/barrier/scene.ts'), root: ROOT } as const;
  const cluster = await startCluster([scene], displayLayout({ windows }), {
    ...{ port: 0, cache: false, backend: 'webgl2', governor: false, barrierTimeout: 15_000 },
    onProblem: console.error,
  });
  const { leader } = cluster;
  const browsers: Browser[] = [];
  try {
    const pages: Page[] = [];
    for (const { name } of windows) {
      const browser = await launchBrowser('webgl2');
      browsers.push(browser);
      const page = await browser.newPage({ viewport: { width: SIDE, height: SIDE } });
      await page.goto(`${cluster.localUrl}?${new URLSearchParams({ window: name })}`);
      pages.push(page);
    }
    for (
      const deadline = now() + 300_000;
      leader.roll.windows.some(({ state }) => state !== 'in step');
      await sleep(50)
    ) {
      if (now() > deadline) throw new Error(`The walls did not come in step: ${JSON.stringify(leader.roll)}`);
      await leader.frame(STEP);
    }
    const held = (): unknown => leader.frame(STEP);
    const free = (): void => {
      const { bytes, posts } = leader.advance(STEP);
      for (const post of posts) {
        post.send(bytes);
        post.show();
      }
    };
    const count = Math.ceil(frames / ROUNDS);
    await timeFrames(leader, pages, frames, held);
    const rounds: [number, number][] = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push([await timeFrames(leader, pages, count, held), await timeFrames(leader, pages, count, free)]);
    return {
      withBarrier: median(rounds.map(([one]) => one)),
      without: median(rounds.map(([, other]) => other)),
      added: median(rounds.map(([one, other]) => one - other)),
    };
  } finally {
    cluster.close();
    await Promise.all(browsers.map((browser) => browser.close()));
  }
}
