import { type Clock, FIXED_RATE } from '../../core/clock.ts';
import type { Times } from '../messages.ts';

/** The quickest of so many exchanges is trusted. */
const KEPT = 8;
/** In seconds: a clock that is farther out jumps, and one that is farther behind catches up in one frame. */
const [JUMP, CATCH_UP] = [0.5, 0.05];
/** The share of its error that a clock makes up in a second. */
const SLEW = 2;

/** Follows the server's clocks, by the exchange that took least time. */
export class Timing {
  /** Of the latest exchange, in milliseconds. */
  roundTrip = 0;
  #exchanges: { roundTrip: number; offset: number }[] = [];
  #offset = 0;
  #times: Times = { wall: 0, time: 0, scale: 1, paused: false };

  /** The server's wall clock, in milliseconds. */
  get wall(): number {
    return performance.now() + this.#offset;
  }

  get time(): number {
    const { wall, time, scale, paused } = this.#times;
    return time + (paused ? 0 : ((this.wall - wall) / 1000) * scale);
  }

  /** `asked` is when the question left. With `fresh`, earlier answers were another server's. */
  hear(times: Times, asked: number, fresh = false): void {
    const now = performance.now();
    this.roundTrip = now - asked;
    const exchange = { roundTrip: this.roundTrip, offset: times.wall - (asked + now) / 2 };
    // This machine's clock may have stood still while it slept.
    const fits = ({ roundTrip, offset }: typeof exchange): boolean =>
      Math.abs(offset - exchange.offset) <= (roundTrip + exchange.roundTrip) / 2 + 1;
    this.#exchanges = [...(fresh ? [] : this.#exchanges.filter(fits).slice(1 - KEPT)), exchange];
    this.#offset = this.#exchanges.reduce((best, one) => (one.roundTrip < best.roundTrip ? one : best)).offset;
    this.#times = times;
  }

  set(clock: Clock): void {
    clock.jump(this.time);
    clock.tick = Math.floor(clock.time * FIXED_RATE);
  }

  /** Returns how far a frame of `dt` should take the clock. */
  pace(clock: Clock, dt: number): number {
    const behind = this.time - clock.time;
    const { scale, paused } = this.#times;
    Object.assign(clock, { scale, paused });
    if (paused ? behind !== 0 : Math.abs(behind - dt) > JUMP * Math.max(scale, 1)) {
      this.set(clock);
      return 0;
    }
    const error = behind - dt;
    return Math.max(0, dt + error * (error > CATCH_UP ? 1 : Math.min(1, SLEW * dt)));
  }
}
