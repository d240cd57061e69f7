import type { Slots } from '../../visibility/slots.ts';

/** The bits of a slot's mode in the part `inside`. The last three mark what is drawn along with its mesh. */
export const Inside = { Cut: 1, Xray: 2, Lifted: 4, Cap: 8, Edges: 16, Outline: 32 } as const;

/** The mode of a draw in the part `layers`: which of a tangle's three passes it belongs to. */
export const Phase = { Absorb: 1, Dim: 2, Add: 3 } as const;

export function insideModeOf(slots: Slots, slot: number): number {
  const { xray, priority } = slots.inherited[slot].marking;
  return (slots.cutsOf(slot) ? Inside.Cut : 0) | (xray ? Inside.Xray : 0) | (priority ? Inside.Lifted : 0);
}
