import type { Drawn } from '../../../render/drawers/drawer.ts';
import type { Purpose } from '../../../render/shading/programs.ts';
import { LEVEL_COLORS } from '../../../render/shading/staging.ts';
import type { Outlook } from './call.ts';
import type { Choice, Run } from './choice.ts';
import type { Piece } from './piece.ts';
import type { Stand } from './stand.ts';

export interface Manner {
  readonly outlook: Outlook;
  readonly purpose: Purpose;
  readonly mirrored: boolean;
}

/** The draws of a choice: finer levels first, since they are nearer, and then all cards in one. */
export function callsOf({ kinds, herbarium }: Stand, choice: Choice, { outlook, purpose, mirrored }: Manner): Drawn[] {
  const byLevel: Drawn[][] = LEVEL_COLORS.map(() => []);
  const add = (piece: Piece, { first, count }: Run, level: number, from = 0, to = 0): void => {
    // Drawing none of a piece builds its shader and sends its buffers now, and not in the middle of a flight.
    if (count === 0 && (mirrored || !piece.isCold(purpose))) return;
    const object = Object.assign(piece.nextCall(purpose, mirrored), {
      outlook,
      level,
      firstSlot: first,
      slotCount: count,
    });
    object.facts.setX(from && 1 / from).setY(to && 1 / to);
    byLevel[level].push({ object, distance: Infinity, triangles: count * piece.triangles });
  };
  for (const [form, runs] of choice.meshes().entries()) {
    const { specimen, casts } = kinds[form];
    if (purpose === 'depth' && !casts) continue;
    for (const [level, { error, pieces }] of specimen.levels.entries())
      for (const piece of pieces)
        add(piece, runs[level], level, error, specimen.levels[level + 1]?.error ?? specimen.cardError);
  }
  add(herbarium.cards, choice.cards(), byLevel.length - 1);
  return byLevel.flat();
}
