import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { HEIGHT, SWING, WIDTH } from '../city/scene.ts';
import { chooseEngines, ENGINES, withEngine } from '../harness/engines.ts';
import { drawFrame } from '../harness/frames.ts';
import { shareDiffering } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { LAMPS_FROM } from './scene.ts';

const FOLDER = join(CACHE, 'lights');
const median = (times: number[]): number => times.sort((a, b) => a - b)[times.length >> 1];

/** Laps of the city's walk, with and without the lamps by turns. The first of each is a warm-up. */
export default async function run({ tiny, only, log }: BenchOptions): Promise<BenchResult> {
  const [settings, laps, frames] = tiny ? [{ side: 4, lamps: 16 }, 2, 2] : [{ side: 30, lamps: 256 }, 6, SWING];
  const results = new Map<string, { oneMs: number; manyMs: number; litShare: number }>();
  await mkdir(FOLDER, { recursive: true });
  for (const engine of chooseEngines(only, tiny ? ['cyclorama'] : ['cyclorama', 'cyclorama-webgpu'])) {
    log(`lights: ${ENGINES[engine].label}`);
    await withEngine('bench/lights/engines', engine, [WIDTH, HEIGHT, settings], async (bench) => {
      const [one, many]: number[][] = [[], []];
      // WebGPU is drawn by a far slower rasteriser.
      for (let lap = 0; lap < (engine === 'cyclorama' ? laps : 2); lap++) {
        for (const [first, times] of [
          [0, one],
          [LAMPS_FROM, many],
        ] as const) {
          for (let frame = 1; frame <= frames; frame++) {
            const ms = await drawFrame(bench, first + frame);
            if (lap > 0) times.push(ms);
          }
        }
      }
      const picture = (frame: number) =>
        takePicture(bench, frame, { width: WIDTH, height: HEIGHT }, join(FOLDER, engine));
      const litShare = shareDiffering(await picture(1), await picture(LAMPS_FROM + 1));
      if (!tiny && litShare < 0.3) throw new Error(`the lamps changed only ${litShare} of the picture: see ${FOLDER}`);
      results.set(engine, { oneMs: median(one), manyMs: median(many), litShare });
    });
  }
  const ours = results.get('cyclorama');
  return {
    figures: { lamps: settings.lamps, engines: Object.fromEntries(results) },
    table: [
      ['Whole frame, ms', 'One light', `With ${settings.lamps} more`, 'Ratio', 'Pixels lit, %'],
      ...[...results].map(([name, { oneMs, manyMs, litShare }]) => [
        ENGINES[name as keyof typeof ENGINES].label,
        ...[oneMs, manyMs].map((ms) => ms.toFixed(0)),
        (manyMs / oneMs).toFixed(2),
        (100 * litShare).toFixed(0),
      ]),
    ],
    targets: [
      {
        label: "3 times one light's frame, over that with the lamps",
        ratio: ours ? (3 * ours.oneMs) / ours.manyMs : null,
        needed: 1,
      },
    ],
  };
}
