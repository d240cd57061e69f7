import { messageOf } from '../../core/errors.ts';
import { field } from '../../core/fields.ts';
import type { PluginContext } from '../../core/plugin.ts';
import type { Device, Rumble } from '../../input/devices.ts';
import { JoystickDrivers } from '../../input/dom/gamepads.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Input } from '../../input/service.ts';
import { hidAvailability } from '../local/hid.ts';
import { HidWatch } from '../local/hid-watch.ts';
import { BEFORE_ACTIONS, JOYSTICK } from '../local/names.ts';
import { Units } from '../local/units.ts';
import type { Devices } from '../service.ts';
import { JoystickFinder } from './finder.ts';
import { Forces } from './forces.ts';
import { checkLayout, NAMED } from './layout.ts';
import type { PidMotor } from './pid-motor.ts';
import { Joysticks, type PlayingEffect } from './service.ts';

/** HID's joystick, which wheels and pedals call themselves too. */
const JOYSTICK_FILTERS = [{ usagePage: 0x01, usage: 0x04 }];
const [share, text] = [field.number({ min: 0, max: 1 }), field.string()];
/** After the scene has changed its effects. */
const PLAY_ORDER = 1300;

function controls(channels: readonly number[]): Record<string, number> {
  return Object.fromEntries(channels.map((value, at) => [NAMED[at] ?? `axis${at - NAMED.length}`, value]));
}

export function installJoysticks(context: PluginContext<Watched>, devices: Devices): void {
  const input = context.engine.get(Input);
  const units = new Units(
    { kind: JOYSTICK, name: 'Joystick', button: (at) => `button${at}`, controls },
    devices,
    input,
  );
  const finder = new JoystickFinder(units);
  const motorOf = (device: Device | undefined): PidMotor | undefined => {
    for (const [sensor, motor] of finder.motors) if (units.heard.get(sensor)?.feed.device === device) return motor;
    return undefined;
  };
  const forces = new Forces(input, motorOf);
  /** Each rumble takes the place of the last, as on a gamepad. */
  const rumbles = new Map<number, PlayingEffect>();
  const shake = (sensor: number, { seconds, ...motors }: Rumble): void => {
    const device = units.heard.get(sensor)?.feed.device.id;
    rumbles.get(sensor)?.stop();
    if (device) rumbles.set(sensor, forces.play({ type: 'rumble', ...motors }, { device, seconds }));
    forces.update();
  };
  const watch = new HidWatch(context, JOYSTICK_FILTERS, (device) =>
    finder.drive(device, shake, (error) =>
      context.warn(
        'no-forces',
        `${device.productName} takes no more forces until it is plugged in again: ${messageOf(error)}`,
      ),
    ),
  );
  const connected = (): Device[] => [...units.heard.values()].map(({ feed }) => feed.device);
  context.provide(Joysticks, {
    get connected() {
      return connected();
    },
    get availability() {
      return hidAvailability();
    },
    request: () => watch.request(),
    hasForces: (id) => connected().some((device) => device.id === id && motorOf(device) !== undefined),
    nameAxes(name, axes) {
      const part = text.parse(name, 'name').toLowerCase();
      if (axes === null) finder.layouts.delete(part);
      else finder.layouts.set(part, checkLayout(axes));
    },
    play: (effect, options) => forces.play(effect, options),
    stopAll: () => forces.stopAll(),
    get gain() {
      return forces.gain;
    },
    set gain(value) {
      forces.gain = share.parse(value, 'gain');
    },
  });
  context.add(JoystickDrivers, (pads) => {
    finder.readPads(pads);
    units.feed();
  });
  context.on('input', () => units.feed(), { order: BEFORE_ACTIONS });
  context.on('late', () => forces.update(), { order: PLAY_ORDER });
  const ended = new AbortController();
  if (typeof document !== 'undefined') {
    // A hidden page gets no frame to stop them in.
    const hide = (): void => {
      if (!document.hidden) return;
      for (const motor of finder.motors.values()) void motor.halt();
      forces.update();
    };
    document.addEventListener('visibilitychange', hide, { signal: ended.signal });
  }
  context.onDispose(() => {
    ended.abort();
    forces.stopAll();
    finder.readPads([]);
    units.close();
  });
}
