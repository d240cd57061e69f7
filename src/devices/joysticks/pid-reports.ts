// Effects as the reports of USB's Physical Interface Device class, for whatever layout a device's descriptor gives them.
import { MathUtils } from 'three';
import type { Vec2 } from '../../core/math.ts';
import type { HidCollection } from '../local/hid.ts';
import type { Effect } from './effects.ts';
import { chosen, type HidField, type HidReport, readField, reportsOf, type Setting } from './hid-report.ts';

const PID = 0x0f_0000;
const USAGES = {
  block: 0x22,
  parameterBlock: 0x23,
  constant: 0x26,
  square: 0x30,
  sine: 0x31,
  triangle: 0x32,
  sawtooth: 0x33,
  spring: 0x40,
  damper: 0x41,
  friction: 0x43,
  duration: 0x50,
  gain: 0x52,
  directionEnable: 0x56,
  center: 0x60,
  positiveCoefficient: 0x61,
  negativeCoefficient: 0x62,
  positiveSaturation: 0x63,
  negativeSaturation: 0x64,
  deadBand: 0x65,
  offset: 0x6f,
  magnitude: 0x70,
  period: 0x72,
  start: 0x79,
  stop: 0x7b,
  loops: 0x7c,
  deviceGain: 0x7e,
  loaded: 0x8c,
  full: 0x8d,
  loadError: 0x8e,
  enableActuators: 0x97,
  stopAll: 0x99,
  reset: 0x9a,
};
const U = Object.fromEntries(Object.entries(USAGES).map(([name, id]) => [name, PID | id])) as typeof USAGES;
/** The first angle of a direction is the ordinal "instance 1". Y says that there is a second motor. */
const [ANGLE, Y_AXIS] = [0x0a_0001, 0x01_0031];
/** A rumble is a sine of these hertz, by which of its motors is the stronger. */
const [HEAVY, LIGHT] = [20, 60];

export type Packet = readonly [id: number, data: Uint8Array];
type Playable = Exclude<Effect, { type: 'rumble' }>;

const top = ({ max }: HidField): number => max;
const share = (value: number) => (field: HidField) =>
  value < 0 && field.min < 0 ? -value * field.min : Math.abs(value) * field.max;
/** A device that states no unit counts in milliseconds. */
const time = (seconds: number) => (field: HidField) =>
  MathUtils.clamp(seconds * 10 ** -(field.exponent || -3), Math.max(field.min, 1), field.max);

function playable(effect: Effect): Playable {
  if (effect.type !== 'rumble') return effect;
  const { strong, weak, leftTrigger, rightTrigger } = effect;
  const light = Math.max(weak, leftTrigger, rightTrigger);
  const [strength, frequency] = strong >= light ? [strong, HEAVY] : [light, LIGHT];
  return { type: 'periodic', wave: 'sine', direction: [1, 0], strength, frequency };
}

/** Reports are known by the fields in them, since not every system tells a page their collections. */
export class PidReports {
  readonly #effect: HidReport;
  readonly #operation: HidReport;
  readonly #control: HidReport;
  readonly #free: HidReport;
  readonly #create: HidReport;
  readonly #load: HidReport;
  readonly #gain: HidReport | undefined;
  readonly #parameters: Record<Playable['type'], HidReport | undefined>;

  /** Null unless the device keeps effects in a memory of its own, as Linux's driver also asks. */
  static of(collections: readonly HidCollection[]): PidReports | null {
    const [outputs, features] = [reportsOf(collections, 'output'), reportsOf(collections, 'feature')];
    const having = (reports: HidReport[], ...usages: number[]) =>
      reports.find((report) => usages.some((usage) => report.field(usage)));
    const needed = [
      having(outputs, U.duration),
      having(outputs, U.start),
      having(outputs, U.stopAll),
      outputs.find((report) => report.field(U.block) && report.fields.length === 1),
      having(features, U.constant, U.spring, U.sine),
      having(features, U.loaded),
    ];
    return needed.every((report) => report !== undefined) ? new PidReports(needed, outputs) : null;
  }

  private constructor(needed: HidReport[], outputs: HidReport[]) {
    [this.#effect, this.#operation, this.#control, this.#free, this.#create, this.#load] = needed;
    const having = (usage: number) => outputs.find((report) => report.field(usage));
    const condition = having(U.positiveCoefficient);
    const constant = outputs.find((report) => report.field(U.magnitude) && !report.field(U.period));
    this.#gain = having(U.deviceGain);
    this.#parameters = {
      constant,
      periodic: having(U.period),
      spring: condition,
      damper: condition,
      friction: condition,
    };
  }

