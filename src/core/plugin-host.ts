import type { CoreEngine } from './engine.ts';
import { CycloramaError } from './errors.ts';
import { invalid } from './fields.ts';
import type { Plugin, PluginContext, Point } from './plugin.ts';

interface Installed {
  needs: readonly string[];
  cleanUps: (() => void)[];
}

const NONE: readonly never[] = [];

/** @internal Installs and removes plugins, and holds what they registered. */
export class PluginHost<Engine extends CoreEngine> {
  readonly #engine: Engine;
  readonly #installed = new Map<string, Installed>();
  readonly #points = new Map<Point<unknown>, readonly unknown[]>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  get names(): string[] {
    return [...this.#installed.keys()];
  }

  values<T>(point: Point<T>): readonly T[] {
    return (this.#points.get(point) ?? NONE) as readonly T[];
  }

  /** Sets up each plugin after those that it needs, whatever their order in the list. */
  async installAll(plugins: readonly Plugin<Engine>[]): Promise<void> {
    for (const plugin of plugins) {
      if (typeof plugin?.setup !== 'function') throw invalid('plugins', 'a plugin, as in renderer({ canvas })', plugin);
    }
    const missing = (plugin: Plugin<Engine>): string[] =>
      plugin.needs?.filter((name) => !this.#installed.has(name)) ?? [];
    const waiting = [...plugins];
    while (waiting.length > 0) {
      const ready = waiting.filter((plugin) => missing(plugin).length === 0);
      const next = ready.find(({ after }) => !waiting.some(({ name }) => after?.includes(name))) ?? ready[0];
      const index = waiting.indexOf(next);
      if (index < 0) {
        throw new CycloramaError('missing-plugin', `plugin "${waiting[0].name}" needs "${missing(waiting[0])[0]}"`, {
          remedy: 'Add that plugin too, and see that no two need each other.',
        });
      }
      await this.#install(waiting.splice(index, 1)[0]);
    }
  }

  async #install(plugin: Plugin<Engine>): Promise<void> {
    if (this.#installed.has(plugin.name)) {
      throw new CycloramaError('duplicate-plugin', `plugin "${plugin.name}" is already installed`, {
        remedy: 'Add it once, or remove the first.',
      });
    }
    const installed: Installed = { needs: plugin.needs ?? [], cleanUps: [] };
    this.#installed.set(plugin.name, installed);
    try {
      await plugin.setup(this.#context(plugin.name, installed));
    } catch (error) {
      this.#uninstall(plugin.name);
      throw error;
    }
  }

  #context(name: string, installed: Installed): PluginContext<Engine> {
    const engine = this.#engine;
    // A set-up that is still waiting when its plugin is removed must leave nothing behind.
    const onDispose = (cleanUp: () => void): void => {
      if (this.#installed.get(name) === installed) installed.cleanUps.push(cleanUp);
      else cleanUp();
    };
    const add = <T>(point: Point<T>, value: T): void => {
      this.#points.set(point, [...this.values(point), value]);
      onDispose(() => this.#points.set(point, this.values(point).toSpliced(this.values(point).lastIndexOf(value), 1)));
    };
    return {
      engine,
      onDispose,
      add,
      provide: add,
      on: (phase, system, options) => onDispose(engine.on(phase, system, { ...options, source: name })),
      warn: (code, message) => engine.reporter.warn(code, message, name),
    };
  }

  remove(name: string): void {
    for (const [other, { needs }] of this.#installed) {
      if (!needs.includes(name)) continue;
      throw new CycloramaError('plugin-in-use', `plugin "${other}" needs "${name}"`, {
        remedy: `Remove "${other}" first.`,
      });
    }
    this.#uninstall(name);
  }

  removeAll(): void {
    for (const name of this.names.reverse()) this.#uninstall(name);
  }

  #uninstall(name: string): void {
    const cleanUps = this.#installed.get(name)?.cleanUps ?? [];
    this.#installed.delete(name);
    for (const cleanUp of cleanUps.reverse()) {
      try {
        cleanUp();
      } catch (error) {
        this.#engine.reporter.error(error, name);
      }
    }
  }
}
