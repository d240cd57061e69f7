// One of WebXR's input sources as a device.
import { CONTROLLER_BUTTONS } from '../../input/controls.ts';
import type { DeviceFeed, Rumble } from '../../input/devices.ts';
import { rumbleOf } from '../../input/dom/gamepads.ts';
import type { Input } from '../../input/service.ts';
import type { Side } from '../immersion/room.ts';

interface Haptics {
  hapticActuators?: readonly { pulse(strength: number, milliseconds: number): Promise<boolean> }[];
}

/** The source for a side. One that is in neither hand, such as a tap on a phone, serves the right while that is empty. */
export function sourceFor(side: Side, all: Iterable<XRInputSource>): XRInputSource | null {
  const sources = [...all];
  const isHeld = ({ handedness, targetRayMode }: XRInputSource): boolean =>
    handedness !== 'none' && targetRayMode === 'tracked-pointer';
  const own = sources.filter((source) => isHeld(source) && source.handedness === side);
  // A headset may track a hand together with the controller in it.
  return (
    own.find(({ hand }) => !hand) ??
    own[0] ??
    (side === 'right' ? sources.findLast((one) => !isHeld(one)) : null) ??
    null
  );
}

export function connect(input: Input, side: Side, source: XRInputSource): DeviceFeed {
  const pad = source.hand ? undefined : source.gamepad;
  const motor = (pad as Haptics | undefined)?.hapticActuators?.[0];
  const pulse = ({ strong, weak, leftTrigger = 0, rightTrigger = 0, seconds }: Rumble): void => {
    // It is refused while the session is out of sight, which is as it should be.
    motor?.pulse(Math.max(strong, weak, leftTrigger, rightTrigger), 1000 * seconds).catch(() => {});
  };
  const rumble = motor ? pulse : pad && rumbleOf(pad);
  return input.connect({ kind: `${side}Hand`, name: source.profiles[0] ?? 'controller', rumble });
}

/** Whether its buttons can be read. Any other source only says when it selects and squeezes. */
export const hasButtons = ({ gamepad, hand }: XRInputSource): boolean => !hand && gamepad?.mapping === 'xr-standard';

export function controlsOf({ buttons, axes }: Gamepad): Record<string, number> {
  // The stick is the second pair of axes. A controller with only a touchpad has that for a stick, while it is pressed.
  const [x, y] = axes.length > 2 ? axes.slice(2) : buttons[2]?.pressed ? axes : [];
  const values = Array.from(buttons, (button, at) => [CONTROLLER_BUTTONS[at] ?? `button${at}`, button?.value ?? 0]);
  return { ...Object.fromEntries(values), stickX: x ?? 0, stickY: 0 - (y ?? 0) };
}
