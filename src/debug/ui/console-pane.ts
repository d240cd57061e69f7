import { messageOf } from '../../core/errors.ts';
import { button, element } from '../../widgets/dom.ts';
import { History } from '../console/history.ts';
import type { Completion, Interpreter } from '../console/interpreter.ts';
import { type Pane, scroller } from './parts.ts';

const MOST_ENTRIES = 300;
const MOST_OFFERED = 24;

export class ConsolePane implements Pane {
  readonly label = 'Console';
  readonly root: HTMLElement;
  readonly input = element('input', {
    'data-console': '',
    'aria-label': 'Command',
    placeholder: 'Type a command, or "help"',
    maxlength: '10000',
    autocomplete: 'off',
    autocapitalize: 'off',
    autocorrect: 'off',
    spellcheck: 'false',
    enterkeyhint: 'send',
  });
  readonly #interpreter: Interpreter;
  readonly #history = new History();
  readonly #output = scroller('Output', 'output');
  readonly #offers = element('div', { class: 'offers', role: 'group', 'aria-label': 'Completions' });
  #choices: Completion['choices'] = [];
  /** Which of them Tab has got to, once they agree no further. */
  #chosen = -1;

  constructor(interpreter: Interpreter) {
    this.#interpreter = interpreter;
    const { input } = this;
    const tool = (label: string, mark: string, run: () => void): HTMLElement =>
      button({ class: 'text', 'aria-label': label, title: label }, run, mark);
    const form = element(
      'form',
      { class: 'tools' },
      input,
      tool('Earlier command', '↑', () => this.#recall(-1)),
      tool('Clear the output', 'Clear', () => this.#output.replaceChildren()),
      element('button', { class: 'primary' }, 'Run'),
    );
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      void this.#run(input.value.trim());
    });
    input.addEventListener('input', () => this.#offer());
    input.addEventListener('keydown', (event) => this.#onKey(event));
    this.#output.role = 'log';
    this.#print('quiet', 'Tab completes, and the arrow keys bring back earlier commands.');
    this.root = element('div', { class: 'stack console' }, this.#output, this.#offers, form);
    this.#offer();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.isComposing) return;
    // With nothing to complete, Tab moves on, so that the keyboard is never trapped here.
    const completes = event.key === 'Tab' && !event.shiftKey && this.input.value !== '' && this.#choices.length > 0;
    if (completes) this.#complete();
    else if (event.key === 'ArrowUp' || event.key === 'ArrowDown') this.#recall(event.key === 'ArrowUp' ? -1 : 1);
    else return;
    event.preventDefault();
  }

  #recall(by: -1 | 1): void {
    this.#type(this.#history.move(by, this.input.value));
  }

  #complete(): void {
    const { line } = this.#interpreter.complete(this.input.value);
    if (this.#chosen < 0 && line !== this.input.value) this.#type(line);
    else this.#chooseNext();
  }

  #chooseNext(): void {
    this.#chosen = (this.#chosen + 1) % this.#choices.length;
    this.input.value = this.#choices[this.#chosen].line;
    for (const [at, offer] of [...this.#offers.children].entries()) offer.classList.toggle('at', at === this.#chosen);
    this.#offers.children[this.#chosen]?.scrollIntoView({ block: 'nearest' });
  }

  #type(line: string): void {
    this.input.value = line;
    this.input.focus();
    this.#offer();
  }

  /** Shows what could come next, which is how a tablet completes. */
  #offer(): void {
    this.#choices = this.#interpreter.complete(this.input.value).choices;
    this.#chosen = -1;
    const offers = this.#choices
      .slice(0, MOST_OFFERED)
      .map(({ word, line }) => button({ class: 'text', tabindex: '-1' }, () => this.#type(line), word));
    const more = this.#choices.length > MOST_OFFERED ? element('span', { class: 'quiet' }, 'and more') : '';
    this.#offers.replaceChildren(...offers, more);
    this.#offers.hidden = offers.length === 0;
  }

  async #run(line: string): Promise<void> {
    if (!line) return;
    this.#history.add(line);
    this.#print('asked', line);
    this.#type('');
    try {
      this.#print('', await this.#interpreter.run(line));
    } catch (error) {
      this.#print('problem', messageOf(error));
    }
  }

  #print(kind: string, text: string): void {
    const output = this.#output;
    if (text) output.append(element('pre', { class: kind }, ...text.split('\n').map(lineOf)));
    if (output.children.length > MOST_ENTRIES) output.firstChild?.remove();
    output.scrollTop = output.scrollHeight;
  }
}

/** The last column of a table wraps under itself. */
function lineOf(text: string): HTMLElement {
  const line = element('span', {}, text || ' ');
  line.style.setProperty('--hang', `${/^.{1,24} {2}(?=\S)/.exec(text)?.[0].length ?? 0}ch`);
  return line;
}
