import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Argument, Command } from 'commander';
import { build } from 'esbuild';
import { CACHE, ROOT } from './harness/paths.ts';
import { formatTable, formatTargets, holds } from './harness/report.ts';
import type { Benchmark, BenchOptions } from './harness/types.ts';

const entryOf = (name: string) => join(ROOT, 'bench', name, 'index.ts');
const names = readdirSync(join(ROOT, 'bench')).filter((name) => existsSync(entryOf(name)));

async function importBenchmark(name: string): Promise<Benchmark> {
  const outfile = join(CACHE, `${name}.mjs`);
  await build({
    entryPoints: [entryOf(name)],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
  });
  return (await import(pathToFileURL(outfile).href)).default;
}

/** Runs one benchmark, prints it, and says whether every target held. */
async function runBenchmark(name: string, options: BenchOptions, json: boolean): Promise<boolean> {
  const { figures, table, targets } = await (await importBenchmark(name))(options);
  const met = targets.every(holds);
  console.log(`\n${name}${options.tiny ? ' (tiny: the figures mean nothing)' : ''}`);
  console.log(`\n${formatTable(table)}\n\n${formatTargets(targets)}\n`);
  if (json) console.log(JSON.stringify({ name, figures: { ...figures, targets }, met }));
  return met;
}

const command = new Command('npm run bench --')
  .addArgument(new Argument('<name>', 'the benchmark').choices([...names, 'all']))
  .option('--json', 'end with a line of JSON')
  .option('--tiny', 'only check that the benchmark works')
  .option('--only <engines>', 'run these engines, separated by commas', (list) => list.split(','))
  .option('--profile', "print our engine's hottest functions")
  .parse();
const { json = false, tiny = false, only = null, profile = false } = command.opts();
const options: BenchOptions = { tiny, only, profile, log: (line) => console.error(line) };

for (const name of command.args[0] === 'all' ? names : [command.args[0]]) {
  try {
    const met = await runBenchmark(name, options, json);
    if (!met && !tiny && !only) process.exitCode = 1;
  } catch (error) {
    console.error(`${name}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
