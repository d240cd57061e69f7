import { InvalidArgumentError } from 'commander';
import { FPS_RANGE, LONGEST_MOVIE } from '../movie/formats.ts';
import type { LoadDefaults } from '../viewer/stage/manifest.ts';

/** The flags of every command that takes a scene. */
export interface SceneFlags {
  root?: string;
  units?: 'mm' | 'cm' | 'm' | 'in' | 'ft';
  up?: 'y' | 'z';
  cache: boolean;
  allowNetwork?: boolean;
  allowScripts?: boolean;
}

export function loadDefaults({ units, up, cache, allowNetwork }: SceneFlags): LoadDefaults {
  return { units, up, cache, allowNetwork };
}

export const LARGEST_SIDE = 8192;
const LONGEST_TIME = 86_400;

function toNumber(text: string): number {
  return text.trim() === '' ? Number.NaN : Number(text);
}

function checked<T>(value: T, valid: boolean, expected: string): T {
  if (!valid) throw new InvalidArgumentError(`Give ${expected}.`);
  return value;
}

export function parsePoint(text: string): number[] {
  const point = text.split(',').map(toNumber);
  return checked(point, point.length === 3 && point.every(Number.isFinite), 'three numbers, as in -3,1.5,0');
}

export function parseSize(text: string): number[] {
  const size = text.split(/x/i).map(toNumber);
  const valid = size.length === 2 && size.every((side) => Number.isInteger(side) && side >= 1 && side <= LARGEST_SIDE);
  return checked(size, valid, `a width and a height from 1 to ${LARGEST_SIDE}, as in 1280x720`);
}

export function parseFov(text: string): number {
  const fov = toNumber(text);
  return checked(fov, fov > 0 && fov < 180, 'an angle between 0 and 180 degrees');
}

export function parseTime(text: string): number {
  const time = toNumber(text);
  return checked(time, time >= 0 && time <= LONGEST_TIME, `a time from 0 to ${LONGEST_TIME} seconds`);
}

export function parseDuration(text: string): number {
  const time = toNumber(text);
  return checked(time, time > 0 && time <= LONGEST_MOVIE, `a time above 0, of at most ${LONGEST_MOVIE} seconds`);
}

export function parseRate(text: string): number {
  const [frames, seconds = 1, ...more] = text.split('/').map(toNumber);
  const [rate, { min, max }] = [frames / seconds, FPS_RANGE];
  return checked(
    rate,
    rate >= min && rate <= max && more.length === 0,
    `a rate from ${min} to ${max}, as in 25 or 30000/1001`,
  );
}

export function parseLength(text: string): number {
  const metres = toNumber(text);
  return checked(metres, metres > 0 && metres < Infinity, 'a length in metres, above 0');
}

export function parseCount(most: number, least = 0): (text: string) => number {
  return (text) => {
    const count = toNumber(text);
    return checked(
      count,
      Number.isInteger(count) && count >= least && count <= most,
      `a whole number from ${least} to ${most}`,
    );
  };
}

export function parseMegabytes(text: string): number {
  const megabytes = toNumber(text);
  return checked(megabytes * 1e6, megabytes > 0 && megabytes <= 1e7, 'a number of megabytes above 0');
}

export function parsePort(text: string): number {
  const port = toNumber(text);
  return checked(port, Number.isInteger(port) && port >= 0 && port <= 65_535, 'a port from 0 to 65535');
}
