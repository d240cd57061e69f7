import { Clock, FIXED_RATE } from './clock.ts';
import type { Stopwatch } from './debugging.ts';
import { CycloramaError } from './errors.ts';
import { invalid } from './fields.ts';
import {
  Installations,
  PHASES,
  type Phase,
  type Plugin,
  type Point,
  Precompilers,
  Preparations,
  type Progress,
  type System,
  type SystemOptions,
} from './plugin.ts';
import { PluginHost } from './plugin-host.ts';
import { Random } from './random.ts';
import { Reporter } from './reporter.ts';
import { World } from './world.ts';

export interface CoreOptions {
  /** For `engine.random`. 0 unless given, so that a world is the same each time. */
  seed?: number | string;
  /** Starts the ids of the nodes made here. */
  idPrefix?: string;
}

/** @internal Asks for one call at the next frame, and returns a function that cancels it. */
export type FrameSource = (run: (now: number) => void) => () => void;

interface Scheduled {
  system: System;
  order: number;
  source: string;
  removed: boolean;
}

/** A world, a clock and the plugins that run on them. */
export class CoreEngine {
  readonly world: World;
  readonly clock: Clock = new Clock();
  readonly random: Random;
  readonly reporter: Reporter = new Reporter();
  /** @internal Null unless something is profiling, so that no other frame reads a clock. */
  stopwatch: Stopwatch | null = null;
  readonly #plugins = new PluginHost(this);
  readonly #systems = new Map<Phase, readonly Scheduled[]>(PHASES.map((phase) => [phase, []]));
  readonly #frame = { dt: 0, time: 0, forced: false };
  readonly #pending = new Set<Promise<unknown>>();
  #tracked = 0;
  #failures: { error: unknown; source: string }[] = [];
  #cancelLoop: (() => void) | null = null;
  #started = false;
  #pace: FrameSource | null = null;
  #stepping = false;
  #disposed = false;

  constructor({ seed, idPrefix }: CoreOptions = {}) {
    this.world = new World({ idPrefix });
    this.random = new Random(seed);
    this.world.registerState(this.random);
  }

  get running(): boolean {
    return this.#cancelLoop !== null;
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  /** Runs `system` in that phase of each frame. Returns a function that removes it. */
  on(
    phase: Phase,
    system: System,
    { order = 0, source = 'script' }: SystemOptions & { source?: string } = {},
  ): () => void {
    const systems = this.#systems.get(phase);
    if (!systems) throw invalid('phase', `one of ${PHASES.join(', ')}`, phase);
    if (typeof system !== 'function') throw invalid('system', 'a function', system);
    const entry = { system, order, source, removed: false };
    this.#systems.set(
      phase,
      [...systems, entry].sort((a, b) => a.order - b.order),
    );
    return () => {
      entry.removed = true;
      this.#systems.set(phase, this.#systems.get(phase)?.filter((other) => other !== entry) ?? []);
    };
  }

  /** The names of the installed plugins. */
  get plugins(): string[] {
    return this.#plugins.names;
  }

  async use(...plugins: Plugin<this>[]): Promise<void> {
    this.checkLive();
    await this.#plugins.installAll(plugins);
  }

  /** Removes a plugin and all that it registered. */
  remove(plugin: string | { name: string }): void {
    this.#plugins.remove(typeof plugin === 'string' ? plugin : plugin.name);
  }

  /** What plugins have added at a point. The same array is returned until that changes. */
  extensions<T>(point: Point<T>): readonly T[] {
    return this.#plugins.values(point);
  }

  /** A service; where several plugins provide it, the latest. */
  get<T>(service: Point<T>): T {
    const value = this.extensions(service).at(-1);
    if (value !== undefined) return value;
    throw new CycloramaError('missing-service', `no plugin provides "${service.name}"`, {
      remedy: "Add its plugin to `createEngine`, or to a script's `plugins`.",
    });
  }

