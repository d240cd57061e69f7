import { Driver, FirstPersonCamera } from '../../cameras/components.ts';
import type { Node } from '../../index.ts';
import type { Action } from '../../input/action-map.ts';
import { controlsOf, type FullBinding } from '../../input/bindings.ts';
import { controlLabel, kindOf } from '../../input/controls.ts';
import { Grabbable, Hand, Rig, Usable } from '../../input/rig/components.ts';
import { ownRigs } from '../../input/rig/stand-ins.ts';
import type { Input } from '../../input/service.ts';
import { living, scaleOf } from '../../scene/placement.ts';
import { button, element } from '../../widgets/dom.ts';
import { isTaken } from '../controls/dom-input.ts';
import type { Session } from '../session.ts';
import { lengths } from './format.ts';

type Row = [control: string, meaning: string];

const HINT_MS = 9000;
/** Where there is a crosshair these are told of there, when they would do something. */
const IN_HAND = ['grab', 'use', 'throw'];
const WALKERS_HEIGHT = 1.8;
const RESIZE_KEYS: Record<string, number> = { '+': 2, '=': 2, '-': 0.5 };

/** How to set an action off with the device that is in use. */
function wayTo({ bindings }: Action, { device }: Input): string | undefined {
  const kinds = device?.kind === 'gamepad' || device?.kind === 'touch' ? [device.kind] : ['keyboard', 'mouse'];
  const inOrder = ({ up, left, down, right, ...rest }: FullBinding): string[] =>
    up ? [up, left, down, right].flatMap((control) => control ?? []) : controlsOf(rest);
  const found = bindings.map(inOrder).find((controls) => controls.every((control) => kinds.includes(kindOf(control))));
  return found?.map(controlLabel).join(' ').replace(/^S W$/, 'W S');
}

/** Shows rows of keys and their meanings. Returns whether they changed. */
function list(into: HTMLElement, rows: readonly Row[]): boolean {
  const key = JSON.stringify(rows);
  if (into.dataset.rows === key) return false;
  into.dataset.rows = key;
  const item = ([control, meaning]: Row) =>
    element('span', {}, ...(control ? [element('kbd', {}, control)] : []), meaning);
  into.replaceChildren(...rows.map(item));
  return true;
}

function show(target: HTMLElement, shown: boolean): void {
  if (target.hidden === shown) target.hidden = !shown;
}

/** The crosshair, what is under it, a hint of the controls, and the walker's height. */
export class Hud {
  readonly #prompt = element('div', { class: 'prompt keys' });
  readonly crosshair = element('div', { class: 'crosshair', hidden: '' }, this.#prompt);
  readonly hint = element('div', { class: 'hint keys surface', role: 'status', hidden: '' });
  readonly #heightText = element('output');
  readonly height = element(
    'div',
    { class: 'height surface', hidden: '' },
    'Your height',
    button({ 'aria-label': 'Shorter' }, () => this.#resize(0.5), '−'),
    this.#heightText,
    button({ 'aria-label': 'Taller' }, () => this.#resize(2), '+'),
  );
  #session: Session | undefined;
  #hintUntil = 0;
  #hinted = '';

  constructor() {
    addEventListener('keydown', (event) => {
      if (Object.hasOwn(RESIZE_KEYS, event.key) && !isTaken(event) && !event.repeat)
        this.#resize(RESIZE_KEYS[event.key]);
    });
  }

  #resize(factor: number): void {
    if (!this.#session?.play.resizable) return;
    this.#session.play.resize(factor);
    this.#session.focus();
  }

  /** Runs each frame, so it touches the page only on a change. */
  follow(session: Session): void {
    this.#session = session;
    const { play, engine } = session;
    const { input, active, walker, resizable } = play;
    const rig = active ? ownRigs(engine.world)[0] : undefined;
    const { aim, wand } = rig?.get(Rig) ?? {};
    show(this.crosshair, aim === 'view');
    const prompts = input && aim === 'view' ? this.#promptsFor(input, living(wand)) : [];
    if (list(this.#prompt, prompts)) this.crosshair.classList.toggle('on', prompts.length > 0);

    const hints = session.headset?.mode
      ? [['Esc', `Leave ${session.headset.mode.toUpperCase()}`] as Row]
      : play.loading
        ? [['', 'Loading physics…'] as Row]
        : input
          ? this.#hints(input, session, aim === 'view')
          : [];
    list(this.hint, hints);
    // A change of view adds or takes away the zoom, which is no reason to show it all again.
    const zoom = input?.actions.find(({ name }) => name === 'zoom')?.label;
    const hinted = String(hints.filter(([, meaning]) => meaning !== zoom));
    if (hinted !== this.#hinted) this.#hintUntil = performance.now() + HINT_MS;
    this.#hinted = hinted;
    show(this.hint, hints.length > 0 && (play.loading || performance.now() < this.#hintUntil));
    show(this.height, resizable);
    const height = walker?.alive ? lengths(WALKERS_HEIGHT * scaleOf(walker.body)) : '';
    if (this.#heightText.textContent !== height) this.#heightText.textContent = height;
  }

  #hints(input: Input, { play, engine }: Session, hasRig: boolean): Row[] {
    // A hand also zooms what it carries, and that is no reason to show the hint again.
    const zooms = !engine.observer.camera?.has(FirstPersonCamera);
    const actions = input.answered.filter(
      ({ name }) => !(hasRig && IN_HAND.includes(name)) && (zooms || name !== 'zoom'),
    );
    // The buttons on a touch screen speak for themselves.
    if (input.device?.kind === 'touch')
      return actions.some(({ name }) => name === 'look') ? [['', 'Drag to look around']] : [];
    const mouse = input.pointerLocked ? 'Mouse' : input.pointerLock ? 'Click or drag' : 'Drag';
    const car = engine.world.query(Driver, Usable).find((node) => node.get(Driver)?.enabled);
    const labelOf = ({ name, label }: Action): string => (name === 'use' && car?.get(Usable)?.label) || label;
    const rows = actions.flatMap((action): Row[] => {
      const way = wayTo(action, input);
      return way ? [[way === 'Mouse' ? mouse : way, labelOf(action)]] : [];
    });
    if (rows.length === 0 || !play.active || input.device?.kind === 'gamepad') return rows;
    return [...rows, ['Esc', input.pointerLocked && !play.walker ? 'Free the mouse' : 'Leave']];
  }

  #promptsFor(input: Input, wand: Node | null): Row[] {
    const hand = wand?.get(Hand);
    if (!hand) return [];
    const row = (name: string, meaning: string): Row[] => {
      const action = input.actions.find((other) => other.name === name);
      const way = action && wayTo(action, input);
      return way ? [[way, meaning]] : [];
    };
    const [held, over] = [living(hand.held), living(hand.over)];
    const [usable, grabbable] = [(held ?? over)?.get(Usable), over?.get(Grabbable)];
    return [
      ...(usable?.enabled ? row(hand.use, usable.label || 'Use') : []),
      ...(grabbable?.enabled ? row(hand.grab, grabbable.label || 'Pick up') : []),
      ...(held ? [...row(hand.grab, 'Let go'), ...row(hand.throw, 'Throw')] : []),
    ];
  }
}
