import type { CoreEngine } from '../core/engine.ts';
import type { Plugin } from '../core/plugin.ts';
import type { Observer } from '../scene/observer.ts';
import { NetEvents } from './commands.ts';
import { handleBuiltIns } from './rules.ts';
import { moveSelf } from './self.ts';
import { Net, NetService } from './service.ts';
import { Solo } from './solo.ts';

export type Observed = CoreEngine & { readonly observer: Observer };

/** Provides the service `Net`. The world is this machine's alone until it is served, or joins a room. */
export function net(): Plugin<Observed> {
  return {
    name: 'net',
    setup(context) {
      const { engine } = context;
      const service = new NetService(engine);
      service.backend = new Solo(engine, service);
      handleBuiltIns(service, engine);
      context.provide(Net, service);
      context.onDispose(
        engine.world.events.on(NetEvents.moved, ({ value }) => moveSelf(service.self, engine.observer, value)),
      );
    },
  };
}
