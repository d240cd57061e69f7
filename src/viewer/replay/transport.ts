// A replay's controls are the same whether it plays in this page or on a room's server.
import type { Engine } from '../../index.ts';
import { Net } from '../../net/service.ts';
import { ReplayCommands, ReplayEvents, type RoomReplayState } from '../../replay/commands.ts';
import type { Mark } from '../../replay/marks.ts';
import type { Replay } from '../../replay/service.ts';

export interface Wish {
  time?: number;
  speed?: number;
  paused?: boolean;
}

export interface Transport {
  readonly time: number;
  readonly duration: number;
  readonly speed: number;
  readonly paused: boolean;
  readonly marks: readonly Mark[];
  /** False for all in a room but its hosts. */
  readonly drives: boolean;
  /** Set if there is a live world to go back to, and this user may. */
  readonly leave?: () => void;
  set(wish: Wish): void;
}

export function ownTransport(engine: Engine, replay: Replay): Transport {
  return {
    get time() {
      return replay.time;
    },
    get speed() {
      return replay.speed;
    },
    get paused() {
      return replay.paused;
    },
    duration: replay.duration,
    marks: replay.marks,
    drives: true,
    set({ time, speed, paused }) {
      try {
        if (speed !== undefined) replay.speed = speed;
        if (time !== undefined) replay.seek(time);
        if (paused !== undefined) replay.paused = paused;
      } catch (error) {
        engine.reporter.error(error, 'replay');
      }
    },
  };
}

export class RoomTransport implements Transport {
  state: RoomReplayState;
  marks: readonly Mark[];
  readonly #engine: Engine;
  /** When `state` came, by the wall. */
  #heard = performance.now();
  /** While one is under way, those that follow are merged, so that a drag does not queue up. */
  #waiting: Wish | null = null;
  #isBusy = false;

  constructor(engine: Engine) {
    const net = engine.get(Net);
    this.#engine = engine;
    this.state = net.recent(ReplayEvents.state).at(-1) ?? ReplayEvents.state.payload.default;
    this.marks = net.recent(ReplayEvents.marks).at(-1) ?? [];
    net.on(ReplayEvents.marks, ({ value }) => (this.marks = value));
    net.on(ReplayEvents.state, ({ value }) => ([this.state, this.#heard] = [value, performance.now()]));
  }

  get time(): number {
    const { time, duration, speed, paused } = this.state;
    const since = paused ? 0 : ((performance.now() - this.#heard) / 1000) * speed;
    return Math.min(Math.max(time + since, 0), duration);
  }

  get duration(): number {
    return this.state.duration;
  }

  get speed(): number {
    return this.state.speed;
  }

  get paused(): boolean {
    return this.state.paused;
  }

  get drives(): boolean {
    return this.#engine.get(Net).me?.role === 'host';
  }

  get leave(): (() => void) | undefined {
    const leave = (): void => void this.#engine.get(Net).command(ReplayCommands.replay, false).catch(this.#warn);
    return this.drives && this.state.live ? leave : undefined;
  }

  readonly #warn = (error: Error): void => this.#engine.reporter.warn('not-replayed', error.message, 'replay');

  set(wish: Wish): void {
    this.#waiting = { ...this.#waiting, ...wish };
    if (!this.#isBusy) void this.#send();
  }

  async #send(): Promise<void> {
    this.#isBusy = true;
    for (let wish = this.#waiting; wish; wish = this.#waiting) {
      this.#waiting = null;
      await this.#engine.get(Net).command(ReplayCommands.transport, wish).catch(this.#warn);
    }
    this.#isBusy = false;
  }
}
