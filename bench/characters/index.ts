import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { chooseEngines, ENGINES, type EngineName, judge, withEngine } from '../harness/engines.ts';
import { type FrameTimes, FULL, TINY, timeFrames } from '../harness/frames.ts';
import { chroma, difference, halved, likeness, type Picture, shareDiffering } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';

const PAGES = 'bench/characters/engines';
const FOLDER = join(CACHE, 'characters');
const KNOWN: EngineName[] = ['cyclorama', 'cyclorama-webgpu', 'three'];
const SIZE = { width: 160, height: 90 };
/** Poses are compared between engines at full detail, and where a body is some pixels wide. */
const LARGE = { width: 960, height: 540 };
const PICTURED_FRAMES = [10, 35];
const LEAST_LIKENESS = 0.85;
const LEAST_PERCENT_ALIKE = 97;

interface EngineFigures extends FrameTimes {
  drawCalls: number;
  trianglesDrawn: number | null;
  /** To three.js's large pictures, and to the change between them: the lower. */
  likeness: number;
  /** The greatest share of pixels that visibly differ from the engine's own full-detail picture. */
  differing: number | null;
}

function picturesOf(engine: EngineName, size: typeof SIZE, settings: object, name: string): Promise<Picture[]> {
  return withEngine(PAGES, engine, [size.width, size.height, settings], async (bench) => {
    const pictures: Picture[] = [];
    for (const frame of PICTURED_FRAMES) pictures.push(await takePicture(bench, frame, size, join(FOLDER, name)));
    return pictures;
  });
}

function checkLikeness(pictures: Picture[], references: Picture[]): number {
  const change = ([first, second]: Picture[]) => difference(chroma(halved(second)), chroma(halved(first)));
  const [still, moving] = [
    likeness(chroma(pictures[1]), chroma(references[1])),
    likeness(change(pictures), change(references)),
  ];
  if (Math.min(still, moving) >= LEAST_LIKENESS) return Math.min(still, moving);
  throw new Error(
    `it drew another scene (likeness ${still.toFixed(2)}, in motion ${moving.toFixed(2)}): see ${FOLDER}`,
  );
}

export default async function run(options: BenchOptions): Promise<BenchResult> {
  const engines = chooseEngines(options.only ?? KNOWN).filter((name) => KNOWN.includes(name));
  const settings = options.tiny ? { columns: 5, rows: 3 } : { columns: 40, rows: 25 };
  const fullDetail = { ...settings, lod: false, occlusion: false };
  const phases = options.tiny ? TINY : FULL;
  await mkdir(FOLDER, { recursive: true });
  const references = await picturesOf('three', LARGE, settings, 'three-large');

  const results = new Map<EngineName, EngineFigures>();
  for (const engine of engines) {
    const ours = engine !== 'three';
    options.log(`characters: ${ENGINES[engine].label}`);
    const measured = await withEngine(PAGES, engine, [SIZE.width, SIZE.height, settings], async (bench) => {
      const times = await timeFrames(bench, phases);
      if (options.profile && ours)
        options.log(await profileFrames(bench, phases.timed, join(FOLDER, `${engine}.cpuprofile`)));
      const counts = await bench.page.evaluate(() => ({
        drawCalls: driver.drawCalls(),
        trianglesDrawn: driver.triangles(),
      }));
      return { ...times, ...counts };
    });
    const usual = ours ? await picturesOf(engine, SIZE, settings, engine) : [];
    const full = ours ? await picturesOf(engine, SIZE, fullDetail, `${engine}-full`) : [];
    results.set(engine, {
      ...measured,
      likeness: ours ? checkLikeness(await picturesOf(engine, LARGE, fullDetail, `${engine}-large`), references) : 1,
      differing: ours ? Math.max(...full.map((picture, i) => shareDiffering(picture, usual[i]))) : null,
    });
  }

  const differing = results.get('cyclorama')?.differing ?? null;
  const characters = settings.columns * settings.rows;
  return {
    figures: { characters, engines: Object.fromEntries(results) },
    table: [
      [
        `${characters} characters`,
        'CPU ms',
        'Workers ms',
        'Whole frame ms',
        'Draws',
        'Triangles',
        'Likeness',
        'Differing %',
      ],
      ...[...results].map(([name, figures]) => [
        ENGINES[name].label,
        figures.cpuMs.toFixed(2),
        figures.workerMs.toFixed(2),
        figures.wholeFrameMs.toFixed(0),
        String(figures.drawCalls),
        String(figures.trianglesDrawn),
        figures.likeness.toFixed(2),
        figures.differing === null ? '-' : (figures.differing * 100).toFixed(2),
      ]),
    ],
    targets: [
      judge(results, { label: 'CPU, against three.js', figure: 'cpuMs', peers: ['three'], needed: 10 }),
      judge(results, { label: 'Whole frame, against three.js', figure: 'wholeFrameMs', peers: ['three'], needed: 2 }),
      {
        label: 'Per cent of pixels like our own full-detail picture',
        ratio: differing === null ? null : 100 * (1 - differing),
        needed: LEAST_PERCENT_ALIKE,
      },
    ],
  };
}
