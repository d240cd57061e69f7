import { messageOf } from '../core/errors.ts';
import type { Plugin, PluginContext } from '../core/plugin.ts';
import { checkOptions } from '../picking/scope.ts';
import type { ActionOptions } from './action-map.ts';
import { type PageOptions, pageSource } from './dom/page.ts';
import { InputEvents } from './events.ts';
import { Hub } from './hub.ts';
import { runRigs } from './rig/rigs.ts';
import type { Watched } from './rig/view.ts';
import { Input, type InputSource, InputSources, type OpenSource } from './service.ts';

export interface InputOptions extends PageOptions {
  /** Added to the standard actions, or in place of those of the same names. */
  actions?: Readonly<Record<string, ActionOptions>>;
  /** A key in the browser's `localStorage`, under which the user's bindings are kept from visit to visit. */
  storage?: string;
}

/** Around every other system of a phase. */
const [FIRST, LAST] = [-1e9, 1e9];

function keepBindings(hub: Hub, key: string, context: PluginContext<Watched>): void {
  // Storage may be forbidden, full, or written by something else. None of that should stop the world.
  const guarded = (failure: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      context.warn('bad-bindings', `The bindings under "${key}" were not ${failure}: ${messageOf(error)}`);
    }
  };
  guarded('read', () => hub.loadBindings(JSON.parse(localStorage.getItem(key) ?? '{}')));
  hub.onRebound = () => guarded('stored', () => localStorage.setItem(key, JSON.stringify(hub.saveBindings())));
}

/** Returns what polls them. A source that fails is reported, and the others go on. */
function runSources(hub: Hub, { engine, onDispose }: PluginContext<Watched>): () => void {
  const open = new Map<InputSource, OpenSource | null>();
  const keepOnly = (sources: readonly InputSource[]): void => {
    for (const [source, opened] of open) if (!sources.includes(source) && open.delete(source)) opened?.close();
  };
  onDispose(() => keepOnly([]));
  return () => {
    const sources = engine.extensions(InputSources);
    keepOnly(sources);
    for (const source of sources) {
      try {
        if (!open.has(source)) open.set(source, null).set(source, source(hub));
        open.get(source)?.poll?.();
      } catch (error) {
        engine.reporter.error(error, 'input');
      }
    }
  };
}

/** Named actions over every device, and rigs. In a page it finds the keyboard, the mouse, fingers and gamepads. */
export function input(options: InputOptions = {}): Plugin<Watched> {
  checkOptions('input options', options, ['actions', 'storage', 'element', 'keyboard', 'touchControls']);
  return {
    name: 'input',
    setup(context) {
      const { engine } = context;
      const hub = new Hub(engine);
      for (const [name, action] of Object.entries(options.actions ?? {})) hub.define(name, action);
      if (typeof document !== 'undefined') {
        if (options.storage) keepBindings(hub, options.storage, context);
        context.add(InputSources, pageSource(hub, engine, options));
      }
      context.provide(Input, hub);
      context.onDispose(hub.cancelCapture);
      const poll = runSources(hub, context);
      const beginFrame = ({ dt }: { dt: number }): void => {
        poll();
        hub.states.beginFrame(dt, !engine.clock.paused && engine.clock.scale > 0);
        for (const event of hub.events) engine.world.events.emit(InputEvents[event.type], event);
      };
      context.on('input', beginFrame, { order: FIRST });
      context.on('fixed', ({ dt }) => hub.states.beginStep(dt), { order: FIRST });
      context.on('fixed', () => hub.states.endStep(), { order: LAST });
      runRigs(context, hub);
    },
  };
}
