import type { ActionOptions } from './action-map.ts';

const keys = (...codes: string[]): string[] => codes.map((code) => `keyboard/${code}`);
const [left, right, down, up] = keys('KeyA', 'KeyD', 'KeyS', 'KeyW');
const [arrowLeft, arrowRight, arrowDown, arrowUp] = keys('ArrowLeft', 'ArrowRight', 'ArrowDown', 'ArrowUp');

const grips = (hand: string): string[] => ['trigger', 'squeeze', 'pinch', 'fist'].map((name) => `${hand}/${name}`);

/** What the rig, `Locomotion`, the cameras, `Player` and `Driver` read. */
export const STANDARD_ACTIONS: Readonly<Record<string, ActionOptions>> = {
  move: {
    type: 'vector',
    bindings: [
      { left, right, down, up },
      { left: arrowLeft, right: arrowRight, down: arrowDown, up: arrowUp },
      'gamepad/leftStick',
      'touch/stick',
      'leftHand/stick',
      'joystick/stick',
      'spacemouse/slide',
    ],
  },
  // In radians.
  look: {
    type: 'vector',
    relative: true,
    bindings: [
      { control: 'mouse/drag', scale: 0.0025 },
      { control: 'touch/drag', scale: 0.005 },
      { control: 'gamepad/rightStick', scale: [2.8, 1.8] },
      { left: 'joystick/twist-', right: 'joystick/twist+', scale: 2 },
      { control: 'joystick/hat', scale: [1.5, 1] },
      { control: 'spacemouse/turn', scale: [2, 1.2] },
    ],
  },
  // The logarithm of how many times nearer.
  zoom: {
    type: 'axis',
    relative: true,
    bindings: [
      { control: 'mouse/wheel', scale: 0.18 },
      'touch/pinch',
      { negative: 'keyboard/Minus', positive: 'keyboard/Equal', scale: 1.5 },
      { negative: 'gamepad/down', positive: 'gamepad/up', scale: 1.5 },
      { control: 'rightHand/stickY', scale: 1.5 },
    ],
  },
  pan: { bindings: ['mouse/right', 'mouse/middle', 'touch/twoFingers', 'gamepad/leftBumper'] },
  rise: {
    type: 'axis',
    bindings: [
      { negative: 'keyboard/KeyQ', positive: 'keyboard/KeyE' },
      { negative: 'gamepad/leftBumper', positive: 'gamepad/rightBumper' },
      { negative: 'touch/down', positive: 'touch/up' },
      { negative: 'rightHand/stickY-', positive: 'rightHand/secondary' },
      { negative: 'joystick/button3', positive: 'joystick/button2' },
      'spacemouse/lift',
    ],
  },
  throttle: {
    type: 'axis',
    label: 'Drive',
    bindings: [
      { negative: down, positive: up },
      { negative: arrowDown, positive: arrowUp },
      { negative: 'gamepad/leftTrigger', positive: 'gamepad/rightTrigger' },
      { control: 'touch/stickY', deadZone: 0.1 },
      'leftHand/stickY',
      'joystick/stickY',
      { control: 'joystick/throttle', deadZone: 0.05 },
      { negative: 'joystick/brake', positive: 'joystick/accelerator', deadZone: 0.05 },
      'spacemouse/slideY',
    ],
  },
  steer: {
    type: 'axis',
    bindings: [
      { negative: left, positive: right },
      { negative: arrowLeft, positive: arrowRight },
      'gamepad/leftStickX',
      { control: 'touch/stickX', deadZone: 0.1 },
      'leftHand/stickX',
      { control: 'joystick/stickX', deadZone: 0.02 },
      'spacemouse/turnX',
    ],
  },
  handbrake: {
    bindings: ['keyboard/Space', 'gamepad/south', 'touch/brake', 'rightHand/secondary', 'joystick/button2'],
  },
  jump: { bindings: ['keyboard/Space', 'gamepad/south', 'touch/jump', 'rightHand/secondary', 'joystick/button2'] },
  run: {
    bindings: [
      ...keys('ShiftLeft', 'ShiftRight'),
      'gamepad/leftStickPress',
      'gamepad/leftTrigger',
      'touch/run',
      'leftHand/stickPress',
    ],
  },
  crouch: { bindings: ['keyboard/KeyC', 'gamepad/east', 'touch/crouch', 'joystick/button3'] },
  crawl: { bindings: ['keyboard/KeyZ', 'gamepad/rightStickPress', 'touch/crawl'] },
  grab: {
    bindings: [
      'mouse/left',
      'keyboard/KeyG',
      'gamepad/rightTrigger',
      'touch/press',
      ...grips('rightHand'),
      'joystick/button0',
      'spacemouse/left',
    ],
  },
  leftGrab: { label: 'Grab with the left hand', bindings: grips('leftHand') },
  throw: { bindings: ['mouse/right', 'keyboard/KeyQ', 'gamepad/rightBumper', 'touch/throw'] },
  use: {
    bindings: [
      'keyboard/KeyE',
      'gamepad/west',
      'touch/use',
      'rightHand/primary',
      'joystick/button1',
      'spacemouse/right',
    ],
  },
  view: { bindings: ['keyboard/KeyV', 'gamepad/north', 'touch/view'] },
  // To the right.
  turn: {
    type: 'axis',
    bindings: [
      { negative: 'keyboard/Comma', positive: 'keyboard/Period' },
      { negative: 'gamepad/left', positive: 'gamepad/right' },
      'rightHand/stickX',
      { negative: 'joystick/button4', positive: 'joystick/button5' },
      'spacemouse/roll',
    ],
  },
  teleport: {
    bindings: [
      'keyboard/KeyJ',
      'gamepad/up',
      'touch/teleport',
      'rightHand/stickY+',
      'rightHand/middlePinch',
      'leftHand/middlePinch',
      'joystick/button6',
    ],
  },
  fly: { bindings: ['keyboard/KeyL', 'gamepad/down', 'touch/fly', 'rightHand/stickPress', 'joystick/button7'] },
  // The logarithm of how many times larger.
  resize: {
    type: 'axis',
    relative: true,
    bindings: [
      { negative: 'keyboard/BracketLeft', positive: 'keyboard/BracketRight' },
      { negative: 'gamepad/select', positive: 'gamepad/start' },
      { negative: 'leftHand/primary', positive: 'leftHand/secondary' },
    ],
  },
};
