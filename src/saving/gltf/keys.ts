import { type Channel, widthOf } from '../../animation/clip.ts';

/** A channel's keys, with its values in rows: one a key, or three if it is cubic. */
export interface Keys {
  readonly interpolation: Channel['interpolation'];
  readonly times: Float32Array;
  readonly width: number;
  readonly values: Float32Array;
}

const rowsOf = ({ interpolation }: Pick<Keys, 'interpolation'>): number => (interpolation === 'cubic' ? 3 : 1);

export function keysOf(channel: Channel): Keys {
  return { ...channel, width: widthOf(channel), values: Float32Array.from(channel.values) };
}

/** With rows of another width. `cell` is told whether a row is a slope. */
export function reshaped(
  keys: Keys,
  width: number,
  cell: (row: number, column: number, isSlope: boolean) => number,
): Keys {
  const values = new Float32Array(keys.times.length * rowsOf(keys) * width).map((_, i) => {
    const row = Math.floor(i / width);
    return cell(row, i % width, rowsOf(keys) === 3 && row % 3 !== 1);
  });
  return { ...keys, width, values };
}

export function asRotations(keys: Keys): Keys {
  return reshaped(keys, 4, (row, column, isSlope) => {
    const at = row * 4;
    const length = isSlope
      ? 1
      : Math.sqrt(
          keys.values[at] ** 2 + keys.values[at + 1] ** 2 + keys.values[at + 2] ** 2 + keys.values[at + 3] ** 2,
        );
    return length > 0 ? keys.values[at + column] / length : Number(column === 3);
  });
}

/** glTF's times start from 0 and always rise, and a curve needs two keys. */
export function fitTimes(keys: Keys): Keys {
  const first = Math.max(
    keys.times.findLastIndex((time) => time <= 0),
    0,
  );
  const times = keys.times.slice(first);
  const bits = new Uint32Array(times.buffer);
  if (times[0] <= 0) times[0] = 0;
  for (let i = 1; i < times.length; i++) if (times[i] <= times[i - 1]) bits[i] = bits[i - 1] + 1;
  const values = keys.values.subarray(first * rowsOf(keys) * keys.width);
  if (times.length > 1 || rowsOf(keys) === 1) return { ...keys, times, values };
  return { ...keys, interpolation: 'step', times, values: values.subarray(keys.width, keys.width * 2) };
}

/** A clip in glTF ends with its last key, so one more holds the last value until `duration`. */
export function heldUntil(keys: Keys, duration: number): Keys {
  const { width } = keys;
  const rows = rowsOf(keys);
  const values = new Float32Array(keys.values.length + rows * width);
  values.set(keys.values);
  const last = keys.values.length - (rows === 3 ? 2 : 1) * width;
  if (rows === 3) values.fill(0, last + width);
  values.set(keys.values.subarray(last, last + width), last + rows * width);
  return { ...keys, times: Float32Array.from([...keys.times, duration]), values };
}
