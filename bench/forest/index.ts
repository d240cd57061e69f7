import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { BenchPage } from '../harness/browser.ts';
import { chooseEngines, ENGINES, type EngineName, judge, withEngine } from '../harness/engines.ts';
import { timeFrames } from '../harness/frames.ts';
import { halved, likeness, type Picture, shareDiffering } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { FLIGHT_SIZE, flyOver } from './flight.ts';
import { HEIGHT, WIDTH } from './settings.ts';

const PAGES = 'bench/forest/engines';
const FOLDER = join(CACHE, 'forest');
const LEAST_LIKENESS = 0.7;
const MOST_PAGING_MS = 4;
/** Memory is level if it never rises by more than this over what it was after the first leg. */
const MOST_GROWTH = 1.05;

const FULL = {
  viewDistance: 800,
  metres: 20_000,
  /** Where along the flight whole frames are timed. */
  stations: [3000, 10_000, 17_000],
  phases: { warmUp: { least: 1, most: 60, seconds: 4 }, timed: { least: 3, most: 21, seconds: 6, lap: 3 } },
};
const TINY: typeof FULL = {
  viewDistance: 150,
  metres: 200,
  stations: [3000],
  phases: { warmUp: { least: 1, most: 1, seconds: 0 }, timed: { least: 1, most: 1, seconds: 0, lap: 1 } },
};

