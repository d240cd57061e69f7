import { field } from '../core/fields.ts';
import type { Plugin } from '../engine.ts';
import { listenForKeys, USUAL_KEYS } from './keys.ts';
import { Debugger, DebuggerService } from './service.ts';

export interface DebuggerOptions {
  /** Each opens and closes it, by `KeyboardEvent.code`. `['Backquote', 'F8']` unless given. */
  keys?: readonly string[];
}

const settings = field.record({ keys: { ...field.list(field.string()), default: USUAL_KEYS } });

/** The debugger. Until it is opened, it only listens for its keys. It provides the service `Debugger`. */
export function debug(options: DebuggerOptions = {}): Plugin {
  const { keys } = settings.parse(options, 'debug options');
  return {
    name: 'debug',
    setup(context) {
      const { engine } = context;
      const service = new DebuggerService(engine);
      context.provide(Debugger, service);
      context.onDispose(() => service.dispose());
      if (typeof document === 'undefined') return;
      const toggle = (): void => void service.toggle().catch((error) => engine.reporter.error(error, 'debug'));
      context.onDispose(listenForKeys(keys, toggle));
    },
  };
}
