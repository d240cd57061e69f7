import { chance, Draw, mix } from './chance.ts';
import type { EmitterValues } from './components.ts';

/** When an emitter's particles are born. It is a function of the clock alone, so it can be taken up at any time. */
export interface Schedule {
  readonly values: Pick<EmitterValues, 'rate' | 'duration' | 'bursts' | 'repeat'>;
  readonly key: number;
  /** Null if it has always been running. */
  readonly start: number | null;
  /** The share of them that is kept, under the limits. */
  readonly share: number;
}

/** Whether it has to start at some time, since it does not go on alike for ever. */
export function needsStart({ duration, bursts, repeat }: Schedule['values']): boolean {
  return repeat === null && (duration !== null || bursts.length > 0);
}

/** Seconds from its start to its last birth. */
export function lengthOf({ rate, duration, bursts, repeat }: Schedule['values']): number {
  if (repeat !== null) return Infinity;
  return bursts.reduce((last, { time }) => Math.max(last, time), rate > 0 ? (duration ?? Infinity) : 0);
}

/** Visits the births after `from` and up to `to`, each with an id of its own. */
export function forEachBirth(
  { values: { rate: fullRate, duration, bursts, repeat }, key, start, share }: Schedule,
  from: number,
  to: number,
  visit: (time: number, id: number) => void,
): void {
  const zero = start ?? 0;
  const earliest = start === null ? -Infinity : 0;
  const rate = fullRate * share;
  if (rate > 0) {
    // The rate is in the key, since a change of it gives the same numbers to other births.
    const stream = mix(key, rate * 1024);
    const last = Math.min(to - zero, repeat === null ? (duration ?? Infinity) : Infinity) * rate;
    for (let n = Math.max(Math.floor((from - zero) * rate), earliest); n <= last && n < n + 1; n++) {
      const id = mix(stream, n);
      const after = (n + chance(id, Draw.Moment)) / rate;
      const within = repeat === null ? after : after - Math.floor(after / repeat) * repeat;
      const time = zero + after;
      if (within >= (duration ?? Infinity)) n = Math.max(n, Math.floor((after - within + (repeat ?? 0)) * rate) - 2);
      else if (time > from && time <= to) visit(time, id);
    }
  }
  for (let index = 0; index < bursts.length; index++) {
    const first = zero + bursts[index].time;
    const count = Math.round(bursts[index].count * share);
    const last = repeat === null ? 0 : Math.ceil((to - first) / repeat);
    const firstCycle = repeat === null ? 0 : Math.max(Math.floor((from - first) / repeat), earliest);
    for (let cycle = firstCycle; cycle <= last && cycle < cycle + 1; cycle++) {
      const time = first + cycle * (repeat ?? 0);
      if (time <= from || time > to) continue;
      const burst = mix(mix(~key, index), cycle);
      for (let n = 0; n < count; n++) visit(time, mix(burst, n));
    }
  }
}
