import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { Hand, Rig } from '../../input/rig/components.ts';
import { ownRigs } from '../../input/rig/stand-ins.ts';
import { Character } from '../../physics/components/characters.ts';
import { living, ownerOf } from '../../scene/placement.ts';
import type { Self } from '../service.ts';

type Parts = Omit<Self, 'pointing'>;

const NOBODY: Parts = { head: null, body: null, leftHand: null, rightHand: null };

function partsOf(rig: Node): Parts {
  const { aim, head, leftHand, rightHand } = rig.get(Rig) ?? Rig.schema.defaults;
  const body = ownerOf(rig, Character);
  const shown = (hand: Node | null): Node | null => (living(hand)?.visible ? hand : null);
  if (aim === 'tracked') return { head, body: body ?? rig, leftHand: shown(leftHand), rightHand: shown(rightHand) };
  const holds = rig.world.query(Hand).some((hand) => living(hand.get(Hand)?.held) && ownerOf(hand, Rig) === rig);
  // With no body the head only copies the camera, so it is the camera that has to be moved.
  return { head: body && head, body, leftHand: null, rightHand: holds ? rightHand : null };
}

/** Returns what has `self` follow the user's rig, in each part that the program has not set. */
export function followRig(world: World, self: Self): () => void {
  let written = NOBODY;
  return () => {
    const rigs = ownRigs(world);
    const rig = rigs.find((one) => ownerOf(one, Character)) ?? rigs[0];
    const parts = rig ? partsOf(rig) : NOBODY;
    for (const part of Object.keys(parts) as (keyof Parts)[])
      if (self[part] === null || self[part] === written[part]) self[part] = parts[part];
    written = parts;
  };
}
