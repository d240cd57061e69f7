import { LONGEST_CHAT } from '../../net/commands.ts';
import { NetEvents, type NetService } from '../../net/index.ts';
import { element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import { nameplate } from './nameplate.ts';
import type { Notices } from './notices.ts';

const MOST_LINES = 500;

/** The room's text chat. While it is closed, new lines show as notices and are counted. */
export class Chat {
  unread = 0;
  /** The lines that come with the welcome are history, and no news. */
  announces = false;
  readonly #log = element('div', { class: 'log', role: 'log', 'aria-label': 'Messages', tabindex: '0' });
  readonly #field = element('input', {
    'aria-label': 'Message',
    placeholder: 'Write to everyone',
    maxlength: String(LONGEST_CHAT),
    autocomplete: 'off',
    enterkeyhint: 'send',
    dir: 'auto',
  });
  readonly #form = element('form', {}, this.#field, element('button', { 'aria-label': 'Send' }, icon('send')));

  constructor(net: NetService, notices: Notices) {
    net.on(NetEvents.chat, ({ value: { id, name, text } }) => {
      const line = (): Node[] => [nameplate(name, net.person(id)), element('span', { dir: 'auto' }, text)];
      this.#append(element('p', {}, ...line()), id === net.me?.id);
      if (this.#isOpen || !this.announces) return;
      this.unread++;
      notices.say(...line());
    });
    this.#form.addEventListener('submit', async (event) => {
      event.preventDefault();
      const text = this.#field.value;
      if (!text.trim()) return;
      this.#field.value = '';
      // A refused line is given back, so that nothing that was typed is lost.
      if (!(await notices.attempt(net.chat(text)))) this.#field.value = text + this.#field.value;
    });
  }

  get #isOpen(): boolean {
    return this.#log.offsetParent !== null;
  }

  #append(line: HTMLElement, isOwn: boolean): void {
    const log = this.#log;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 20;
    log.append(line);
    if (log.childElementCount > MOST_LINES) log.firstElementChild?.remove();
    if (isAtEnd || isOwn) log.scrollTop = log.scrollHeight;
  }

  /** The panel's content. */
  open(): Node[] {
    this.unread = 0;
    queueMicrotask(() => this.#log.scrollTo(0, this.#log.scrollHeight));
    return [this.#log, this.#form];
  }
}
