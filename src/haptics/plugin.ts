import { messageOf } from '../core/errors.ts';
import type { Node } from '../core/node.ts';
import type { Plugin, PluginContext } from '../core/plugin.ts';
import type { Watched } from '../input/rig/view.ts';
import { sideOf } from '../scene/sharing.ts';
import { Stylus } from './components.ts';
import { Dents } from './dents.ts';
import { deviceFor, forceSourceOf, type StylusValues } from './devices.ts';
import { pushBody } from './effects.ts';
import { Run } from './run.ts';
import { Haptics } from './service.ts';
import { startLoop } from './thread.ts';

/** It speaks once hands, cameras and bodies are where they will be drawn, and pushes just ahead of the physics step. */
const ORDER = { listen: -1000, push: 900, speak: 3000 };
/** Each has a thread. */
const MOST_STYLI = 4;
/** Frames after which a loop that has ended is tried again. */
const RETRY = 120;

class Styli {
  readonly runs = new Map<Node, Run>();
  readonly #context: PluginContext<Watched>;
  readonly #dents = new Dents();
  readonly #retries = new WeakMap<Node, number>();

  constructor(context: PluginContext<Watched>) {
    this.#context = context;
  }

  #warn(node: Node, problem: string): void {
    this.#context.warn('stylus', `the stylus "${node.name || node.id}" gives no force: ${problem}`);
  }

  #fail(node: Node, problem: string): void {
    this.#warn(node, problem);
    this.#retries.set(node, this.#context.engine.clock.frame + RETRY);
  }

  /** Starts and ends loops to suit the world. */
  follow(): void {
    const { engine } = this.#context;
    const wanted = (node: Node) => {
      const values = node.alive ? node.drawn(Stylus) : undefined;
      return values?.enabled && sideOf(engine.world) !== 'server' ? deviceFor(engine, values) : null;
    };
    for (const [node, run] of this.runs) {
      const { ended, trouble } = run.link;
      const cause = trouble.take();
      if (cause) this.#warn(node, `its device is out of reach, as ${cause}`);
      if (ended !== null) this.#fail(node, ended);
      else if (wanted(node) === run.device) continue;
      run.close();
      this.runs.delete(node);
    }
    for (const node of engine.world.queryDrawn(Stylus)) {
      const device = this.runs.has(node) || engine.clock.frame < (this.#retries.get(node) ?? 0) ? null : wanted(node);
      if (!device) continue;
      try {
        if (this.runs.size >= MOST_STYLI) throw new Error(`at most ${MOST_STYLI} run at once`);
        const port = (device === 'force' && forceSourceOf(engine)?.openLoop?.()) || startLoop(null);
        this.runs.set(node, new Run(engine, node, device, port));
      } catch (error) {
        this.#fail(node, messageOf(error));
      }
    }
  }

  speak(dt: number): void {
    this.follow();
    for (const [node, run] of this.runs) run.speak(node.drawn(Stylus) as StylusValues, dt, this.#dents);
    this.#dents.settle();
  }

  close(): void {
    for (const run of this.runs.values()) run.close();
    this.#dents.settle(0);
  }
}

/** Runs a haptic loop for each `Stylus`, and provides the service `Haptics`. */
export function haptics(): Plugin<Watched> {
  return {
    name: 'haptics',
    setup(context) {
      const styli = new Styli(context);
      const { runs } = styli;
      context.provide(Haptics, {
        state: (stylus) => runs.get(stylus)?.state ?? null,
        takeTiming: (stylus) => runs.get(stylus)?.link.takeTiming() ?? null,
      });
      const listen = (): void => {
        for (const [node, run] of runs) if (node.alive) run.listen();
      };
      const push = (): void => {
        for (const { state } of runs.values()) if (state) pushBody(context.engine, state);
      };
      context.on('input', listen, { order: ORDER.listen });
      context.on('fixed', push, { order: ORDER.push });
      context.on('late', ({ dt }) => styli.speak(dt), { order: ORDER.speak });
      context.onDispose(() => styli.close());
    },
  };
}
