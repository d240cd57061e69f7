import type { DeviceState, Report, StatusReport } from '../reports.ts';
import { idOf, Sensor, type ValueReport } from './sensor.ts';

/** DTrack gives each stray marker a new number, so past this many sensors the one that has been lost longest is forgotten. */
export const MOST_SENSORS = 4096;

export interface Watcher {
  /** Before the listeners hear it. */
  value?(sensor: Sensor, report: ValueReport): void;
  /** `before` is null for a sensor that is new. */
  changed?(sensor: Sensor, before: DeviceState | null): void;
  linkChanged?(status: StatusReport, before: DeviceState | null): void;
  forgotten?(sensor: Sensor): void;
  dropped?(why: string): void;
  failed?(error: unknown): void;
}

/** Nothing comes from it, so what it last said of buttons and sticks cannot be trusted. */
export const isCutOff = (state: DeviceState): boolean => state !== 'live' && state !== 'lost';

function isSound(report: ValueReport): boolean {
  if (report.kind === 'pose')
    return (
      report.position.every(Number.isFinite) &&
      Math.hypot(...report.rotation) > 0 &&
      report.rotation.every(Number.isFinite)
    );
  return report.kind !== 'force' || report.force.every(Number.isFinite);
}

/** Passes reports on, and keeps how things stand. */
export class Stream {
  readonly sensors = new Map<string, Sensor>();
  readonly links = new Map<string, { status: StatusReport; origin: object | null }>();
  readonly #listeners = new Set<(report: Report) => void>();
  readonly #watcher: Watcher;

  constructor(watcher: Watcher = {}) {
    this.#watcher = watcher;
  }

  readonly listen = (listener: (report: Report) => void): (() => void) => {
    for (const { status } of this.links.values()) listener(status);
    for (const sensor of this.sensors.values()) for (const report of sensor.standing) listener(report);
    const own = (report: Report): void => listener(report);
    this.#listeners.add(own);
    return () => void this.#listeners.delete(own);
  };

  take(report: Report, origin: object | null = null): void {
    if (report.kind !== 'status') this.#takeValue(report, origin);
    else if (report.sensor === null) this.#takeLink(report, origin);
    else {
      const sensor = this.sensors.get(idOf(report.device, report.sensor));
      if (sensor) this.#change(sensor, report.state, report.message);
      this.#tell(report);
    }
  }

  /** Says of each sensor from `origin` that it is in that state. */
  cut(origin: object | null, state: DeviceState, message: string): void {
    for (const one of this.sensors.values()) {
      const { device, sensor } = one;
      if (one.origin === origin && one.state !== state)
        this.take({ kind: 'status', device, sensor, state, message, time: Date.now() / 1000 });
    }
  }

  #takeValue(report: ValueReport, origin: object | null): void {
    const number = report.kind === 'force' ? 0 : report.sensor;
    if (!isSound(report))
      return void this.#watcher.dropped?.(`${report.device} gave numbers that are not a ${report.kind}`);
    const known = this.sensors.get(idOf(report.device, number));
    const sensor = known ?? this.#admit(report.device, number);
    if (!sensor) return void this.#watcher.dropped?.(`there are over ${MOST_SENSORS} sensors`);
    sensor.origin = origin;
    sensor.take(report);
    if (!known) this.#watcher.changed?.(sensor, null);
    // A Flystick's buttons come by radio while it is out of sight.
    else if (sensor.state !== 'live' && (report.kind === 'pose' || !sensor.pose)) this.#change(sensor, 'live', '');
    this.#watcher.value?.(sensor, report);
    this.#tell(report);
  }

  #admit(device: string, number: number): Sensor | undefined {
    if (this.sensors.size >= MOST_SENSORS) {
      const lost = [...this.sensors.values()].filter(({ state }) => state !== 'live');
      if (lost.length === 0) return undefined;
      const oldest = lost.reduce((a, b) => (b.age > a.age ? b : a));
      this.sensors.delete(oldest.id);
      this.#watcher.forgotten?.(oldest);
    }
    const sensor = new Sensor(device, number);
    this.sensors.set(sensor.id, sensor);
    return sensor;
  }

  #takeLink(status: StatusReport, origin: object | null): void {
    const before = this.links.get(status.device)?.status.state ?? null;
    this.links.set(status.device, { status, origin });
    if (before !== status.state) this.#watcher.linkChanged?.(status, before);
    this.#tell(status);
    // Which link a sensor came by is known only to its source, which need not say.
    const own = [...this.links.values()].filter((link) => link.origin === origin);
    if (origin && own.every((link) => link.status.state === 'offline')) this.cut(origin, 'offline', status.message);
  }

  #change(sensor: Sensor, state: DeviceState, message: string): void {
    const before = sensor.state;
    sensor.state = state;
    sensor.message = state === 'live' ? '' : message;
    if (isCutOff(state)) sensor.rest();
    if (state !== before) this.#watcher.changed?.(sensor, before);
  }

  #tell(report: Report): void {
    for (const listener of this.#listeners) {
      try {
        listener(report);
      } catch (error) {
        if (!this.#watcher.failed) throw error;
        this.#watcher.failed(error);
      }
    }
  }
}
