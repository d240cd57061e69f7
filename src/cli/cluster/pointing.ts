import type { Pointing } from '../../display/cluster/protocol.ts';
import { immersionOf } from '../../display/immersion.ts';
import type { Engine } from '../../engine.ts';
import { Hand, Rig } from '../../input/rig/components.ts';
import { rayOf } from '../../input/rig/reach.ts';
import { ownRigs } from '../../input/rig/stand-ins.ts';
import { cursorRay } from '../../input/rig/view.ts';
import { Input } from '../../input/service.ts';
import { nearestPlate, platesOf } from '../../picking/plates.ts';
import { raycast } from '../../picking/raycast.ts';
import { living } from '../../scene/placement.ts';

/** As the wheel is bound in the standard actions. */
const ZOOM_A_NOTCH = 0.18;

/** Call it before hands act, since one that is on a panel keeps its actions from later readers. Null with no panel in the world. */
export function pointingOf(engine: Engine): Pointing | null {
  if (platesOf(engine.world).size === 0) return null;
  const input = engine.get(Input);
  const wand = immersionOf(engine)?.wand ?? (input.cursor ? null : living(ownRigs(engine.world)[0]?.get(Rig)?.wand));
  const ray = wand ? rayOf(wand) : cursorRay(engine, input.cursor);
  const grab = wand?.get(Hand)?.grab ?? 'grab';
  if (!ray) return null;
  const { origin, direction, sector } = ray;
  const plate = nearestPlate(engine.world, { origin, direction, sector });
  const blocker =
    plate && raycast(engine.world, origin, direction, { sector, maxDistance: plate.distance, backFaces: false });
  return {
    distance: plate && !blocker ? plate.distance : null,
    ...{ by: wand ? 'wand' : 'cursor', origin, direction, sector: sector?.id ?? null },
    pressed: grab !== '' && input.down(grab),
    notches: -input.value('zoom') / ZOOM_A_NOTCH,
  };
}
