import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type BarrierFigures, measureBarrier } from '../barrier/measure.ts';
import { HEIGHT, SWING, WIDTH } from '../city/scene.ts';
import type { BenchPage } from '../harness/browser.ts';
import { chooseEngines, ENGINES, type EngineName, judge, withEngine } from '../harness/engines.ts';
import { type FrameTimes, FULL, TINY, timeFrames } from '../harness/frames.ts';
import { chroma, holes, likeness, type Picture, shareDiffering } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { VIEWS, WALLS } from './room.ts';

const PHASES = { warmUp: FULL.warmUp, timed: { least: SWING, most: 21 * SWING, seconds: 25, lap: SWING } };
const PAGES = 'bench/walls/engines';
const FOLDER = join(CACHE, 'walls');
const MOST_VIEWS_OF_CPU = 6;
const MOST_BARRIER_MS = 2;
const LEAST_LIKENESS = 0.85;
const MOST_HOLES = 0.01;
const LEAST_PERCENT_ALIKE = 97;
const BARRIER_ROWS: Record<keyof BarrierFigures, string> = {
  withBarrier: 'Walls flat out, with the barrier',
  without: 'Walls flat out, without it',
  added: 'The barrier adds',
  held: 'It holds the last wall for',
};

interface EngineFigures extends FrameTimes {
  /** Of the pictured frame. */
  drawCalls: number;
  trianglesDrawn: number | null;
  /** The CPU of the city's one view, for our own engine. */
  oneViewCpuMs: number | null;
}

function viewIn({ width: whole, height, channels, data }: Picture, index: number): Picture {
  const width = whole / VIEWS;
  const row = width * channels;
  const part = new Uint8Array(row * height).map(
    (_, at) => data[(Math.floor(at / row) * VIEWS + index) * row + (at % row)],
  );
  return { width, height, channels, data: part };
}

/** The lowest likeness of any wall's view to three.js's. The street is grey, so the floor is only checked for holes. */
function checkLikeness(ours: Picture, theirs: Picture): number {
  const scores = Array.from({ length: VIEWS }, (_, index) => {
    const [a, b] = [viewIn(ours, index), viewIn(theirs, index)];
    const { name } = WALLS[index >> 1];
    const score = name === 'floor' ? 1 : likeness(chroma(a), chroma(b));
    const missing = Math.max(holes(a, b) || 0, holes(b, a) || 0);
    if (score >= LEAST_LIKENESS && missing <= MOST_HOLES) return score;
    const figures = `likeness ${score.toFixed(2)}, holes ${missing.toFixed(3)}`;
    throw new Error(`the engines drew different scenes on the ${name} wall (${figures}): see ${FOLDER}`);
  });
  return Math.min(...scores);
}

