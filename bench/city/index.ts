import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encode } from 'fast-png';
import type { BenchPage } from '../harness/browser.ts';
import { chooseEngines, ENGINES, type EngineName, judge, type PeerTarget, withEngine } from '../harness/engines.ts';
import { type FrameTimes, FULL, TINY, timeFrames } from '../harness/frames.ts';
import { chroma, holes, likeness, type Picture, shareDiffering } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { type Reference, referenceOf } from './reference.ts';
import { describeCity, HEIGHT, SWING, WIDTH, walk } from './scene.ts';

const THE_THREE: EngineName[] = ['three', 'babylon', 'playcanvas'];
const TARGETS: PeerTarget<'cpuMs' | 'wholeFrameMs'>[] = [
  {
    label: 'Whole frame, against the best of three.js, Babylon.js and PlayCanvas',
    figure: 'wholeFrameMs',
    peers: THE_THREE,
    needed: 15,
  },
  { label: 'CPU, against the best of those three', figure: 'cpuMs', peers: THE_THREE, needed: 10 },
  { label: 'CPU, against Babylon Lite', figure: 'cpuMs', peers: ['lite'], needed: 1.5 },
];

/** Every engine is timed on whole laps of the same frames, for about as long, so that a brief slow spell sways none. */
const PHASES = { warmUp: FULL.warmUp, timed: { least: SWING, most: 21 * SWING, seconds: 25, lap: SWING } };
const PAGES = 'bench/city/engines';
const FOLDER = join(CACHE, 'city');
const LEAST_LIKENESS = 0.85;
const MOST_HOLES = 0.01;
const LEAST_PERCENT_ALIKE = 97;

interface EngineFigures extends FrameTimes {
  /** Means over the pictured frames. */
  drawCalls: number;
  trianglesDrawn: number | null;
  /** The lowest, over the pictured frames, of the whole picture's and the props' likeness to the reference. */
  likeness: number;
  /** The greatest share of pixels that visibly differ from the engine's own full-detail picture. */
  differing: number | null;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

async function takePictures(bench: BenchPage, frames: number[], name: string) {
  const taken: { picture: Picture; drawCalls: number; triangles: number | null }[] = [];
  for (const frame of frames) {
    const picture = await takePicture(bench, frame, { width: WIDTH, height: HEIGHT }, join(FOLDER, name));
    taken.push({
      picture,
      ...(await bench.page.evaluate(() => ({ drawCalls: driver.drawCalls(), triangles: driver.triangles() }))),
    });
  }
  return taken;
}

/** The buildings fill the picture, so the props' pixels are also compared by themselves. */
function checkLikeness(picture: Picture, reference: Reference): number {
  const hues = [chroma(picture), chroma(reference.picture)] as const;
  const onProps = (values: Float64Array) => values.filter((_, index) => reference.props[index >> 1]);
  const [whole, props] = [likeness(...hues), likeness(onProps(hues[0]), onProps(hues[1]))];
  const missing = holes(picture, reference.picture);
  if (Math.min(whole, props) >= LEAST_LIKENESS && missing <= MOST_HOLES) return Math.min(whole, props);
  const scores = `likeness ${whole.toFixed(2)}, on the props ${props.toFixed(2)}, holes ${missing.toFixed(3)}`;
  throw new Error(`it drew another scene (${scores}): see ${FOLDER}`);
}

export default async function run(options: BenchOptions): Promise<BenchResult> {
  const engines = chooseEngines(options.only);
  const settings = { side: options.tiny ? 4 : 30 };
  const phases = options.tiny ? TINY : PHASES;
  const frames = options.tiny ? [SWING] : [1, (SWING + 1) / 2, SWING];
  const scene = describeCity(settings);
  const references = frames.map((frame) => referenceOf(scene, walk(settings, frame)));
  await mkdir(FOLDER, { recursive: true });
  for (const [index, { picture }] of references.entries()) {
    await writeFile(join(FOLDER, `reference-${frames[index]}.png`), encode(picture));
  }

  const results = new Map<EngineName, EngineFigures>();
  for (const engine of engines) {
    const ours = ENGINES[engine].module === 'cyclorama';
    options.log(`city: ${ENGINES[engine].label}`);
    const { taken, ...measured } = await withEngine(PAGES, engine, [WIDTH, HEIGHT, settings], async (bench) => {
      const times = await timeFrames(bench, phases);
      if (options.profile && ours)
        options.log(await profileFrames(bench, phases.timed, join(FOLDER, `${engine}.cpuprofile`)));
      const taken = await takePictures(bench, frames, engine);
      return {
        ...times,
        taken,
        likeness: Math.min(...taken.map(({ picture }, index) => checkLikeness(picture, references[index]))),
      };
    });
    const full = ours
      ? await withEngine(PAGES, engine, [WIDTH, HEIGHT, { ...settings, lod: false, occlusion: false }], (bench) =>
          takePictures(bench, frames, `${engine}-full`),
        )
      : null;
    results.set(engine, {
      ...measured,
      drawCalls: mean(taken.map(({ drawCalls }) => drawCalls)),
      trianglesDrawn: taken[0].triangles === null ? null : mean(taken.map(({ triangles }) => triangles ?? 0)),
      differing: full && Math.max(...full.map(({ picture }, index) => shareDiffering(picture, taken[index].picture))),
    });
  }

  const trianglesInView = mean(references.map((reference) => reference.trianglesInView));
  const trianglesVisible = mean(references.map((reference) => reference.trianglesVisible));
  const differing = results.get('cyclorama')?.differing ?? null;
  const title = `${Math.round(trianglesInView)} triangles in view, ${Math.round(trianglesVisible)} visible`;
  return {
    figures: { meshes: scene.things.length, trianglesInView, trianglesVisible, engines: Object.fromEntries(results) },
    table: [
      [
        title,
        'CPU ms',
        'Workers ms',
        'Whole frame ms',
        'Draws',
        'Triangles',
        'Drawn / visible',
        'Likeness',
        'Differing %',
      ],
      ...[...results].map(([name, figures]) => [
        ENGINES[name].label,
        figures.cpuMs.toFixed(2),
        figures.workerMs.toFixed(2),
        figures.wholeFrameMs.toFixed(0),
        figures.drawCalls.toFixed(0),
        figures.trianglesDrawn?.toFixed(0) ?? '-',
        figures.trianglesDrawn === null ? '-' : (figures.trianglesDrawn / trianglesVisible).toFixed(2),
        figures.likeness.toFixed(2),
        figures.differing === null ? '-' : (figures.differing * 100).toFixed(2),
      ]),
    ],
    targets: [
      ...TARGETS.map((target) => judge(results, target)),
      {
        label: 'Per cent of pixels like our own full-detail picture',
        ratio: differing === null ? null : 100 * (1 - differing),
        needed: LEAST_PERCENT_ALIKE,
      },
    ],
  };
}
