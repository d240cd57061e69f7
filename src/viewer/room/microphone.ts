import type { Engine } from '../../index.ts';
import { Voice } from '../../net/index.ts';
import { element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import { isTaken } from '../controls/dom-input.ts';
import type { Tool, Toolbar } from '../ui/toolbar.ts';
import type { Notices } from './notices.ts';

const TALK_KEY = 'KeyT';

/** The microphone's button, and push-to-talk. */
export class Microphone {
  readonly tool: Tool = {
    icon: 'silenced',
    label: 'Microphone',
    key: 'N',
    pressed: () => this.#isOn,
    run: () => void this.#toggle(),
  };
  readonly #choice = element('input', { type: 'checkbox' });
  readonly setting = element('label', {}, this.#choice, 'Push to talk');
  readonly talk = element(
    'button',
    { type: 'button', class: 'talk surface', 'aria-keyshortcuts': 'T', hidden: '' },
    icon('microphone'),
    matchMedia('(pointer: coarse)').matches ? 'Hold to talk' : 'Hold T to talk',
  );
  readonly #engine: Engine;
  readonly #notices: Notices;
  #shown = '';

  constructor(engine: Engine, notices: Notices) {
    const voice = engine.get(Voice);
    const { talk } = this;
    const hold = (down: boolean): void => {
      voice.talking = down;
    };
    const presses = ({ key, target }: KeyboardEvent): boolean => target === talk && (key === ' ' || key === 'Enter');
    this.#engine = engine;
    this.#notices = notices;
    this.#choice.addEventListener('change', () => {
      voice.pushToTalk = this.#choice.checked;
    });
    addEventListener(
      'keydown',
      (event) => (presses(event) || (event.code === TALK_KEY && !isTaken(event))) && hold(true),
    );
    addEventListener('keyup', (event) => (presses(event) || event.code === TALK_KEY) && hold(false));
    addEventListener('blur', () => hold(false));
    talk.addEventListener('pointerdown', ({ pointerId }) => {
      talk.setPointerCapture(pointerId);
      hold(true);
    });
    for (const name of ['lostpointercapture', 'blur']) talk.addEventListener(name, () => hold(false));
    talk.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  get #isOn(): boolean {
    const { state, muted } = this.#engine.get(Voice);
    return (state === 'on' || state === 'starting') && !muted;
  }

  async #toggle(): Promise<void> {
    const voice = this.#engine.get(Voice);
    if (this.#isOn) return voice.stop();
    voice.muted = false;
    await voice.start();
    if (voice.state !== 'refused' && voice.state !== 'unavailable') return;
    this.#notices.warn(`${voice.reason} You can still write in the chat.`);
  }

  /** Runs each frame, so it touches the page only on a change. */
  follow(toolbar: Toolbar, speaking: boolean): void {
    const { state, pushToTalk, talking } = this.#engine.get(Voice);
    const shown = `${this.#isOn} ${state} ${pushToTalk} ${talking} ${speaking}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    const made = toolbar.buttonOf(this.tool);
    made.replaceChildren(icon(this.#isOn ? 'microphone' : 'silenced'));
    made.classList.toggle('speaking', speaking);
    this.#choice.checked = pushToTalk;
    this.talk.hidden = !(pushToTalk && state === 'on');
    this.talk.setAttribute('aria-pressed', String(talking));
    toolbar.refresh();
  }
}
