import type { Vec2 } from '../../core/math.ts';
import type { DeviceFeed } from '../devices.ts';
import type { Hub } from '../hub.ts';
import { listenUntil, placeOn, whenLeft } from './listen.ts';
import { TouchControls } from './touch-controls.ts';

/** Fingers on the picture, and the controls that lie over it. Returns what to call at each frame. */
export function watchTouch(hub: Hub, element: HTMLElement, withControls: boolean, signal: AbortSignal): () => void {
  const on = listenUntil(signal);
  const fingers = new Map<number, Vec2>();
  let feed: DeviceFeed | undefined;
  let controls: TouchControls | undefined;
  /** A laptop with a touch screen has no such device until it is touched. */
  const connect = (): DeviceFeed => {
    feed ??= hub.connect({ kind: 'touch', name: 'touch screen' });
    if (withControls) controls ??= new TouchControls(element, feed, on);
    return feed;
  };
  if (matchMedia('(pointer: coarse)').matches) hub.device ??= connect().device;

  const count = (): void => {
    feed?.set('press', fingers.size > 0 ? 1 : 0);
    feed?.set('twoFingers', fingers.size > 1 ? 1 : 0);
    if (fingers.size === 0) feed?.point(null);
  };
  on(element, 'pointerdown', (event) => {
    if (event.pointerType !== 'touch' || event.defaultPrevented || fingers.size >= 2) return;
    fingers.set(event.pointerId, placeOn(element, event));
    if (fingers.size === 1) connect().point(placeOn(element, event));
    count();
  });
  on(element, 'pointermove', (event) => {
    const from = fingers.get(event.pointerId);
    if (!from || !feed) return;
    const to = placeOn(element, event);
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    fingers.set(event.pointerId, to);
    feed.point(to);
    feed.move('dragX', (to[0] - from[0]) / fingers.size);
    feed.move('dragY', (from[1] - to[1]) / fingers.size);
    const span = ([x, y]: Vec2): number => (other ? Math.hypot(x - other[0], y - other[1]) : 1);
    feed.move('pinch', Math.log(span(to) / span(from)));
  });
  for (const name of ['pointerup', 'pointercancel'] as const)
    on(document, name, ({ pointerId }) => fingers.delete(pointerId) && count());
  // Otherwise the browser takes a dragging finger for a scroll.
  on(element, 'touchstart', (event) => feed && hub.claims(feed.device, 'drag') && event.preventDefault());
  whenLeft(on, () => {
    fingers.clear();
    controls?.release();
    count();
  });
  signal.addEventListener('abort', () => {
    controls?.show([]);
    feed?.disconnect();
  });
  return () => controls?.show(hub.device === feed?.device ? hub.answered : []);
}
