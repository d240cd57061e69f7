import type { PartMaker } from '../parts/part.ts';

export const ATMOSPHERE_PARTS: readonly PartMaker[] = [];