interface Station {
  cpuMs: number;
  wholeFrameMs: number;
  drawCalls: number;
  trianglesDrawn: number;
  picture: Picture;
  /** The share of pixels that visibly differ from full detail. */
  differing: number | null;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Green less red, at a quarter of the size and less its mean. It tells trees from the ground, however each engine lights them. */
function greenness(picture: Picture): Float64Array {
  const { width, height, channels, data } = halved(halved(picture));
  const values = Array.from(
    { length: width * height },
    (_, pixel) => data[pixel * channels + 1] - data[pixel * channels],
  );
  const middle = mean(values);
  return Float64Array.from(values, (value) => value - middle);
}

async function timeStation(
  bench: BenchPage,
  engine: EngineName,
  metres: number,
  options: BenchOptions,
): Promise<Station> {
  const { page } = bench;
  const { phases } = options.tiny ? TINY : FULL;
  const pictured = (name: string) =>
    takePicture(bench, 1, { width: WIDTH, height: HEIGHT }, join(FOLDER, `${name}-${metres}`));
  await page.evaluate((metres) => forest.goTo(metres), metres);
  const { cpuMs, wholeFrameMs } = await timeFrames(bench, phases);
  const picture = await pictured(engine);
  const counts = await page.evaluate(() => ({
    drawCalls: driver.drawCalls(),
    trianglesDrawn: driver.triangles() ?? 0,
  }));
  if (engine !== 'cyclorama') return { cpuMs, wholeFrameMs, ...counts, picture, differing: null };
  if (options.profile) options.log(await profileFrames(bench, phases.timed, join(FOLDER, `${engine}.cpuprofile`)));
  await page.evaluate(() => forest.useFullDetail?.(true));
  const differing = shareDiffering(picture, await pictured(`${engine}-full`));
  await page.evaluate(() => forest.useFullDetail?.(false));
  return { cpuMs, wholeFrameMs, ...counts, picture, differing };
}

export default async function run(options: BenchOptions): Promise<BenchResult> {
  const chosen: string[] = chooseEngines(options.only, ['cyclorama', 'cyclorama-webgpu', 'three', 'flight']);
  const { viewDistance, metres, stations } = options.tiny ? TINY : FULL;
  await mkdir(FOLDER, { recursive: true });

  const timed = new Map<EngineName, Station[]>();
  for (const engine of chosen.filter((name) => name !== 'flight') as EngineName[]) {
    options.log(`forest: ${ENGINES[engine].label}`);
    await withEngine(PAGES, engine, [WIDTH, HEIGHT, { viewDistance }], async (bench) => {
      timed.set(engine, []);
      for (const station of stations) timed.get(engine)?.push(await timeStation(bench, engine, station, options));
    });
  }
  const results = new Map(
    [...timed].map(([engine, all]) => {
      const meanOf = (figure: keyof Omit<Station, 'picture' | 'differing'>): number =>
        mean(all.map((one) => one[figure]));
      const peer = engine === 'three' ? undefined : timed.get('three');
      const alike =
        peer && Math.min(...all.map(({ picture }, at) => likeness(greenness(picture), greenness(peer[at].picture))));
      if (alike !== undefined && alike < LEAST_LIKENESS)
        throw new Error(
          `${ENGINES[engine].label} and three.js drew different scenes (likeness ${alike.toFixed(2)}): see ${FOLDER}`,
        );
      const figures = {
        cpuMs: meanOf('cpuMs'),
        wholeFrameMs: meanOf('wholeFrameMs'),
        drawCalls: meanOf('drawCalls'),
        trianglesDrawn: meanOf('trianglesDrawn'),
        likeness: alike ?? null,
        differing: engine === 'cyclorama' ? Math.max(...all.map(({ differing }) => differing ?? 0)) : null,
      };
      return [engine, figures];
    }),
  );

  const flight = chosen.includes('flight')
    ? await withEngine(PAGES, 'cyclorama', [FLIGHT_SIZE.width, FLIGHT_SIZE.height, { viewDistance }], async (bench) => {
        options.log('forest: the flight');
        const flown = await flyOver(bench, metres, join(FOLDER, 'flight'));
        return { ...flown, trees: options.tiny ? null : await bench.page.evaluate(() => forest.countTrees?.()) };
      })
    : null;
  const totals = flight?.memory.map(({ heapMb, gpuMb }) => heapMb + gpuMb) ?? [];
  const differing = results.get('cyclorama')?.differing ?? null;
  const row = (...cells: string[]): string[] => Array.from({ length: 7 }, (_, column) => cells[column] ?? '');
  const spreadRow = (label: string, spread: Record<string, number>): string[] =>
    row(label, ...Object.values(spread).map((ms) => ms.toFixed(2)));
  const memoryRow = (label: string, figure: 'heapMb' | 'gpuMb'): string[] => {
    const all = flight?.memory.map((one) => one[figure]) ?? [];
    return row(label, ...[all[0], all[all.length - 1], Math.max(...all)].map((megabytes) => megabytes.toFixed(1)));
  };
  return {
    figures: { engines: Object.fromEntries(results), flight },
    table: [
      row(`Within ${viewDistance} m`, 'CPU ms', 'Whole frame ms', 'Draws', 'Triangles', 'Likeness', 'Differing %'),
      ...[...results].map(([name, figures]) => [
        ENGINES[name].label,
        figures.cpuMs.toFixed(2),
        ...[figures.wholeFrameMs, figures.drawCalls, figures.trianglesDrawn].map((figure) => figure.toFixed(0)),
        figures.likeness?.toFixed(2) ?? '-',
        figures.differing === null ? '-' : (figures.differing * 100).toFixed(2),
      ]),
      ...(flight
        ? [
            row(`${flight.frames} frames over ${flight.trees ?? 'the'} trees`, 'Median', '99%', 'Worst'),
            spreadRow('Paging, ms', flight.pagingMs),
            spreadRow('All CPU, ms', flight.cpuMs),
            row('Memory', 'First leg', 'Last leg', 'Most'),
            memoryRow('Heap, MB', 'heapMb'),
            memoryRow('GPU, MB', 'gpuMb'),
          ]
        : []),
    ],
    targets: [
      judge(results, { label: 'Whole frame, against three.js', figure: 'wholeFrameMs', peers: ['three'], needed: 10 }),
      {
        label: `${MOST_PAGING_MS} ms, over the worst frame's paging`,
        ratio: flight && MOST_PAGING_MS / flight.pagingMs.worst,
        needed: 1,
      },
      {
        label: 'Memory after the first leg and 5% more, over the most',
        ratio: flight && (MOST_GROWTH * totals[0]) / Math.max(...totals),
        needed: 1,
      },
      {
        label: 'Per cent of pixels like our own full-detail picture',
        ratio: differing === null ? null : 100 * (1 - differing),
        needed: 97,
      },
    ],
  };
}
