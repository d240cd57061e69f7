import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decode, encode } from 'fast-png';
import { type Backend, type BenchPage, withPage } from '../harness/browser.ts';
import { type FrameTimes, FULL, TINY, timeFrames } from '../harness/frames.ts';
import { measureHeap } from '../harness/heap.ts';
import { chroma, difference, holes, likeness, type Picture } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult, Target } from '../harness/types.ts';
import { referencePicture, shareInView } from './reference.ts';
import { BOXES_IN_GROUP, type BoxesSettings, describeBoxes, HEIGHT, WIDTH } from './scene.ts';

const ENGINES = {
  cyclorama: { label: 'Cyclorama, WebGL2', module: 'cyclorama', backend: 'webgl2' },
  'cyclorama-webgpu': { label: 'Cyclorama, WebGPU', module: 'cyclorama', backend: 'webgpu' },
  three: { label: 'three.js', module: 'three', backend: 'webgl2' },
  babylon: { label: 'Babylon.js', module: 'babylon', backend: 'webgl2' },
  playcanvas: { label: 'PlayCanvas', module: 'playcanvas', backend: 'webgl2' },
  lite: { label: 'Babylon Lite, WebGPU', module: 'lite', backend: 'webgpu' },
  batched: { label: 'BatchedMesh by hand', module: 'batched', backend: 'webgl2' },
} satisfies Record<string, { label: string; module: string; backend: Backend }>;

type EngineName = keyof typeof ENGINES;

interface EngineFigures extends FrameTimes {
  heapMb: number;
  webAssemblyMb: number;
  drawCalls: number;
  /** Of its picture to the reference. */
  likeness: number;
  /** Of the change between two of its frames to the reference's change. */
  motionLikeness: number;
}

/** Our WebGL2 figure must be `needed` times lower than the lowest of these peers'. */
export interface BoxesTarget {
  label: string;
  figure: 'cpuMs' | 'heapMb';
  peers: EngineName[];
  needed: number;
}

const PICTURED_FRAMES = [0, 60];
const LEAST_LIKENESS = 0.85;
const MOST_HOLES = 0.01;

function chooseEngines(only: string[] | null): EngineName[] {
  const known = Object.keys(ENGINES);
  const unknown = only?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`there is no engine "${unknown}"; choose from ${known.join(', ')}`);
  return (only ?? known) as EngineName[];
}

async function checkPictures({ page }: BenchPage, references: Picture[], pathStem: string) {
  const pictures: Picture[] = [];
  for (const frame of PICTURED_FRAMES) {
    const url = await page.evaluate((frame) => driver.picture(frame), frame);
    const png = Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
    await writeFile(`${pathStem}-${frame}.png`, png);
    const picture = decode(png);
    if (picture.width !== WIDTH || picture.height !== HEIGHT) {
      throw new Error(`it drew ${picture.width}x${picture.height} pixels, not ${WIDTH}x${HEIGHT}`);
    }
    pictures.push(picture);
  }
  const change = ([first, second]: Picture[]) => difference(chroma(second), chroma(first));
  const still = likeness(chroma(pictures[1]), chroma(references[1]));
  const motion = likeness(change(pictures), change(references));
  const missing = holes(pictures[1], references[1]);
  if (Math.min(still, motion) < LEAST_LIKENESS || missing > MOST_HOLES) {
    const scores = `likeness ${still.toFixed(2)}, in motion ${motion.toFixed(2)}, holes ${missing.toFixed(3)}`;
    throw new Error(`it drew another scene (${scores}): see ${pathStem}-*.png`);
  }
  return { likeness: still, motionLikeness: motion };
}

function judge(results: Map<EngineName, EngineFigures>, { label, figure, peers, needed }: BoxesTarget): Target {
  const of = (name: EngineName) => results.get(name)?.[figure] ?? Number.NaN;
  const ratio = Math.min(...peers.map(of)) / of('cyclorama');
  return { label, ratio: Number.isFinite(ratio) ? ratio : null, needed };
}

function tabulate(results: Map<EngineName, EngineFigures>, title: string): string[][] {
  return [
    [title, 'CPU ms', 'Workers ms', 'Whole frame ms', 'Heap MB', 'Draws', 'Likeness'],
    ...[...results].map(([name, figures]) => [
      ENGINES[name].label,
      figures.cpuMs.toFixed(2),
      figures.workerMs.toFixed(2),
      figures.wholeFrameMs.toFixed(0),
      figures.heapMb.toFixed(1),
      `${figures.drawCalls}`,
      Math.min(figures.likeness, figures.motionLikeness).toFixed(2),
    ]),
  ];
}

/** Runs each engine on one scene of boxes, one browser after the other. */
export async function compareOnBoxes(
  name: string,
  settings: BoxesSettings,
  targets: BoxesTarget[],
  options: BenchOptions,
): Promise<BenchResult> {
  const engines = chooseEngines(options.only);
  const phases = options.tiny ? TINY : FULL;
  const folder = join(CACHE, name);
  await mkdir(folder, { recursive: true });
  const scene = describeBoxes(settings);
  const references: Picture[] = [];
  for (const frame of PICTURED_FRAMES) {
    const picture = referencePicture(scene, frame);
    await writeFile(join(folder, `reference-${frame}.png`), encode(picture));
    references.push(picture);
  }

  const results = new Map<EngineName, EngineFigures>();
  for (const engine of engines) {
    const { label, module, backend } = ENGINES[engine];
    options.log(`${name}: ${label}`);
    const figures = await withPage(`bench/boxes/engines/${module}.ts`, backend, async (bench) => {
      const build = [WIDTH, HEIGHT, { ...settings, backend }] as const;
      await bench.page.evaluate((build) => driver.build(...build), build);
      const times = await timeFrames(bench, phases);
      if (options.profile && module === 'cyclorama') {
        options.log(await profileFrames(bench, phases.timed, join(folder, `${engine}.cpuprofile`)));
      }
      return {
        ...times,
        drawCalls: await bench.page.evaluate(() => driver.drawCalls()),
        ...(await checkPictures(bench, references, join(folder, engine))),
        ...(await measureHeap(bench.devtools)),
      };
    }).catch((error: Error) => {
      throw new Error(`${label}: ${error.message}`, { cause: error });
    });
    results.set(engine, figures);
  }

  const [boxes, inView] = [settings.groups * BOXES_IN_GROUP, shareInView(scene)];
  return {
    figures: { boxes, inView, engines: Object.fromEntries(results) },
    table: tabulate(results, `${boxes} boxes, ${Math.round(inView * 100)}% in view`),
    targets: targets.map((target) => judge(results, target)),
  };
}
