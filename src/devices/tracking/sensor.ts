import type { Vec3 } from '../../core/math.ts';
import type { DeviceState, Report, StatusReport } from '../reports.ts';
import type { Pose } from '../roles.ts';
import type { LabDevice, ValueKind } from '../service.ts';

export type ValueReport = Exclude<Report, StatusReport>;

/** For a report that a bridge sent in place of several, how many, so that a slow page still shows the device's own rate. */
export const standsFor = new WeakMap<Report, number>();

/** In milliseconds: a rate is counted over at least this long. */
const PERIOD = 1000;

export const idOf = (device: string, sensor: number): string => `${device}/${sensor}`;

/** What is known of one sensor of a device. */
export class Sensor implements LabDevice {
  readonly id: string;
  readonly device: string;
  readonly sensor: number;
  readonly kinds: ValueKind[] = [];
  readonly pressed = new Set<number>();
  state: DeviceState = 'live';
  message = '';
  pose: Pose | null = null;
  channels: readonly number[] = [];
  force: Vec3 | null = null;
  /** The source that it was last heard from. */
  origin: object | null = null;
  /** Of its last report, in seconds since 1970. */
  #time = 0;
  #heard = performance.now();
  #period = { start: this.#heard, counts: { pose: 0, button: 0, analog: 0, force: 0 } };
  #rate = 0;

  constructor(device: string, sensor: number) {
    this.id = idOf(device, sensor);
    this.device = device;
    this.sensor = sensor;
  }

  get age(): number {
    return (performance.now() - this.#heard) / 1000;
  }

  get rate(): number {
    this.#count(performance.now());
    return this.#rate;
  }

  #count(now: number): void {
    const { start, counts } = this.#period;
    if (now - start < PERIOD) return;
    this.#rate = now - this.#heard > PERIOD ? 0 : (1000 * Math.max(...Object.values(counts))) / (now - start);
    this.#period = { start: now, counts: { pose: 0, button: 0, analog: 0, force: 0 } };
  }

  take(report: ValueReport): void {
    const now = performance.now();
    this.#count(now);
    this.#period.counts[report.kind] += standsFor.get(report) ?? 1;
    [this.#heard, this.#time] = [now, report.time];
    if (!this.kinds.includes(report.kind)) this.kinds.push(report.kind);
    if (report.kind === 'pose') this.pose = { position: report.position, rotation: report.rotation };
    else if (report.kind === 'analog') this.channels = report.channels;
    else if (report.kind === 'force') this.force = report.force;
    else if (report.pressed) this.pressed.add(report.button);
    else this.pressed.delete(report.button);
  }

  /** A pose is held, and all else is forgotten. */
  rest(): void {
    this.pressed.clear();
    this.channels = [];
    this.force = null;
  }

  /** The reports that would bring a newcomer to this state. */
  get standing(): Report[] {
    const { device, sensor, pose, channels, force, state, message } = this;
    const about = { device, sensor, time: this.#time };
    const reports: Report[] = [];
    if (pose) reports.push({ kind: 'pose', ...about, ...pose });
    if (channels.length > 0) reports.push({ kind: 'analog', ...about, channels });
    if (force) reports.push({ kind: 'force', device, time: this.#time, force });
    for (const button of this.pressed) reports.push({ kind: 'button', ...about, button, pressed: true });
    if (this.kinds.includes('button') && this.pressed.size === 0)
      reports.push({ kind: 'button', ...about, button: 0, pressed: false });
    if (state !== 'live') reports.push({ kind: 'status', ...about, state, message });
    return reports;
  }
}
