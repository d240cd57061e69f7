// A tracked rig may stand in for a scene's own, which is then left as it is for when the person comes back.
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { living } from '../../scene/placement.ts';
import { hasUser } from '../../scene/sharing.ts';
import { Rig } from './components.ts';

const standIns = new WeakMap<Node, Node>();
const originals = new WeakMap<Node, Node>();

/** For a tracked head, the camera that a desk would show, which is the one to save. */
export const deskCameras = new WeakMap<Node, Node | null>();

/** Returns what ends it. */
export function standIn(tracked: Node, original: Node): () => void {
  standIns.set(original, tracked);
  originals.set(tracked, original);
  return () => {
    standIns.delete(original);
    originals.delete(tracked);
  };
}

/** The rig that does this one's work. */
export const actingRig = (rig: Node): Node => living(standIns.get(rig)) ?? rig;

/** The rig that the scene knows this one as. */
export const originalOf = (rig: Node): Node => living(originals.get(rig)) ?? rig;

/** Whether its hands act and its `Locomotion` moves it. */
export function isWorking(rig: Node): boolean {
  return rig.get(Rig)?.enabled === true && originalOf(rig).get(Rig)?.enabled !== false && hasUser(rig);
}

/** The enabled rigs of this machine's user, but for those that another stands in for. */
export function ownRigs(world: World): Node[] {
  return world.query(Rig).filter((rig) => rig.get(Rig)?.enabled && hasUser(rig) && actingRig(rig) === rig);
}
