// A server, or all of its clients. The benchmark calls these functions by message.
import { writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { RATE } from '../../src/net/wire.ts';
import type { Crowd, Rates, RoomEngine } from './scene.ts';

const ENGINES = {
  cyclorama: () => import('./engines/cyclorama.ts'),
  colyseus: () => import('./engines/colyseus.ts'),
} satisfies Record<string, () => Promise<{ default: RoomEngine }>>;
export type EngineName = keyof typeof ENGINES;

/** Real clients do not send in unison, so they take turns in so many groups. */
const GROUPS = 10;

let crowd: Crowd | undefined;
let since = { now: 0, cpu: process.cpuUsage(), bytes: 0, counts: undefined as (() => Rates) | undefined };
const inspector = new Session();

function walk(walkers: Crowd, count: number, turn: number, start: number): void {
  const now = performance.now();
  for (let index = turn % GROUPS; index < count; index += GROUPS) walkers.step(index, now);
  const due = start + ((turn + 1) * 1000) / RATE / GROUPS;
  setTimeout(walk, due - performance.now(), walkers, count, turn + 1, due < now - 500 ? start + now - due : start);
}

export const calls = {
  host: async (engine: EngineName, folder: string) => (await ENGINES[engine]()).default.host(folder),

  async join(engine: EngineName, url: string, count: number) {
    crowd = await (await ENGINES[engine]()).default.join(url, count);
    walk(crowd, count, 0, performance.now());
  },

  async start() {
    since = { now: performance.now(), cpu: process.cpuUsage(), bytes: crowd?.bytes ?? 0, counts: crowd?.count() };
  },

  /** Each is for one second since `start`. `cpu` is of all threads, the system's part included. */
  async rates() {
    const [seconds, { user, system }] = [(performance.now() - since.now) / 1000, process.cpuUsage(since.cpu)];
    const { nearest = 0, least = 0 } = since.counts?.() ?? {};
    const bytes = (crowd?.bytes ?? 0) - since.bytes;
    return {
      cpu: (user + system) / 1e6 / seconds,
      bytes: bytes / seconds,
      nearest: nearest / seconds,
      least: least / seconds,
    };
  },

  async profile(file: string, seconds: number) {
    inspector.connect();
    await inspector.post('Profiler.enable');
    await inspector.post('Profiler.start');
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    const { profile } = await inspector.post('Profiler.stop');
    writeFileSync(file, JSON.stringify(profile));
    return profile;
  },
};

process.on('disconnect', () => process.exit(0));
process.on('message', async ([name, ...args]: [keyof typeof calls, ...unknown[]]) => {
  process.send?.({ result: await (calls[name] as (...given: unknown[]) => Promise<unknown>)(...args) });
});
