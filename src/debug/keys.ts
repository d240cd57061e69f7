import { isTyped } from '../input/dom/keyboard.ts';

export const USUAL_KEYS: readonly string[] = ['Backquote', 'F8'];

/** Hears them ahead of the application, whose keys may all be taken. Returns a function that stops listening. */
export function listenForKeys(codes: readonly string[], pressed: () => void): () => void {
  const onKey = (event: KeyboardEvent): void => {
    if (!codes.includes(event.code) || !isFree(event)) return;
    event.preventDefault();
    if (!event.repeat) pressed();
  };
  addEventListener('keydown', onKey, true);
  return () => removeEventListener('keydown', onKey, true);
}

/** A key that types is left to a field, unless that is the console's with nothing in it. */
function isFree(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return false;
  const [target] = event.composedPath();
  const isIdle = target instanceof HTMLInputElement && 'console' in target.dataset && target.value === '';
  return /^F\d+$/.test(event.key) || isIdle || !isTyped(event);
}
