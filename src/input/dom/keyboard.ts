import type { Hub } from '../hub.ts';
import { listenUntil, whenLeft } from './listen.ts';

const PRESSABLE = 'button, summary, a[href], [role=button], input:is([type=checkbox], [type=button], [type=submit])';
const FIELDS = 'input, textarea, select, [role=textbox]';

/** Whether a key belongs to the form field or the button that has the focus, be that in a shadow tree. */
export function isTyped(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest(PRESSABLE)) return event.key === ' ' || event.key === 'Enter';
  if (target.matches('input[type=range]')) return /^(Arrow|Home|End|Page)/.test(event.key);
  return target.isContentEditable || target.closest(FIELDS) !== null;
}

export function watchKeyboard(hub: Hub, hasFocus: () => boolean, signal: AbortSignal): void {
  const on = listenUntil(signal);
  const feed = hub.connect({ kind: 'keyboard' });
  signal.addEventListener('abort', feed.disconnect);
  /** With Ctrl or Alt a key is the browser's, unless that modifier is one of our controls. */
  const isShortcut = (held: boolean, modifier: string): boolean =>
    held && !['Left', 'Right'].some((side) => hub.claims(feed.device, modifier + side, true));

  on(document, 'keydown', (event) => {
    const { code } = event;
    // macOS sends no keyup for keys released while Command is down.
    if (event.metaKey) return feed.release();
    if (!code || event.defaultPrevented || event.isComposing) return;
    if (!hub.capturing && (isTyped(event) || !hasFocus())) return;
    if (isShortcut(event.ctrlKey, 'Control') || isShortcut(event.altKey, 'Alt')) return;
    if (hub.claims(feed.device, code)) event.preventDefault();
    feed.set(code, 1);
  });
  // Before the page's own listeners, which might stop it.
  addEventListener('keyup', ({ code }) => feed.set(code, 0), { signal, capture: true });
  on(document, 'focusin', (event) => {
    const [target] = event.composedPath();
    const isField = target instanceof HTMLElement && (target.isContentEditable || target.matches(FIELDS));
    if (isField || !hasFocus()) feed.release();
  });
  whenLeft(on, feed.release);
}
