import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../harness/paths.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { generateObj, PARTS } from './generate.ts';

interface Run {
  seconds: number;
  /** Null where the system does not tell. */
  megabytes: number | null;
  triangles: number;
  bounds: number[];
}

const COMMAND = join(ROOT, 'dist/cli/main.js');
/** Has Node print its own peak, worker threads included, as it exits. */
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

export default async function run({ tiny, only, log }: BenchOptions): Promise<BenchResult> {
  const side = tiny ? 4 : 115;
  log('building the command and writing the file');
  execFileSync(process.execPath, [join(ROOT, 'scripts/build.mjs')], { stdio: ['ignore', 'ignore', 'inherit'] });
  const file = generateObj(side);
  const triangles = PARTS * side * side * 2;

  const programs = Object.entries({ cyclorama, assimp }).filter(([name]) => only?.includes(name) ?? true);
  const runs = new Map<string, Run[]>(programs.map(([name]) => [name, []]));
  // In turns, so that both meet the same machine. The first round only warms the file cache.
  for (let round = 0; round < (tiny ? 2 : 4); round++) {
    for (const [name, program] of programs) {
      const result = await program(file);
      log(`${name}: ${result.seconds.toFixed(2)} s`);
      if (result.triangles !== triangles) throw new Error(`${name} read ${result.triangles} of ${triangles} triangles`);
      if (round > 0) runs.get(name)?.push(result);
    }
  }

  const [ours, theirs] = ['cyclorama', 'assimp'].map((name) => summary(runs.get(name)));
  if (ours && theirs && !ours.bounds.every((value, i) => Math.abs(value - theirs.bounds[i]) < 1e-4)) {
    throw new Error(`the bounds differ: ${ours.bounds} and ${theirs.bounds}`);
  }
  const figures = (result: Run | undefined) => result && { seconds: result.seconds, megabytes: result.megabytes };
  const row = (name: string, result: Run | undefined) =>
    result ? [[name, result.seconds.toFixed(2), result.megabytes?.toFixed(0) ?? '']] : [];
  return {
    figures: { triangles, fileMegabytes: statSync(file).size / 1e6, cyclorama: figures(ours), assimp: figures(theirs) },
    table: [['', 'seconds', 'peak MB'], ...row('cyclorama info --no-cache', ours), ...row('assimp info -r', theirs)],
    targets: [
      { label: "assimp's time over ours", ratio: ours && theirs ? theirs.seconds / ours.seconds : null, needed: 2.5 },
      { label: '700 MB over our peak', ratio: ours?.megabytes ? 700 / ours.megabytes : null, needed: 1 },
    ],
  };
}

/** The median time and the highest peak. */
function summary(runs: Run[] | undefined): Run | undefined {
  if (!runs) return undefined;
  const median = runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1];
  return { ...median, megabytes: Math.max(...runs.map(({ megabytes }) => megabytes ?? 0)) || null };
}

async function cyclorama(file: string): Promise<Run> {
  const { seconds, stdout, stderr } = await time(process.execPath, [
    '--import',
    REPORT_PEAK,
    COMMAND,
    'info',
    file,
    '--no-cache',
    '--json',
  ]);
  const { triangles, bounds } = JSON.parse(stdout);
  const kilobytes = Math.max(...[...stderr.matchAll(/peak (\d+)/g)].map((match) => Number(match[1])));
  return { seconds, megabytes: (kilobytes * 1024) / 1e6, triangles, bounds: [...bounds.min, ...bounds.max] };
}

async function assimp(file: string): Promise<Run> {
  const { seconds, stdout, kilobytes } = await time('assimp', ['info', file, '-r']);
  const bounds = [...stdout.matchAll(/imum point\s+\((.*)\)/g)].flatMap((match) => match[1].split(' ').map(Number));
  return {
    seconds,
    megabytes: (kilobytes * 1024) / 1e6 || null,
    triangles: Number(/Faces:\s+(\d+)/.exec(stdout)?.[1]),
    bounds,
  };
}

/** From the start of the process to its end. `kilobytes` is its peak as Linux last showed it, or 0. */
function time(
  program: string,
  args: string[],
): Promise<{ seconds: number; stdout: string; stderr: string; kilobytes: number }> {
  return new Promise((resolve, reject) => {
    const start = performance.now();
    const child = spawn(program, args);
    const output = { stdout: '', stderr: '', kilobytes: 0 };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].on('data', (text) => {
        output[name] += text;
      });
    }
    const watch = setInterval(() => {
      try {
        output.kilobytes = Number(
          /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1] ?? output.kilobytes,
        );
      } catch {
        clearInterval(watch);
      }
    }, 100);
    child.on('error', (error) =>
      reject(new Error(`${program} did not start (${error.message}); Debian has assimp in assimp-utils`)),
    );
    child.on('close', (status) => {
      clearInterval(watch);
      if (status === 0) resolve({ seconds: (performance.now() - start) / 1000, ...output });
      else reject(new Error(`${program} failed: ${output.stderr}`));
    });
  });
}