export default async function run(options: BenchOptions): Promise<BenchResult> {
  const withBarrier = options.only?.includes('barrier') ?? true;
  const chosen: string[] = chooseEngines(options.only, ['cyclorama', 'cyclorama-webgpu', 'three', 'barrier']);
  // WebGPU in software takes long to start, and runs no other code of this benchmark.
  const leftOut = options.tiny && !options.only ? ['barrier', 'cyclorama-webgpu'] : ['barrier'];
  const engines = chosen.filter((name) => !leftOut.includes(name)) as EngineName[];
  const settings = { side: options.tiny ? 4 : 30 };
  const [width, height] = options.tiny ? [WIDTH / 4, HEIGHT / 4] : [WIDTH, HEIGHT];
  const canvas = { width: VIEWS * width, height };
  const phases = options.tiny ? TINY : PHASES;
  const picture = (bench: BenchPage, name: string) => takePicture(bench, SWING, canvas, join(FOLDER, name));
  await mkdir(FOLDER, { recursive: true });

  const results = new Map<EngineName, EngineFigures>();
  const pictures = new Map<EngineName, Picture>();
  for (const engine of engines) {
    const ours = ENGINES[engine].module === 'cyclorama';
    options.log(`walls: ${ENGINES[engine].label}`);
    const measured = await withEngine(PAGES, engine, [canvas.width, canvas.height, settings], async (bench) => {
      const times = await timeFrames(bench, phases);
      if (options.profile && ours)
        options.log(await profileFrames(bench, phases.timed, join(FOLDER, `${engine}.cpuprofile`)));
      pictures.set(engine, await picture(bench, engine));
      const counts = () => ({ drawCalls: driver.drawCalls(), trianglesDrawn: driver.triangles() });
      return { ...times, ...(await bench.page.evaluate(counts)) };
    });
    const one = ours
      ? await withEngine('bench/city/engines', engine, [width, height, settings], (bench) => timeFrames(bench, phases))
      : null;
    results.set(engine, { ...measured, oneViewCpuMs: one?.cpuMs ?? null });
  }

  const [own, peer] = [pictures.get('cyclorama'), pictures.get('three')];
  const alike = [...pictures].flatMap(([name, each]) => (peer && name !== 'three' ? checkLikeness(each, peer) : []));
  const fullDetail = [canvas.width, canvas.height, { ...settings, lod: false, occlusion: false }] as const;
  const full = own && (await withEngine(PAGES, 'cyclorama', [...fullDetail], (bench) => picture(bench, 'full')));
  const differing = own && full ? shareDiffering(full, own) : null;
  if (withBarrier) options.log('walls: the barrier');
  const barrier = withBarrier ? await measureBarrier(options.tiny ? { walls: 2, frames: 20 } : {}) : null;

  const costInViews = ({ cpuMs, oneViewCpuMs }: EngineFigures) => (oneViewCpuMs ? cpuMs / oneViewCpuMs : null);
  const ours = results.get('cyclorama');
  const cost = ours && costInViews(ours);
  return {
    figures: {
      views: VIEWS,
      engines: Object.fromEntries(results),
      costInViews: cost ?? null,
      likeness: alike.length > 0 ? Math.min(...alike) : null,
      differing,
      barrier,
    },
    table: [
      [
        `${VIEWS} views`,
        'CPU ms',
        'One view ms',
        'Times one view',
        'Workers ms',
        'Whole frame ms',
        'Draws',
        'Triangles',
      ],
      ...[...results].map(([name, figures]) => [
        ENGINES[name].label,
        figures.cpuMs.toFixed(2),
        figures.oneViewCpuMs?.toFixed(2) ?? '-',
        costInViews(figures)?.toFixed(2) ?? '-',
        figures.workerMs.toFixed(2),
        figures.wholeFrameMs.toFixed(0),
        figures.drawCalls.toFixed(0),
        figures.trianglesDrawn?.toFixed(0) ?? '-',
      ]),
      ...(barrier
        ? Object.entries(BARRIER_ROWS).map(([key, label]) => [
            label,
            '-',
            '-',
            '-',
            '-',
            barrier[key as keyof BarrierFigures].toFixed(2),
            '-',
            '-',
          ])
        : []),
    ],
    targets: [
      {
        label: `${MOST_VIEWS_OF_CPU} times one view's CPU, against ours`,
        ratio: cost ? MOST_VIEWS_OF_CPU / cost : null,
        needed: 1,
      },
      judge(results, { label: 'CPU, against three.js', figure: 'cpuMs', peers: ['three'], needed: 10 }),
      {
        label: `${MOST_BARRIER_MS} ms, against what the barrier adds`,
        // Noise can make a small difference nothing, or less.
        ratio: barrier && MOST_BARRIER_MS / Math.max(barrier.added, 0.01),
        needed: 1,
      },
      {
        label: 'Per cent of pixels like our own full-detail picture',
        ratio: differing === null ? null : 100 * (1 - differing),
        needed: LEAST_PERCENT_ALIKE,
      },
    ],
  };
}
