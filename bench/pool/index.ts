import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { workerFile } from '../harness/workers.ts';
import { create, type Kind } from './stores.ts';
import type { Outcome, Part } from './thread.ts';

const READERS = [1, 2, 4];
const RUNS = 5;

async function contest(file: string, parts: Omit<Part, 'signals'>[]): Promise<Outcome[]> {
  const signals = new Int32Array(new SharedArrayBuffer(8));
  signals[1] = parts.filter(({ role }) => role === 'read').length;
  const workers = parts.map((part) => {
    const transferList = 'port' in part.way ? [part.way.port] : [];
    return new Worker(file, { workerData: { ...part, signals }, transferList });
  });
  const answers = () => Promise.all(workers.map(async (worker) => (await once(worker, 'message'))[0]));
  await answers();
  const outcomes = answers();
  Atomics.store(signals, 0, 1);
  Atomics.notify(signals, 0);
  return outcomes.finally(() => Promise.all(workers.map((worker) => worker.terminate())));
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

export default async function run({ tiny, log }: BenchOptions): Promise<BenchResult> {
  const file = await workerFile('pool', 'thread');
  const [turns, reads, runs] = tiny ? [100, 10_000, 1] : [100_000, 10_000_000, RUNS];

  /** Microseconds for a value to reach the other thread: half of there and back. */
  const handOver = async (kind: Kind | 'postMessage'): Promise<number> => {
    const { port1, port2 } = new MessageChannel();
    const shared = kind === 'postMessage' ? null : { kind, handle: create(kind) };
    // The quicker ways get more turns, so that all run for about as long.
    const count = shared && !tiny ? 10 * turns : turns;
    const [ping] = await contest(file, [
      { role: 'ping', way: shared ?? { port: port1 }, count },
      { role: 'pong', way: shared ?? { port: port2 }, count },
    ]);
    return (1e6 * ping.seconds) / count / 2;
  };
  log('handing values over');
  const times = { pool: [] as number[], locked: [] as number[], postMessage: [] as number[] };
  for (let turn = 0; turn < runs; turn++)
    for (const kind of ['pool', 'locked', 'postMessage'] as const) times[kind].push(await handOver(kind));
  const microseconds = {
    pool: median(times.pool),
    locked: median(times.locked),
    postMessage: median(times.postMessage),
  };

  /** One writer, as fast as it can go, until each reader has read so often. */
  const race = async (kind: Kind, readers: number) => {
    const way = { kind, handle: create(kind) };
    const reading = Array.from({ length: readers }, () => ({ role: 'read', way, count: reads }) as const);
    const [writer, ...others] = await contest(file, [{ role: 'write', way, count: 0 }, ...reading]);
    const sum = (key: keyof Outcome): number => others.reduce((total, outcome) => total + outcome[key], 0);
    const [readRate, writeRate] = [sum('operations') / writer.seconds, writer.operations / writer.seconds];
    return { kind, readers, readRate, writeRate, torn: sum('torn'), seen: sum('seen') };
  };
  log('racing');
  const races = [await race('unguarded', 1)];
  for (const readers of READERS) for (const kind of ['pool', 'locked'] as const) races.push(await race(kind, readers));
  if (!tiny && races[0].torn === 0)
    throw new Error('even unguarded memory gave no torn read, so the check shows nothing');
  const torn = races.reduce((total, one) => total + (one.kind === 'pool' ? one.torn : 0), 0);

  const millions = (count: number): string => (count / 1e6).toFixed(2);
  return {
    figures: { microseconds, readsEach: reads, races },
    table: [
      ['', 'µs to hand over', 'M reads/s', 'M writes/s', 'M values seen', 'torn'],
      ...Object.entries(microseconds).map(([kind, time]) => [kind, time.toFixed(3), '', '', '', '']),
      ...races.map((one) => [
        `${one.kind}, ${one.readers} reading`,
        '',
        ...[one.readRate, one.writeRate, one.seen].map(millions),
        String(one.torn),
      ]),
    ],
    targets: [
      { label: 'postMessage over the pool', ratio: microseconds.postMessage / microseconds.pool, needed: 20 },
      { label: 'no torn read', ratio: Number(torn === 0), needed: 1 },
    ],
  };
}
