import { button, element } from '../../widgets/dom.ts';
import { type IconName, icon } from '../../widgets/icons.ts';
import { isTaken } from '../controls/dom-input.ts';

export interface Tool {
  icon: IconName;
  label: string;
  /** The key that does the same. */
  key: string;
  /** Whether it works with no scene open. */
  always?: boolean;
  /** Whether it opens a panel. */
  panel?: boolean;
  /** For a switch, its state. */
  pressed?(): boolean;
  /** False hides the button. */
  offered?(): boolean;
  /** Why it cannot do its work now. It can still be pressed, and then says more. */
  hindrance?(): string | undefined;
  run(source: HTMLButtonElement): void;
}

/** Buttons with tips and shortcuts. After each use, and on `refresh`, they show the state of their tools. */
export class Toolbar {
  readonly #buttons = new Map<Tool, HTMLButtonElement>();
  readonly #hasScene: () => boolean;

  constructor(hasScene: () => boolean) {
    this.#hasScene = hasScene;
    addEventListener('keydown', (event) => {
      if (isTaken(event) || event.repeat) return;
      const match = [...this.#buttons].find(
        ([tool, made]) => tool.key.toUpperCase() === event.key.toUpperCase() && !made.hidden,
      );
      match?.[1].click();
    });
  }

  get shortcuts(): [string, string][] {
    return [...this.#buttons.keys()].map(({ label, key }) => [label, key]);
  }

  /** Those that can be used now, for a menu. */
  get offered(): { tool: Tool; press(): void }[] {
    this.refresh();
    return [...this.#buttons].flatMap(([tool, made]) => (made.hidden ? [] : { tool, press: () => made.click() }));
  }

  buttonOf(tool: Tool): HTMLButtonElement {
    return this.#buttons.get(tool) as HTMLButtonElement;
  }

  /** One bar, with a rule between its groups. */
  bar(label: string, ...groups: Tool[][]): HTMLElement {
    const parts = groups.flatMap((tools, index) => [
      ...(index > 0 ? [element('hr')] : []),
      ...tools.map((tool) => this.#make(tool)),
    ]);
    return element('div', { class: 'bar surface', role: 'group', 'aria-label': label }, ...parts);
  }

  #make(tool: Tool): HTMLButtonElement {
    const attributes = { 'aria-label': tool.label, 'aria-keyshortcuts': tool.key };
    const use = (): void => {
      tool.run(made);
      this.refresh();
    };
    const made = button(attributes, use, icon(tool.icon));
    if (tool.panel) made.setAttribute('aria-expanded', 'false');
    this.#buttons.set(tool, made);
    return made;
  }

  refresh(): void {
    for (const [tool, made] of this.#buttons) {
      made.disabled = !tool.always && !this.#hasScene();
      made.hidden = tool.offered?.() === false;
      const hindrance = tool.hindrance?.();
      made.dataset.tip = `${tool.label}${hindrance ? `. ${hindrance}` : ''}  (${tool.key})`;
      made.classList.toggle('hindered', !!hindrance);
      made.ariaDescription = hindrance ?? null;
      if (tool.pressed) made.setAttribute('aria-pressed', String(tool.pressed()));
    }
  }
}
