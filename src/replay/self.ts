import { Presence } from '../net/components.ts';
import { cleanName, placePerson, spawnPerson } from '../net/participant.ts';
import type { Observed } from '../net/plugin.ts';
import { PERSON } from '../net/poses.ts';
import { readSelf } from '../net/self.ts';
import { Net, type Self } from '../net/service.ts';
import { InSector } from '../scene/components.ts';
import { AS_REPLAYED } from './scope.ts';

const ONLY_EYES: Self = { head: null, body: null, leftHand: null, rightHand: null, pointing: false };
/** After cameras and rigs have been placed, and before a frame is taken. */
const ORDER = 2e9;

/** Keeps a person where this machine's user is, for a recording to see. Returns a function that ends that. */
export function showSelf(engine: Observed, name: string): () => void {
  const { world, observer } = engine;
  const id = `self.${world.reserveId()}`;
  const { node } = spawnPerson(world, { id, name: cleanName(name), role: 'host', slot: 0, muted: false });
  const pose = new Float64Array(PERSON);
  const follow = (): void => {
    const place = node.alive && readSelf(engine.extensions(Net).at(-1)?.self ?? ONLY_EYES, observer, pose);
    if (!place) return;
    if (place.scale !== node.scale[1]) node.setScale(place.scale);
    if (place.sector || node.has(InSector)) node.set(InSector, { sector: place.sector });
    placePerson(node, pose);
  };
  node.set(Presence, AS_REPLAYED).override({ visible: false });
  follow();
  const stop = engine.on('late', follow, { order: ORDER, source: 'recording' });
  return () => {
    stop();
    if (node.alive) node.destroy();
  };
}
