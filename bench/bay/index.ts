import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { withPage } from '../harness/browser.ts';
import { chooseEngines } from '../harness/engines.ts';
import { timeFrames } from '../harness/frames.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { timeOpenings } from './opening.ts';

const FOLDER = join(CACHE, 'bay');
const MOST = { cpuMs: 6, draws: 250, seconds: 15 };
const LEAST_COVERAGE = 0.9;

const FULL = {
  window: { width: 1280, height: 720 },
  visits: 2,
  size: { width: 320, height: 180 },
  quality: 'high',
  warmUp: 900,
  counted: 240,
  hours: 12,
  phases: { warmUp: { least: 2, most: 2, seconds: 0 }, timed: { least: 21, most: 41, seconds: 40 } },
};
const TINY: typeof FULL = {
  window: { width: 160, height: 90 },
  visits: 1,
  size: { width: 96, height: 54 },
  quality: 'low',
  warmUp: 0,
  counted: 1,
  hours: 1,
  phases: { warmUp: { least: 0, most: 0, seconds: 0 }, timed: { least: 1, most: 1, seconds: 0 } },
};

function timeStorm({ tiny, profile, log }: BenchOptions) {
  const { size, quality, warmUp, counted, hours, phases } = tiny ? TINY : FULL;
  return withPage('bench/bay/page.ts', 'webgl2', async (bench) => {
    const { page } = bench;
    await page.evaluate(([{ width, height }, settings]) => driver.build(width, height, settings), [
      size,
      { quality },
    ] as const);
    await page.evaluate((frames) => bay.warmUp(frames), warmUp);
    const times = await timeFrames(bench, phases);
    await takePicture(bench, 1, size, join(FOLDER, 'storm'));
    const trianglesDrawn = await page.evaluate(() => driver.triangles());
    if (profile) log(await profileFrames(bench, phases.timed, join(FOLDER, 'storm.cpuprofile')));
    await page.evaluate(() => bay.mute(true));
    const mutedCpuMs = (await timeFrames(bench, phases)).cpuMs;
    const draws = await page.evaluate((frames) => bay.mostDraws(frames), counted);
    log('bay: a day in every weather');
    return {
      ...times,
      mutedCpuMs,
      draws,
      trianglesDrawn,
      shaders: await page.evaluate((hours) => bay.sweep(hours), hours),
    };
  });
}

export default async function run(options: BenchOptions): Promise<BenchResult> {
  const chosen: string[] = chooseEngines(options.only, ['opening', 'storm']);
  const { window, visits } = options.tiny ? TINY : FULL;
  await mkdir(FOLDER, { recursive: true });
  options.log(`bay: ${chosen.join(', then ')}`);
  const [cold, warm] = chosen.includes('opening') ? await timeOpenings(visits, window, FOLDER) : [];
  const storm = chosen.includes('storm') ? await timeStorm(options) : null;

  const rows: [string, number | undefined, number][] = [
    ['First picture, s', cold?.firstPictureSeconds, 1],
    ['Its share of the final one, %', cold && 100 * cold.coverage, 1],
    ['Ready to walk, s', cold?.readySeconds, 1],
    ['First picture on a second visit, s', warm?.firstPictureSeconds, 1],
    ['Ready on a second visit, s', warm?.readySeconds, 1],
    ['In a storm: CPU, ms', storm?.cpuMs, 2],
    ['CPU with no draw passed on, ms', storm?.mutedCpuMs, 2],
    ['Whole frame, ms', storm?.wholeFrameMs, 0],
    ['Most draws', storm?.draws, 0],
    ['Shaders built up to `precompile`', storm?.shaders.before, 0],
    ['Built after it', storm?.shaders.after, 0],
  ];
  return {
    figures: { firstVisit: cold ?? null, secondVisit: warm ?? null, storm },
    table: [
      ['Cyclorama, WebGL2', ''],
      ...rows.map(([label, figure, digits]) => [label, figure?.toFixed(digits) ?? '-']),
    ],
    targets: [
      { label: `${MOST.cpuMs} ms, over a stormy frame's CPU`, ratio: storm && MOST.cpuMs / storm.cpuMs, needed: 1 },
      { label: `${MOST.draws}, over its most draws`, ratio: storm && MOST.draws / storm.draws, needed: 1 },
      {
        label: `${MOST.seconds} s, over the first picture's time`,
        ratio: cold ? MOST.seconds / cold.firstPictureSeconds : null,
        needed: 1,
      },
      { label: 'Its share of the final picture', ratio: cold?.coverage ?? null, needed: LEAST_COVERAGE },
      { label: 'Steps of progress shown before it', ratio: cold?.progress.length ?? null, needed: 2 },
      {
        label: 'Share of shaders that `precompile` has built',
        ratio: storm && storm.shaders.before / (storm.shaders.before + storm.shaders.after),
        needed: 1,
      },
    ],
  };
}
