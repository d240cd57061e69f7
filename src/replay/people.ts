import type { CoreEngine } from '../core/engine.ts';
import { UNSAVED } from '../core/facts.ts';
import type { Node } from '../core/node.ts';
import { Presence } from '../net/components.ts';
import { type Participant, participantAt } from '../net/participant.ts';
import { Camera } from '../scene/components.ts';
import { living } from '../scene/placement.ts';

/** The people of a replay, in the order in which they came. */
export function replayedPeople({ world }: CoreEngine): Participant[] {
  return world.query(Presence).flatMap((node) => (node.get(Presence)?.replayed ? participantAt(node) : []));
}

/** A new camera on someone's head, for this machine alone. It goes when they do. */
export function eyesOf({ node, presence, name }: Participant, lens: Parameters<typeof Camera>[0] = {}): Node {
  const parent = living(presence.head) ?? node;
  return node.world.spawn({ name: `eyes of ${name}`, parent, tags: [UNSAVED] }, Camera({ viewpoint: true, ...lens }));
}
