import type { PartMaker } from '../parts/part.ts';
import { Layers } from './layers.ts';
import { Markings } from './markings.ts';

export const INSIDE_PARTS: readonly PartMaker[] = [(tools) => new Markings(tools), (tools) => new Layers(tools)];
