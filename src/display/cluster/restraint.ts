import type { CoreEngine } from '../../core/engine.ts';
import { type Plugin, type PluginContext, Preparations } from '../../core/plugin.ts';

/** The origin of all that a wall's own user has not done. */
export const LEADER = 'leader';
/** What the ids of the leader's own nodes start with. */
const LEADERS_PREFIX = 'w';

interface Duties {
  /** Whether the page takes input, and whether it plays sound. */
  readonly steers: boolean;
  readonly hosts: boolean;
}

/**
 * A scene's plugins are installed on every machine, but only the leader's may change the world. On a wall, those that
 * simulate are there and do not run. The others run, and what they write is undone at once.
 */
export class Restraint {
  isTentative = false;
  readonly #engine: CoreEngine;
  readonly #idle: ReadonlySet<string>;
  /** They act for the page's user, whose deeds go to the leader. */
  readonly #free = new Set(['ui', 'input', 'display']);
  #spawned = 0;

  constructor(engine: CoreEngine, { steers, hosts }: Duties) {
    this.#engine = engine;
    this.#idle = new Set([
      'physics',
      'cameras',
      'net',
      'devices',
      'haptics',
      ...(steers ? [] : ['input']),
      ...(hosts ? [] : ['audio']),
    ]);
  }

  /** Runs `work`, and then undoes its writes and drops its events. */
  tentatively<T>(work: () => T): T {
    const { world } = this.#engine;
    const [before, dropEvents] = [this.isTentative, world.events.mark()];
    let result!: T;
    this.isTentative = true;
    try {
      world.withOrigin(LEADER, () =>
        world.store.history.tentatively(() => {
          result = work();
        }),
      );
    } finally {
      this.isTentative = before;
      dropEvents();
    }
    return result;
  }

  restrain<Engine extends CoreEngine>(plugin: Plugin<Engine>): Plugin<Engine> {
    const isIdle = this.#idle.has(plugin.name);
    if (!isIdle && this.#free.has(plugin.name)) return plugin;
    const setup = (context: PluginContext<Engine>): Promise<void> =>
      this.#whileSettingUp(isIdle, () =>
        plugin.setup({
          ...context,
          add: (point, value) => (isIdle && point === (Preparations as object) ? undefined : context.add(point, value)),
          on: (phase, system, options) => isIdle || context.on(phase, this.#wrap(system), options),
        }),
      );
    return { ...plugin, setup };
  }

  #wrap<Args extends unknown[], T>(run: (...args: Args) => T): (...args: Args) => T {
    return (...args) => this.tentatively(() => run(...args));
  }

  /** Listeners and timers do not go through a plugin's context. Nodes get the ids that the leader gave its own. */
  async #whileSettingUp(isIdle: boolean, setup: () => void | Promise<void>): Promise<void> {
    const { world, clock } = this.#engine;
    const [{ on }, { after, every }] = [world.events, clock];
    const never = (): (() => void) => () => {};
    world.events.on = isIdle ? never : (type, listener) => on.call(world.events, type, this.#wrap(listener as never));
    clock.after = isIdle ? never : (seconds, run) => after.call(clock, seconds, this.#wrap(run));
    clock.every = isIdle ? never : (seconds, run) => every.call(clock, seconds, this.#wrap(run));
    world.newId = () => `${LEADERS_PREFIX}:${++this.#spawned}`;
    try {
      await setup();
    } finally {
      Object.assign(world.events, { on });
      Object.assign(clock, { after, every });
      world.newId = null;
    }
  }
}
