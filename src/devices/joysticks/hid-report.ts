// A HID report's fields, laid out as its descriptor says.
import { MathUtils } from 'three';
import type { HidCollection, HidItem, HidReportInfo } from '../local/hid.ts';

export interface HidField {
  /** One, or for an array all that it may select. */
  readonly usages: readonly number[];
  readonly isArray: boolean;
  /** In bits. */
  readonly offset: number;
  readonly size: number;
  readonly min: number;
  readonly max: number;
  /** The power of ten of its unit. */
  readonly exponent: number;
}

/** Far above any joystick's report, and its buttons. */
const [MOST_BITS, MOST_USAGES] = [8192, 256];

function usagesOf({ isRange, usages = [], usageMinimum = 0, usageMaximum = 0 }: HidItem): readonly number[] {
  const length = MathUtils.clamp(usageMaximum - usageMinimum + 1, 0, MOST_USAGES);
  return isRange ? Array.from({ length }, (_, at) => usageMinimum + at) : usages;
}

export class HidReport {
  readonly id: number;
  readonly fields: HidField[] = [];
  readonly #bytes: number;

  constructor({ reportId, items }: HidReportInfo) {
    this.id = reportId;
    let offset = 0;
    for (const item of items) {
      const { isArray = false, reportSize: size, reportCount, logicalMinimum: min, unitExponent: exponent = 0 } = item;
      // Many descriptors write 255 in one byte, which reads as -1.
      const max = item.logicalMaximum < min ? 2 ** size + item.logicalMaximum : item.logicalMaximum;
      const all = size > 0 && size <= 32 && offset + size * reportCount <= MOST_BITS ? usagesOf(item) : [];
      for (let at = 0; at < (isArray ? Math.min(all.length, 1) : Math.min(all.length, reportCount)); at++)
        this.fields.push({
          usages: isArray ? all : [all[at]],
          isArray,
          offset: offset + at * size,
          size,
          min,
          max,
          exponent,
        });
      offset += size * reportCount;
    }
    this.#bytes = Math.ceil(Math.min(offset, MOST_BITS) / 8);
  }

  /** The first that has the usage. */
  field(usage: number): HidField | undefined {
    return this.fields.find(({ usages }) => usages.includes(usage));
  }

  /** Fields that are not given are 0, and usages that the report lacks are passed over. */
  write(values: readonly Setting[]): Uint8Array {
    const bytes = new Uint8Array(this.#bytes);
    for (const [usage, value] of values) {
      const field = this.field(usage);
      if (!field) continue;
      const bits = Math.round(typeof value === 'number' ? value : value(field, usage));
      for (let bit = 0, at = field.offset; bit < field.size; bit++, at++)
        bytes[at >> 3] |= ((bits >> bit) & 1) << (at & 7);
    }
    return bytes;
  }
}

export type Setting = readonly [usage: number, value: number | ((field: HidField, usage: number) => number)];

/** Selects a usage of an array, or sets its bit where the device has one for each. */
export const chosen = ({ isArray, usages, min }: HidField, usage: number): number =>
  isArray ? min + usages.indexOf(usage) : 1;

/** Undefined if the data is too short. */
export function readField({ offset, size, min }: HidField, data: DataView): number | undefined {
  if (offset + size > 8 * data.byteLength) return undefined;
  let value = 0;
  for (let bit = 0, at = offset; bit < size; bit++, at++)
    value += ((data.getUint8(at >> 3) >> (at & 7)) & 1) * 2 ** bit;
  return min < 0 && value >= 2 ** (size - 1) ? value - 2 ** size : value;
}

/** A top-level collection lists the whole reports of all that are within it. */
export function reportsOf(collections: readonly HidCollection[], type: 'input' | 'output' | 'feature'): HidReport[] {
  return collections.flatMap((collection) => collection[`${type}Reports`] ?? []).map((info) => new HidReport(info));
}
