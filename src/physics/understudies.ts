import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { living } from '../scene/placement.ts';
import { sideOf } from '../scene/sharing.ts';
import { Body, Joint } from './components/index.ts';
import { bodyAbove } from './fit.ts';

/**
 * On a client, the remote bodies that are joined to one that it moves. Were they kinematic, a held link of a chain could not move. So they
 * are simulated here too, unseen, while their nodes follow the server.
 */
export function understudiesOf(world: World): Set<Node> {
  if (sideOf(world) !== 'client') return new Set();
  const partners = new Map<Node, Node[]>();
  for (const node of world.query(Joint)) {
    const { enabled, other } = node.get(Joint) ?? Joint.schema.defaults;
    const own = bodyAbove(node);
    const far = bodyAbove(living(other) ?? (own ?? node).parent);
    if (!enabled || own?.get(Body)?.type !== 'dynamic' || far?.get(Body)?.type !== 'dynamic') continue;
    partners.set(own, [...(partners.get(own) ?? []), far]).set(far, [...(partners.get(far) ?? []), own]);
  }
  const joined = new Set([...partners.keys()].filter((node) => !world.isRemote(node)));
  for (const node of joined) for (const partner of partners.get(node) ?? []) joined.add(partner);
  return new Set([...joined].filter((node) => world.isRemote(node)));
}
