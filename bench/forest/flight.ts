// The long flight: what paging costs each frame, and whether memory stays level.
import type { Browser } from 'playwright-core';
import type { BenchPage } from '../harness/browser.ts';
import { measureHeap } from '../harness/heap.ts';
import { shareDiffering } from '../harness/likeness.ts';
import { takePicture } from '../harness/pictures.ts';
import { Stamp } from './settings.ts';

/** Pages do not depend on the size of the picture, and a software rasteriser can clear a small one in time. */
export const FLIGHT_SIZE = { width: 96, height: 54 };
/** In metres a frame: 300 m/s at 60 Hz. */
const STRIDE = 5;
const LEGS = 10;
/** Of a picture taken in flight, against one that has waited for its pages. */
const MOST_MISSING = 0.02;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  /** The thread's own clock and time, in microseconds. */
  tts: number;
  tdur?: number;
  args: { data?: { message?: string } };
}

interface FrameCost {
  cpuMs: number;
  pagingMs: number;
}

/** A frame's paging includes the workers' messages that came since the one before. */
function costsIn(trace: readonly TraceEvent[]): FrameCost[] {
  const stampOf = ({ name, args }: TraceEvent): string | undefined =>
    name === 'TimeStamp' ? args.data?.message : undefined;
  const main = trace.find((event) => stampOf(event) === Stamp.Frame);
  const costs: FrameCost[] = [];
  let [began, paging, depth] = [0, 0, 0];
  for (const event of trace
    .filter(({ pid, tid }) => pid === main?.pid && tid === main.tid)
    .sort((a, b) => a.ts - b.ts)) {
    const stamp = stampOf(event);
    if (event.name === 'HandlePostMessage') paging += event.tdur ?? 0;
    if (stamp === Stamp.Paging && depth++ === 0) paging -= event.tts;
    if (stamp === Stamp.Paged && --depth === 0) paging += event.tts;
    if (stamp === Stamp.Frame) began = event.tts;
    if (stamp !== Stamp.Drawn) continue;
    costs.push({ cpuMs: (event.tts - began) / 1000, pagingMs: paging / 1000 });
    paging = 0;
  }
  return costs;
}

function spread(values: number[]): { median: number; p99: number; worst: number } {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))];
  return { median: at(0.5), p99: at(0.99), worst: at(1) };
}

export async function flyOver(bench: BenchPage, metres: number, pathStem: string) {
  const { page, devtools } = bench;
  const browser = page.context().browser() as Browser;
  const fly = (from: number, to: number) => page.evaluate((leg) => forest.fly?.(...leg), [from, to, STRIDE] as const);
  // The first leg is flown twice, so that code is compiled by the time that it counts.
  await fly(0, metres / LEGS);
  await page.evaluate(() => forest.goTo(0));
  const [costs, memory]: [FrameCost[], { heapMb: number; gpuMb: number }[]] = [[], []];
  for (let leg = 0; leg < LEGS; leg++) {
    await browser.startTracing(page, { categories: ['devtools.timeline'] });
    await fly((leg * metres) / LEGS, ((leg + 1) * metres) / LEGS);
    if (leg === LEGS - 1) await checkKeptUp(bench, metres, pathStem);
    costs.push(...costsIn(JSON.parse(String(await browser.stopTracing())).traceEvents));
    const gpuMb = ((await page.evaluate(() => forest.gpuBytes?.())) ?? Number.NaN) / 1e6;
    memory.push({ heapMb: (await measureHeap(devtools)).heapMb, gpuMb });
  }
  if (costs.length !== metres / STRIDE) throw new Error(`the trace holds ${costs.length} of ${metres / STRIDE} frames`);
  return {
    frames: costs.length,
    cpuMs: spread(costs.map(({ cpuMs }) => cpuMs)),
    pagingMs: spread(costs.map(({ pagingMs }) => pagingMs)),
    memory,
  };
}

/** Paging would be cheap if it fell behind. */
async function checkKeptUp(bench: BenchPage, metres: number, pathStem: string): Promise<void> {
  const inFlight = await takePicture(bench, 0, FLIGHT_SIZE, `${pathStem}-flying`);
  await bench.page.evaluate((metres) => forest.goTo(metres), metres);
  const missing = shareDiffering(inFlight, await takePicture(bench, 0, FLIGHT_SIZE, `${pathStem}-rested`));
  if (missing > MOST_MISSING)
    throw new Error(`pages fell behind: ${(100 * missing).toFixed(1)}% of pixels were not yet right`);
}
