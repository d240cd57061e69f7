import { type BakeOptions, bake, bakedIrradiance } from '../../src/bake/index.ts';
import { createEngine, type Node } from '../../src/index.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { buildCornell } from './cornell.ts';
import { type Run, runCycles, type Spot } from './cycles.ts';

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const meanSquare = (a: number[], b: number[]): number => mean(a.map((value, at) => (value - b[at]) ** 2));

/** Its time is the whole bake's: unwrapping, starting threads, probes and all. */
async function runOurs(options: BakeOptions, spots: readonly Spot[]): Promise<Run> {
  const engine = await createEngine({ cache: false });
  buildCornell(engine);
  const [start, before] = [performance.now(), process.cpuUsage()];
  await bake(engine, options);
  const [seconds, { user, system }] = [(performance.now() - start) / 1000, process.cpuUsage(before)];
  const { world } = engine;
  const lux = spots.flatMap(({ name, place }) => bakedIrradiance(world, world.find(name) as Node, place) ?? [0, 0, 0]);
  engine.dispose();
  return { seconds, cpu: (user + system) / 1e6, lux };
}

/** The Cornell box, baked by us and by Cycles at one texel size, against a long run of Cycles. */
export default async function benchmark({ tiny, log }: BenchOptions): Promise<BenchResult> {
  const [texel, ladder, long] = tiny ? [0.08, [8, 32], 64] : [0.01, [64, 128, 256, 512], 1024];
  log('Cycles');
  const { spots, runs } = runCycles(texel, [...ladder, long, long]);
  const [first, second] = runs.splice(-2).map(({ lux }) => lux);
  const reference = first.map((value, at) => (value + second[at]) / 2);
  // The reference's own noise, known from its two halves, is in every difference from it.
  const [level, noise] = [mean(reference), meanSquare(first, second) / 4];
  const judge = ({ lux, seconds, cpu }: Run) => ({
    seconds,
    cpu,
    rms: Math.sqrt(Math.max(meanSquare(lux, reference) - noise, noise / 100)) / level,
    meanError: mean(lux.map((value, at) => Math.abs(value - reference[at]))) / level,
    bias: mean(lux) / level - 1,
  });
  log('Cyclorama');
  const cycles = runs.map(judge);
  const denoised = judge(await runOurs({ texel, quality: tiny ? 'draft' : 'normal' }, spots));
  const raw = judge(await runOurs({ texel, quality: tiny ? 'draft' : 'normal', denoise: false }, spots));
  const plain = judge(await runOurs(tiny ? { texel, quality: 'draft' } : {}, spots));

  /** Between the two nearest of Cycles' runs, on logarithmic scales. Beyond its longest, it is given that run's time. */
  const cyclesAt = (rms: number, clock: 'seconds' | 'cpu'): number => {
    const next = cycles.findIndex((run) => run.rms <= rms);
    if (next < 0) return cycles[cycles.length - 1][clock];
    const [a, b] = cycles.slice(Math.max(0, next - 1));
    return a[clock] * (b[clock] / a[clock]) ** (Math.log(rms / a.rms) / Math.log(b.rms / a.rms));
  };
  const figures = {
    ...Object.fromEntries(cycles.map((run, at) => [`Cycles, ${ladder[at]} samples`, run])),
    'Cyclorama, not denoised': raw,
    Cyclorama: denoised,
    'Cyclorama, default texels': plain,
  };
  const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;
  const rows = Object.entries(figures).map(([label, { seconds, cpu, rms, meanError, bias }]) => [
    label,
    ...[seconds, cpu].map((time) => time.toFixed(1)),
    ...[rms, meanError, bias].map(percent),
  ]);
  return {
    figures,
    table: [[`${spots.length} texels of ${texel * 100} cm`, 's', 'CPU s', 'RMS error', 'Mean error', 'Bias'], ...rows],
    targets: [
      { label: "5% / mean error from Cycles' irradiance", ratio: 0.05 / plain.meanError, needed: 1 },
      {
        label: "Cycles' time at equal error / ours",
        ratio: cyclesAt(denoised.rms, 'seconds') / denoised.seconds,
        needed: 0.5,
      },
      { label: 'The same in CPU time, with no denoising', ratio: cyclesAt(raw.rms, 'cpu') / raw.cpu, needed: 0.5 },
      { label: 'A minute / the default bake', ratio: 60 / plain.seconds, needed: 1 },
    ],
  };
}
