// One room, with clients 3 m apart in a grid. Each walks round its spot, with a head and two hands.
import type { Vec3 } from '../../src/core/math.ts';
import { SPACING } from '../../src/server/bots/stroll.ts';

export const NEIGHBOURS = 20;

export const sideOf = (count: number): number => Math.ceil(Math.sqrt(count));

export function homeOf(index: number, count: number): Vec3 {
  return [(index % sideOf(count)) * SPACING, 0, Math.floor(index / sideOf(count)) * SPACING];
}

/** Who is at a place. Nobody strays as far as halfway to the next spot. */
export const whoIsAt = (x: number, z: number, count: number): number =>
  Math.round(x / SPACING) + sideOf(count) * Math.round(z / SPACING);

/** New poses a second, as clients get them. */
export interface Rates {
  /** The mean over a client's nearest neighbours, whoever they are at each moment. */
  nearest: number;
  /** Of the one whom any client hears of least. */
  least: number;
}

/** All the clients of one engine, in one process. */
export interface Crowd {
  /** Payload bytes that they have had, in all. */
  readonly bytes: number;
  step(index: number, now: number): void;
  /** Counts poses from now on. The function that it returns gives the counts so far. */
  count(): () => Rates;
}

export interface RoomEngine {
  /** Starts a server on loopback, and returns its address. */
  host(folder: string): Promise<string>;
  join(url: string, count: number): Promise<Crowd>;
}
