import type { Engine } from '../../index.ts';
import { Lead, type Session as Stay } from '../../net/index.ts';
import { button, element } from '../../widgets/dom.ts';
import { isTaken } from '../controls/dom-input.ts';
import { nameplate } from './nameplate.ts';
import type { Notices } from './notices.ts';

const FOLLOW_KEY = 'b';
const WORDS = {
  none: ['', ''],
  leading: ['Everyone sees what you see', 'Stop leading'],
  following: ['is leading', 'Explore'],
  exploring: ['is leading. You are exploring', 'Return'],
};

/** States that last, at the foot of the picture: a lost connection, and who leads. */
export class Banners {
  readonly connection = element(
    'div',
    { class: 'banner surface problem', role: 'status', hidden: '' },
    element('p', {}, 'The connection is lost. Reconnecting…'),
  );
  readonly #text = element('p', { role: 'status' });
  readonly #action: HTMLButtonElement;
  readonly leading: HTMLElement;
  readonly #engine: Engine;
  #shown = '';

  /** `toggle` goes between following and exploring. */
  constructor(engine: Engine, stay: Stay, notices: Notices, toggle: () => void) {
    const lead = engine.get(Lead);
    this.#engine = engine;
    this.#action = button({ class: 'text' }, () =>
      lead.state === 'leading' ? notices.attempt(lead.stop()) : toggle(),
    );
    this.leading = element('div', { class: 'banner surface', hidden: '' }, this.#text, this.#action);
    stay.onState((state) => {
      this.connection.hidden = state !== 'reconnecting';
    });
    addEventListener('keydown', (event) => {
      if (event.key.toLowerCase() === FOLLOW_KEY && !event.repeat && !isTaken(event)) toggle();
    });
  }

  update(): void {
    const { state, leader } = this.#engine.get(Lead);
    const shown = `${state} ${leader?.name}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    const [text, action] = WORDS[state];
    this.leading.hidden = state === 'none';
    this.#text.replaceChildren(leader && state !== 'leading' ? nameplate(leader.name, leader) : '', text);
    this.#action.textContent = action;
    this.#action.classList.toggle('primary', state === 'exploring');
  }
}
