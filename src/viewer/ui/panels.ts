import { button, definitions, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';

/** The side panel. One shows at a time, and closing it gives the focus back to the button that opened it. */
export class Panels {
  readonly root = element('aside', { hidden: '' });
  readonly #onChange: (open: boolean) => void;
  #opener: HTMLElement | undefined;

  constructor(onChange: (open: boolean) => void) {
    this.#onChange = onChange;
  }

  isOpenFor(opener: HTMLElement): boolean {
    return this.#opener === opener;
  }

  toggle(opener: HTMLElement, title: string, content: () => Node[]): void {
    const wasOpen = this.isOpenFor(opener);
    this.close();
    if (wasOpen) return;
    this.#opener = opener;
    opener.setAttribute('aria-expanded', 'true');
    const close = button({ 'aria-label': 'Close' }, () => this.close(), icon('close'));
    const body = element('div', { class: 'body' }, ...content());
    this.root.className = `panel surface ${title.toLowerCase()}`;
    this.root.setAttribute('aria-label', title);
    this.root.replaceChildren(element('div', { class: 'head' }, element('h2', {}, title), close), body);
    this.root.hidden = false;
    (body.querySelector<HTMLElement>('[tabindex="-1"], button, input') ?? close).focus();
    this.#onChange(true);
  }

  close(): void {
    if (this.root.hidden) return;
    if (this.root.contains(document.activeElement)) this.#opener?.focus();
    this.#opener?.setAttribute('aria-expanded', 'false');
    this.#opener = undefined;
    this.root.hidden = true;
    this.#onChange(false);
  }
}

const HELP: Record<string, [string, string][]> = {
  Mouse: [
    ['Orbit, or look around', 'Drag'],
    ['Pan', 'Right-drag'],
    ['Zoom, or set speed', 'Wheel'],
    ['Select a part', 'Click'],
    ['Fly to it', 'Double click'],
  ],
  Touch: [
    ['Orbit, or look around', 'One finger'],
    ['Pan', 'Two fingers'],
    ['Zoom, or fly ahead', 'Pinch'],
    ['Select a part', 'Tap'],
    ['Fly to it', 'Double tap'],
  ],
  Keyboard: [
    ['Orbit, or look around', 'Arrows'],
    ['Pan', 'Shift + arrows'],
    ['Zoom', '+ and −'],
    ['Move', 'W A S D'],
    ['Down and up', 'Q and E'],
    ['Move faster', 'Shift'],
    ['Play or pause a clip or a replay', 'Space'],
    ["A replay's last or next event", ', and .'],
  ],
  Walking: [
    ['Move', 'W A S D, or arrows'],
    ['Look around', 'Click, or drag'],
    ['Run; jump', 'Shift; Space'],
    ['Crouch; crawl', 'C; Z'],
    ['Pick up or drop; throw', 'Click; right click'],
    ['Use', 'E'],
    ['First or third person', 'V'],
    ['Taller and shorter', '+ and −'],
    ['Leave', 'Esc'],
  ],
  'In a headset': [
    ['Move; turn', 'Left stick; right stick'],
    ['Teleport', 'Right stick ahead'],
    ['Grab or press', 'Trigger, grip or pinch'],
    ['Teleport by hand', 'Thumb to middle finger'],
    ['Smaller; larger', 'X; Y'],
    ['Fly or land', 'Press the right stick'],
  ],
};

const IN_A_ROOM: [string, string][] = [
  ['Move a loose thing', 'Drag it'],
  ['Push to talk', 'Hold T'],
  ['Follow, or explore', 'B'],
];

export function help(shortcuts: [string, string][], inRoom: boolean): Node[] {
  return Object.entries({ ...(inRoom && { Together: IN_A_ROOM }), ...HELP, Shortcuts: shortcuts }).flatMap(
    ([title, rows]) => [element('h3', {}, title), definitions(rows)],
  );
}

const MOST_WARNINGS = 200;

export function warningList(warnings: readonly string[]): Node[] {
  const lines = warnings.slice(0, MOST_WARNINGS);
  if (warnings.length > lines.length) lines.push(`And ${warnings.length - lines.length} more.`);
  return [element('ul', {}, ...lines.map((line) => element('li', {}, line)))];
}
