// When and where lightning strikes, and how it flickers.
import type { Vec3 } from '../../core/math.ts';
import type { Course } from './course.ts';
import { chance } from './fronts.ts';

/** At most one strike falls in each such stretch of the clock, in seconds. */
const SLOT = 0.5;
/** The storm's own strikes repeat this many metres apart, so that it has no edge. One meets the nearest of each. */
const TILE = 7000;
/** The seconds for which a strike gives light. */
export const FLASH = 0.9;

export interface Strike {
  /** On the clock. */
  readonly time: number;
  /** Where it meets the ground. */
  readonly point: Vec3;
  /** Chooses its shape and its flicker. */
  readonly seed: number;
}

/** Those after `from` and up to `to`, earliest first. */
export function strikesBetween(course: Course, from: number, to: number, near: Vec3): Strike[] {
  const { key, began, values } = course;
  const strikes = values.strikes
    .filter(({ time }) => time > from && time <= to)
    .map(({ time, point }) => ({ time, point, seed: key ^ Math.round(1000 * (time - began) + point[0] + point[2]) }));
  for (let slot = Math.max(0, Math.floor((from - began) / SLOT)); began + slot * SLOT <= to; slot++) {
    const time = began + (slot + chance(key, 20, slot)) * SLOT;
    if (time <= from || time > to || chance(key, 21, slot) >= (course.airAt(time).lightning * SLOT) / 60) continue;
    const along = (axis: number): number => {
      const at = chance(key, 22 + axis, slot) * TILE;
      return at + TILE * Math.round((near[axis] - at) / TILE);
    };
    strikes.push({ time, point: [along(0), values.groundLevel, along(2)], seed: key ^ slot });
  }
  return strikes.sort((a, b) => a.time - b.time);
}

/** Its brightness, from 0 to about 1: a first stroke, and up to three more down the same channel. */
export function flickerOf({ time, seed }: Strike, now: number): number {
  let sum = 0;
  for (let stroke = 0, at = time; stroke < 4 && at <= now; stroke++) {
    const strength = stroke === 0 ? 1 : Math.max(0, 1.2 * chance(seed, 30, stroke) - 0.3);
    sum += strength * Math.exp((at - now) / 0.07);
    at += 0.07 + 0.11 * chance(seed, 31, stroke);
  }
  return sum * Math.max(0, 1 - ((now - time) / FLASH) ** 4);
}

export interface Flash extends Strike {
  readonly brightness: number;
}

/** The strikes that give light at an instant, brightest first. */
export function flashesAt(course: Course, time: number, near: Vec3): Flash[] {
  return strikesBetween(course, time - FLASH, time, near)
    .map((strike) => ({ ...strike, brightness: flickerOf(strike, time) }))
    .sort((a, b) => b.brightness - a.brightness);
}
