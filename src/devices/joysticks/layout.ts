// Which of a joystick's axes is which.
import { invalid } from '../../core/fields.ts';

/** A joystick's first channels. Its axes as the browser or the descriptor numbers them come after. */
export const NAMED = ['stickX', 'stickY', 'twist', 'throttle', 'accelerator', 'brake', 'hatX', 'hatY'] as const;
export type AxisName = (typeof NAMED)[number];
/** For each axis, by its number: its name, with a minus if it runs the other way. `hat` is eight directions on one axis. */
export type AxisLayout = readonly (AxisName | `-${AxisName}` | 'hat' | null)[];

/** These go from 0 to 1, and stay where they are put or spring to one end. */
const LEVERS: readonly string[] = ['throttle', 'accelerator', 'brake'];
const [CENTRED, MOVED] = [0.15, 0.1];

export function checkLayout(layout: AxisLayout): AxisLayout {
  const names: unknown[] = [...NAMED, ...NAMED.map((name) => `-${name}`), 'hat', null];
  if (!Array.isArray(layout) || !layout.every((name) => names.includes(name)))
    throw invalid('axes', `an array of null, hat, or ${NAMED.join(', ')}, each with or without a minus`, layout);
  return [...layout];
}

/**
 * `byUsage` says that axes are numbered from HID's X, as in X, Y, Z, Rx, Ry, Rz, slider, dial, wheel, hat.
 * Otherwise they are packed together, as Linux has them, with a hat as the last two. Only the name tells a wheel from a stick.
 */
export function guessLayout(name: string, has: readonly boolean[], byUsage: boolean): AxisLayout {
  const packedHat = has.length >= 6 ? (['hatX', '-hatY'] as const) : [];
  const withHat = (front: AxisLayout): AxisLayout => {
    const hat = byUsage ? (['hat'] as const) : packedHat;
    const length = byUsage ? 9 : has.length - hat.length;
    return [...Array.from({ length }, (_, at) => front[at] ?? null), ...hat];
  };
  if (/wheel|racing|driving/i.test(name)) return withHat(['stickX']);
  if (/pedals|rudder/i.test(name)) return byUsage ? [null, null, null, null, null, 'twist'] : [null, null, 'twist'];
  if (/throttle|quadrant/i.test(name)) return withHat([null, null, '-throttle']);
  if (!byUsage) return withHat(['stickX', '-stickY', ...(has.length === 6 ? (['twist', '-throttle'] as const) : [])]);
  return withHat(['stickX', '-stickY', has[6] ? null : '-throttle', null, null, 'twist', '-throttle']);
}

/** Turns one joystick's axes into its channels. A guess may be wrong, so no axis counts until it has behaved as its name says. */
export class AxisReader {
  readonly #first: number[] = [];
  readonly #trusted = new Set<number>();

  /** Each axis is from -1 to 1, or undefined where the device has none. */
  read(axes: readonly (number | undefined)[], layout: AxisLayout): number[] {
    const named = NAMED.map(() => 0);
    const put = (name: string, value: number): void => {
      const at = NAMED.indexOf(name as AxisName);
      if (Math.abs(value) > Math.abs(named[at])) named[at] = value;
    };
    const plain = Array.from(axes, (value, at) => {
      const entry = layout[at];
      if (value === undefined || !Number.isFinite(value)) return 0;
      // A hat at rest reads past 1, or 0 before its first report. No direction falls on 0.
      if (entry === 'hat' && value !== 0 && Math.abs(value) < 1.01) {
        const angle = (Math.round(3.5 * (value + 1)) * Math.PI) / 4;
        put('hatX', Math.round(Math.sin(angle)));
        put('hatY', Math.round(Math.cos(angle)));
      }
      if (entry === 'hat') return 0;
      const [name, signed] = entry?.startsWith('-') ? [entry.slice(1), -value] : [entry, value];
      this.#first[at] ??= value;
      const isLever = !!name && LEVERS.includes(name);
      if (isLever ? Math.abs(value - this.#first[at]) > MOVED : Math.abs(value) < CENTRED) this.#trusted.add(at);
      if (name && this.#trusted.has(at)) put(name, isLever ? (signed + 1) / 2 : signed);
      return value;
    });
    return [...named, ...plain];
  }
}
