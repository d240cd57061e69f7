import { button, element } from './dom.ts';

export interface Tab {
  readonly label: string;
  readonly root: HTMLElement;
}

/** One of some panes at a time. Arrow keys go from tab to tab. */
export class Tabs<T extends Tab = Tab> {
  readonly root: HTMLElement;
  /** Holds the tabs. What is appended to it stands at its far end. */
  readonly strip: HTMLElement;
  readonly pane = element('div', { role: 'tabpanel' });
  readonly #buttons: Map<T, HTMLButtonElement>;
  readonly #onShow: (tab: T) => void;
  #current: T;

  /** `onShow` is not called for the first. */
  constructor(label: string, tabs: readonly T[], onShow: (tab: T) => void = () => {}) {
    this.#onShow = onShow;
    this.#buttons = new Map(tabs.map((tab) => [tab, button({ role: 'tab' }, () => this.show(tab), tab.label)]));
    const list = element('div', { role: 'tablist', 'aria-label': label }, ...this.#buttons.values());
    list.addEventListener('keydown', (event) => {
      const at = tabs.indexOf(this.#current);
      const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      this.show(tabs.at(to) as T);
      this.#buttons.get(this.#current)?.focus();
    });
    this.strip = element('div', { class: 'strip' }, list);
    this.root = element('div', { class: 'tabs' }, this.strip, this.pane);
    this.#current = tabs[0];
    this.#draw();
  }

  get current(): T {
    return this.#current;
  }

  show(tab: T): void {
    this.#current = tab;
    this.#draw();
    this.#onShow(tab);
  }

  #draw(): void {
    for (const [tab, made] of this.#buttons) {
      made.ariaSelected = String(tab === this.#current);
      made.tabIndex = tab === this.#current ? 0 : -1;
    }
    this.pane.ariaLabel = this.#current.label;
    if (this.pane.firstChild !== this.#current.root) this.pane.replaceChildren(this.#current.root);
  }
}
