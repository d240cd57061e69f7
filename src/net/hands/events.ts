import { defineEvent } from '../../core/events.ts';
import { field } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import type { PluginContext } from '../../core/plugin.ts';
import { Grabbable } from '../../input/rig/components.ts';
import { teleport } from '../../portals/crossing.ts';
import { Sector } from '../../scene/components.ts';
import { Held } from '../components.ts';
import type { Participant } from '../participant.ts';
import { Intents, type NetService } from '../service.ts';

/** A held node is in another sector, which the stream of its poses does not say. */
export const carried = defineEvent('net.carried', field.record({ sector: field.node() }));

/** On a server, a participant's own nodes stand for the hand and the rig, which only their machine has. */
export function handOf({ node, presence }: Participant): { hand: Node | null; rig: Node } {
  return { hand: presence.rightHand, rig: node };
}

/** Emits `Grabbable`'s events on a server. They follow `Held`, so a refused grab has none, and someone who leaves lets go. */
export function tellOfGrabs(context: PluginContext, net: NetService): void {
  const { world } = context.engine;
  const { grabbed, released } = Grabbable.events;
  const holders = new Map<Node, Participant>();
  /** How each is about to be let go, as its holder has said. */
  const partings = new WeakMap<Node, object>();

  context.add(Intents, {
    event: released,
    accept(node, value, sender) {
      if (holders.get(node) === sender) partings.set(node, value as object);
    },
  });
  context.add(Intents, {
    event: carried,
    accept(node, value, { id }) {
      const { sector } = value as { sector: Node | null };
      if (node.get(Held)?.by === id && (!sector || sector.has(Sector))) teleport(node, { sector });
    },
  });

  context.on('input', () => {
    if (net.side !== 'server') return;
    for (const [node, person] of holders) {
      if (node.alive && node.get(Held)?.by === person.id) continue;
      world.withOrigin(person.id, () =>
        world.events.emit(released, { ...partings.get(node), ...handOf(person) }, node),
      );
      holders.delete(node);
      partings.delete(node);
    }
    for (const node of world.query(Held, Grabbable)) {
      const person = holders.has(node) ? undefined : net.person(node.get(Held)?.by ?? '');
      if (!person) continue;
      holders.set(node, person);
      world.withOrigin(person.id, () => world.events.emit(grabbed, handOf(person), node));
    }
  });
}
