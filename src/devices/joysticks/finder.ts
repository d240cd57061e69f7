import type { Rumble } from '../../input/devices.ts';
import { identify, rumbleOf } from '../../input/dom/gamepads.ts';
import type { HidDevice } from '../local/hid.ts';
import type { HidDriver } from '../local/hid-watch.ts';
import type { Described, Units } from '../local/units.ts';
import { HidInput } from './hid-input.ts';
import { type AxisLayout, AxisReader, guessLayout, NAMED } from './layout.ts';
import { PidMotor } from './pid-motor.ts';
import { PidReports } from './pid-reports.ts';

const REST = NAMED.map(() => 0);

function isTwin({ id }: Gamepad, { vendorId, productId }: HidDevice): boolean {
  const { vendor, product } = identify(id);
  return vendor === vendorId && product === productId;
}

interface Plugged {
  readonly sensor: number;
  tell(axes: readonly (number | undefined)[], buttons: readonly boolean[]): void;
  unplug(): void;
}

/** Finds joysticks through the Gamepad API, and through WebHID those that the user has allowed. */
export class JoystickFinder {
  readonly layouts = new Map<string, AxisLayout>();
  readonly motors = new Map<number, PidMotor>();
  readonly #units: Units;
  readonly #pads = new Map<string, Plugged>();
  readonly #hids = new Set<HidDevice>();
  #listed: readonly Gamepad[] = [];

  constructor(units: Units) {
    this.#units = units;
  }

  #plug(described: Described, guessed: AxisLayout): Plugged {
    const [unit, name] = [this.#units.plug(described, REST), described.name?.toLowerCase() ?? ''];
    let [reader, layout, said] = [new AxisReader(), guessed, String(REST)];
    return {
      ...unit,
      tell: (axes, buttons) => {
        const wanted = [...this.layouts].findLast(([part]) => name.includes(part))?.[1] ?? guessed;
        if (wanted !== layout) [reader, layout] = [new AxisReader(), wanted];
        const channels = reader.read(axes, layout);
        if (String(channels) !== said) unit.channels(channels);
        said = String(channels);
        for (const [button, pressed] of buttons.entries()) unit.button(button, pressed === true);
      },
    };
  }

  /** The Gamepad API also lists a joystick that WebHID has, whose descriptor says more. */
  readPads(all: readonly Gamepad[]): void {
    this.#listed = all;
    const own = all.filter((pad) => ![...this.#hids].some((device) => isTwin(pad, device)));
    const pads = new Map(own.map((pad) => [`${pad.index} ${pad.id}`, pad]));
    for (const [key, plugged] of this.#pads) if (!pads.has(key) && this.#pads.delete(key)) plugged.unplug();
    for (const [key, pad] of pads) {
      if (!this.#pads.has(key)) {
        const has = pad.axes.map(() => true);
        // Only Linux packs axes together, and then has fewer than HID's ten.
        const layout = guessLayout(pad.id, has, has.length >= 10);
        this.#pads.set(key, this.#plug({ ...identify(pad.id), rumble: rumbleOf(pad) }, layout));
      }
      const buttons = pad.buttons.map(({ value }) => value >= 0.5);
      this.#pads.get(key)?.tell(pad.axes, buttons);
    }
  }

  drive(device: HidDevice, shake: (sensor: number, rumble: Rumble) => void, fail: (error: unknown) => void): HidDriver {
    const [input, reports] = [new HidInput(device), PidReports.of(device.collections)];
    const motor = reports && new PidMotor(device, reports, fail);
    const { productName, vendorId: vendor, productId: product } = device;
    const twin = this.#listed.find((pad) => isTwin(pad, device));
    const rumble = motor ? (effect: Rumble) => shake(plugged.sensor, effect) : twin && rumbleOf(twin);
    this.#hids.add(device);
    this.readPads(this.#listed);
    const plugged: Plugged = this.#plug({ name: productName || 'Joystick', vendor, product, rumble }, input.layout);
    if (motor) this.motors.set(plugged.sensor, motor);
    return {
      hear(reportId, data) {
        input.hear(reportId, data);
        plugged.tell(input.axes, input.buttons);
      },
      close: async (isUnplugged) => {
        this.#hids.delete(device);
        this.motors.delete(plugged.sensor);
        plugged.unplug();
        if (isUnplugged) motor?.abandon();
        else await motor?.halt();
      },
    };
  }
}
