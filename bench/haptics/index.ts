import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { devices, openDevices } from '../../src/devices/index.ts';
import { Haptics, haptics, type LoopTiming, Stylus } from '../../src/haptics/index.ts';
import { createEngine, type Engine, type Geometry, geometry, Mesh, material, sphere } from '../../src/index.ts';
import { input } from '../../src/input/index.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { workerFile } from '../harness/workers.ts';
import { RADIUS, radiusAt, type Tally } from './scene.ts';

const BLOCK_MS = 200;

/** A ball with bumps and hollows, so that the proxy meets both kinds of edge. */
function organ(segments: number): Geometry {
  const { positions, indices } = sphere(1, { segments }).values;
  const moved = positions.map((value, at) => {
    const [x, y, z] = positions.subarray(at - (at % 3));
    return value * radiusAt(x, y, z);
  });
  return geometry({ positions: moved, indices });
}

async function frames(engine: Engine, seconds: number, between: () => void): Promise<void> {
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
    engine.step();
    between();
    await pause(16);
  }
}

function spin(): void {
  for (const end = performance.now() + BLOCK_MS; performance.now() < end; );
}

/** The real loop, in its worker, drives a stand-in Phantom over TCP. That strokes the mesh from a thread of its own. */
export default async function run({ tiny, log }: BenchOptions): Promise<BenchResult> {
  const [shape, seconds] = tiny ? [organ(60), 1] : [organ(1002), 20];
  const phantom = new Worker(await workerFile('haptics', 'phantom'));
  const ask = async <Answer>(question: string): Promise<Answer> => {
    phantom.postMessage(question);
    return (await once(phantom, 'message'))[0];
  };
  const sources = [{ vrpn: `127.0.0.1:${await ask<number>('port')}` }];
  const source = openDevices({ version: 1, sources, stylus: { device: 'Phantom0' } });
  const engine = await createEngine({ plugins: [input(), devices({ source }), haptics()] });
  const feel = { friction: 0.3, staticFriction: 0.5, damping: 1, texture: 1e-4 };
  engine.world.spawn({}, Mesh({ geometry: shape, material: material({ feel }) }));
  const [stylus, service] = [engine.world.spawn({}, Stylus({ show: false })), engine.get(Haptics)];

  log(`preparing ${shape.triangleCount} triangles`);
  const started = performance.now();
  let hasBegun = false;
  for (let state = service.state(stylus); !hasBegun || state?.preparing !== false; state = service.state(stylus)) {
    hasBegun ||= Boolean(state?.preparing || state?.touching || state?.gain === 1);
    await frames(engine, 0.001, () => {});
  }
  const readySeconds = (performance.now() - started) / 1000;
  // The hand goes in only once its path has brought a surface ahead of it.
  for (let waits = 0; !tiny && waits < 300 && !service.state(stylus)?.touching; waits++)
    await frames(engine, 0.1, () => {});
  await frames(engine, tiny ? 1 : 3, () => {});

  const measure = async (between: () => void): Promise<LoopTiming & Tally> => {
    await ask('tally');
    service.takeTiming(stylus);
    await frames(engine, seconds, between);
    return { ...(service.takeTiming(stylus) as LoopTiming), ...(await ask<Tally>('tally')) };
  };
  log('stroking');
  const free = await measure(() => {});
  log('stroking, with the main thread blocked');
  const blocked = await measure(spin);
  engine.dispose();
  await Promise.all([source.close(), phantom.terminate()]);
  for (const { pressed, error } of tiny ? [] : [free, blocked]) {
    if (pressed < 0.95 || error > RADIUS / 500)
      throw new Error(`the device was pressed for ${pressed} of the time, with planes ${error} m off the surface`);
  }

  const row = (name: string, run: LoopTiming & Tally) => [
    name,
    ...[run.median, run.percentile99, run.sent99].map((ms) => ms.toFixed(3)),
    ...[run.rate, run.planesASecond].map((rate) => rate.toFixed(0)),
    ...[run.gap99, run.longestGap].map((ms) => ms.toFixed(1)),
  ];
  return {
    figures: { triangles: shape.triangleCount, readySeconds, free, blocked },
    table: [
      ['', 'median ms', '99% ms', 'with sending', 'steps/s', 'planes/s', '99% of gaps', 'longest gap'],
      row('frames at 60 Hz', free),
      row(`main thread blocked for ${BLOCK_MS} ms at a time`, blocked),
    ],
    targets: [
      { label: '0.2 ms over the 99th percentile of a step', ratio: 0.2 / free.percentile99, needed: 1 },
      { label: 'the same while blocked', ratio: 0.2 / blocked.percentile99, needed: 1 },
      { label: 'steps a millisecond while blocked', ratio: blocked.rate / 1000, needed: 0.99 },
    ],
  };
}
