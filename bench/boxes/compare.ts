import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encode } from 'fast-png';
import type { BenchPage } from '../harness/browser.ts';
import { chooseEngines, ENGINES, type EngineName, judge, type PeerTarget, withEngine } from '../harness/engines.ts';
import { type FrameTimes, FULL, TINY, timeFrames } from '../harness/frames.ts';
import { measureHeap } from '../harness/heap.ts';
import { chroma, difference, holes, likeness, type Picture } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { referencePicture, shareInView } from './reference.ts';
import { BOXES_IN_GROUP, type BoxesSettings, describeBoxes, HEIGHT, WIDTH } from './scene.ts';

interface EngineFigures extends FrameTimes {
  heapMb: number;
  webAssemblyMb: number;
  drawCalls: number;
  /** Of its picture to the reference. */
  likeness: number;
  /** Of the change between two of its frames to the reference's change. */
  motionLikeness: number;
}

export type BoxesTarget = PeerTarget<'cpuMs' | 'heapMb'>;

const PICTURED_FRAMES = [0, 60];
const LEAST_LIKENESS = 0.85;
const MOST_HOLES = 0.01;

async function checkPictures(bench: BenchPage, references: Picture[], pathStem: string) {
  const pictures: Picture[] = [];
  for (const frame of PICTURED_FRAMES) pictures.push(await takePicture(bench, frame, references[0], pathStem));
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
    const { label, module } = ENGINES[engine];
    options.log(`${name}: ${label}`);
    const figures = await withEngine('bench/boxes/engines', engine, [WIDTH, HEIGHT, settings], async (bench) => {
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
