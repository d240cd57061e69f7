import { join } from 'node:path';

/** The checkout: npm runs its scripts there, and the benchmarks run from a bundle elsewhere. */
export const ROOT = process.cwd();

/** Bundles, generated inputs and pictures. */
export const CACHE = join(ROOT, '.cache', 'bench');
