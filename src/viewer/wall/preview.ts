import type { WallStatus } from '../../display/cluster/protocol.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import type { ShowOptions } from '../../display/service.ts';
import { element } from '../../widgets/dom.ts';

type Arrangement = Required<ShowOptions>['arrange'];

interface Host {
  arrange(): void;
  switchTestPattern(): void;
}

const ARRANGEMENTS: Record<Arrangement, string> = { room: 'As they stand', row: 'Side by side' };

/** The bars around a preview of the whole display: how it is shown, the test pattern, and the state of each wall. */
export class Preview {
  #arrangement: Arrangement;
  /** The names of the windows that have a place in the room. A desk's or a dome's has none. */
  readonly #standing: string[];
  readonly #pattern: HTMLButtonElement;
  readonly #walls = new Map<string, HTMLAnchorElement>();

  constructor(main: HTMLElement, title: string, { name, windows }: DisplayLayout, asked: string | null, host: Host) {
    const standing = windows.filter(({ screens }) => screens.every(({ projection }) => projection.type === 'plane'));
    const offered = standing.length > 0 ? (Object.keys(ARRANGEMENTS) as Arrangement[]) : [];
    this.#standing = standing.map(({ name }) => name);
    this.#arrangement = offered.find((how) => how === asked) ?? (standing.length > 1 ? 'room' : 'row');
    const button = (label: string, press: () => void): HTMLButtonElement => {
      const made = element('button', { type: 'button' }, label);
      made.addEventListener('click', ({ detail }) => {
        press();
        // After a click, Space is the scene's again.
        if (detail > 0) made.blur();
      });
      return made;
    };
    const mark = (): void => {
      document.body.dataset.arrange = this.#arrangement;
      for (const [how, one] of choices) one.ariaPressed = String(how === this.#arrangement);
    };
    const choices = offered.map((how) => {
      const choose = (): void => {
        this.#arrangement = how;
        history.replaceState(null, '', `?arrange=${how}`);
        mark();
        host.arrange();
      };
      return [how, button(ARRANGEMENTS[how], choose)] as const;
    });
    mark();
    this.#pattern = button('Test pattern', host.switchTestPattern);
    // One window is stretched over its canvas, where several keep their shapes.
    main.toggleAttribute('data-single', windows.length === 1);
    main.style.setProperty('--aspect', String(windows[0].size[0] / windows[0].size[1]));
    for (const window of windows) {
      const href = `?${new URLSearchParams({ window: window.name })}`;
      const tip = `Open it here${window.machine && `, in place of ${window.machine}`}`;
      this.#walls.set(
        window.name,
        element('a', { href, target: '_blank', title: tip }, `${window.name} `, element('small')),
      );
    }
    const heading = element('h1', {}, title, element('span', {}, name && name !== title ? ` on ${name}` : ''));
    main.before(element('header', {}, heading, ...choices.map(([, one]) => one), this.#pattern));
    main.after(element('footer', { 'aria-label': 'Walls' }, ...this.#walls.values()));
  }

  get showing(): ShowOptions {
    return this.#arrangement === 'room' ? { arrange: 'room', windows: this.#standing } : { arrange: 'row' };
  }

  set testPattern(isOn: boolean) {
    if (this.#pattern.ariaPressed !== String(isOn)) this.#pattern.ariaPressed = String(isOn);
  }

  report(walls: readonly WallStatus[]): void {
    for (const { name, state, milliseconds } of walls) {
      const link = this.#walls.get(name);
      if (!link?.lastElementChild) continue;
      link.dataset.state = state;
      link.lastElementChild.textContent = milliseconds === null ? state : `${state}, ${milliseconds.toFixed(1)} ms`;
    }
  }
}
