import { isTyped } from '../../input/dom/keyboard.ts';
import { notchesOf } from '../../input/dom/listen.ts';
import { type Gestures, MOVE_KEYS } from './gestures.ts';
import type { Spot } from './navigator.ts';

/** Whether a key press belongs to the browser, to a form field, or to a script that has claimed it. */
export function isTaken(event: KeyboardEvent): boolean {
  return isTyped(event) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
}

/** What gestures go to. `act` wraps each that may move the camera, and nothing begins while `isOff` says so. */
export interface Steering {
  gestures: Gestures;
  act(gesture: () => void): void;
  isOff(): boolean;
}

function listener(signal: AbortSignal) {
  return <Name extends keyof HTMLElementEventMap>(
    target: HTMLElement | Window,
    name: Name,
    listen: (event: HTMLElementEventMap[Name]) => void,
  ): void => target.addEventListener(name, listen as EventListener, { signal, passive: false });
}

/** For the canvas, or for what lies exactly over it. */
export function bindPointers(canvas: HTMLElement, { gestures, act, isOff }: Steering, signal: AbortSignal): void {
  const on = listener(signal);
  const spotOf = ({ clientX, clientY }: MouseEvent): Spot => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return { x: (2 * (clientX - left) - width) / height, y: (height - 2 * (clientY - top)) / height };
  };

  on(canvas, 'pointerdown', (event) => {
    if (event.defaultPrevented || isOff()) return;
    canvas.setPointerCapture(event.pointerId);
    gestures.press(event.pointerId, spotOf(event), event.button === 0 && !event.shiftKey ? 'turn' : 'pan');
  });
  on(canvas, 'pointermove', (event) => {
    if (gestures.holds(event.pointerId)) act(() => gestures.move(event.pointerId, spotOf(event)));
  });
  for (const name of ['pointerup', 'pointercancel'] as const)
    on(canvas, name, (event) => gestures.release(event.pointerId));
  on(canvas, 'contextmenu', (event) => event.preventDefault());
  on(canvas, 'wheel', (event) => {
    event.preventDefault();
    act(() => gestures.wheel(spotOf(event), notchesOf(event), event.timeStamp));
  });
}

export function bindKeys({ gestures, act, isOff }: Steering, signal: AbortSignal): void {
  const on = listener(signal);
  on(window, 'keydown', (event) => {
    if (event.key === 'Shift') gestures.keys.add(event.code);
    // macOS sends no keyup for keys released while Command is down.
    if (event.metaKey) gestures.keys.clear();
    const scrolling = event.key.startsWith('Arrow') && event.target instanceof Element && event.target.closest('aside');
    if (!MOVE_KEYS.has(event.code) || isTaken(event) || scrolling || isOff()) return;
    event.preventDefault();
    if (gestures.keys.has(event.code)) return;
    gestures.keys.add(event.code);
    // So that a tap shorter than a frame still moves.
    act(() => gestures.tick(1 / 60));
  });
  on(window, 'keyup', (event) => gestures.keys.delete(event.code));
  on(window, 'blur', () => gestures.keys.clear());
}
