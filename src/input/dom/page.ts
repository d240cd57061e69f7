import type { CoreEngine } from '../../core/engine.ts';
import type { Hub } from '../hub.ts';
import type { InputSource } from '../service.ts';
import { Surface } from '../surface.ts';
import { watchGamepads } from './gamepads.ts';
import { watchKeyboard } from './keyboard.ts';
import { watchMouse } from './mouse.ts';
import { watchTouch } from './touch.ts';

export interface PageOptions {
  /** What takes the mouse and fingers. The renderer's canvas unless given. */
  element?: HTMLElement;
  /** With `focus`, keys count only while the element has the focus, as suits one in a longer page. `page` unless given. */
  keyboard?: 'page' | 'focus';
  /** Whether a touch screen gets a stick and buttons. True unless given. */
  touchControls?: boolean;
}

/** The keyboard, gamepads and, once there is an element, the mouse and fingers. */
export function pageSource(hub: Hub, engine: CoreEngine, options: PageOptions): InputSource {
  return () => {
    const ended = new AbortController();
    const { signal } = ended;
    const find = (): HTMLElement | undefined => options.element ?? engine.extensions(Surface).at(-1);
    const hasFocus = (): boolean => options.keyboard !== 'focus' || !!find()?.contains(document.activeElement);
    watchKeyboard(hub, hasFocus, signal);
    const polls = [watchGamepads(hub, engine, signal)];
    let element: HTMLElement | undefined;
    const attach = (found: HTMLElement): void => {
      element = found;
      if (options.keyboard === 'focus' && !found.hasAttribute('tabindex')) found.tabIndex = 0;
      polls.push(watchMouse(hub, found, signal), watchTouch(hub, found, options.touchControls ?? true, signal));
    };
    return {
      poll() {
        const found = !element && find();
        if (found) attach(found);
        for (const poll of polls) poll();
      },
      close: () => ended.abort(),
    };
  };
}
