import type { PartMaker } from '../parts/part.ts';

export const INSIDE_PARTS: readonly PartMaker[] = [];
