import type { Engine } from '../../index.ts';
import { Commands, Lead, Net, type Role } from '../../net/index.ts';
import { button, element } from '../../widgets/dom.ts';
import type { Notices } from './notices.ts';
import { ROLE_NAMES } from './roll.ts';

/** What only a host may do to the whole room: gather, lead and invite. */
export class Hosting {
  readonly root: HTMLElement;
  readonly #engine: Engine;
  readonly #notices: Notices;
  readonly #lead: HTMLButtonElement;
  readonly #link = element('input', { class: 'link', readonly: '', hidden: '' });

  constructor(engine: Engine, notices: Notices) {
    const [net, lead] = [engine.get(Net), engine.get(Lead)];
    const gather = button(
      { class: 'text' },
      () => notices.attempt(net.command(Commands.gather, {})),
      'Gather everyone',
    );
    const invitations = (['participant', 'spectator', 'host'] as const).map((role) =>
      button(
        { class: 'text', 'aria-label': `Copy the link for a ${role}` },
        () => notices.attempt(this.#invite(role)),
        ROLE_NAMES[role],
      ),
    );
    this.#engine = engine;
    this.#notices = notices;
    this.#lead = button({ class: 'text' }, () =>
      notices.attempt(lead.state === 'leading' ? lead.stop() : lead.start()),
    );
    this.root = element(
      'section',
      {},
      element('h3', {}, 'As host'),
      element('div', { class: 'choices-row' }, gather, this.#lead),
      element('h3', {}, 'Copy a link'),
      element('div', { class: 'choices-row' }, ...invitations),
      this.#link,
    );
  }

  async #invite(role: Role): Promise<void> {
    const links = await this.#engine.get(Net).command(Commands.links, {});
    const { href } = new URL(`.${links[role]}`, location.href);
    Object.assign(this.#link, { value: href, hidden: false, ariaLabel: `The link for a ${role}` }).select();
    try {
      await navigator.clipboard.writeText(href);
      this.#notices.say(`The link for a ${role} is copied.`);
    } catch {
      // A plain http:// page has no clipboard.
      this.#notices.say('The link is selected, ready to copy.');
    }
  }

  /** A secret does not stay on show. */
  hideLink(): void {
    Object.assign(this.#link, { value: '', hidden: true });
  }

  update(): void {
    const label = this.#engine.get(Lead).state === 'leading' ? 'Stop leading' : 'Lead';
    this.root.hidden = this.#engine.get(Net).me?.role !== 'host';
    if (this.#lead.textContent !== label) this.#lead.textContent = label;
  }
}
