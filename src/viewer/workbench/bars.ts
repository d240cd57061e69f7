import { type Action, attempt, shownKey } from '../../widgets/actions.ts';
import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';

/** An action as it stands at one moment, with how its button looks. */
export interface Command extends Omit<Action, 'run'> {
  readonly pressed?: boolean;
  /** Shown beside the icon. */
  readonly text?: string;
  readonly className?: string;
  readonly hidden?: boolean;
  run(source?: HTMLElement): unknown;
}

/** Buttons that follow their commands. */
export class Bars {
  readonly #buttons: { command: () => Command; made: HTMLButtonElement; shown: string }[] = [];
  readonly #used: () => void;

  constructor(used: () => void) {
    this.#used = used;
  }

  /** Those that have keys, each bound to its button. */
  get actions(): Action[] {
    return this.#buttons.map(({ command, made }) => ({ ...command(), run: () => made.click() }));
  }

  button(command: () => Command): HTMLButtonElement {
    const use = (): void => {
      attempt(made, () => command().run(made));
      this.#used();
    };
    const made = button({}, use);
    this.#buttons.push({ command, made, shown: '' });
    return made;
  }

  /** With a rule between its groups. */
  bar(className: string, label: string, ...groups: (() => Command)[][]): HTMLElement {
    const parts = groups.flatMap((commands, at) => [
      ...(at > 0 ? [element('hr')] : []),
      ...commands.map((one) => this.button(one)),
    ]);
    return element('div', { class: `bar ${className}`, role: 'group', 'aria-label': label }, ...parts);
  }

  refresh(): void {
    for (const entry of this.#buttons) {
      const command = entry.command();
      const state = JSON.stringify(command);
      if (state === entry.shown) continue;
      entry.shown = state;
      const { label, key, text, pressed, disabled = false, hidden = false, className = '' } = command;
      const face = `${command.icon} ${text}`;
      if (entry.made.dataset.face !== face)
        entry.made.replaceChildren(command.icon ? icon(command.icon) : '', text ? element('span', {}, text) : '');
      entry.made.dataset.face = face;
      Object.assign(entry.made, {
        disabled,
        hidden,
        className,
        ariaLabel: label,
        title: key ? `${label}  (${shownKey(key)})` : label,
      });
      Object.assign(entry.made, {
        ariaPressed: pressed === undefined ? null : String(pressed),
        ariaKeyShortcuts: key?.replace('Ctrl', 'Control').replace(/ $/, 'Space') ?? null,
      });
    }
  }
}