  /** The usage of its type, or undefined if the device has none such. A wave that it lacks is played as a sine. */
  typeOf(given: Effect): number | undefined {
    const effect = playable(given);
    const wanted = effect.type === 'periodic' ? [U[effect.wave], U.sine] : [U[effect.type]];
    return this.#parameters[effect.type] && wanted.find((usage) => this.#create.field(usage));
  }

  control(order: 'reset' | 'stopAll' | 'enableActuators'): Packet[] {
    return this.#control.field(U[order]) ? [packet(this.#control, [[U[order], chosen]])] : [];
  }

  /** What readies a device, whatever another program left in it. */
  get opening(): Packet[] {
    const gain = this.#gain ? [packet(this.#gain, [[U.deviceGain, top]])] : [];
    return [...this.control('reset'), ...this.control('stopAll'), ...this.control('enableActuators'), ...gain];
  }

  /** A feature report, after which `loadId` is read. */
  create(type: number): Packet {
    return packet(this.#create, [[type, chosen]]);
  }

  get loadId(): number {
    return this.#load.id;
  }

  /** The block that the new effect was given, from a feature report as WebHID hands it over, with its id in front. */
  blockIn(received: DataView): number | 'refused' | 'pending' {
    const skipped = Math.min(this.#load.id === 0 ? 0 : 1, received.byteLength);
    const data = new DataView(received.buffer, received.byteOffset + skipped, received.byteLength - skipped);
    const says = (usage: number): boolean => {
      const field = this.#load.field(usage);
      return !!field && readField(field, data) === chosen(field, usage);
    };
    const index = this.#load.field(U.block);
    if (says(U.loaded)) return (index && readField(index, data)) ?? 'refused';
    return says(U.full) || says(U.loadError) ? 'refused' : 'pending';
  }

  /** Its parameters, and then the effect itself. `gain` scales each strength. */
  describe(block: number, given: Effect, seconds: number, gain: number): Packet[] {
    const effect = playable(given);
    const report = this.#parameters[effect.type] as HidReport;
    const write = (...settings: Setting[]): Packet => packet(report, [[U.block, block], ...settings]);
    const isWheel = !this.#effect.field(Y_AXIS);
    let turn = 0.25;
    let packets: Packet[];
    if (effect.type === 'constant') {
      const force: Vec2 = isWheel ? [effect.force[0], 0] : effect.force;
      const isSigned = (report.field(U.magnitude)?.min ?? 0) < 0;
      const [from, size] = [sourceOf(force), gain * Math.hypot(...force)];
      // Many wheels heed only the sign, so a force to either side comes from the right.
      const flips = isSigned && from >= 0.5;
      turn = flips ? from - 0.5 : from;
      packets = [write([U.magnitude, share(flips ? -size : size)])];
    } else if (effect.type === 'periodic') {
      if (!isWheel) turn = sourceOf(effect.direction) % 0.5;
      packets = [write([U.magnitude, share(gain * effect.strength)], [U.period, time(1 / effect.frequency)])];
    } else {
      const { center, deadZone } = effect.type === 'spring' ? effect : { center: [0, 0], deadZone: 0 };
      // HID's Y runs towards the user.
      const centres = isWheel || !report.field(U.parameterBlock) ? [center[0]] : [center[0], -center[1]];
      packets = centres.map((centre, axis) =>
        write(
          [U.parameterBlock, axis],
          [
            U.center,
            ({ min, max }) =>
              min < 0 ? Math.abs(centre) * (centre < 0 ? min : max) : min + ((max - min) * (centre + 1)) / 2,
          ],
          [U.positiveCoefficient, share(gain * effect.strength)],
          [U.negativeCoefficient, share(gain * effect.strength)],
          [U.positiveSaturation, share(gain)],
          [U.negativeSaturation, share(gain)],
          [U.deadBand, share(deadZone)],
        ),
      );
    }
    const whole = packet(this.#effect, [
      [U.block, block],
      [this.typeOf(effect) as number, chosen],
      [U.duration, time(seconds)],
      [U.gain, top],
      [U.directionEnable, 1],
      [ANGLE, ({ min, max }) => min + turn * (max - min)],
    ]);
    return [...packets, whole];
  }

  operate(block: number, operation: 'start' | 'stop'): Packet {
    return packet(this.#operation, [
      [U.block, block],
      [U[operation], chosen],
      [U.loops, 1],
    ]);
  }

  free(block: number): Packet {
    return packet(this.#free, [[U.block, block]]);
  }
}

const packet = (report: HidReport, settings: readonly Setting[]): Packet => [report.id, report.write(settings)];

/** A direction says where a force comes from, in turns clockwise from straight ahead. */
function sourceOf([x, y]: Vec2): number {
  return x || y ? MathUtils.euclideanModulo(Math.atan2(-x, -y) / (2 * Math.PI), 1) : 0.25;
}
