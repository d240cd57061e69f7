import type { Node } from '../../core/node.ts';
import { button, element } from '../dom.ts';
import { icon } from '../icons.ts';
import { type Box, CARD_WIDTH, type Point } from './layout.ts';
import { kindInWords } from './phrases.ts';
import { readingOf } from './readings.ts';
import type { Socket, Wired } from './sockets.ts';
import { kindOf } from './wiring.ts';

export interface CardActions {
  choose(card: Card): void;
  press(socket: Socket): void;
  openMenu(card: Card, opener: HTMLElement): void;
  fold(card: Card): void;
}

export interface Row {
  readonly socket: Socket;
  readonly root: HTMLButtonElement;
  readonly value: HTMLElement;
  mark?: string;
}

export const titleOf = (node: Node): string => node.name || 'Unnamed';

/** Cards are measured by counting their lines, so that a hidden graph can be laid out too. */
export const lineHeight = (): number => (matchMedia('(pointer: coarse)').matches ? 32 : 24);
/** What the head and the foot each have beyond a line. */
const TRIM = 5;

/** One node with its ports. Its `box` is in the graph's own space. */
export class Card {
  readonly node: Node;
  readonly root = element('div', { class: 'card', role: 'group' });
  readonly box: Box = { x: 0, y: 0, width: CARD_WIDTH, height: 0 };
  readonly head: HTMLButtonElement;
  rows: readonly Row[] = [];
  unfolded = false;
  /** The user has put it somewhere, and the layout leaves it there. */
  pinned = false;
  readonly #actions: CardActions;
  readonly #name = element('span');
  readonly #unseen = element('small');
  readonly #ports = element('div');
  readonly #add: HTMLButtonElement;
  readonly #more: HTMLButtonElement;
  #signature = '';

  constructor(node: Node, actions: CardActions) {
    this.node = node;
    this.#actions = actions;
    const inner = { tabindex: '-1' };
    this.head = button({ ...inner, class: 'head' }, () => actions.choose(this), this.#name, this.#unseen);
    const adding = { ...inner, class: 'add', 'aria-haspopup': 'listbox' };
    this.#add = button(adding, () => actions.openMenu(this, this.#add), icon('add'), 'Add behaviour');
    const folding = { ...inner, class: 'more', 'aria-label': 'All ports', title: 'All ports' };
    this.#more = button(folding, () => actions.fold(this), icon('down'));
    this.root.append(this.head, this.#ports, element('div', { class: 'foot' }, this.#add, this.#more));
  }

  /** What the arrow keys stop at, from the top down. */
  get stops(): HTMLElement[] {
    return [this.head, ...this.rows.map(({ root }) => root), this.#add, this.#more];
  }

  show(sockets: readonly Socket[], wired: Wired, unseen: number, selected: boolean): void {
    const title = titleOf(this.node);
    const marks = sockets.map(({ path, port }) => [path, !port, wired.inputs.has(path), wired.outputs.has(path)]);
    const signature = JSON.stringify([title, unseen, selected, this.unfolded, marks]);
    if (signature === this.#signature) return;
    this.#signature = signature;
    this.root.ariaLabel = this.head.title = this.#name.textContent = title;
    this.head.ariaPressed = String(selected);
    this.root.classList.toggle('selected', selected);
    this.#more.ariaExpanded = String(this.unfolded);
    this.#unseen.textContent = unseen > 0 ? `+${unseen.toLocaleString('en')} routes` : '';
    const focused = this.rows.find(({ root }) => root.matches(':focus'));
    this.rows = sockets.map((socket) => this.#makeRow(socket, wired));
    this.#ports.replaceChildren(...this.rows.map(({ root }) => root));
    if (focused) (this.rowAt(focused.socket.path)?.root ?? this.head).focus({ preventScroll: true });
    this.box.height = (sockets.length + 2) * lineHeight() + 2 * TRIM;
  }

  #makeRow(socket: Socket, wired: Wired): Row {
    const { label, path, takes, gives, port } = socket;
    const dot = (side: string, isWired: boolean): HTMLElement =>
      element('i', { class: `${side} ${isWired ? 'wired' : ''}` });
    const verb = takes && gives ? 'Takes and gives' : takes ? 'Takes' : 'Gives';
    const title = port ? `${verb} ${kindInWords(kindOf(socket))} (${path})` : `There is no port ${path}`;
    const value = element('span', { class: 'value', 'aria-hidden': 'true' });
    const root = button(
      { class: `port ${port ? '' : 'missing'}`, tabindex: '-1', title },
      () => this.#actions.press(socket),
      takes ? dot('in', wired.inputs.has(path)) : '',
      element('span', { class: 'name' }, label),
      value,
      gives ? dot('out', wired.outputs.has(path)) : '',
    );
    return { socket, root, value };
  }

  rowAt(path: string): Row | undefined {
    return this.rows.find(({ socket }) => socket.path === path);
  }

  moveTo({ x, y }: Point): void {
    Object.assign(this.box, { x, y });
    this.root.style.translate = `${x}px ${y}px`;
  }

  /** Where a wire meets a port. */
  anchor(path: string, side: 'in' | 'out'): Point {
    const line = this.rows.findIndex(({ socket }) => socket.path === path) + 1.5;
    return { x: this.box.x + (side === 'out' ? CARD_WIDTH : 0), y: this.box.y + TRIM + line * lineHeight() };
  }

  /** Shows the present values, and returns the paths at which something has passed. */
  read(): Set<string> {
    const stirred = new Set<string>();
    for (const row of this.rows) {
      const { text, swatch, mark } = readingOf(row.socket);
      if (mark === row.mark) continue;
      if (row.mark !== undefined) stirred.add(row.socket.path);
      row.mark = mark;
      row.value.replaceChildren(swatch ? element('b') : text);
      row.value.style.color = swatch ?? '';
      row.value.classList.toggle('on', text === 'on');
      row.root.ariaDescription = [swatch ?? text, row.root.title].filter(Boolean).join('. ');
    }
    return stirred;
  }
}
