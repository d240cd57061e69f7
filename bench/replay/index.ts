import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { box, createEngine, Mesh, Random } from '../../src/index.ts';
import { checkpoint, Replay, Rewind, record, rewinding, stateHash } from '../../src/replay/index.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { BODIES, drill, PEOPLE, RATE, SCENERY } from './drill.ts';

const LIMIT_MS = 1000;

function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function summary(times: number[]): { median: number; worst: number } {
  const sorted = times.toSorted((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], worst: sorted[sorted.length - 1] };
}

/** In a process of its own: reads the file, checks it, builds its world and seeks. */
export async function cold(file: string, time: number): Promise<void> {
  const engine = await createEngine({ cache: false });
  const start = performance.now();
  await engine.load(file);
  const open = performance.now() - start;
  const seek = timed(() => engine.get(Replay).seek(time));
  console.log(JSON.stringify({ open, seek, hash: stateHash(engine) }));
}

/** Returns the live hash at some moments, and the recorder's milliseconds for each second of the run. */
async function film(file: string, seconds: number, samples: number) {
  const [engine, random] = [await drill(), new Random('moments')];
  const frames = seconds * RATE;
  const due = new Set([frames, ...Array.from({ length: samples - 1 }, () => random.int(1, frames))]);
  const recording = record(engine, { write: (bytes) => appendFileSync(file, bytes) });
  const hashes: [time: number, hash: string][] = [];
  let spent = 0;
  engine.on('late', () => (spent -= performance.now()), { order: 3.9e9 });
  engine.on('late', () => (spent += performance.now()), { order: 4.1e9 });
  for (let frame = 1; frame <= frames; frame++) {
    engine.step(1 / RATE);
    if (due.has(frame)) hashes.splice(random.int(0, hashes.length), 0, [recording.duration, stateHash(engine)]);
  }
  recording.stop();
  engine.dispose();
  return { hashes, cost: spent / seconds };
}

async function checkpoints(count: number) {
  const engine = await createEngine({ plugins: [rewinding({ share: 1 })] });
  const cube = Mesh({ geometry: box() });
  const nodes = Array.from({ length: count }, () => engine.world.spawn({}, cube));
  const whole = timed(() => checkpoint(engine));
  const turn = (): void => {
    for (const node of nodes.slice(0, 100)) node.rotateY(0.1);
    engine.step(0.5);
  };
  const next = summary(Array.from({ length: 121 }, () => timed(turn))).median;
  const megabytes = engine.get(Rewind).bytes / 1e6;
  const back = timed(() => engine.get(Rewind).back(5));
  return { whole, next, megabytes, back, start: timed(() => record(engine)) };
}

/** Records 30 minutes of 13 people, and seeks in them. Each seek must give the live run's hash. */
export default async function replay({ tiny, log }: BenchOptions): Promise<BenchResult> {
  const [seconds, samples, processes, nodes] = tiny ? [15, 4, 1, 1000] : [1800, 60, 7, 100_000];
  const folder = mkdtempSync(join(tmpdir(), 'cyclorama-bench-'));
  const file = join(folder, 'drill.run');
  const check = (found: string, [time, hash]: [number, string]): void => {
    if (found !== hash) throw new Error(`the replay differs from the live run at ${time} s`);
  };
  try {
    log('recording');
    const { hashes, cost } = await film(file, seconds, samples);
    log('seeking');
    const colds = hashes.slice(0, processes).map((sample) => {
      const script = `(await import(${JSON.stringify(import.meta.url)})).cold(${JSON.stringify(file)}, ${sample[0]})`;
      const found = JSON.parse(String(execFileSync(process.execPath, ['--input-type=module', '-e', script])));
      check(found.hash, sample);
      return found as { open: number; seek: number };
    });
    const engine = await createEngine({ cache: false });
    await engine.load(file);
    const player = engine.get(Replay);
    const seeks = hashes.map((sample) => {
      const ms = timed(() => player.seek(sample[0]));
      check(stateHash(engine), sample);
      return ms;
    });
    const playing = (speed: number): number[] => {
      player.seek(seconds / 2);
      Object.assign(player, { speed, paused: false });
      return Array.from({ length: tiny ? 30 : 1200 }, () => timed(() => engine.step(1 / 60)));
    };
    const times = {
      'open and seek, in a new process': summary(colds.map(({ open, seek }) => open + seek)),
      'of that, the seek': summary(colds.map(({ seek }) => seek)),
      'a later seek': summary(seeks),
      'a frame, forwards': summary(playing(1)),
      'a frame, backwards': summary(playing(-1)),
    };
    const [megabytes, rewind] = [statSync(file).size / 1e6, await checkpoints(nodes)];
    const worst = Math.max(times['open and seek, in a new process'].worst, times['a later seek'].worst);
    const one = (label: string, value: number): string[] => [label, value.toFixed(1), ''];
    return {
      figures: { seconds, ...times, megabytes, recordingMsPerSecond: cost, rewind },
      table: [
        [`${seconds} s of ${PEOPLE} people, ${BODIES} bodies, ${SCENERY} other nodes`, 'median', 'worst'],
        ...Object.entries(times).map(([label, { median, worst }]) => [
          `${label}, ms`,
          median.toFixed(1),
          worst.toFixed(1),
        ]),
        one('the file, MB', megabytes),
        one('recording, ms a second', cost),
        one(`a checkpoint of ${nodes} nodes, ms`, rewind.whole),
        one('the next, with 100 moving, ms', rewind.next),
        one('a minute of them, MB', rewind.megabytes),
        one('going back 5 s, ms', rewind.back),
        one('starting to record them, ms', rewind.start),
      ],
      targets: [
        { label: '1 s over the worst seek, with a cold open before it or not', ratio: LIMIT_MS / worst, needed: 1 },
      ],
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
