import { FIXED_RATE } from '../core/clock.ts';
import type { CoreEngine } from '../core/engine.ts';
import { Commands } from '../net/commands.ts';
import type { NetService } from '../net/service.ts';
import { type Checkpoint, checkpoint } from '../replay/checkpoint.ts';
import type { LocalSteps } from './steps.ts';

/** Plays, pauses, steps and resets a world that is being edited. */
export interface Run {
  /** `resting` is paused, with nothing simulated since the last reset. */
  readonly state: 'resting' | 'playing' | 'paused';
  /** False in a room, whose world is lasting. */
  readonly resettable: boolean;
  play(): void;
  pause(): void;
  /** Goes on by one fixed step, or in a room by one tick, and pauses. */
  step(): void;
  /** Pauses, and takes back all that was simulated since `play`. Edits stay, those made meanwhile too. */
  reset(): void;
  /** Calls `read` with the world as `reset` would leave it, and then lets the run go on. */
  atRest<T>(read: () => T): T;
}

/** @internal */
export class LocalRun implements Run {
  readonly resettable = true;
  readonly #engine: CoreEngine;
  readonly #steps: LocalSteps;
  readonly #changed: () => void;
  #start: Checkpoint | undefined;

  constructor(engine: CoreEngine, steps: LocalSteps, changed: () => void, start?: Checkpoint) {
    this.#engine = engine;
    this.#steps = steps;
    this.#changed = changed;
    this.#start = start;
    if (start) steps.beginRun();
  }

  get state(): Run['state'] {
    return !this.#engine.clock.paused ? 'playing' : this.#start ? 'paused' : 'resting';
  }

  #set(paused: boolean): void {
    Object.assign(this.#engine.clock, { paused, resting: paused && !this.#start });
    this.#changed();
  }

  play(): void {
    if (!this.#start) {
      this.#start = checkpoint(this.#engine);
      this.#steps.beginRun();
    }
    this.#set(false);
  }

  pause(): void {
    this.#set(true);
  }

  step(): void {
    this.play();
    try {
      this.#engine.step(1 / FIXED_RATE / (this.#engine.clock.scale || 1));
    } finally {
      this.pause();
    }
  }

  reset(): void {
    this.#start?.restore();
    this.#start = undefined;
    this.#steps.endRun();
    this.pause();
  }

  atRest<T>(read: () => T): T {
    if (!this.#start) return read();
    const now = checkpoint(this.#engine);
    try {
      this.#start.restore();
      this.#steps.repeat();
      return read();
    } finally {
      now.restore();
    }
  }
}

/** @internal A host's hold on the server's clock. */
export function roomRun(engine: CoreEngine, net: NetService, failed: (error: unknown) => void): Run {
  const ask = (action: 'play' | 'pause' | 'step') => (): void => void net.command(Commands.run, action).catch(failed);
  return {
    get state() {
      return engine.clock.paused ? 'paused' : 'playing';
    },
    resettable: false,
    play: ask('play'),
    pause: ask('pause'),
    step: ask('step'),
    reset: ask('pause'),
    atRest: (read) => read(),
  };
}
