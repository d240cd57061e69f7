import { CycloramaError } from '../core/errors.ts';
import { field } from '../core/fields.ts';
import { defineService, type Point } from '../core/plugin.ts';
import type { Engine } from '../engine.ts';
import type { Completion } from './console/interpreter.ts';
import type { Panel } from './ui/panel.ts';
import type { Workshop } from './workshop.ts';

const TABS = ['scene', 'routes', 'profile', 'views', 'log', 'console'] as const;
export type DebugTab = (typeof TABS)[number];
const tabField = field.choice(...TABS);

/** Get it with `engine.get(Debugger)`. It fetches each part of its code when that is first used. */
class DebuggerService {
  readonly #engine: Engine;
  #panel: Promise<Panel> | undefined;

  readonly #made: { workshop?: Workshop; panel?: Panel } = {};
  #open = false;
  #removed = false;

  /** @internal */
  constructor(engine: Engine) {
    this.#engine = engine;
  }

  get isOpen(): boolean {
    return this.#open;
  }

  /** Shows the panel, on the tab that it last showed unless one is given. It needs a page. */
  async open(tab?: DebugTab): Promise<void> {
    if (tab !== undefined) tabField.parse(tab, 'tab');
    if (typeof document === 'undefined') {
      throw new CycloramaError('no-page', "the debugger's panel needs a page", {
        remedy: 'Use `run` or a `Profiler` here.',
      });
    }
    this.#open = true;
    this.#panel ??= Promise.all([this.#loaded(), import('./ui/panel.ts')]).then(
      ([workshop, { Panel }]) => (this.#made.panel = new Panel(workshop, () => this.close())),
    );
    try {
      const panel = await this.#panel;
      if (this.#open && !this.#removed) panel.open(tab);
    } catch (error) {
      [this.#open, this.#panel] = [false, undefined];
      if (!this.#removed) throw error;
    }
  }

  /** Switches and views stay as they are. */
  close(): void {
    this.#open = false;
    this.#made.panel?.close();
  }

  async toggle(): Promise<void> {
    if (this.#open) this.close();
    else await this.open();
  }

  /** Runs a line of the console, and returns what that would show. */
  async run(line: string): Promise<string> {
    return (await this.#loaded()).interpreter.run(line);
  }

  /** What Tab does at the end of a line. */
  async complete(line: string): Promise<Completion> {
    return (await this.#loaded()).interpreter.complete(line);
  }

  /** Turns a switch or a view on or off. */
  async set(name: string, on: boolean): Promise<void> {
    const { toggles } = await this.#loaded();
    toggles.set(toggles.find(name), on);
  }

  async #loaded(): Promise<Workshop> {
    const { Workshop } = await import('./workshop.ts');
    if (this.#removed)
      throw new CycloramaError('disposed', 'the debugger has been removed', { remedy: 'Add `debug()` again.' });
    this.#made.workshop ??= new Workshop(this.#engine);
    return this.#made.workshop;
  }

  /** @internal */
  dispose(): void {
    this.#removed = true;
    this.close();
    this.#made.workshop?.dispose();
  }
}

export type Debugger = DebuggerService;
export const Debugger: Point<Debugger> = defineService('debugger');
/** @internal */
export { DebuggerService };
