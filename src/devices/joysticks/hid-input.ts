// A joystick's axes and buttons, read by its report descriptor.
import type { HidDevice } from '../local/hid.ts';
import { type HidField, type HidReport, readField, reportsOf } from './hid-report.ts';
import { type AxisLayout, guessLayout } from './layout.ts';

const [X, HAT, BUTTON_PAGE] = [0x01_0030, 0x01_0039, 0x09];
/** Simulation controls say what they are. They are numbered after the hat. */
const SIMULATED = [
  [0x02_00c8, 'stickX'],
  [0x02_00ba, 'twist'],
  [0x02_00bb, 'throttle'],
  [0x02_00c4, 'accelerator'],
  [0x02_00c5, 'brake'],
] as const;
const USAGES = [...Array.from({ length: HAT - X + 1 }, (_, at) => X + at), ...SIMULATED.map(([usage]) => usage)];

/** As the Gamepad API has an axis. A hat's directions, of which it may have four, go from -1 to 1 in eight steps. */
function axisOf({ usages, min, max }: HidField, value: number): number {
  if (usages[0] === HAT) return value < min || value > max ? 0 : ((value - min) * (8 / (max - min + 1))) / 3.5 - 1;
  return max > min ? Math.min(Math.max((2 * (value - min)) / (max - min) - 1, -1), 1) : 0;
}

export class HidInput {
  /** Undefined until a report has given it. */
  readonly axes: (number | undefined)[];
  readonly buttons: boolean[] = [];
  readonly layout: AxisLayout;
  readonly #reports: HidReport[];

  constructor({ collections, productName }: HidDevice) {
    this.#reports = reportsOf(collections, 'input');
    const has = USAGES.map((usage) => this.#reports.some((report) => report.field(usage)));
    this.axes = Array.from({ length: has.lastIndexOf(true) + 1 });
    const guessed = guessLayout(productName, has, true);
    this.layout = USAGES.map((usage, at) => SIMULATED.find(([other]) => other === usage)?.[1] ?? guessed[at] ?? null);
  }

  hear(reportId: number, data: DataView): void {
    const report = this.#reports.find(({ id }) => id === reportId);
    for (const field of report?.fields ?? []) {
      const [[usage], value] = [field.usages, readField(field, data)];
      // Of several hats, the first is read.
      if (field.isArray || value === undefined || report?.field(usage) !== field) continue;
      if (USAGES.includes(usage)) this.axes[USAGES.indexOf(usage)] = axisOf(field, value);
      else if (usage >>> 16 === BUTTON_PAGE && (usage & 0xffff) > 0) this.buttons[(usage & 0xffff) - 1] = value !== 0;
    }
  }
}
