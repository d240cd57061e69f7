import type { PartMaker, PartTools } from '../parts/part.ts';
import { Air } from './air.ts';
import { Effects } from './effects.ts';
import { Halos } from './halos.ts';

const airs = new WeakMap<PartTools['data'], Air>();

/** A stage's own, which its other parts look through. */
function airOf(tools: PartTools): Air {
  const air = airs.get(tools.data) ?? new Air(tools);
  airs.set(tools.data, air);
  return air;
}

export const ATMOSPHERE_PARTS: readonly PartMaker[] = [
  airOf,
  (tools) => new Halos(tools, airOf(tools)),
  (tools) => new Effects(tools, airOf(tools)),
];
