import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as wait } from 'node:timers/promises';
import { build } from 'esbuild';
import { RATE } from '../../src/net/wire.ts';
import { CACHE, ROOT } from '../harness/paths.ts';
import { formatTable } from '../harness/report.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import type { calls, EngineName } from './process.ts';
import { NEIGHBOURS } from './scene.ts';

type Calls = typeof calls;

const FOLDER = join(CACHE, 'rooms');
const FAR_RATE = 4;
/** A pose that crosses a tick's edge is overtaken by the next, and a count over some seconds can be one short. */
const HELD = 0.95;
const [WARM_UP, WINDOW, WINDOWS] = [5, 8, 3];

function startProcess() {
  const child = fork(join(FOLDER, 'process.mjs'), { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  const exited = once(child, 'exit');
  return {
    async call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>) {
      child.send([name, ...args]);
      const [answer] = await Promise.race([once(child, 'message'), exited.then(() => [])]);
      if (!answer) throw new Error(`a process ended during "${name}"`);
      return answer.result as Awaited<ReturnType<Calls[Name]>>;
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

/** A table of the functions with most time of their own. */
function hottest({ nodes, samples = [] }: Awaited<ReturnType<Calls['profile']>>): string {
  const hits = new Map<string, number>();
  for (const { callFrame, hitCount = 0 } of nodes) {
    const label = `${callFrame.functionName || '(anonymous)'}  ${callFrame.url.split('/').slice(-2).join('/')}`;
    hits.set(label, (hits.get(label) ?? 0) + hitCount);
  }
  const rows = [...hits].sort((a, b) => b[1] - a[1]).slice(0, 25);
  return formatTable([
    ['Function', '% of the time'],
    ...rows.map(([label, count]) => [label, ((100 * count) / samples.length).toFixed(1)]),
  ]);
}

async function measure(engine: EngineName, count: number, { tiny, profile, log }: BenchOptions) {
  log(`${engine}, ${count} clients`);
  const folder = mkdtempSync(join(tmpdir(), 'cyclorama-bench-'));
  const [server, clients] = [startProcess(), startProcess()];
  try {
    await clients.call('join', engine, await server.call('host', engine, folder), count);
    await wait(tiny ? 500 : WARM_UP * 1000);
    const windows: Record<'cpu' | 'clientsCpu' | 'kilobytes' | 'nearest' | 'least', number>[] = [];
    while (windows.length < (tiny ? 1 : WINDOWS)) {
      await Promise.all([server.call('start'), clients.call('start')]);
      await wait(tiny ? 1500 : WINDOW * 1000);
      const [{ cpu }, { bytes, nearest, least, cpu: clientsCpu }] = await Promise.all([
        server.call('rates'),
        clients.call('rates'),
      ]);
      if (least === 0) throw new Error(`${engine}: a client heard nothing of another`);
      windows.push({ cpu, clientsCpu, kilobytes: bytes / count / 1000, nearest, least });
    }
    if (profile && engine === 'cyclorama')
      log(hottest(await server.call('profile', join(CACHE, `rooms-${count}.cpuprofile`), 5)));
    const median = (key: keyof (typeof windows)[number]): number =>
      windows.map((window) => window[key]).sort((a, b) => a - b)[windows.length >> 1];
    return {
      cpu: median('cpu'),
      clientsCpu: median('clientsCpu'),
      kilobytes: median('kilobytes'),
      nearest: median('nearest'),
      least: median('least'),
    };
  } finally {
    await clients.stop();
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** One room on loopback, in which everyone moves a head and two hands 20 times a second. */
export default async function rooms(options: BenchOptions): Promise<BenchResult> {
  const { tiny, only } = options;
  const [compared, most] = tiny ? [25, 36] : [300, 500];
  execFileSync(process.execPath, [join(ROOT, 'scripts/build.mjs')], { stdio: 'inherit' });
  await build({
    entryPoints: [join(ROOT, 'bench/rooms/process.ts')],
    outdir: FOLDER,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
  });
  const run = (engine: EngineName, count: number) =>
    !only || only.includes(engine) ? measure(engine, count, options) : undefined;
  const [ours, theirs, full] = [
    await run('cyclorama', compared),
    await run('colyseus', compared),
    await run('cyclorama', most),
  ];
  const figures = { [`cyclorama, ${compared}`]: ours, [`colyseus, ${compared}`]: theirs, [`cyclorama, ${most}`]: full };
  const against = (key: 'cpu' | 'kilobytes'): number | null => (ours && theirs ? theirs[key] / ours[key] : null);
  const rates = (count: number, one: typeof ours) => [
    {
      label: `${count} clients: the nearest ${NEIGHBOURS}, of ${RATE} Hz`,
      ratio: one ? one.nearest / RATE : null,
      needed: HELD,
    },
    {
      label: `${count} clients: the least heard, of ${FAR_RATE} Hz`,
      ratio: one ? one.least / FAR_RATE : null,
      needed: HELD,
    },
  ];
  const rows = Object.entries(figures).flatMap(([label, one]) =>
    one
      ? [
          [
            label,
            ...[100 * one.cpu, one.kilobytes, one.nearest, one.least, 100 * one.clientsCpu].map((value) =>
              value.toFixed(1),
            ),
          ],
        ]
      : [],
  );
  return {
    figures,
    table: [
      ['Engine, clients', 'Server, % of a core', 'kB/s a client', 'Nearest, Hz', 'Least, Hz', 'Clients, % of a core'],
      ...rows,
    ],
    targets: [
      { label: `${compared} clients: bytes, against Colyseus`, ratio: against('kilobytes'), needed: 10 },
      { label: `${compared} clients: server CPU, against Colyseus`, ratio: against('cpu'), needed: 1 },
      ...rates(compared, ours),
      { label: `${most} clients: one core, against the server's CPU`, ratio: full ? 1 / full.cpu : null, needed: 1 },
      ...rates(most, full),
    ],
  };
}
