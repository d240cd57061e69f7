import { hasStrayed } from '../../render/pointer.ts';

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 30;

/** Tells of clicks and double clicks of the main button or one finger, but not of those that end a drag. */
export function bindClicks(
  canvas: HTMLElement,
  listeners: Record<'click' | 'doubleClick', (x: number, y: number) => void>,
  signal: AbortSignal,
): void {
  let press: PointerEvent | null = null;
  let lastClick: PointerEvent | null = null;
  const down = (event: PointerEvent): void => {
    press = event.isPrimary && event.button === 0 && !event.defaultPrevented ? event : null;
  };
  const move = (event: PointerEvent): void => {
    if (press?.pointerId === event.pointerId && hasStrayed(press, event)) press = null;
  };
  const up = (event: PointerEvent): void => {
    move(event);
    const before = lastClick;
    lastClick = press && event;
    press = null;
    if (!lastClick) return;
    listeners.click(event.offsetX, event.offsetY);
    // Not every browser makes a double click of two taps.
    if (event.pointerType === 'mouse' || !before || event.timeStamp - before.timeStamp > DOUBLE_TAP_MS) return;
    if (Math.hypot(event.x - before.x, event.y - before.y) < DOUBLE_TAP_PIXELS) {
      listeners.doubleClick(event.offsetX, event.offsetY);
    }
  };
  const double = (): void => {
    if (lastClick?.pointerType === 'mouse') listeners.doubleClick(lastClick.offsetX, lastClick.offsetY);
  };
  canvas.addEventListener('pointerdown', down, { signal });
  canvas.addEventListener('pointermove', move, { signal });
  canvas.addEventListener('pointerup', up, { signal });
  canvas.addEventListener('dblclick', double, { signal });
}
