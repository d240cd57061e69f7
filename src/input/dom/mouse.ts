import { MOUSE_BUTTONS } from '../controls.ts';
import type { Hub } from '../hub.ts';
import { isLocked, listenUntil, notchesOf, placeOn, whenLeft } from './listen.ts';

/** A mouse or a pen, with pointer lock. Returns what to call at each frame. */
export function watchMouse(hub: Hub, element: HTMLElement, signal: AbortSignal): () => void {
  const on = listenUntil(signal);
  const feed = hub.connect({ kind: 'mouse' });
  const claims = (control: string): boolean => hub.claims(feed.device, control);
  const wantsLock = (): boolean => hub.pointerLock && hub.enabled;
  let last: PointerEvent | null = null;
  /** A press that began on the element. One that only locks the mouse presses no button. */
  let press: 'none' | 'locking' | 'pressing' = 'none';
  let refused = !element.requestPointerLock;
  let wanted = false;
  let notches = 0;

  const lock = (): void => {
    // A refusal also comes as an event, in every browser.
    Promise.resolve(element.requestPointerLock?.()).catch(() => {});
  };
  const unlock = (): void => {
    if (hub.pointerLocked) document.exitPointerLock();
  };
  const release = (): void => {
    press = 'none';
    feed.release();
  };
  /** A second button comes as a move, so each event is read for all of them. */
  const follow = (event: PointerEvent): void => {
    const isOver = event.composedPath().includes(element);
    feed.point(!hub.pointerLocked && (isOver || press !== 'none') ? placeOn(element, event) : null);
    for (const [bit, name] of MOUSE_BUTTONS.entries())
      feed.set(name, press === 'pressing' ? (event.buttons >> bit) & 1 : 0);
    if (event.buttons === 0) press = 'none';
    last = event;
  };
  const onMouse = (target: EventTarget, name: `pointer${'down' | 'move' | 'up'}`, run: typeof follow): void =>
    on(target, name, (event) => event.pointerType !== 'touch' && run(event));

  onMouse(element, 'pointerdown', (event) => {
    if (event.defaultPrevented) return;
    const locks = wantsLock() && !hub.pointerLocked && !hub.capturing && event.pointerType === 'mouse';
    press = locks && !refused ? 'locking' : 'pressing';
    if (locks) lock();
    follow(event);
  });
  onMouse(document, 'pointermove', (event) => {
    const before = last ?? event;
    const [right, up] = hub.pointerLocked
      ? [event.movementX, -event.movementY]
      : [event.clientX - before.clientX, before.clientY - event.clientY];
    follow(event);
    const drags = hub.pointerLocked || press !== 'none';
    const pairs = drags ? ['move', 'drag'] : event.composedPath().includes(element) ? ['move'] : [];
    for (const pair of pairs) {
      feed.move(`${pair}X`, right);
      feed.move(`${pair}Y`, up);
    }
  });
  onMouse(document, 'pointerup', follow);
  on(document, 'pointercancel', release);
  on(element, 'contextmenu', (event) => (claims('right') || claims('drag') ? event.preventDefault() : release()));
  on(element, 'wheel', (event) => {
    if (['wheel', 'wheelUp', 'wheelDown'].some(claims)) event.preventDefault();
    feed.move('wheel', -notchesOf(event));
    notches -= notchesOf(event);
    for (; Math.abs(notches) >= 1; notches -= Math.sign(notches)) {
      for (const value of [1, 0]) feed.set(notches > 0 ? 'wheelUp' : 'wheelDown', value);
    }
  });
  on(document, 'pointerlockchange', () => {
    hub.pointerLocked = isLocked(element);
    if (hub.pointerLocked) refused = false;
    else release();
    feed.point(null);
  });
  on(document, 'pointerlockerror', () => {
    refused = true;
  });
  whenLeft(on, release);
  signal.addEventListener('abort', () => {
    unlock();
    feed.disconnect();
  });

  return () => {
    if (wanted === wantsLock()) return;
    wanted = wantsLock();
    if (!wanted) unlock();
    // A click or a key has only just asked for it, so the browser will allow it with no further click.
    else if (
      navigator.userActivation?.isActive &&
      hub.device?.kind !== 'touch' &&
      matchMedia('(pointer: fine)').matches
    )
      lock();
  };
}
