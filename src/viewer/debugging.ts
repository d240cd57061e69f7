import { listenForKeys, USUAL_KEYS } from '../debug/keys.ts';
import { Debugger } from '../debug/service.ts';
import type { Engine } from '../engine.ts';
import type { Tool } from './ui/toolbar.ts';

/** The debugger's button and keys. Its plugin is added on first use. */
export class DebugTool {
  readonly tool: Tool = { icon: 'bug', label: 'Debugger', key: 'F8', run: () => void this.#toggle() };
  readonly #fail: (error: unknown) => void;
  #engine: Engine | undefined;
  /** Whether it was open at the last frame, which is all that is known of an engine that has gone. */
  #open = false;

  constructor(fail: (error: unknown) => void) {
    this.#fail = fail;
    listenForKeys(USUAL_KEYS, () => void this.#toggle());
  }

  /** An open debugger follows to the next scene. */
  attach(engine: Engine): void {
    this.#engine = engine;
    if (this.#open && !engine.extensions(Debugger).at(-1)?.isOpen) void this.#toggle();
  }

  follow(): void {
    this.#open = this.#engine?.extensions(Debugger).at(-1)?.isOpen ?? false;
  }

  async #toggle(): Promise<void> {
    const engine = this.#engine;
    try {
      const { debug } = await import('../debug/plugin.ts');
      if (!engine || engine.disposed) return;
      if (!engine.plugins.includes('debug')) await engine.use(debug());
      await engine.get(Debugger).toggle();
    } catch (error) {
      this.#fail(error);
    }
  }
}
