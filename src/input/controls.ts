// The names of controls, and those of the devices that are built in.
import { invalid } from '../core/fields.ts';

/** In the order of the bits of `PointerEvent.buttons`. */
export const MOUSE_BUTTONS = ['left', 'right', 'middle', 'back', 'forward'];
/** In the order of the Gamepad API's standard mapping. */
export const GAMEPAD_BUTTONS = (
  'south east west north leftBumper rightBumper leftTrigger rightTrigger select start ' +
  'leftStickPress rightStickPress up down left right home'
).split(' ');
/** A tracked controller's, in the order of the `xr-standard` mapping and then as makers have them. */
export const CONTROLLER_BUTTONS = ['trigger', 'squeeze', 'padPress', 'stickPress', 'primary', 'secondary'];
/** A bare hand's, or a glove's. */
export const HAND_GESTURES = ['pinch', 'fist', 'point', 'middlePinch'] as const;
/** Any other control of `touch` is a button on the screen. */
export const TOUCH_GESTURES = ['press', 'twoFingers', 'pinch', 'stick', 'drag'];

interface Vocabulary {
  singles: readonly string[];
  pairs: readonly string[];
  /** The form of further controls. */
  others?: RegExp;
  example?: string;
}

const TRACKED: Vocabulary = {
  singles: [...CONTROLLER_BUTTONS, ...HAND_GESTURES],
  pairs: ['stick'],
  others: /^button\d+$/,
};

const KNOWN = new Map<string, Vocabulary>([
  ['keyboard', { singles: [], pairs: [], others: /^[A-Z]\w+$/, example: 'a `KeyboardEvent.code`, such as KeyW' }],
  ['mouse', { singles: [...MOUSE_BUTTONS, 'wheel', 'wheelUp', 'wheelDown'], pairs: ['move', 'drag'] }],
  ['gamepad', { singles: GAMEPAD_BUTTONS, pairs: ['leftStick', 'rightStick'], others: /^(button|axis)\d+$/ }],
  [
    'joystick',
    { singles: ['twist', 'throttle', 'accelerator', 'brake'], pairs: ['stick', 'hat'], others: /^(button|axis)\d+$/ },
  ],
  ['spacemouse', { singles: ['lift', 'roll', 'left', 'right'], pairs: ['slide', 'turn'], others: /^button\d+$/ }],
  ['leftHand', TRACKED],
  ['rightHand', TRACKED],
  ['touch', { singles: [], pairs: ['stick', 'drag'], others: /^(?!(stick|drag)$)/, example: 'stickX or a name' }],
]);

export interface ControlPath {
  /** A device's kind or its id. */
  readonly device: string;
  readonly name: string;
  /** 1 or -1 takes just that half of an axis, as a number from 0 up. */
  readonly half: number;
}

export function splitControl(control: string): ControlPath {
  const slash = control.indexOf('/');
  const half = control.endsWith('+') ? 1 : control.endsWith('-') ? -1 : 0;
  return { device: control.slice(0, slash), name: control.slice(slash + 1, half ? -1 : undefined), half };
}

/** `gamepad` for `gamepad/south` and for `gamepad 2/south`. */
export function kindOf(control: string): string {
  return splitControl(control).device.replace(/ \d+$/, '');
}

/** A misspelt control would never fire, and nothing would say why. With `isPair` undefined, either will do. */
export function checkControl(control: string, isPair: boolean | undefined, path: string): void {
  if (typeof control !== 'string' || !/^[^/]{1,100}\/[^/]{1,100}$/.test(control))
    throw invalid(path, 'a device and a control, as in "keyboard/Space"', control);
  const known = KNOWN.get(kindOf(control));
  if (!known) return;
  const { name } = splitControl(control);
  const singles = [...known.singles, ...known.pairs.flatMap((pair) => [`${pair}X`, `${pair}Y`])];
  if (isPair !== false && known.pairs.includes(name)) return;
  if (isPair !== true && (singles.includes(name) || known.others?.test(name))) return;
  const pairs = [...known.pairs, 'left, right, down and up in place of control'].join(', or ');
  throw invalid(path, isPair ? pairs : (known.example ?? `one of ${singles.join(', ')}`), control);
}

const SPOKEN = new Map(
  Object.entries({
    'mouse/left': 'Click',
    'mouse/right': 'Right click',
    'mouse/middle': 'Middle click',
    'mouse/drag': 'Mouse',
    'mouse/move': 'Mouse',
    'touch/press': 'Tap',
    'keyboard/ArrowLeft': '←',
    'keyboard/ArrowRight': '→',
    'keyboard/ArrowUp': '↑',
    'keyboard/ArrowDown': '↓',
    'keyboard/Equal': '+',
    'keyboard/Minus': '−',
    'keyboard/Comma': ',',
    'keyboard/Period': '.',
    'keyboard/BracketLeft': '[',
    'keyboard/BracketRight': ']',
    'gamepad/south': 'A',
    'gamepad/east': 'B',
    'gamepad/west': 'X',
    'gamepad/north': 'Y',
  }),
);

/** A control as a person would name it: `W`, `Shift`, `Left stick`. */
export function controlLabel(control: string): string {
  const name = splitControl(control).name.replace(/^(?:Key|Digit)(?=.$)|(?<=^(?:Shift|Control|Alt))Left$/, '');
  const words = name.replace(/(?<=[a-z])[A-Z\d]/g, (letter) => ` ${letter.toLowerCase()}`);
  return SPOKEN.get(control) ?? words.charAt(0).toUpperCase() + words.slice(1);
}
