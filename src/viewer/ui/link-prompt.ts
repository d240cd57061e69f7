import { ViewingEvents } from '../../behavior/components/viewing.ts';
import { button, element } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';

const LONGEST_SHOWN = 300;

/** Asks before a scene's link is followed. */
export class LinkPrompt {
  readonly root = element('div');

  attach(session: Session): void {
    const { events } = session.engine.world;
    this.root.replaceChildren();
    events.on(ViewingEvents.link, ({ value }) => {
      // A script that asks again and again must not change the address under the user's pointer.
      if (this.root.childElementCount > 0) return;
      session.freeMouse();
      this.#ask(value.url, value.description, () => session.focus());
    });
    events.on(ViewingEvents.view, ({ node }) => node?.alive && session.lookThrough(node));
  }

  #ask(url: string, description: string, done: () => void): void {
    const close = (): void => {
      this.root.replaceChildren();
      done();
    };
    const address = URL.canParse(url) ? new URL(url) : null;
    const isWeb = address?.protocol === 'https:' || address?.protocol === 'http:';
    const follow = (): void => {
      open(address?.href, '_blank', 'noopener,noreferrer');
      close();
    };
    const why = address
      ? 'Only web addresses are opened.'
      : 'It names a file beside the scene. Open that, or drop it here.';
    const stay = button({ class: 'text' }, close, isWeb ? 'Stay here' : 'Close');
    const lines = [description, isWeb ? address.href : url, isWeb ? '' : why].filter(Boolean);
    const card = element(
      'section',
      { class: 'card surface link', role: 'alertdialog', 'aria-label': 'Link' },
      element('h2', {}, isWeb ? `Open ${address.host}?` : 'This link is not followed'),
      ...lines.map((line) => element('p', {}, line.slice(0, LONGEST_SHOWN))),
      element(
        'div',
        { class: 'actions' },
        stay,
        isWeb ? button({ class: 'text primary' }, follow, 'Open in a new tab') : '',
      ),
    );
    card.addEventListener('keydown', ({ key }) => key === 'Escape' && close());
    this.root.replaceChildren(card);
    stay.focus();
  }
}
