import type { Action } from '../action-map.ts';
import { controlsOf } from '../bindings.ts';
import { controlLabel, kindOf, splitControl, TOUCH_GESTURES } from '../controls.ts';
import type { DeviceFeed } from '../devices.ts';
import type { Listen } from './listen.ts';

/** In CSS pixels. */
const [STICK, KNOB, BUTTON] = [120, 52, 56];
const MARGIN = 'var(--cyclorama-touch-bottom, 24px)';
const ROUND = `border-radius:50%;box-sizing:border-box;border:1.5px solid #fff8;background:#14161a59;color:#fff;
  touch-action:none;user-select:none;-webkit-user-select:none;display:grid;place-content:center;`;

function part(name: string, style: string): HTMLElement {
  const made = document.createElement('div');
  made.className = `cyclorama-${name}`;
  made.style.cssText = style;
  return made;
}

/** A stick and buttons over the picture, for those touch controls that something answers. */
export class TouchControls {
  readonly #root = part('touch', 'position:fixed;pointer-events:none;font:600 12px system-ui,sans-serif');
  readonly #stick = part(
    'stick',
    `${ROUND}position:absolute;left:24px;bottom:${MARGIN};width:${STICK}px;height:${STICK}px;pointer-events:auto`,
  );
  readonly #knob = part('knob', `${ROUND}width:${KNOB}px;height:${KNOB}px;background:#fff6;pointer-events:none`);
  readonly #row = part(
    'buttons',
    `position:absolute;right:16px;bottom:${MARGIN};width:min(${3 * BUTTON + 16}px,100% - ${STICK + 48}px);
    display:flex;flex-flow:row-reverse wrap-reverse;gap:8px`,
  );
  readonly #buttons = new Map<string, HTMLElement>();
  readonly #element: HTMLElement;
  readonly #feed: DeviceFeed;
  readonly #on: Listen;

  constructor(element: HTMLElement, feed: DeviceFeed, on: Listen) {
    this.#element = element;
    this.#feed = feed;
    this.#on = on;
    this.#stick.append(this.#knob);
    this.#root.append(this.#stick, this.#row);
    this.#whileHeld(this.#stick, (event) => {
      const { left, top } = this.#stick.getBoundingClientRect();
      const reach = (STICK - KNOB / 2) / 2;
      if (!event) this.#tilt(0, 0);
      else this.#tilt((event.clientX - left - STICK / 2) / reach, (top + STICK / 2 - event.clientY) / reach);
    });
  }

  #tilt(right: number, up: number): void {
    const [x, y] = [right, up].map((value) => value / Math.max(1, Math.hypot(right, up)));
    this.#feed.set('stickX', x);
    this.#feed.set('stickY', y);
    this.#knob.style.translate = `${(x * (STICK - KNOB)) / 2}px ${(-y * (STICK - KNOB)) / 2}px`;
  }

  /** `follow` gets null when the finger lifts. */
  #whileHeld(control: HTMLElement, follow: (event: PointerEvent | null) => void): void {
    let finger: number | undefined;
    this.#on(control, 'pointerdown', (event) => {
      event.preventDefault();
      finger = event.pointerId;
      if (event.isTrusted) control.setPointerCapture(finger);
      follow(event);
    });
    this.#on(control, 'pointermove', (event) => event.pointerId === finger && follow(event));
    this.#on(control, 'contextmenu', (event) => event.preventDefault());
    // On the document, since the control may have been taken away under the finger.
    for (const name of ['pointerup', 'pointercancel'] as const) {
      this.#on(document, name, ({ pointerId }) => {
        if (pointerId !== finger) return;
        finger = undefined;
        follow(null);
      });
    }
  }

  #button(name: string): HTMLElement {
    const known = this.#buttons.get(name);
    if (known) return known;
    const button = part('button', `${ROUND}width:${BUTTON}px;height:${BUTTON}px;pointer-events:auto`);
    button.role = 'button';
    button.textContent = controlLabel(`touch/${name}`);
    this.#whileHeld(button, (event) => this.#press(name, event !== null));
    this.#buttons.set(name, button);
    return button;
  }

  #press(name: string, down: boolean): void {
    this.#feed.set(name, down ? 1 : 0);
    this.#button(name).style.background = down ? '#fff6' : '#14161a59';
  }

  release(): void {
    this.#tilt(0, 0);
    for (const name of this.#buttons.keys()) this.#press(name, false);
  }

  show(actions: readonly Action[]): void {
    const names = actions
      .flatMap(({ bindings }) => bindings.flatMap(controlsOf))
      .filter((control) => kindOf(control) === 'touch')
      .map((control) => splitControl(control).name.replace(/(?<=^(stick|drag))[XY]$/, ''));
    const buttons = [...new Set(names)].filter((name) => !TOUCH_GESTURES.includes(name)).map((n) => this.#button(n));
    const hasStick = names.includes('stick');
    if (!hasStick && buttons.length === 0) {
      this.#root.remove();
      return;
    }
    if (!this.#root.isConnected) this.#element.after(this.#root);
    this.#stick.style.display = hasStick ? 'grid' : 'none';
    // One by one, as a button that is put in again loses its finger.
    for (const button of this.#buttons.values()) {
      if (!buttons.includes(button)) button.remove();
      else if (!button.parentNode) this.#row.append(button);
    }
    const box = this.#element.getBoundingClientRect();
    for (const side of ['left', 'top', 'width', 'height'] as const) this.#root.style[side] = `${box[side]}px`;
  }
}
