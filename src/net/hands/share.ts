import { OneShot } from '../../audio/components.ts';
import { Components, type PluginContext } from '../../core/plugin.ts';
import { SharedModel } from '../../files/model.ts';
import { LimpPose } from '../../physics/components/characters.ts';
import { sharings } from '../../scene/sharing.ts';
import { addIntents } from '../intents.ts';
import type { Observed } from '../plugin.ts';
import type { NetService } from '../service.ts';
import { tellOfGrabs } from './events.ts';
import { Holds } from './holds.ts';
import { followRig } from './rig.ts';

/** Just after rigs have been placed, and what they hold. */
const AFTER_RIGS = 1300;

/** Has the other features behave in a shared world. */
export function shareFeatures(context: PluginContext<Observed>, net: NetService): void {
  const { world } = context.engine;
  const [holds, follow] = [new Holds(context.engine, net), followRig(world, net.self)];
  sharings.set(world, {
    get side() {
      return net.side;
    },
    shares: (node) => net.backend.replica?.shares(node) ?? false,
    doubt: (node) => net.backend.replica?.doubt(node),
    derive: (work) => net.backend.replica?.derive(work),
    isFree: (node) => holds.isFree(node),
    hold: (node) => holds.hold(node),
    announce: (type, value) => net.send(type, value),
  });
  context.onDispose(() => sharings.delete(world));
  for (const type of [SharedModel, LimpPose]) context.add(Components, type);
  net.events.set(OneShot.name, OneShot);
  addIntents(context);
  tellOfGrabs(context, net);
  const update = (): void => {
    if (net.side === 'client') holds.update();
    follow();
  };
  context.on('late', update, { order: AFTER_RIGS });
}
