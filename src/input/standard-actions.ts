import type { ActionOptions } from './action-map.ts';

const keys = (...codes: string[]): string[] => codes.map((code) => `keyboard/${code}`);
const [left, right, down, up] = keys('KeyA', 'KeyD', 'KeyS', 'KeyW');
const [arrowLeft, arrowRight, arrowDown, arrowUp] = keys('ArrowLeft', 'ArrowRight', 'ArrowDown', 'ArrowUp');

/** What the rig, the cameras, `Player` and `Driver` read. */
export const STANDARD_ACTIONS: Readonly<Record<string, ActionOptions>> = {
  move: {
    type: 'vector',
    bindings: [
      { left, right, down, up },
      { left: arrowLeft, right: arrowRight, down: arrowDown, up: arrowUp },
      'gamepad/leftStick',
      'touch/stick',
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
    ],
  },
  pan: { bindings: ['mouse/right', 'mouse/middle', 'touch/twoFingers', 'gamepad/leftBumper'] },
  rise: {
    type: 'axis',
    bindings: [
      { negative: 'keyboard/KeyQ', positive: 'keyboard/KeyE' },
      { negative: 'gamepad/leftBumper', positive: 'gamepad/rightBumper' },
      { negative: 'touch/down', positive: 'touch/up' },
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
    ],
  },
  steer: {
    type: 'axis',
    bindings: [
      { negative: left, positive: right },
      { negative: arrowLeft, positive: arrowRight },
      'gamepad/leftStickX',
      { control: 'touch/stickX', deadZone: 0.1 },
    ],
  },
  handbrake: { bindings: ['keyboard/Space', 'gamepad/south', 'touch/brake'] },
  jump: { bindings: ['keyboard/Space', 'gamepad/south', 'touch/jump'] },
  run: { bindings: [...keys('ShiftLeft', 'ShiftRight'), 'gamepad/leftStickPress', 'gamepad/leftTrigger', 'touch/run'] },
  crouch: { bindings: ['keyboard/KeyC', 'gamepad/east', 'touch/crouch'] },
  crawl: { bindings: ['keyboard/KeyZ', 'gamepad/rightStickPress', 'touch/crawl'] },
  grab: { bindings: ['mouse/left', 'keyboard/KeyG', 'gamepad/rightTrigger', 'touch/press'] },
  throw: { bindings: ['mouse/right', 'keyboard/KeyQ', 'gamepad/rightBumper', 'touch/throw'] },
  use: { bindings: ['keyboard/KeyE', 'gamepad/west', 'touch/use'] },
  view: { bindings: ['keyboard/KeyV', 'gamepad/north', 'touch/view'] },
};
