import { type DrawList, isCall } from '../batching/draw-lists.ts';
import { Phase } from '../inside/modes.ts';
import type { Tangle } from '../inside/tangles.ts';

/** As much of a list as one pass can draw. */
export interface Stretch {
  readonly calls: DrawList['calls'];
  /** Whether what it starts with reads the picture so far. */
  readonly readsColor?: boolean;
  /** The tangle that it starts with, and the calls that weigh that. */
  readonly layered?: { readonly tangle: Tangle; readonly calls: DrawList['calls'] };
}

/** Splits a list wherever the depth so far is needed: at the first object that reads it, and at each layered tangle. */
export function stretchesOf({ calls }: DrawList): Stretch[] {
  if (!calls.some((step) => (isCall(step) ? step.phase : step.readsDepth))) return [{ calls }];
  const stretches: Stretch[] = [{ calls: [] }];
  let hasCopy = false;
  for (const step of calls) {
    const tangle = isCall(step) && step.phase ? step.tangle : null;
    if (tangle && tangle !== stretches.at(-1)?.layered?.tangle) {
      const own = calls.filter(isCall).filter((call) => call.tangle === tangle);
      const inPhase = (phase: number): DrawList['calls'] => own.map((call) => ({ ...call, phase }));
      stretches.push({ calls: inPhase(Phase.Dim), layered: { tangle, calls: inPhase(Phase.Absorb) } });
      hasCopy = true;
    } else if (!hasCopy && !isCall(step) && step.readsDepth) {
      stretches.push({ calls: [], readsColor: step.readsColor });
      hasCopy = true;
    }
    stretches[stretches.length - 1].calls.push(step);
  }
  return stretches;
}
