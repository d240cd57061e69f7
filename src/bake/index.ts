export { Bake, Baked, Baking } from '../scene/baked.ts';
export { type BakeReport, bake, clearBake } from './bake.ts';
export type { BakeOptions } from './options.ts';
export { bakedIrradiance } from './read.ts';
export { whyStale } from './stale.ts';
