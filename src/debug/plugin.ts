import { field } from '../core/fields.ts';
import type { Plugin } from '../engine.ts';
import { isTyped } from '../input/dom/keyboard.ts';
import { Debugger, DebuggerService } from './service.ts';

export interface DebuggerOptions {
  /** Each opens and closes it, by `KeyboardEvent.code`. `['Backquote', 'F8']` unless given. */
  keys?: readonly string[];
}

const KEYS: readonly string[] = ['Backquote', 'F8'];
const settings = field.record({ keys: { ...field.list(field.string()), default: KEYS } });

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
      const onKey = (event: KeyboardEvent): void => {
        if (!keys.includes(event.code) || !isForUs(event)) return;
        event.preventDefault();
        if (!event.repeat) service.toggle().catch((error) => engine.reporter.error(error, 'debug'));
      };
      // Ahead of the application, whose keys may all be taken.
      addEventListener('keydown', onKey, true);
      context.onDispose(() => removeEventListener('keydown', onKey, true));
    },
  };
}

/** A key that types is left to a field, unless that is the console's with nothing in it. */
function isForUs(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return false;
  const [target] = event.composedPath();
  const isIdle = target instanceof HTMLInputElement && 'console' in target.dataset && target.value === '';
  return /^F\d+$/.test(event.key) || isIdle || !isTyped(event);
}
