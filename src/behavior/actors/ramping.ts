import { MathUtils } from 'three';
import type { Unit } from '../behavior.ts';
import { ROUNDING } from './time-sensor.ts';

/** Returns a function that takes a share on towards 1 or 0, by the time since its last call. It keeps the unit awake on the way. */
export function ramping(
  unit: Unit<{ readonly on: boolean; readonly duration: number }>,
  start: number,
): (share: number) => number {
  let last = unit.time;
  let wasOn = unit.values.on;
  unit.awake = start !== Number(wasOn);
  return (from) => {
    const { on, duration } = unit.values;
    // The time since the last frame was spent going the old way.
    const moved = unit.awake ? ((unit.time - last) / (duration || 1)) * (wasOn ? 1 : -1) : 0;
    const reached = duration > 0 ? MathUtils.clamp(from + moved, 0, 1) : Number(on);
    const share = Math.abs(reached - Number(on)) < ROUNDING ? Number(on) : reached;
    [last, wasOn] = [unit.time, on];
    unit.awake = share !== Number(on);
    return share;
  };
}
