import { field } from './fields.ts';

/** Fixed steps a second. */
export const FIXED_RATE = 60;
/** Sums of frame times fall just short of the instants that they stand for. */
const ROUNDING = 1e-9;

interface Timer {
  due: number;
  interval: number | null;
  run: () => void;
  cancelled?: boolean;
}

const span = field.number({ min: 0 });
/** Timers that set each other with no wait would never let a frame end. */
const LEAST_WAIT = 0.001;
const period = field.number({ min: LEAST_WAIT });

/** The one clock of an engine. Its seconds follow `scale` and `paused`, not the wall. */
export class Clock {
  time = 0;
  /** Frames run so far. */
  frame = 0;
  /** Fixed steps run so far. */
  tick = 0;
  paused = false;
  /** @internal Paused for editing: routes, sensors and scripts wait too, so that the world stays as its author left it. */
  resting = false;
  /** The most wall time, in seconds, that a frame of `engine.start` takes in; a hidden tab catches up no more. */
  maxStep = 0.1;
  /** @internal Runs before each timer and fixed step, so that what they find does not depend on the frame rate. */
  catchUp: (() => void) | null = null;
  /** @internal Is given the seconds that a frame would cover, and returns those that it does, to follow another clock. */
  pace: ((dt: number) => number) | null = null;
  #scale = 1;
  /** Latest first. */
  #timers: Timer[] = [];

  get scale(): number {
    return this.#scale;
  }
  set scale(scale: number) {
    this.#scale = span.parse(scale, 'clock.scale');
  }

  /** How far `time` is between the last fixed step and the next, from 0 to 1. */
  get alpha(): number {
    return Math.max(0, this.time * FIXED_RATE - this.tick);
  }

  /** Runs once, after some seconds of this clock (0.001 at least). Returns a function that cancels it. */
  after(seconds: number, run: () => void): () => void {
    const wait = Math.max(span.parse(seconds, 'clock.after'), LEAST_WAIT);
    return this.#schedule({ due: this.time + wait, interval: null, run });
  }

  every(seconds: number, run: () => void): () => void {
    return this.#schedule({ due: this.time + period.parse(seconds, 'clock.every'), interval: seconds, run });
  }

  #schedule(timer: Timer): () => void {
    this.#timers.splice(this.#timers.findLastIndex((other) => other.due > timer.due) + 1, 0, timer);
    return () => {
      timer.cancelled = true;
      this.#timers = this.#timers.filter((other) => other !== timer);
    };
  }

  /** @internal Goes to another time, with no step between. Each timer keeps the wait that it had left. */
  jump(time: number): void {
    for (const timer of this.#timers) timer.due += time - this.time;
    this.time = time;
  }

  /** @internal Returns a function that goes back to this moment, with the timers that it had, but for those cancelled since. */
  mark(): () => void {
    const { time, frame, tick } = this;
    const timers = this.#timers.map((timer) => [timer, timer.due] as const);
    return () => {
      Object.assign(this, { time, frame, tick });
      this.#timers = timers.flatMap(([timer, due]) => (timer.cancelled ? [] : Object.assign(timer, { due })));
    };
  }

  /** @internal The seconds of this clock that a step of `elapsed` stands for. */
  scaled(elapsed: number): number {
    const dt = span.parse(elapsed, 'step') * (this.paused ? 0 : this.#scale);
    return this.pace?.(dt) ?? dt;
  }

  /** @internal Moves on by `dt`. Timers and fixed steps run at their own instants, whatever the frame rate. */
  advance(dt: number, fixedStep: () => void, runTimer: (run: () => void) => void): void {
    const end = this.time + dt;
    for (;;) {
      const timer = this.#timers.at(-1);
      const nextTick = (this.tick + 1) / FIXED_RATE;
      const next = Math.min(nextTick, timer?.due ?? nextTick);
      if (next > end + ROUNDING) break;
      this.time = next;
      this.catchUp?.();
      if (timer && timer.due <= nextTick) {
        this.#timers.pop();
        if (timer.interval !== null) this.#schedule(Object.assign(timer, { due: timer.due + timer.interval }));
        runTimer(timer.run);
      } else {
        this.tick++;
        fixedStep();
      }
    }
    this.time = end;
  }
}
