// What the barrier adds to a frame on loopback, with the real leader and a browser process for each wall.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { findDriver } from '../../src/cli/browser.ts';
import { Kiosk, kioskArguments } from '../../src/cli/cluster/kiosk.ts';
import type { Leader } from '../../src/cli/cluster/leader.ts';
import { Cue, type Drawn } from '../../src/display/cluster/protocol.ts';
import { displayLayout } from '../../src/display/layout/check.ts';
import { bodyOf } from '../../src/net/wire.ts';
import { ROOT } from '../harness/paths.ts';

/** In milliseconds a frame. The first three are medians over rounds, in which the two ways take turns. */
export interface BarrierFigures {
  /** Each frame is sent when all walls have drawn the last. */
  withBarrier: number;
  /** The same frames are sent with no wait, and each wall draws and shows them as fast as it can. */
  without: number;
  /** Their difference. Where walls share cores, it includes the cores that stand idle until the last wall is done. */
  added: number;
  /** At the display's own pace: the median time from the last wall having drawn a frame to its being told to show it. */
  held: number;
}

const SIDE = 32;
const ROUNDS = 10;
const STEP = 1 / 60;
/** In milliseconds. */
const PATIENCE = 300_000;

/** The walls' page is bundled from the built package, so the leader has to be that too. */
const built = <Module>(path: string): Promise<Module> => import(pathToFileURL(join(ROOT, 'dist', path)).href);
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** From now until the last wall has drawn the last of the frames that `send` starts. */
async function timeFrames(leader: Leader, count: number, send: () => unknown): Promise<number> {
  const [hear, last] = [leader.hear, leader.number + count];
  let waiting = leader.layout.windows.length;
  const end = new Promise<number>((resolve, reject) => {
    setTimeout(reject, PATIENCE, new Error('A wall has stopped drawing.')).unref();
    leader.hear = (post, bytes) => {
      if (bytes[0] === Cue.Drawn && bodyOf<Drawn>(bytes).number === last && --waiting === 0) resolve(performance.now());
      hear.call(leader, post, bytes);
    };
  });
  const start = performance.now();
  for (let frame = 0; frame < count; frame++) await send();
  return ((await end.finally(() => Object.assign(leader, { hear }))) - start) / count;
}

/** Lets the leader run as it does for users. Of a frame's walls, the last to finish is the one that is held least. */
function timeHolds(leader: Leader, count: number): Promise<number> {
  const { hear, layout } = leader;
  const holds = new Map<number, number[]>();
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE, new Error('A wall has stopped drawing.')).unref();
    leader.hear = (post, bytes) => {
      hear.call(leader, post, bytes);
      if (bytes[0] !== Cue.Drawn) return;
      const { number, held = Number.NaN } = bodyOf<Drawn>(bytes);
      holds.set(number, [...(holds.get(number) ?? []), held]);
      if (holds.size <= count + 1) return;
      const whole = [...holds.values()].slice(1).filter(({ length }) => length === layout.windows.length);
      resolve(median(whole.map((times) => Math.min(...times))));
    };
    leader.run().catch(reject);
  });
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
  const kiosks: Kiosk[] = [];
  try {
    // As `cyclorama wall` opens them. A debugger would copy every message to this process.
    const { args, env } = await findDriver('webgl2');
    for (const window of leader.layout.windows)
      kiosks.push(new Kiosk(['--headless', ...args, ...kioskArguments(cluster.localUrl, window, [])], env));
    const deadline = performance.now() + PATIENCE;
    while (leader.roll.windows.some(({ state }) => state !== 'in step')) {
      if (performance.now() > deadline)
        throw new Error(`The walls did not come in step: ${JSON.stringify(leader.roll)}`);
      await leader.frame(STEP);
      await sleep(50);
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
    await timeFrames(leader, frames, held);
    const rounds: [number, number][] = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push([await timeFrames(leader, count, held), await timeFrames(leader, count, free)]);
    return {
      withBarrier: median(rounds.map(([one]) => one)),
      without: median(rounds.map(([, other]) => other)),
      added: median(rounds.map(([one, other]) => one - other)),
      held: await timeHolds(leader, frames),
    };
  } finally {
    cluster.close();
    await Promise.all(kiosks.map((kiosk) => kiosk.close()));
  }
}
