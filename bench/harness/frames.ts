import type { BenchPage } from './browser.ts';

/** In milliseconds a frame: medians, but for `workerMs`. */
export interface FrameTimes {
  /** The main thread's CPU time, less `idleMs`. */
  cpuMs: number;
  /** The CPU time of the page's other threads (workers, collector, compiler), less an idle frame's. A mean, as its clock ticks every 10 ms. */
  workerMs: number;
  wholeFrameMs: number;
  /** The main thread's CPU time in a frame that does nothing. */
  idleMs: number;
  frames: number;
}

/** A phase ends after `most` frames, or once it has both `least` frames and `seconds` behind it. */
export interface Phase {
  least: number;
  most: number;
  seconds: number;
  /** Frames 1 to this are repeated, and the phase ends only after a whole lap. */
  lap?: number;
}

/** V8 optimises code that runs once a frame only after some hundreds of frames. */
export const FULL = { warmUp: { least: 5, most: 600, seconds: 25 }, timed: { least: 11, most: 61, seconds: 25 } };
export const TINY = { warmUp: { least: 2, most: 2, seconds: 0 }, timed: { least: 3, most: 3, seconds: 0 } };

export async function repeat(phase: Phase, action: (frame: number) => Promise<unknown>): Promise<void> {
  const deadline = performance.now() + phase.seconds * 1000;
  const goesOn = (count: number) => count < phase.most && (count < phase.least || performance.now() < deadline);
  for (let count = 0; goesOn(count) || count % (phase.lap ?? 1) !== 0; count++) {
    await action((count % (phase.lap ?? Infinity)) + 1);
  }
}

export function drawFrame({ page }: BenchPage, frame: number | null): Promise<number> {
  return page.evaluate((frame) => driver.frame(frame), frame);
}

interface Sample {
  main: number;
  others: number;
  wall: number;
}

async function cpuClocks({ devtools }: BenchPage): Promise<{ main: number; all: number }> {
  const { metrics } = await devtools.send('Performance.getMetrics');
  const read = (name: string) => (metrics.find((metric) => metric.name === name)?.value ?? Number.NaN) * 1000;
  return { main: read('ThreadTime'), all: read('ProcessTime') };
}

async function sample(bench: BenchPage, frame: number | null): Promise<Sample> {
  const before = await cpuClocks(bench);
  const wall = await drawFrame(bench, frame);
  const after = await cpuClocks(bench);
  const main = after.main - before.main;
  return { main, others: after.all - before.all - main, wall };
}

function median(samples: Sample[], key: keyof Sample): number {
  return samples.map((sample) => sample[key]).sort((a, b) => a - b)[samples.length >> 1];
}

function mean(samples: Sample[], key: keyof Sample): number {
  return samples.reduce((sum, sample) => sum + sample[key], 0) / samples.length;
}

export async function timeFrames(bench: BenchPage, phases: { warmUp: Phase; timed: Phase }): Promise<FrameTimes> {
  await bench.devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await repeat(phases.warmUp, (frame) => drawFrame(bench, frame));
  const drawn: Sample[] = [];
  const idle: Sample[] = [];
  await repeat(phases.timed, async (frame) => drawn.push(await sample(bench, frame)));
  await repeat({ ...phases.timed, most: Math.min(phases.timed.most, FULL.timed.most) }, async () =>
    idle.push(await sample(bench, null)),
  );
  return {
    cpuMs: Math.max(0, median(drawn, 'main') - median(idle, 'main')),
    workerMs: Math.max(0, mean(drawn, 'others') - mean(idle, 'others')),
    wholeFrameMs: median(drawn, 'wall'),
    idleMs: median(idle, 'main'),
    frames: drawn.length,
  };
}
