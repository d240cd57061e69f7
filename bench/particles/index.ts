import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Color } from 'three';
import { type Backend, withPage } from '../harness/browser.ts';
import { type FrameTimes, FULL, TINY, timeFrames } from '../harness/frames.ts';
import { chroma, halved, likeness, type Picture } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { FILLING_FRAMES } from './scene.ts';

const FOLDER = join(CACHE, 'particles');
const SIZE = { width: 160, height: 90 };
const LEAST_LIKENESS = 0.85;
/** Of the particles asked for, the share that each engine must have alive. */
const LEAST_ALIVE = 0.98;

const RUNS: Record<string, { label: string; module: string; backend?: Backend; gpu?: true; covering?: true }> = {
  cyclorama: { label: 'Cyclorama, WebGL2', module: 'cyclorama' },
  'cyclorama-webgpu': { label: 'Cyclorama, WebGPU', module: 'cyclorama', backend: 'webgpu' },
  'cyclorama-sorted': { label: 'Cyclorama, blended and sorted', module: 'cyclorama', covering: true },
  quarks: { label: 'three.quarks', module: 'quarks' },
  babylon: { label: 'Babylon.js, CPU', module: 'babylon' },
  'babylon-gpu': { label: 'Babylon.js, GPU', module: 'babylon', gpu: true },
};

interface Figures extends FrameTimes {
  alive: number;
  drawCalls: number;
  /** To the first picture of the run. */
  likeness: number;
}

/** We add light and then encode it. The peers add in the canvas, so their pixels hold what ours did before that. */
function linear(picture: Picture): Picture {
  return {
    ...picture,
    data: picture.data.map((value) => 255 * new Color(value / 255, 0, 0).convertSRGBToLinear().r + 0.5),
  };
}

function measure(name: string, count: number, options: BenchOptions) {
  const { module, backend = 'webgl2', gpu, covering } = RUNS[name];
  const phases = options.tiny ? TINY : FULL;
  return withPage(`bench/particles/engines/${module}.ts`, backend, async (bench) => {
    const build = [SIZE.width, SIZE.height, { count, backend, gpu, covering }] as const;
    await bench.page.evaluate((build) => driver.build(...build), build);
    await bench.page.evaluate((length) => Promise.all(Array.from({ length }, () => driver.frame(0))), FILLING_FRAMES);
    const times = await timeFrames(bench, phases);
    if (options.profile && module === 'cyclorama')
      options.log(await profileFrames(bench, phases.timed, join(FOLDER, `${name}.cpuprofile`)));
    const shown = await takePicture(bench, 0, SIZE, join(FOLDER, name));
    const picture = module === 'cyclorama' ? linear(shown) : shown;
    const counts = await bench.page.evaluate(() => ({
      drawCalls: driver.drawCalls(),
      alive: (driver.triangles() ?? 0) / 2,
    }));
    return { picture, ...times, ...counts };
  });
}

export default async function run(options: BenchOptions): Promise<BenchResult> {
  const count = options.tiny ? 3000 : 100_000;
  const results: Record<string, Figures> = {};
  let reference: Picture | undefined;
  await mkdir(FOLDER, { recursive: true });
  for (const name of options.only ?? Object.keys(RUNS)) {
    if (!RUNS[name]) throw new Error(`there is no engine "${name}"; choose from ${Object.keys(RUNS).join(', ')}`);
    options.log(`particles: ${RUNS[name].label}`);
    const { picture, ...figures } = await measure(name, count, options);
    reference ??= picture;
    const [its, first] = [picture, reference].map((one) => chroma(halved(halved(one))));
    results[name] = { ...figures, likeness: likeness(its, first) };
    if (figures.alive < count * LEAST_ALIVE)
      throw new Error(`${RUNS[name].label} had ${figures.alive} particles of ${count}`);
    if (results[name].likeness < LEAST_LIKENESS && !RUNS[name].covering)
      throw new Error(
        `${RUNS[name].label} drew another scene (likeness ${results[name].likeness.toFixed(2)}): see ${FOLDER}`,
      );
  }

  const ratio = (figure: keyof FrameTimes, peers: string[]): number | null =>
    Math.min(...peers.map((peer) => results[peer]?.[figure])) / results.cyclorama?.[figure] || null;
  return {
    figures: { particles: count, engines: results },
    table: [
      [`${count} particles`, 'CPU ms', 'Workers ms', 'Whole frame ms', 'Draws', 'Alive', 'Likeness'],
      ...Object.entries(results).map(([name, figures]) => [
        RUNS[name].label,
        figures.cpuMs.toFixed(2),
        figures.workerMs.toFixed(2),
        figures.wholeFrameMs.toFixed(0),
        String(figures.drawCalls),
        String(figures.alive),
        figures.likeness.toFixed(2),
      ]),
    ],
    targets: [
      {
        label: "CPU, against three.quarks and Babylon's CPU particles",
        ratio: ratio('cpuMs', ['quarks', 'babylon']),
        needed: 10,
      },
      {
        label: "Whole frame, against Babylon's GPU particles",
        ratio: ratio('wholeFrameMs', ['babylon-gpu']),
        needed: 1,
      },
    ],
  };
}
