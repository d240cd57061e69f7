import type { BenchOptions, BenchResult, Target } from '../harness/types.ts';
import { cyclorama } from './engines/cyclorama.ts';
import { havok } from './engines/havok.ts';
import { jolt, joltSimd } from './engines/jolt.ts';
import { rapier } from './engines/rapier.ts';
import { type Contender, type Make, placesOf } from './scene.ts';

const ENGINES: Record<string, { label: string; make: Make }> = {
  cyclorama: { label: 'Cyclorama', make: cyclorama },
  'jolt-simd': { label: "Jolt's SIMD build, bare", make: joltSimd },
  jolt: { label: "Jolt's default build", make: jolt },
  rapier: { label: 'Rapier with SIMD', make: rapier },
  havok: { label: 'Havok', make: havok },
};
/** Each engine takes this many steps in its turn, so that a machine whose speed drifts treats them alike. */
const TURN = 2;
/** How far a pile's mean height may be from ours, as a share. */
const LIKE = 0.15;

function heightsOf({ poses }: Contender): { mean: number; lowest: number } {
  const heights = poses.filter((_, i) => i % 7 === 1);
  return { mean: heights.reduce((sum, height) => sum + height) / heights.length, lowest: Math.min(...heights) };
}

export default async function run({ tiny, only, log }: BenchOptions): Promise<BenchResult> {
  const places = placesOf(tiny ? { side: 4, layers: 2 } : { side: 20, layers: 10 });
  const steps = tiny ? 100 : 300;
  const runs: { name: string; contender: Contender; startMs: number; ms: number }[] = [];
  for (const name of Object.keys(ENGINES).filter((name) => only?.includes(name) ?? true)) {
    log(`physics: ${ENGINES[name].label}`);
    const start = performance.now();
    const contender = await ENGINES[name].make(places, runs[0]?.contender.threads ?? 1);
    runs.push({ name, contender, startMs: performance.now() - start, ms: 0 });
  }
  for (let done = 0; done < steps; done += TURN) {
    for (const entry of done % (2 * TURN) ? runs.toReversed() : runs) {
      const start = performance.now();
      for (let step = 0; step < TURN; step++) entry.contender.step();
      entry.ms += (performance.now() - start) / steps;
    }
  }

  const results = runs.map(({ name, contender, startMs, ms }) => ({
    name,
    ms,
    startMs,
    threads: contender.threads,
    ...heightsOf(contender),
  }));
  for (const { name, mean, lowest } of results) {
    if (!(Math.abs(mean / results[0].mean - 1) < LIKE && lowest > 0.4))
      throw new Error(`${name} made another pile: its mean height is ${mean} m and its lowest box is at ${lowest} m`);
  }
  const msOf = (wanted: string): number => results.find(({ name }) => name === wanted)?.ms ?? Number.NaN;
  const against = (peer: string, needed: number): Target => ({
    label: `Wall time a step, against ${ENGINES[peer].label}`,
    ratio: msOf(peer) / msOf('cyclorama') || null,
    needed,
  });
  return {
    figures: {
      boxes: places.length,
      steps,
      engines: Object.fromEntries(results.map(({ name, ...figures }) => [name, figures])),
    },
    table: [
      [`${places.length} boxes`, 'ms a step', 'More threads', 'Start ms', 'Mean height m'],
      ...results.map(({ name, ms, threads, startMs, mean }) => [
        ENGINES[name].label,
        ms.toFixed(2),
        String(threads),
        startMs.toFixed(0),
        mean.toFixed(2),
      ]),
    ],
    targets: [against('jolt', 2), against('rapier', 1), against('jolt-simd', Number((1 / 1.05).toFixed(4)))],
  };
}
