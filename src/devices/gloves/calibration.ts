import { MathUtils } from 'three';
import { CycloramaError } from '../../core/errors.ts';
import { field, invalid } from '../../core/fields.ts';
import type { GloveRole } from '../roles.ts';
import type { Bends } from './skeleton.ts';

/** What each channel reads on a flat hand and on a fist. A device file's `glove` takes the same two keys. */
export interface Calibration {
  readonly open: readonly number[];
  readonly closed: readonly number[];
}

type Fingers = GloveRole['fingers'];

/** What gloves count up to: a share, degrees or a byte, 12 bits, 16 bits. */
const FULL_SCALES = [1, 255, 4095, 65535];
/** As shares of that. Until a sensor has swept the first, its range is taken to be so wide. Less than the second is noise. */
const [LEAST_SWEEP, NOISE] = [0.1, 0.005];
const readings = field.list(field.number());
const calibrations = field.record({ open: readings, closed: readings });

/** By the number of channels. A 5DT of 14 has a sensor of spread between each two fingers, which is not used. */
const LAYOUTS = new Map([
  [10, [0, 2, 4, 6, 8].map((near) => [near, near + 1])],
  [14, [0, 3, 6, 9, 12].map((near) => [near, near + 1])],
]);

/** The first five channels are what a device file means when it names none, and that fits only a glove of five. */
export function fingersOf({ fingers }: GloveRole, count: number): Fingers {
  const isUnnamed = fingers.every((channels, finger) => channels.length === 1 && channels[0] === finger);
  return (isUnnamed && LAYOUTS.get(count)) || fingers;
}

function fullScaleOf(values: readonly number[]): number {
  const most = Math.max(...values.map(Math.abs));
  return FULL_SCALES.find((scale) => most <= scale) ?? most;
}

export function parseCalibration(given: Calibration, path: string): Calibration {
  const { open, closed } = calibrations.parse(given, path);
  if (open.length === 0 || open.length !== closed.length)
    throw invalid(path, '"open" and "closed", with a number for each channel', given);
  return { open, closed };
}

/** Null for a sensor that read the same in both poses. */
function shareOf({ open, closed }: Calibration, channel: number, value: number, noise: number): number | null {
  const span = closed[channel] - open[channel];
  return Math.abs(span) > noise && Number.isFinite(value)
    ? MathUtils.clamp((value - open[channel]) / span, 0, 1)
    : null;
}

/** The fingers, by number, that no sensor tells open from closed. */
export function stiffFingers(fingers: Fingers, calibration: Calibration): number[] {
  const noise = NOISE * fullScaleOf([...calibration.open, ...calibration.closed]);
  const isStiff = (channels: readonly number[]): boolean =>
    channels.length > 0 && channels.every((channel) => shareOf(calibration, channel, 0, noise) === null);
  return fingers.flatMap((channels, finger) => (isStiff(channels) ? [finger] : []));
}

export function checkCalibration(fingers: Fingers, calibration: Calibration): void {
  if (stiffFingers(fingers, calibration).length < fingers.filter((channels) => channels.length > 0).length) return;
  throw new CycloramaError('bad-calibration', 'the flat hand and the fist read the same', {
    remedy: 'Hold each pose while it is taken.',
  });
}

/** A finger with one sensor bends evenly. One with none follows the finger before it. */
export function bendsFrom(channels: readonly number[], fingers: Fingers, calibration: Calibration): Bends {
  const noise = NOISE * fullScaleOf([...calibration.open, ...calibration.closed]);
  const bends: number[] = [];
  for (let finger = 0; finger < 5; finger++) {
    const shares = (fingers[finger] ?? []).flatMap((at) => shareOf(calibration, at, channels[at], noise) ?? []);
    const beyond = shares.length > 1 ? shares.slice(1) : shares;
    if (shares.length > 0) bends.push(shares[0], beyond.reduce((a, b) => a + b) / beyond.length);
    else bends.push(...(finger > 1 ? bends.slice(-2) : [0, 0]));
  }
  return bends;
}

/** Stands in for a calibration: the least that a channel has read is flat, and the most is a fist. */
export class SeenRange {
  readonly #least: number[] = [];
  readonly #most: number[] = [];

  widen(channels: readonly number[]): void {
    for (const [at, value] of channels.entries()) {
      if (!Number.isFinite(value)) continue;
      this.#least[at] = Math.min(this.#least[at] ?? value, value);
      this.#most[at] = Math.max(this.#most[at] ?? value, value);
    }
  }

  calibrationFor(channels: readonly number[]): Calibration {
    const [open, most] = [this.#least, this.#most].map((seen) => channels.map((_, at) => seen[at] ?? 0));
    const sweep = LEAST_SWEEP * fullScaleOf(most);
    return { open, closed: open.map((least, at) => Math.max(most[at], least + sweep)) };
  }
}
