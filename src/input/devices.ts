import { field, invalid } from '../core/fields.ts';
import type { Vec2 } from '../core/math.ts';
import { checkOptions } from '../picking/scope.ts';
import { splitControl } from './controls.ts';

export interface Rumble {
  /** The low and the high motor, from 0 to 1. */
  readonly strong: number;
  readonly weak: number;
  /** The motors in a gamepad's triggers. Where there are none, the high motor stands in. */
  readonly leftTrigger?: number;
  readonly rightTrigger?: number;
  readonly seconds: number;
}

export interface DeviceOptions {
  /** What bindings call it: `gamepad`, or a word of your own. */
  kind: string;
  /** What its maker calls it. Its kind unless given. */
  name?: string;
  /** USB numbers. */
  vendor?: number | null;
  product?: number | null;
  rumble?: (effect: Rumble) => void;
}

export interface Device {
  /** Its kind and the lowest free number, as in `gamepad 2`. A binding may name this in place of the kind. */
  readonly id: string;
  readonly kind: string;
  readonly name: string;
  readonly vendor: number | null;
  readonly product: number | null;
  readonly rumbles: boolean;
}

/** The driver's end of a device. Values that are not finite are dropped, as is all that comes after `disconnect`. */
export interface DeviceFeed {
  readonly device: Device;
  /** A control that stays where it is put: 0 to 1 for a button, -1 to 1 for an axis. Right and up are positive. */
  set(control: string, value: number): void;
  /** A control that reports how far it went, as a mouse or a wheel does. */
  move(control: string, amount: number): void;
  /** Where it points in the picture, in CSS pixels from the top left corner, or null for nowhere. */
  point(cursor: Vec2 | null): void;
  /** Lets go of every control. */
  release(): void;
  disconnect(): void;
}

export interface DeviceListener {
  plugged(device: Device, connected: boolean): void;
  changed(device: Device, control: string, value: number, before: number): void;
  moved(device: Device, control: string, amount: number): void;
}

interface Connected {
  values: Map<string, number>;
  ignored: Set<string>;
  cursor: Vec2 | null;
  rumble: DeviceOptions['rumble'];
}

/** A stick never comes back to just 0. */
const AT_REST = 0.2;
const [text, code] = [field.string(), field.optional(field.number({ min: 0, integer: true }))];

/** The value of a control of one device, as a path sees it. */
export function valueThrough(path: string, device: Device, read: (name: string) => number | undefined): number {
  const { device: wanted, name, half } = splitControl(path);
  const value = wanted === device.kind || wanted === device.id ? (read(name) ?? 0) : 0;
  return half ? Math.max(value * half, 0) : value;
}

/** The devices that are plugged in, and where their controls stand. */
export class Devices {
  readonly connected = new Map<Device, Connected>();
  readonly #listener: DeviceListener;

  constructor(listener: DeviceListener) {
    this.#listener = listener;
  }

  /** Of all the devices that a path names, the one that is pushed farthest. */
  readonly read = (path: string): number => {
    let most = 0;
    for (const [device, { values, ignored }] of this.connected) {
      if (values.size === 0) continue;
      const value = valueThrough(path, device, (name) => (ignored.has(name) ? 0 : values.get(name)));
      if (Math.abs(value) > Math.abs(most)) most = value;
    }
    return most;
  };

  ignoreUntilReleased(device: Device, control: string): void {
    this.connected.get(device)?.ignored.add(control);
  }

  connect(options: DeviceOptions): DeviceFeed {
    checkOptions('device', options, ['kind', 'name', 'vendor', 'product', 'rumble']);
    const { kind, name = kind, vendor = null, product = null, rumble } = options;
    if (!/^[^/]+$/.test(text.parse(kind, 'device.kind'))) throw invalid('device.kind', 'a word with no slash', kind);
    const taken = new Set([...this.connected.keys()].map(({ id }) => id));
    let number = 1;
    while (taken.has(`${kind} ${number}`)) number++;
    const device: Device = Object.freeze({
      id: `${kind} ${number}`,
      kind,
      name: text.parse(name, 'device.name'),
      vendor: code.parse(vendor, 'device.vendor'),
      product: code.parse(product, 'device.product'),
      rumbles: rumble !== undefined,
    });
    this.connected.set(device, { values: new Map(), ignored: new Set(), cursor: null, rumble });
    this.#listener.plugged(device, true);
    return this.#feedOf(device);
  }

  #feedOf(device: Device): DeviceFeed {
    const state = this.connected.get(device) as Connected;
    const accepts = (value: number): boolean => Number.isFinite(value) && this.connected.has(device);
    const set = (control: string, value: number): void => {
      const before = state.values.get(control) ?? 0;
      if (!accepts(value) || value === before) return;
      if (Math.abs(value) < AT_REST) state.ignored.delete(control);
      if (value === 0) state.values.delete(control);
      else state.values.set(control, value);
      this.#listener.changed(device, control, value, before);
    };
    const release = (): void => {
      for (const control of state.values.keys()) set(control, 0);
    };
    return {
      device,
      set,
      release,
      move: (control, amount) => {
        if (accepts(amount) && amount !== 0) this.#listener.moved(device, control, amount);
      },
      point: (cursor) => {
        state.cursor = cursor && accepts(cursor[0] + cursor[1]) ? [cursor[0], cursor[1]] : null;
      },
      disconnect: () => {
        release();
        if (this.connected.delete(device)) this.#listener.plugged(device, false);
      },
    };
  }
}
