import { join } from 'node:path';
import { build } from 'esbuild';
import { CACHE, ROOT } from './paths.ts';

/** Bundles one of a benchmark's modules for a thread or a process of its own. */
export async function workerFile(benchmark: string, name: string): Promise<string> {
  const outfile = join(CACHE, `${benchmark}-${name}.mjs`);
  const entryPoints = [join(ROOT, 'bench', benchmark, `${name}.ts`)];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  return outfile;
}
