import type { Navigator, Spot } from './navigator.ts';

export type Drag = 'turn' | 'pan';

/** How long after a wheel event the next one still zooms on the same point, in milliseconds. */
const WHEEL_GESTURE = 400;
const KEY_TURN = 0.6;
const KEY_ZOOM = 1.5;

const difference = (a: Spot, b: Spot): Spot => ({ x: a.x - b.x, y: a.y - b.y });
const length = ({ x, y }: Spot): number => Math.hypot(x, y);

/** Reads pointers, the wheel and held keys as moves of a navigator. It has no DOM: callers pass plain numbers. */
export class Gestures {
  /** `KeyboardEvent.code` of each key that is down. */
  readonly keys = new Set<string>();
  readonly #navigator: Navigator;
  readonly #pointers = new Map<number, Spot>();
  #drag: Drag = 'turn';
  /** Picking can be costly, so it waits for the first move. */
  #anchored = false;
  #wheel = { spot: { x: 0, y: 0 }, time: Number.NEGATIVE_INFINITY };

  constructor(navigator: Navigator) {
    this.#navigator = navigator;
  }

  get isOrbiting(): boolean {
    return this.#anchored && this.#pointers.size === 1 && this.#drag === 'turn' && this.#navigator.mode === 'orbit';
  }

  holds(pointer: number): boolean {
    return this.#pointers.has(pointer);
  }

  press(pointer: number, spot: Spot, drag: Drag): void {
    if (this.#pointers.size >= 2) return;
    this.#pointers.set(pointer, spot);
    this.#drag = drag;
    this.#anchored = false;
    this.#wheel.time = Number.NEGATIVE_INFINITY;
  }

  release(pointer: number): void {
    if (this.#pointers.delete(pointer)) this.#anchored = false;
  }

  /** One pointer turns or pans. Two pan and pinch at once. */
  move(pointer: number, to: Spot): void {
    const from = this.#pointers.get(pointer);
    if (!from) return;
    const navigator = this.#navigator;
    const other = [...this.#pointers].find(([id]) => id !== pointer)?.[1];
    const step = difference(to, from);
    const turning = !other && this.#drag === 'turn';
    this.#pointers.set(pointer, to);
    if (!this.#anchored && !(turning && navigator.mode === 'fly')) {
      const middle = other ? { x: (from.x + other.x) / 2, y: (from.y + other.y) / 2 } : from;
      navigator.grab(middle, turning ? 'turn' : 'move');
    }
    this.#anchored = true;
    if (!other) {
      if (turning) navigator.turn(step);
      else navigator.pan(step);
      return;
    }
    navigator.pan({ x: step.x / 2, y: step.y / 2 });
    const [before, after] = [length(difference(from, other)), length(difference(to, other))];
    if (navigator.mode === 'fly') navigator.fly(0, 0, 1, 4 * (after - before));
    else if (before > 0 && after > 0) navigator.zoom(before / after);
  }

  /** Positive `notches` zoom out, or slow the flight. `time` is in milliseconds. */
  wheel(spot: Spot, notches: number, time: number): void {
    const navigator = this.#navigator;
    if (navigator.mode === 'fly') {
      navigator.speed *= 1.25 ** -notches;
      return;
    }
    const continues = time - this.#wheel.time < WHEEL_GESTURE && length(difference(spot, this.#wheel.spot)) < 0.01;
    if (!continues) navigator.grab(spot, 'move');
    this.#wheel = { spot: continues ? this.#wheel.spot : spot, time };
    navigator.zoom(1.2 ** notches);
  }

  /** Applies the held keys for `seconds`. */
  tick(seconds: number): void {
    const navigator = this.#navigator;
    const held = (...codes: string[]): number => (codes.some((code) => this.keys.has(code)) ? 1 : 0);
    const shift = held('ShiftLeft', 'ShiftRight');
    const right = held('KeyD') - held('KeyA');
    const ahead = held('KeyW') - held('KeyS');
    navigator.fly(right, held('KeyE') - held('KeyQ'), ahead, seconds * (shift ? 4 : 1));
    const x = (held('ArrowRight') - held('ArrowLeft')) * KEY_TURN * seconds;
    const y = (held('ArrowUp') - held('ArrowDown')) * KEY_TURN * seconds;
    const closer = held('Equal', 'NumpadAdd') - held('Minus', 'NumpadSubtract');
    if (x === 0 && y === 0 && closer === 0) return;
    navigator.grabCentre();
    this.#anchored = false;
    if (shift) navigator.pan({ x, y });
    else navigator.turn({ x, y });
    navigator.zoom(Math.exp(-closer * KEY_ZOOM * seconds));
  }
}

export const MOVE_KEYS = new Set(
  'KeyW KeyA KeyS KeyD KeyQ KeyE ArrowLeft ArrowRight ArrowUp ArrowDown Equal Minus NumpadAdd NumpadSubtract'.split(
    ' ',
  ),
);
