import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';

/** The one card in the middle of the picture: a welcome, a load's progress or a failure. */
export class Cards {
  readonly root = element('div');
  readonly #title = element('h2');
  readonly #detail = element('p');
  readonly #bar = element('progress', { 'aria-label': 'Loading' });

  #show(kind: string, role: string, ...children: Node[]): void {
    this.root.replaceChildren(element('section', { class: `card surface ${kind}`, role }, ...children));
  }

  clear(): void {
    this.root.replaceChildren();
  }

  welcome(formats: string, choose: (kind: 'files' | 'folder') => void, build: () => void): void {
    this.#show(
      'welcome',
      'note',
      icon('drop'),
      element('h2', {}, 'Drop a model or a folder here'),
      element('p', {}, `${formats}. Nothing is uploaded.`),
      element(
        'div',
        { class: 'actions' },
        button({ class: 'text primary' }, () => choose('files'), 'Open files'),
        button({ class: 'text' }, () => choose('folder'), 'Open a folder'),
        button({ class: 'text' }, build, 'Build a world'),
      ),
    );
  }

  unsavedWork(title: string, time: number, restore: () => void, discard: () => void): void {
    const when = new Date(time).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short' });
    const back = button({ class: 'text primary' }, restore, 'Bring it back');
    const actions = element('div', { class: 'actions' }, back, button({ class: 'text' }, discard, 'Discard it'));
    const text = element('p', {}, `You were editing ${title} on ${when}.`);
    this.#show('welcome', 'alert', element('h2', {}, 'There is unsaved work'), text, actions);
    back.focus();
  }

  /** A state that the user cannot dismiss, with the one thing that they can do about it. */
  ending(title: string, message: string, way?: { label: string; run(): void }): void {
    const action = way && button({ class: 'text primary' }, way.run, way.label);
    const actions = action ? [element('div', { class: 'actions' }, action)] : [];
    this.#show('failure', 'alert', element('h2', {}, title), element('p', {}, message), ...actions);
    action?.focus();
  }

  joining(title: string): void {
    this.#title.textContent = `Joining ${title}`;
    this.progress('Connecting', 0);
    this.#show('loading', 'status', this.#title, this.#detail, this.#bar);
  }

  loading(title: string, cancel: () => void): void {
    this.#title.textContent = `Opening ${title}`;
    this.progress('Starting', 0);
    const actions = element('div', { class: 'actions' }, button({ class: 'text' }, cancel, 'Cancel'));
    this.#show('loading', 'status', this.#title, this.#detail, this.#bar, actions);
  }

  /** `share` is from 0 to 1. */
  progress(text: string, share: number): void {
    this.#detail.textContent = text;
    this.#bar.value = share;
  }

  failure(title: string, messages: readonly string[], dismiss: () => void): void {
    const close = button({ class: 'text' }, dismiss, 'Close');
    const lines = messages.map((message) => element('p', {}, message));
    this.#show('failure', 'alert', element('h2', {}, title), ...lines, element('div', { class: 'actions' }, close));
    this.root.firstElementChild?.addEventListener('keydown', (event) => {
      if ((event as KeyboardEvent).key === 'Escape') dismiss();
    });
    close.focus();
  }
}
