import type { HidDevice } from '../local/hid.ts';
import type { Effect } from './effects.ts';
import type { Packet, PidReports } from './pid-reports.ts';

/** An effect as it should be playing now. */
export interface Wish {
  readonly effect: Effect;
  /** All of its length. */
  readonly seconds: number;
}

/**
 * The device is told to play an effect for this many seconds, and told again after half of them.
 * So a page that crashes or hangs leaves no force behind.
 */
export const LEASE = 2;
const MOST_LOOKS = 20;

interface Loaded {
  readonly block: number;
  readonly type: number;
  sent: string[];
  /** When it was last started, by `performance.now`. */
  started: number;
}

/** Keeps a force-feedback device's effects as they are wished. One report is on its way at a time, so changes coalesce. */
export class PidMotor {
  readonly #device: HidDevice;
  readonly #reports: PidReports;
  readonly #fail: (error: unknown) => void;
  readonly #loaded = new Map<object, Loaded>();
  /** Those that it had no room for. */
  readonly #refused = new WeakSet<object>();
  #wishes: ReadonlyMap<object, Wish> = new Map();
  #gain = 0;
  #work: Promise<void> | undefined;
  #isStale = false;
  #isOpen = false;
  #isBroken = false;

  constructor(device: HidDevice, reports: PidReports, fail: (error: unknown) => void) {
    this.#device = device;
    this.#reports = reports;
    this.#fail = fail;
  }

  plays(key: object, effect: Effect): boolean {
    return !this.#isBroken && !this.#refused.has(key) && this.#reports.typeOf(effect) !== undefined;
  }

  /** At each frame. */
  want(wishes: ReadonlyMap<object, Wish>, gain: number): void {
    [this.#wishes, this.#gain] = [wishes, gain];
    if (this.#isBroken || (wishes.size === 0 && this.#loaded.size === 0 && !this.#work)) return;
    this.#isStale = true;
    this.#work ??= this.#catchUp();
  }

  /** Stops all at once, ahead of whatever is waiting. */
  async halt(): Promise<void> {
    const stopping = this.#isOpen && this.#stopAll();
    this.want(new Map(), 0);
    await Promise.all([stopping, this.#work]);
  }

  /** Nothing more is sent. */
  abandon(): void {
    this.#isBroken = true;
    this.#isOpen = false;
    this.#wishes = new Map();
  }

  /** If this fails too, the lease ends the force. */
  #stopAll(): Promise<void> {
    for (const loaded of this.#loaded.values()) loaded.started = -Infinity;
    return this.#send(this.#reports.control('stopAll')).catch(() => {});
  }

  async #send(packets: readonly Packet[]): Promise<void> {
    for (const packet of packets) await this.#device.sendReport(...packet);
  }

  async #catchUp(): Promise<void> {
    try {
      do {
        this.#isStale = false;
        await this.#pass();
      } while (this.#isStale && !this.#isBroken);
    } catch (error) {
      if (!this.#isBroken) {
        this.abandon();
        this.#fail(error);
        await this.#stopAll();
      }
    }
    this.#work = undefined;
  }

  async #pass(): Promise<void> {
    const reports = this.#reports;
    if (!this.#isOpen) {
      this.#isOpen = true;
      await this.#send(reports.opening);
    }
    for (const [key, { block, type }] of this.#loaded) {
      const wish = this.#wishes.get(key);
      if (wish && reports.typeOf(wish.effect) === type) continue;
      this.#loaded.delete(key);
      await this.#send([reports.operate(block, 'stop'), reports.free(block)]);
    }
    for (const key of this.#wishes.keys()) await this.#play(key);
  }

  async #play(key: object): Promise<void> {
    const [reports, wish] = [this.#reports, this.#wishes.get(key)];
    const type = wish && reports.typeOf(wish.effect);
    if (!wish || type === undefined || this.#refused.has(key)) return;
    const loaded = this.#loaded.get(key) ?? (await this.#load(key, type));
    if (loaded?.type !== type) return;
    const packets = reports.describe(loaded.block, wish.effect, Math.min(wish.seconds, LEASE), this.#gain);
    const before = loaded.sent;
    loaded.sent = packets.map(String);
    await this.#send(packets.filter((_, at) => loaded.sent[at] !== before[at]));
    const isDue = wish.seconds > LEASE ? performance.now() - loaded.started > 500 * LEASE : loaded.started < 0;
    if (!isDue || !this.#wishes.has(key)) return;
    loaded.started = performance.now();
    await this.#send([reports.operate(loaded.block, 'start')]);
  }

  async #load(key: object, type: number): Promise<Loaded | undefined> {
    await this.#device.sendFeatureReport(...this.#reports.create(type));
    for (let look = 0; look < MOST_LOOKS; look++) {
      const block = this.#reports.blockIn(await this.#device.receiveFeatureReport(this.#reports.loadId));
      if (block === 'refused') break;
      if (block !== 'pending') return this.#loaded.set(key, { block, type, sent: [], started: -Infinity }).get(key);
    }
    this.#refused.add(key);
    return undefined;
  }
}
