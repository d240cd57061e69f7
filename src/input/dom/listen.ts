import type { Vec2 } from '../../core/math.ts';

type EventMap = HTMLElementEventMap & DocumentEventMap;
export type Listen = <Name extends keyof EventMap>(
  target: EventTarget,
  name: Name,
  listener: (event: EventMap[Name]) => void,
) => void;

/** Adds listeners that go when `signal` aborts. */
export function listenUntil(signal: AbortSignal): Listen {
  return (target, name, listener) =>
    target.addEventListener(name, listener as EventListener, { signal, passive: false });
}

/** No release is heard of once the page has lost the focus. */
export function whenLeft(on: Listen, release: () => void): void {
  on(window, 'blur', release);
  on(document, 'visibilitychange', release);
}

/** In CSS pixels inside an element's border. `offsetX` would not follow one that moves under a still pointer. */
export function placeOn(element: HTMLElement, { clientX, clientY }: MouseEvent): Vec2 {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [
    ((clientX - left) * element.offsetWidth) / (width || 1) - element.clientLeft,
    ((clientY - top) * element.offsetHeight) / (height || 1) - element.clientTop,
  ];
}

/** Wheel units in one notch, by `deltaMode`: pixels, lines, pages. */
const NOTCH = [100, 3, 1];

/** Positive is towards the user. */
export function notchesOf({ deltaY, deltaMode, ctrlKey }: WheelEvent): number {
  // A pinch on a touchpad arrives as small steps with Ctrl held.
  const notches = (deltaY / (NOTCH[deltaMode] ?? 1)) * (ctrlKey ? 5 : 1);
  return Math.max(-3, Math.min(3, notches));
}

export function isLocked(element: HTMLElement): boolean {
  return (element.getRootNode() as Document | ShadowRoot).pointerLockElement === element;
}
