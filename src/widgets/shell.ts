import { isTyped } from '../input/dom/keyboard.ts';
import { element } from './dom.ts';
import { THEME } from './theme.ts';

/** A part of a page that the page's own styles do not reach. */
export class Shell {
  /** Append it to the page. */
  readonly host = element('div');
  readonly root: HTMLElement;

  constructor(label: string, ...styles: string[]) {
    this.root = element('section', { class: 'shell', 'aria-label': label });
    const shadow = this.host.attachShadow({ mode: 'open' });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync([THEME, ...styles].join('\n'));
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.root);
    // An application that reads keys from the window cannot tell that they were typed into a shadow tree.
    this.host.addEventListener('keydown', (event) => isTyped(event) && event.stopPropagation());
  }
}
