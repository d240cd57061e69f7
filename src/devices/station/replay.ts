import { type Field, field } from '../../core/fields.ts';
import type { DeviceState, Report } from '../reports.ts';
import type { DeviceSource } from '../source.ts';
import { Stream } from '../tracking/stream.ts';
import { Recording } from './recording.ts';

export const SPEED: Field<number> = field.number({ default: 1, min: 0.01, max: 100 });
/** Seconds of the recording between its last report and its next start. */
const SEAM = 0.02;
const LONGEST_WAIT = 60;

export interface ReplayOptions {
  /** False unless given. */
  loop?: boolean;
  /** From 0.01 to 100. */
  speed?: number;
  /** In seconds, such as an engine's. With it no timer runs: call `update`. */
  clock?(): number;
  /** What its statuses call it. */
  name?: string;
}

export interface Replay extends DeviceSource {
  /** Gives the reports that are due by the clock. */
  update(): void;
}

/** Plays a recording, or its text, from when it is first listened to. At its end, its devices go offline. */
export function replay(given: Recording | string, options: ReplayOptions = {}): Replay {
  const { roles, reports, duration } = typeof given === 'string' ? new Recording(given) : given;
  const { loop = false, name = 'Replay', clock = () => (performance.timeOrigin + performance.now()) / 1000 } = options;
  const speed = SPEED.parse(options.speed ?? 1, 'speed');
  const period = (duration + SEAM) / speed;
  const stream = new Stream();
  /** Of this round. Null before the first listener, and after the end. */
  let start: number | null = null;
  let [next, isSpent] = [0, false];
  let timer: ReturnType<typeof setTimeout> | undefined;

  function say(device: string, state: DeviceState, message: string): void {
    stream.take({ kind: 'status', device, sensor: null, time: clock(), state, message });
  }

  function finish(): void {
    start = null;
    const message = `${name} has ended`;
    stream.cut(null, 'offline', message);
    for (const link of [...stream.links.keys()].reverse()) say(link, 'offline', message);
  }

  /** A button that was down at the end is not down at the start. */
  function rewind(time: number): void {
    for (const { device, sensor, pressed } of stream.sensors.values())
      for (const button of [...pressed]) stream.take({ kind: 'button', device, sensor, time, button, pressed: false });
    next = 0;
  }

  function update(): void {
    const now = clock();
    clearTimeout(timer);
    while (start !== null) {
      const report: Report | undefined = reports[next];
      if (!report && !(loop && reports.length > 0)) {
        finish();
        return;
      }
      const time: number = start + (report ? report.time / speed : period);
      if (time > now) {
        if (!options.clock) timer = setTimeout(update, Math.min(time - now, LONGEST_WAIT) * 1000);
        return;
      }
      if (report) {
        next++;
        // The statuses of a replay that was itself recorded would pass for this one's.
        if (report.kind !== 'status' || report.sensor !== null || report.device !== name)
          stream.take({ ...report, time });
      } else {
        // Whole rounds that a stall has missed are not made up.
        start = time + Math.floor((now - time) / period) * period;
        rewind(time);
      }
    }
  }

  return {
    roles: { ...roles, stylus: null },
    update,
    listen(listener) {
      const unlisten = stream.listen(listener);
      if (!isSpent) {
        [start, isSpent] = [clock(), true];
        say(name, 'live', `${name} is playing`);
        if (!options.clock) timer = setTimeout(update);
      }
      return unlisten;
    },
    close() {
      [start, isSpent] = [null, true];
      clearTimeout(timer);
    },
  };
}
