import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { PluginContext } from '../../core/plugin.ts';
import { type HidDevice, type HidFilter, hidAvailability, matches, pageHid } from './hid.ts';

export interface HidDriver {
  hear(reportId: number, data: DataView): void;
  /** The device stays open until this has ended. */
  close(isUnplugged: boolean): void | Promise<void>;
}

/** All the engines of a page get the same object for a device, so it is closed by the last that leaves. */
const uses = new WeakMap<HidDevice, { count: number; changing: Promise<unknown> }>();

/** Opens and closes in turn, since a device refuses one while the other is under way. */
function use(device: HidDevice, change: 1 | -1): Promise<unknown> {
  const state = uses.get(device) ?? { count: 0, changing: Promise.resolve() };
  uses.set(device, state);
  state.count += change;
  const settle = async (): Promise<void> => {
    if (state.count > 0 !== device.opened) await (device.opened ? device.close() : device.open());
  };
  state.changing = state.changing.then(settle, settle);
  return state.changing;
}

/** Drives each device of one sort that the page may use, as it comes and goes. */
export class HidWatch {
  readonly #filters: readonly HidFilter[];
  readonly #drive: (device: HidDevice) => HidDriver;
  readonly #held = new Map<HidDevice, { ready: Promise<void>; ended: AbortController; driver?: HidDriver }>();
  readonly #ended = new AbortController();

  constructor(
    context: Pick<PluginContext, 'onDispose' | 'warn'>,
    filters: readonly HidFilter[],
    drive: (device: HidDevice) => HidDriver,
  ) {
    this.#filters = filters;
    this.#drive = drive;
    const [hid, { signal }] = [pageHid(), this.#ended];
    const take = (device: HidDevice): void =>
      void this.#take(device).catch((error) => context.warn('hid-refused', messageOf(error)));
    const deviceOf = (event: Event): HidDevice => (event as Event & { device: HidDevice }).device;
    hid?.addEventListener('connect', (event) => take(deviceOf(event)), { signal });
    hid?.addEventListener('disconnect', (event) => void this.#drop(deviceOf(event), true), { signal });
    // A frame that may not use WebHID rejects. Nothing was asked for yet, and `request` says why.
    hid?.getDevices().then(
      (devices) => devices.forEach(take),
      () => {},
    );
    context.onDispose(() => {
      this.#ended.abort();
      for (const device of this.#held.keys()) void this.#drop(device, false);
    });
  }

  /** Resolves to whether the user chose a device. */
  async request(): Promise<boolean> {
    const found = hidAvailability();
    if (!found.available) throw new CycloramaError('no-webhid', found.reason, { remedy: found.remedy });
    const chosen = await pageHid()
      ?.requestDevice({ filters: this.#filters })
      .catch((cause) => {
        const remedy = 'Ask from a click or a key press. A frame needs allow="hid".';
        throw new CycloramaError('hid-refused', `the browser refused: ${messageOf(cause)}`, { remedy, cause });
      });
    await Promise.all(chosen?.map((device) => this.#take(device)) ?? []);
    return !!chosen?.some((device) => this.#held.has(device));
  }

  async #take(device: HidDevice): Promise<void> {
    if (this.#ended.signal.aborted || !this.#filters.some((filter) => matches(device, filter))) return;
    if (!this.#held.has(device)) {
      const ended = new AbortController();
      const ready = use(device, 1).then(
        () => this.#begin(device, ended.signal),
        (cause) => {
          if (ended.signal.aborted) return;
          void this.#drop(device, true);
          const remedy = 'Close any driver or program that has it. On Linux, give yourself its /dev/hidraw file.';
          const problem = `${device.productName || 'The device'} could not be opened: ${messageOf(cause)}`;
          throw new CycloramaError('hid-refused', problem, { remedy, cause });
        },
      );
      this.#held.set(device, { ready, ended });
    }
    await this.#held.get(device)?.ready;
  }

  #begin(device: HidDevice, signal: AbortSignal): void {
    const held = this.#held.get(device);
    if (!held || signal.aborted) return;
    held.driver = this.#drive(device);
    const hear = (event: Event): void => {
      const { reportId, data } = event as Event & { reportId: number; data: DataView };
      held.driver?.hear(reportId, data);
    };
    device.addEventListener('inputreport', hear, { signal });
  }

  async #drop(device: HidDevice, isUnplugged: boolean): Promise<void> {
    const held = this.#held.get(device);
    if (!held) return;
    this.#held.delete(device);
    held.ended.abort();
    await held.driver?.close(isUnplugged);
    // One that is gone may fail to close, which comes to the same.
    await use(device, -1).catch(() => {});
  }
}
