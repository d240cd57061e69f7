// Turns what one link hears into reports, and says when it or one of its sensors falls quiet.
import type { Vec3 } from '../../core/math.ts';
import type { SourceSetup } from '../file/setup.ts';
import type { DeviceState, Report } from '../reports.ts';
import type { Pose } from '../roles.ts';
import { Placer, treatmentFor } from './placer.ts';

/** Seconds between calls of `tick`. Ticks are counted, not timed, so that a stall of this process loses nothing. */
export const TICK = 0.05;
const MOST_SENSORS = 4096;
const MOST_WARNINGS = 100;
/** A slow tracker is given this many of its own gaps, each of at most `LONGEST_GAP` seconds, before it is lost. */
const [GAPS, LONGEST_GAP] = [3, 1];

export interface Link {
  /** What to say of its silence. */
  readonly silence: string;
  /** Whether it would notice that the other side has gone. If not, silence may mean that. */
  readonly isWatched: boolean;
  close(): Promise<void>;
}

export interface Outlet {
  report(report: Report): void;
  warn(message: string): void;
  /** What a device of this source is called, which no device of another is. */
  nameOf(device: string): string;
}

interface Sensor {
  readonly device: string;
  readonly sensor: number;
  readonly placer: Placer;
  readonly buttons: boolean[];
  state: DeviceState;
  /** Ticks since its last pose, or null if it has had none. */
  quiet: number | null;
  /** Seconds between its last two poses. */
  gap: number;
}

function now(): number {
  return Date.now() / 1000;
}

export class Intake {
  readonly #source: SourceSetup;
  readonly #outlet: Outlet;
  readonly #sensors = new Map<string, Sensor>();
  readonly #warned = new Set<string>();
  #state: DeviceState | null = null;
  #message = '';
  /** Ticks since the link was made or last heard, or null while there is none. */
  #quiet: number | null = null;

  constructor(source: SourceSetup, outlet: Outlet) {
    this.#source = source;
    this.#outlet = outlet;
    this.#say('connecting', 'is connecting');
  }

  up(): void {
    this.#quiet = 0;
  }

  heard(): void {
    this.#quiet = 0;
    if (this.#state !== 'live') this.#say('live', 'is live');
  }

  down(cause: string): void {
    this.#quiet = null;
    this.#say('offline', `is offline: ${cause}`);
    this.#cutOff('offline');
  }

  /** Each text once. */
  warn(text: string): void {
    if (this.#warned.has(text) || this.#warned.size >= MOST_WARNINGS) return;
    this.#warned.add(text);
    this.#outlet.warn(text);
  }

  pose(from: string, number: number, given: Pose, sent: number | null): void {
    const one = this.#sensorOf(from, number);
    const pose = one?.placer.place(given, sent, performance.now() / 1000);
    if (!one || !pose) return;
    if (one.quiet !== null && one.state === 'live') one.gap = Math.min(one.quiet * TICK, LONGEST_GAP);
    one.quiet = 0;
    this.#outlet.report({ kind: 'pose', device: one.device, sensor: number, time: now(), ...pose });
    this.#change(one, 'live', 'is tracked again');
  }

  /** Its last pose holds. */
  lose(from: string, number: number, cause: string): void {
    const one = this.#sensors.get(`${number} ${from}`);
    if (one?.state === 'live' && one.quiet !== null) this.#change(one, 'lost', `is lost: ${cause}`);
  }

  button(from: string, sensor: number, button: number, pressed: boolean): void {
    const one = this.#controlsOf(from, sensor);
    if (!one) return;
    this.heard();
    one.buttons[button] = pressed;
    this.#outlet.report({ kind: 'button', device: one.device, sensor, time: now(), button, pressed });
  }

  /** Reports those that are new, or have changed. */
  buttons(from: string, sensor: number, states: readonly boolean[]): void {
    const known = this.#controlsOf(from, sensor)?.buttons;
    for (const [button, pressed] of states.entries())
      if (known && known[button] !== pressed) this.button(from, sensor, button, pressed);
  }

  analog(from: string, sensor: number, channels: readonly number[]): void {
    const one = this.#controlsOf(from, sensor);
    if (one) this.#outlet.report({ kind: 'analog', device: one.device, sensor, time: now(), channels });
  }

  force(from: string, force: Vec3): void {
    const one = this.#controlsOf(from, 0);
    if (one) this.#outlet.report({ kind: 'force', device: one.device, time: now(), force });
  }

  tick({ silence, isWatched }: Link): void {
    for (const one of this.#sensors.values()) {
      if (one.quiet === null || one.state !== 'live') continue;
      if (++one.quiet * TICK > Math.max(one.placer.treatment.lostAfter, GAPS * one.gap))
        this.#change(one, 'lost', 'is lost: its poses have stopped');
    }
    const { silentAfter } = this.#source;
    if (this.#quiet === null || ++this.#quiet * TICK <= silentAfter || this.#state === 'silent') return;
    this.#say('silent', `is silent, with no report for ${silentAfter} s: ${silence}`);
    if (!isWatched) this.#cutOff('silent');
  }

  #sensorOf(from: string, sensor: number): Sensor | undefined {
    const key = `${sensor} ${from}`;
    const known = this.#sensors.get(key);
    if (known) return known;
    // DTrack gives each stray marker a new number.
    if (this.#sensors.size >= MOST_SENSORS && !this.#forgetOne()) {
      this.warn(`it has over ${MOST_SENSORS} sensors, so further ones are ignored`);
      return undefined;
    }
    const device = this.#outlet.nameOf(from);
    const placer = new Placer(treatmentFor(this.#source, device, sensor));
    const one: Sensor = { device, sensor, placer, buttons: [], state: 'live', quiet: null, gap: LONGEST_GAP };
    this.#sensors.set(key, one);
    return one;
  }

  #forgetOne(): boolean {
    for (const [key, { state }] of this.#sensors) if (state !== 'live') return this.#sensors.delete(key);
    return false;
  }

  /** A Flystick's buttons come by radio while it is out of sight. */
  #controlsOf(from: string, sensor: number): Sensor | undefined {
    const one = this.#sensorOf(from, sensor);
    if (one && one.state !== 'live' && one.state !== 'lost') {
      if (one.quiet === null) this.#change(one, 'live', 'is back');
      else this.#change(one, 'lost', 'is back, but is not yet tracked');
    }
    return one;
  }

  #cutOff(state: DeviceState): void {
    for (const one of this.#sensors.values()) {
      one.buttons.length = 0;
      this.#change(one, state, `is ${state}, as ${this.#source.name} is`);
    }
  }

  #change(one: Sensor, state: DeviceState, news: string): void {
    if (one.state === state) return;
    one.state = state;
    if (state !== 'live') one.placer.forget();
    const { device, sensor } = one;
    this.#outlet.report({ kind: 'status', device, sensor, time: now(), state, message: `${device}/${sensor} ${news}` });
  }

  #say(state: DeviceState, news: string): void {
    const device = this.#source.name;
    const message = `${device} ${news}`;
    if (message === this.#message) return;
    [this.#state, this.#message] = [state, message];
    this.#outlet.report({ kind: 'status', device, sensor: null, time: now(), state, message });
  }
}
