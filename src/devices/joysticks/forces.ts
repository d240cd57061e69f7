import { CycloramaError } from '../../core/errors.ts';
import { field } from '../../core/fields.ts';
import type { Vec2 } from '../../core/math.ts';
import type { Device } from '../../input/devices.ts';
import type { Input } from '../../input/service.ts';
import { checkOptions } from '../../picking/scope.ts';
import { type Effect, type ForceEffect, parseEffect } from './effects.ts';
import type { PidMotor, Wish } from './pid-motor.ts';
import type { PlayingEffect, PlayOptions } from './service.ts';
import { type Motors, standIn } from './stand-ins.ts';

const MOST_EFFECTS = 64;
/** A rumble is asked for in pieces of this many seconds, and again after half of one. So it ends by itself with the frames. */
const PIECE = 0.25;
const MOTORS = ['strong', 'weak', 'leftTrigger', 'rightTrigger'] as const;
const [text, length] = [field.string(), field.number({ min: 0 })];

interface Playing {
  effect: Effect;
  readonly device: string;
  readonly seconds: number;
  /** Its time counts from the first frame that plays it, so that a slow frame loses no knock. */
  began?: number;
}

const isFor = ({ device }: Playing, { id, kind }: Device): boolean => !device || device === id || device === kind;

/** The effects that are playing. Each frame gives them to force motors, or mixes their stand-ins into a rumble. */
export class Forces {
  gain = 0.5;
  readonly #input: Input;
  readonly #motorOf: (device: Device) => PidMotor | undefined;
  readonly #playing = new Set<Playing>();
  readonly #sticks = new WeakMap<Device, { position: Vec2; time: number }>();
  readonly #shaking = new Map<Device, { key: string; until: number }>();

  constructor(input: Input, motorOf: (device: Device) => PidMotor | undefined) {
    this.#input = input;
    this.#motorOf = motorOf;
  }

  play(effect: ForceEffect, options: PlayOptions = {}): PlayingEffect {
    checkOptions('play options', options, ['device', 'seconds']);
    const one: Playing = {
      effect: parseEffect(effect),
      device: text.parse(options.device ?? '', 'device'),
      seconds: options.seconds === undefined ? Infinity : length.parse(options.seconds, 'seconds'),
    };
    const all = this.#playing;
    if (all.size >= MOST_EFFECTS)
      throw new CycloramaError('too-many-effects', `${MOST_EFFECTS} effects are playing already`, {
        remedy: 'Keep what `play` returns, and `change` or `stop` that.',
      });
    if (one.seconds > 0) all.add(one);
    const modes = () => this.#input.devices.map((device) => all.has(one) && this.#modeOn(device, one));
    return {
      get mode() {
        return (['force', 'rumble'] as const).find((mode) => modes().includes(mode)) ?? 'none';
      },
      get playing() {
        return all.has(one);
      },
      change(values) {
        one.effect = parseEffect({ ...one.effect, ...values, type: one.effect.type } as ForceEffect);
      },
      stop: () => this.#stop([one]),
    };
  }

  stopAll(): void {
    this.#stop([...this.#playing]);
  }

  /** At once, since the engine may be stopped and have no more frames. */
  #stop(some: readonly Playing[]): void {
    if (some.filter((one) => this.#playing.delete(one)).length > 0) this.update();
  }

  /** A force motor's own `rumble` is played on that motor, so it stands in for nothing there. */
  #modeOn(device: Device, one: Playing): PlayingEffect['mode'] {
    const motor = this.#motorOf(device);
    if (!isFor(one, device)) return 'none';
    if (motor?.plays(one, one.effect)) return 'force';
    return device.rumbles && (!motor || (one.effect.type !== 'rumble' && motor.plays({}, SHAKE))) ? 'rumble' : 'none';
  }

  /** At each frame. */
  update(): void {
    const now = performance.now() / 1000;
    const isHidden = typeof document !== 'undefined' && document.hidden;
    for (const one of this.#playing) {
      one.began ??= now;
      if (now - one.began >= one.seconds || (isHidden && one.seconds < Infinity)) this.#playing.delete(one);
    }
    const { devices } = this.#input;
    for (const device of this.#shaking.keys()) if (!devices.includes(device)) this.#shaking.delete(device);
    for (const device of devices) {
      const motor = this.#motorOf(device);
      if (!motor && !device.rumbles) continue;
      const having = (mode: string) =>
        (isHidden ? [] : [...this.#playing]).filter((one) => this.#modeOn(device, one) === mode);
      const stoodIn = having('rumble');
      const mixed = this.#mix(device, stoodIn, now);
      if (!motor) {
        const left = Math.max(0, ...stoodIn.map(({ began = now, seconds }) => began + seconds - now));
        this.#shake(device, mixed, Math.min(left, PIECE), now);
        continue;
      }
      const wishes = new Map<object, Wish>(having('force').map((one) => [one, { ...one }]));
      if (stoodIn.length > 0) wishes.set(device, { effect: { type: 'rumble', ...mixed }, seconds: Infinity });
      motor.want(wishes, this.gain);
    }
  }

  #mix(device: Device, some: readonly Playing[], now: number): Motors {
    const mixed = { strong: 0, weak: 0, leftTrigger: 0, rightTrigger: 0 };
    if (some.length === 0) return mixed;
    const pair = `${device.id}/${device.kind === 'gamepad' ? 'leftStick' : 'stick'}`;
    const position: Vec2 = [this.#input.control(`${pair}X`), this.#input.control(`${pair}Y`)];
    const last = this.#sticks.get(device) ?? { position, time: now };
    const moved = Math.hypot(position[0] - last.position[0], position[1] - last.position[1]);
    const stick = { position, speed: now > last.time ? moved / (now - last.time) : 0 };
    this.#sticks.set(device, { position, time: now });
    for (const { effect, began = now } of some) {
      const own = standIn(effect, now - began, stick);
      for (const name of MOTORS) mixed[name] = Math.min(mixed[name] + (own[name] ?? 0), 1);
    }
    return mixed;
  }

  #shake(device: Device, motors: Motors, seconds: number, now: number): void {
    const last = this.#shaking.get(device);
    const levels = MOTORS.map((name) => Math.round(50 * motors[name]));
    const [key, shakes] = [String(levels), levels.some(Boolean)];
    if (shakes ? last?.key === key && last.until - now > seconds / 2 : !last) return;
    if (shakes) this.#shaking.set(device, { key, until: now + seconds });
    else this.#shaking.delete(device);
    this.#input.rumble({ ...motors, seconds: shakes ? seconds : 0, device: device.id });
  }
}

const SHAKE = parseEffect({ type: 'rumble' });
