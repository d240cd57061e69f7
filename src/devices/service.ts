import { defineEvent } from '../core/events.ts';
import { field } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import { defineService, type Point } from '../core/plugin.ts';
import type { DeviceState, Report } from './reports.ts';
import type { Pose, Roles } from './roles.ts';
import type { DeviceSource } from './source.ts';

export type ValueKind = Exclude<Report['kind'], 'status'>;

/** One sensor of a device. Its values are live. */
export interface LabDevice {
  /** As in `Tracker0/0`. */
  readonly id: string;
  readonly device: string;
  readonly sensor: number;
  /** What it has reported so far. */
  readonly kinds: readonly ValueKind[];
  readonly state: DeviceState;
  /** Why it is not live. */
  readonly message: string;
  /** The last that was seen, which stays while it is lost. */
  readonly pose: Pose | null;
  /** The numbers of the buttons that are held. */
  readonly pressed: ReadonlySet<number>;
  /** These two are forgotten when its link is lost. */
  readonly channels: readonly number[];
  readonly force: Vec3 | null;
  /** Reports a second, of its most frequent kind. */
  readonly rate: number;
  /** Seconds since its last report. */
  readonly age: number;
}

/** A server, a port or a bridge that reports come through. */
export interface DeviceLink {
  readonly name: string;
  readonly state: DeviceState;
  readonly message: string;
}

/** A report that may leave out its `time`. */
export type OwnReport<Kind = Report> = Kind extends Report ? Omit<Kind, 'time'> & { readonly time?: number } : never;

export interface Devices {
  /** In the order in which they were found. */
  readonly list: readonly LabDevice[];
  readonly links: readonly DeviceLink[];
  get(device: string, sensor?: number): LabDevice | undefined;
  /** Of all the sources. Where two fill one role, the later has it. */
  readonly roles: Roles;
  /** Whether the roles' head and hands are this engine's user's. */
  embodied: boolean;
  /** @internal Whether it has put a person into the world. */
  readonly hasPerson: boolean;
  /** Listens to one more source, from now until the plugin is removed. Closing it is left to you. */
  add(source: DeviceSource): void;
  /** Puts a report into the stream, as if a source had given it. A `status` of `offline` says that the device is gone. */
  publish(report: OwnReport): void;
  /** Hears each report as it arrives, after being told how things stand. Returns a function that ends that. */
  listen(listener: (report: Report) => void): () => void;
}

/** `engine.get(Devices)`, once the plugin `devices()` is installed. */
export const Devices: Point<Devices> = defineService('devices');

const change = field.record({
  device: field.string(),
  /** Null for a link. */
  sensor: field.optional(field.number()),
  state: field.choice('connecting', 'live', 'lost', 'silent', 'offline'),
  message: field.string(),
});

/** For `world.events.on`. They are delivered at the end of the `input` phase. */
export const DeviceEvents = {
  found: defineEvent('Devices.found', change),
  lost: defineEvent('Devices.lost', change),
  back: defineEvent('Devices.back', change),
};
