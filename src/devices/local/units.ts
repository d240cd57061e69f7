import type { DeviceFeed, DeviceOptions } from '../../input/devices.ts';
import type { Input } from '../../input/service.ts';
import type { Report } from '../reports.ts';
import type { Devices } from '../service.ts';

export type Described = Omit<DeviceOptions, 'kind'>;

/** A driver's end of one device. Only changes of buttons are published. */
export interface Unit {
  readonly sensor: number;
  channels(values: readonly number[]): void;
  button(number: number, pressed: boolean): void;
  unplug(): void;
}

export interface UnitKind {
  /** Both the `device` of its reports and the kind that bindings name. */
  readonly kind: string;
  /** Of one that is only heard of, as in a replay. */
  readonly name: string;
  button(number: number): string;
  controls(channels: readonly number[]): Record<string, number>;
}

/** The devices of one kind. Drivers publish reports, and the action map is fed from reports, whoever made them. */
export class Units {
  readonly #kind: UnitKind;
  readonly #devices: Devices;
  readonly #input: Input;
  readonly #plugged = new Map<number, Described>();
  /** By sensor. */
  readonly heard = new Map<number, { readonly feed: DeviceFeed; channels: readonly number[] }>();
  readonly #stop: () => void;

  constructor(kind: UnitKind, devices: Devices, input: Input) {
    this.#kind = kind;
    this.#devices = devices;
    this.#input = input;
    this.#stop = devices.listen((report) => this.#hear(report));
  }

  plug(described: Described, rest: readonly number[]): Unit {
    const [devices, device, held] = [this.#devices, this.#kind.kind, new Set<number>()];
    let sensor = 0;
    while (this.#plugged.has(sensor) || this.heard.has(sensor)) sensor++;
    this.#plugged.set(sensor, described);
    const unit: Unit = {
      sensor,
      channels: (channels) => devices.publish({ kind: 'analog', device, sensor, channels }),
      button(button, pressed) {
        if (pressed === held.has(button)) return;
        if (pressed) held.add(button);
        else held.delete(button);
        devices.publish({ kind: 'button', device, sensor, button, pressed });
      },
      unplug: () => {
        for (const button of held) unit.button(button, false);
        unit.channels(rest);
        this.#plugged.delete(sensor);
        const message = `${described.name ?? this.#kind.name} is unplugged`;
        devices.publish({ kind: 'status', device, sensor, state: 'offline', message });
      },
    };
    unit.channels(rest);
    return unit;
  }

  #hear(report: Report): void {
    const { kind, name } = this.#kind;
    if (report.device !== kind || report.kind === 'pose' || report.kind === 'force' || report.sensor === null) return;
    const { sensor } = report;
    if (report.kind === 'status') {
      if (report.state === 'live') return;
      this.heard.get(sensor)?.feed.disconnect();
      this.heard.delete(sensor);
      return;
    }
    const one = this.heard.get(sensor) ?? {
      feed: this.#input.connect({ kind, name, ...this.#plugged.get(sensor) }),
      channels: [],
    };
    this.heard.set(sensor, one);
    if (report.kind === 'button') one.feed.set(this.#kind.button(report.button), Number(report.pressed));
    else one.channels = report.channels.map((value) => Math.min(Math.max(value || 0, -1), 1));
  }

  /** Once a frame, since each change of a control has every action worked out anew. */
  feed(rests = false): void {
    for (const { feed, channels } of this.heard.values())
      for (const [name, value] of Object.entries(this.#kind.controls(channels))) feed.set(name, rests ? 0 : value);
  }

  close(): void {
    this.#stop();
    for (const { feed } of this.heard.values()) feed.disconnect();
    this.heard.clear();
  }
}
