import type { CoreEngine } from '../core/engine.ts';
import { invalid } from '../core/fields.ts';
import type { Plugin } from '../core/plugin.ts';
import { relayed } from '../display/cluster/relayed.ts';
import { checkOptions } from '../picking/scope.ts';
import type { Observer } from '../scene/observer.ts';
import { onceRendered } from '../scene/once-rendered.ts';
import { NetEvents } from './commands.ts';
import { shareFeatures } from './hands/share.ts';
import type { AvatarMaker } from './people/avatar.ts';
import { Lead, LeadService } from './people/lead.ts';
import { handleBuiltIns } from './rules.ts';
import { moveSelf } from './self.ts';
import { Net, NetService } from './service.ts';
import { Solo } from './solo.ts';
import { Voice, VoiceService } from './voice/service.ts';

export type Observed = CoreEngine & { readonly observer: Observer };

export interface NetOptions {
  /**
   * Whether others are shown, with their names and pointers. Unless given, they are where there is a renderer. A function
   * also takes the place of the built-in figure.
   */
  avatars?: boolean | AvatarMaker;
}

/** Provides the service `Net`. The world is this machine's alone until it is served, or joins a room. */
export function net(options: NetOptions = {}): Plugin<Observed> {
  checkOptions('net options', options, ['avatars']);
  const { avatars } = options;
  if (!['undefined', 'boolean', 'function'].includes(typeof avatars))
    throw invalid('net options.avatars', 'true, false or a function', avatars);
  return {
    name: 'net',
    after: ['renderer'],
    async setup(context) {
      const { engine } = context;
      const service = new NetService(engine);
      service.backend = new Solo(engine, service);
      handleBuiltIns(service, engine);
      context.provide(Net, service);
      shareFeatures(context, service);
      context.provide(Voice, new VoiceService(context, service));
      context.onDispose(
        engine.world.events.on(NetEvents.moved, ({ value }) => moveSelf(service.self, engine.observer, value)),
      );
      context.provide(Lead, new LeadService(context, service));
      const showPeople = async (): Promise<void> =>
        (await import('./people/crowd.ts')).showPeople(context, typeof avatars === 'function' ? avatars : undefined);
      if (avatars !== false)
        await (avatars || relayed.has(engine.world) ? showPeople() : onceRendered(context, showPeople));
    },
  };
}
