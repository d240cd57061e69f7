import type { PartMaker } from '../parts/part.ts';

export const BAKED_PARTS: readonly PartMaker[] = [];
