import { type DebugDrawing, type DebugSwitch, DebugSwitches, type DebugView, DebugViews } from '../core/debugging.ts';
import { invalid } from '../core/fields.ts';
import type { Engine } from '../engine.ts';
import { Graphics } from '../render/graphics.ts';
import { pictureSwitches, pictureViews } from './picture/picture-switches.ts';
import type { Sketcher } from './picture/sketcher.ts';

/** Every switch and view, the renderer's and the plugins', as things that are on or off. */
export class Toggles {
  readonly #engine: Engine;
  readonly #sketcher: Sketcher;
  readonly #drawn = new Map<DebugView, DebugSwitch>();
  /** How each that has been set stood at first. */
  readonly #first = new Map<DebugSwitch, boolean>();
  #own: { graphics?: Graphics; switches: DebugSwitch[]; views: DebugSwitch[] } = { switches: [], views: [] };

  constructor(engine: Engine, sketcher: Sketcher) {
    this.#engine = engine;
    this.#sketcher = sketcher;
  }

  get #pictures(): { switches: DebugSwitch[]; views: DebugSwitch[] } {
    const engine = this.#engine;
    const graphics = engine.extensions(Graphics).at(-1);
    if (graphics === this.#own.graphics) return this.#own;
    this.#own = graphics
      ? { graphics, switches: pictureSwitches(engine, graphics), views: pictureViews(engine, graphics) }
      : { switches: [], views: [] };
    return this.#own;
  }

  get switches(): DebugSwitch[] {
    return [...this.#pictures.switches, ...this.#engine.extensions(DebugSwitches)];
  }

  get views(): DebugSwitch[] {
    const added = this.#engine.extensions(DebugViews);
    for (const view of added) if (!this.#drawn.has(view)) this.#drawn.set(view, this.#switchOf(view));
    return [...this.#pictures.views, ...added.map((view) => this.#drawn.get(view) as DebugSwitch)];
  }

  find(name: string): DebugSwitch {
    const all = [...this.switches, ...this.views];
    const found = all.findLast((each) => each.name === name);
    if (found) return found;
    throw invalid(
      'switch or view',
      `one of ${all.map((each) => each.name).join(', ') || 'those that plugins add'}`,
      name,
    );
  }

  set(toggle: DebugSwitch, on: boolean): void {
    if (typeof on !== 'boolean') throw invalid(toggle.name, 'true or false', on);
    if (!this.#first.has(toggle)) this.#first.set(toggle, toggle.read());
    if (on !== toggle.read()) toggle.write(on);
  }

  /** Puts back all that has been set. */
  reset(): void {
    for (const [toggle, on] of this.#first) this.set(toggle, on);
    this.#first.clear();
  }

  #switchOf(view: DebugView): DebugSwitch {
    const [engine, sketcher] = [this.#engine, this.#sketcher];
    const { name, about, legend } = view;
    let draw: DebugDrawing | null = 'draw' in view ? (pen) => view.draw(pen) : null;
    // What it draws from goes with its plugin.
    const drawing: DebugDrawing = (pen) =>
      engine.extensions(DebugViews).includes(view) ? draw?.(pen) : sketcher.set(name, null);
    const load = async (): Promise<void> => {
      try {
        if (!draw && 'load' in view) draw = await view.load();
      } catch (error) {
        engine.reporter.error(error, `view "${name}"`);
        sketcher.set(name, null);
      }
    };
    const write = (on: boolean): void => {
      sketcher.set(name, on ? drawing : null);
      if (on) void engine.track(load());
    };
    return { name, about, legend, read: () => sketcher.has(name), write };
  }
}
