import type { CoreEngine } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import { definePoint, type Point } from '../../core/plugin.ts';
import { GAMEPAD_BUTTONS } from '../controls.ts';
import type { DeviceFeed, DeviceOptions, Rumble } from '../devices.ts';
import type { Hub } from '../hub.ts';

const STICKS = ['leftStickX', 'leftStickY', 'rightStickX', 'rightStickY'];
const CHROMIUM =
  /^(?<name>.*?)\s*\((?:STANDARD GAMEPAD )?Vendor: (?<vendor>[\da-f]{4}) Product: (?<product>[\da-f]{4})\)$/i;
const FIREFOX = /^(?<vendor>[\da-f]{1,4})-(?<product>[\da-f]{1,4})-(?<name>.*)$/i;

/** The standard leaves the form of `Gamepad.id` to each browser. */
export function identify(id: string): Pick<DeviceOptions, 'name' | 'vendor' | 'product'> {
  const found = (CHROMIUM.exec(id) ?? FIREFOX.exec(id))?.groups;
  if (!found) return { name: id.replace(/\s*\((XInput )?STANDARD GAMEPAD\)$/, '') };
  const [vendor, product] = [found.vendor, found.product].map((digits) => Number.parseInt(digits, 16));
  return { name: found.name, vendor, product };
}

/** Whoever adds one is handed, at each frame, the pads that have no standard layout. They are then no gamepads. */
export const JoystickDrivers: Point<(pads: readonly Gamepad[]) => void> = definePoint('joystick drivers');

/** Undefined for a pad with no motors. */
export function rumbleOf({ vibrationActuator: motors }: Gamepad): DeviceOptions['rumble'] {
  if (!motors) return undefined;
  return ({ strong, weak, seconds, leftTrigger = 0, rightTrigger = 0 }: Rumble): void => {
    const inTriggers = Math.max(leftTrigger, rightTrigger);
    const effect = { duration: 1000 * seconds, strongMagnitude: strong, weakMagnitude: weak };
    const played =
      inTriggers > 0 && (motors as { effects?: readonly string[] }).effects?.includes('trigger-rumble')
        ? motors.playEffect('trigger-rumble', { ...effect, leftTrigger, rightTrigger })
        : motors.playEffect('dual-rumble', { ...effect, weakMagnitude: Math.max(weak, inTriggers) });
    // It is refused while the page is hidden, which is as it should be.
    played.catch(() => {});
  };
}

function read({ mapping, buttons, axes }: Gamepad, feed: DeviceFeed): void {
  const standard = mapping === 'standard';
  for (const [index, { value }] of buttons.entries())
    feed.set((standard && GAMEPAD_BUTTONS[index]) || `button${index}`, value);
  for (const [index, value] of axes.entries()) {
    // The first two axes of any joystick are its stick. The browser has down as positive.
    if (index < (standard ? STICKS.length : 2)) feed.set(STICKS[index], index % 2 ? -value : value);
    else feed.set(`axis${index}`, value);
  }
}

/** Returns what to call at each frame: browsers send no events for a gamepad's controls. */
export function watchGamepads(hub: Hub, engine: CoreEngine, signal: AbortSignal): () => void {
  const feeds = new Map<string, DeviceFeed>();
  const keyOf = ({ index, id }: Gamepad): string => `${index} ${id}`;
  const keepOnly = (keys: readonly string[]): void => {
    for (const [key, feed] of feeds) if (!keys.includes(key) && feeds.delete(key)) feed.disconnect();
  };
  signal.addEventListener('abort', () => keepOnly([]));
  let allowed = 'getGamepads' in navigator;
  const list = (): Gamepad[] => {
    try {
      return allowed ? navigator.getGamepads().filter((pad): pad is Gamepad => !!pad?.connected) : [];
    } catch (error) {
      allowed = false;
      engine.reporter.warn(
        'no-gamepads',
        `Gamepads are off, as this page may not use them: ${messageOf(error)}`,
        'input',
      );
      return [];
    }
  };
  return () => {
    const [all, driver] = [list(), engine.extensions(JoystickDrivers).at(-1)];
    const pads = driver ? all.filter(({ mapping }) => mapping === 'standard') : all;
    driver?.(all.filter((pad) => !pads.includes(pad)));
    keepOnly(pads.map(keyOf));
    for (const pad of pads) {
      const feed =
        feeds.get(keyOf(pad)) ?? hub.connect({ kind: 'gamepad', ...identify(pad.id), rumble: rumbleOf(pad) });
      feeds.set(keyOf(pad), feed);
      read(pad, feed);
    }
  };
}