  /** Has `ready` wait for some work. Its failure is left to the caller. */
  track<T>(work: Promise<T>): Promise<T> {
    const settled: Promise<unknown> = Promise.allSettled([work]).then(() => this.#pending.delete(settled));
    this.#pending.add(settled);
    this.#tracked++;
    return work;
  }

  /** Resolves when the loads, decoding and shader builds that the present views need are done. */
  async ready(): Promise<void> {
    let started: number;
    // Work that one preparation waits for may give an earlier one more to do.
    do {
      do {
        await Promise.all(this.#pending);
        await Promise.all(this.extensions(Installations).map((install) => install()));
      } while (this.#pending.size > 0);
      started = this.#tracked;
      for (const prepare of this.extensions(Preparations)) await prepare();
    } while (this.#tracked !== started);
  }

  /**
   * Builds every shader that the world as it stands could come to need, from anywhere and at any hour, a slice at a time.
   * Frames may run meanwhile. With no renderer it resolves at once.
   */
  async precompile({ onProgress = () => {} }: { onProgress?(progress: Progress): void } = {}): Promise<void> {
    this.checkLive();
    if (typeof onProgress !== 'function') throw invalid('precompile.onProgress', 'a function', onProgress);
    const precompilers = this.extensions(Precompilers);
    if (precompilers.length > 0) await this.ready();
    for (const precompile of precompilers) await precompile(onProgress);
  }

  /**
   * Runs and draws one frame of `dt` seconds; `draw: false` leaves out the `render` phase.
   * If a system throws, the frame is finished and the error thrown then.
   */
  step(dt: number = 1 / FIXED_RATE, { draw = true }: { draw?: boolean } = {}): void {
    // A program's own loop would otherwise have time pass twice.
    const [first, ...others] = this.#runFrame(this.#pace ? 0 : dt, true, draw);
    for (const { error, source } of others) this.reporter.error(error, source);
    if (first) throw first.error;
  }

  /** Runs a frame at each refresh of the display, or 60 times a second where there is none. Errors are reported. */
  start(): void {
    this.checkLive();
    this.#started = true;
    if (!this.running) this.#loop(nextFrame);
  }

  stop(): void {
    this.#started = false;
    if (!this.#pace) this.#loop(null);
  }

  /** @internal Runs at the frames of a display that cannot do without them, such as a headset. Null goes back to what `start` and `stop` last said. */
  paceBy(source: FrameSource | null): void {
    this.#pace = source;
    this.#loop(source ?? (this.#started ? nextFrame : null));
  }

  #loop(frames: FrameSource | null): void {
    this.#cancelLoop?.();
    this.#cancelLoop = null;
    if (!frames) return;
    let last: number | undefined;
    const frame = (now: number): void => {
      this.#cancelLoop = frames(frame);
      const elapsed = Math.min(Math.max(now - (last ?? now), 0) / 1000, this.clock.maxStep);
      last = now;
      for (const { error, source } of this.#runFrame(elapsed, false, true)) this.reporter.error(error, source);
    };
    this.#cancelLoop = frames(frame);
  }

  /** Stops, removes every plugin and empties the world. Assets that code still holds stay usable. */
  dispose(): void {
    this.#disposed = true;
    this.#pace = null;
    this.stop();
    this.#plugins.removeAll();
    this.world.clear();
    for (const phase of PHASES) this.#systems.set(phase, []);
  }

  protected checkLive(): void {
    if (this.#disposed)
      throw new CycloramaError('disposed', 'the engine has been disposed', { remedy: 'Create a new one.' });
  }

  #runFrame(elapsed: number, forced: boolean, draw: boolean): readonly { error: unknown; source: string }[] {
    this.checkLive();
    if (this.#stepping) {
      throw new CycloramaError('nested-step', 'a frame is already running', { remedy: 'Call `step` outside systems.' });
    }
    const dt = this.clock.scaled(elapsed);
    this.#stepping = true;
    this.#failures = [];
    this.#frame.forced = forced;
    this.stopwatch?.beginFrame();
    this.#runPhase('input', dt);
    this.clock.advance(dt, this.#fixedStep, this.#runTimer);
    this.#runPhase('update', dt);
    this.#runPhase('late', dt);
    if (draw) this.#runPhase('render', dt);
    this.clock.frame++;
    this.stopwatch?.endFrame();
    this.#stepping = false;
    return this.#failures;
  }

  readonly #fixedStep = (): void => this.#runPhase('fixed', 1 / FIXED_RATE);
  readonly #runTimer = (run: () => void): void => {
    this.stopwatch?.system('fixed', 'timer', run.name);
    this.#guard(run, 'timer');
  };
  readonly #deliverEvents = (): void => this.world.events.deliver();

  #runPhase(phase: Phase, dt: number): void {
    this.#frame.dt = dt;
    this.#frame.time = this.clock.time;
    for (const entry of this.#systems.get(phase) ?? []) {
      if (entry.removed) continue;
      this.stopwatch?.system(phase, entry.source, entry.system.name);
      this.#guard(entry.system, entry.source);
    }
    this.stopwatch?.system(phase, 'events', '');
    this.#guard(this.#deliverEvents, 'events');
  }

  #guard(system: System, source: string): void {
    try {
      const result: unknown = system(this.#frame);
      if (result instanceof Promise) result.catch((error) => this.reporter.error(error, source));
    } catch (error) {
      this.#failures.push({ error, source });
    }
  }
}

/** Returns a function that cancels the call. */
function nextFrame(run: (now: number) => void): () => void {
  if (typeof requestAnimationFrame === 'function') {
    const request = requestAnimationFrame(run);
    return () => cancelAnimationFrame(request);
  }
  const timeout = setTimeout(() => run(performance.now()), 1000 / FIXED_RATE);
  return () => clearTimeout(timeout);
}
