import { PRESS } from '../../input/action-states.ts';
import type { DeviceFeed } from '../../input/devices.ts';
import type { Input } from '../../input/service.ts';
import type { HandRole, Roles, SensorName } from '../roles.ts';
import type { Sensor, ValueReport } from './sensor.ts';

const names = (role: SensorName | null, { device, sensor }: SensorName): boolean =>
  role?.device === device && role.sensor === sensor;
const zoneOf = (value = 0): number => (Math.abs(value) < PRESS ? 0 : Math.sign(value));

/** Their own drivers give these to the action map, with controls that have names. */
export function hasOwnFeed(sensor: SensorName, { wand, leftHand }: Roles): boolean {
  const isGlove = [wand, leftHand].some((hand) => names(hand?.glove ?? null, sensor));
  const isController = [wand, leftHand].some(
    (hand) => hand && (names(hand.buttons, sensor) || names(hand.stick, sensor)),
  );
  return ['spacemouse', 'joystick', 'xrHand'].includes(sensor.device) || (isGlove && !isController);
}

/** What bindings call a sensor: `Button0`, or `flystick:1` for one that is not the first. */
export const bindingNameOf = ({ device, sensor }: SensorName): string =>
  `${device.replaceAll('/', '_') || '_'}${sensor === 0 ? '' : `:${sensor}`}`;

/** A wand or a left hand, as the controller of that side. */
class HandFeed {
  readonly role: HandRole;
  readonly feed: DeviceFeed;

  constructor(input: Input, kind: string, role: HandRole) {
    this.role = role;
    this.feed = input.connect({ kind, name: (role.buttons ?? role.stick)?.device });
  }

  follow(sensor: Sensor): void {
    const { buttons, stick } = this.role;
    if (buttons && names(buttons, sensor)) {
      const held = [...sensor.pressed].map((button) => buttons.controls[button]);
      for (const control of buttons.controls) if (control) this.feed.set(control, held.includes(control) ? 1 : 0);
    }
    if (!stick || !names(stick, sensor)) return;
    const read = (channel: number): number => Math.min(Math.max(sensor.channels[channel] || 0, -1), 1);
    this.feed.set('stickX', read(stick.x));
    this.feed.set('stickY', read(stick.y) * (stick.invertY ? -1 : 1));
  }
}

interface Fed {
  readonly feed: DeviceFeed;
  /** As the action map last had them. */
  channels: readonly number[];
}

/** Gives buttons and channels to the action map. */
export class Feeds {
  readonly #input: Input;
  readonly #fed = new Map<Sensor, Fed>();
  readonly #hands = new Map<string, HandFeed>();
  /** Their channels wait for the next frame. */
  readonly #stale = new Set<Sensor>();

  constructor(input: Input) {
    this.#input = input;
  }

  cast({ wand, leftHand }: Roles): void {
    for (const [kind, role] of [
      ['rightHand', wand],
      ['leftHand', leftHand],
    ] as const) {
      this.#hands.get(kind)?.feed.disconnect();
      this.#hands.delete(kind);
      if (!role?.buttons && !role?.stick) continue;
      const hand = new HandFeed(this.#input, kind, role);
      this.#hands.set(kind, hand);
      for (const sensor of this.#fed.keys()) hand.follow(sensor);
    }
  }

  take(sensor: Sensor, report: ValueReport): void {
    if (report.kind !== 'button' && report.kind !== 'analog') return;
    const fed = this.#fed.get(sensor) ?? {
      feed: this.#input.connect({ kind: bindingNameOf(sensor), name: sensor.device }),
      channels: [],
    };
    this.#fed.set(sensor, fed);
    for (const hand of this.#hands.values()) hand.follow(sensor);
    if (report.kind === 'button') fed.feed.set(`button${report.button}`, report.pressed ? 1 : 0);
    // A glove says all its channels hundreds of times a second. Only a flick could be lost by waiting.
    else if (report.channels.some((value, index) => zoneOf(value) !== zoneOf(fed.channels[index]))) this.#feed(sensor);
    else this.#stale.add(sensor);
  }

  #feed(sensor: Sensor): void {
    const fed = this.#fed.get(sensor);
    this.#stale.delete(sensor);
    if (!fed) return;
    fed.channels = sensor.channels;
    for (const [index, value] of sensor.channels.entries()) fed.feed.set(`axis${index}`, value);
  }

  /** Before each frame. */
  flush(): void {
    for (const sensor of this.#stale) this.#feed(sensor);
  }

  /** Lets go of its buttons, and centres its sticks. */
  drop(sensor: Sensor): void {
    this.#fed.get(sensor)?.feed.disconnect();
    if (this.#fed.delete(sensor)) for (const hand of this.#hands.values()) hand.follow(sensor);
  }

  close(): void {
    for (const { feed } of [...this.#fed.values(), ...this.#hands.values()]) feed.disconnect();
  }
}
