import type { PartMaker } from '../parts/part.ts';
import { Lightmaps } from './lightmaps.ts';

export const BAKED_PARTS: readonly PartMaker[] = [(tools) => new Lightmaps(tools)];
