import { graphs } from '../../behavior/route.ts';
import { messageOf } from '../../core/errors.ts';
import type { Json } from '../../core/fields.ts';
import type { Editor } from '../../edit/editor.ts';
import { button, element } from '../dom.ts';
import { icon } from '../icons.ts';
import { type MenuItem, openMenu } from '../menu.ts';
import { Board } from './board.ts';
import { type Card, titleOf } from './card.ts';
import { constantField } from './constant-field.ts';
import { watchKeys } from './keys.ts';
import type { Point } from './layout.ts';
import { type Link, MOST_CARDS } from './links.ts';
import { watchPointers } from './pointers.ts';
import { CARDED, notices, RECIPES } from './recipes.ts';
import { type Socket, vocabularyOf } from './sockets.ts';
import type { Wire } from './wires.ts';
import { connect, connectByToggle, disconnect, heldAt, misfitOf, removeBehavior, setConstant } from './wiring.ts';

export { ROUTES_CSS } from './style.ts';

const counted = (count: number): string => `${count.toLocaleString('en')} ${count === 1 ? 'route' : 'routes'}`;

/** Shows a world's routes as cards and wires, and edits them. */
export class RouteGraph {
  readonly root: HTMLElement;
  readonly #editor: Editor;
  readonly #board: Board;
  readonly #status = element('div', { class: 'status', role: 'status' });
  readonly #empty = element(
    'p',
    { class: 'empty' },
    'Select a part, such as a button or a door, to give it behaviour.',
  );
  /** The port at which a wire has been begun. */
  #held: { socket: Socket; side: 'in' | 'out' } | null = null;
  #chosen: Wire | undefined;
  /** What the status line says while there is nothing else to say. Null while there is. */
  #advice: string | null = '';
  readonly #stopListening: () => void;

  constructor(editor: Editor) {
    this.#editor = editor;
    const { engine } = editor;
    const board = new Board(engine.world, vocabularyOf(engine), {
      choose: ({ node }) => editor.select([node]),
      press: (socket) => this.#press(socket),
      openMenu: (card, opener) => openMenu(opener, () => this.#menuFor(card), { label: 'Add behaviour' }),
      fold: (card) => {
        card.unfolded = !card.unfolded;
        this.refresh();
      },
    });
    const { viewport } = board;
    this.#board = board;
    const tool = (label: string, run: () => void, face: Element | string): HTMLElement =>
      button({ 'aria-label': label, title: label }, run, face);
    const bar = element(
      'div',
      { class: 'bar' },
      this.#status,
      tool('Zoom out', () => viewport.zoom(0.8), '−'),
      tool('Zoom in', () => viewport.zoom(1.25), '+'),
      tool('Tidy up, and show all', () => board.tidy(), icon('frame')),
    );
    viewport.root.tabIndex = -1;
    viewport.root.append(this.#empty);
    this.root = element('div', { class: 'routes', role: 'group', 'aria-label': 'Routes' }, viewport.root, bar);
    watchPointers(board, {
      pickUp: (socket, side) => this.#pickUp(socket, side),
      carry: (at) => this.#carry(at),
      drop: (card, socket) => this.#drop(card, socket),
    });
    watchKeys(board, { remove: (links) => this.#remove(links), cancel: () => this.#letGo() });
    viewport.root.addEventListener('focusin', ({ target }) => {
      const wire = board.wires.all.find(({ root }) => root === target);
      if (wire) this.#choose(wire);
      else if (this.#chosen) this.#letGo();
    });
    this.#stopListening = editor.listen(() => this.root.checkVisibility() && this.refresh());
  }

  refresh(): void {
    const board = this.#board;
    board.follow(this.#editor.selection.slice(-MOST_CARDS).reverse());
    if (this.#empty.hidden !== board.cards.size > 0) this.#empty.hidden = board.cards.size > 0;
    if (this.#chosen && !board.wires.all.includes(this.#chosen)) this.#letGo();
    if (this.#held && !board.cards.has(this.#held.socket.node)) this.#letGo();
    if (this.#held) this.#light();
    if (this.#advice === null || this.#advice === this.#advise()) return;
    this.#advice = this.#advise();
    this.#status.replaceChildren(element('span', { class: 'quiet' }, this.#advice));
  }

  dispose(): void {
    this.#stopListening();
    this.root.remove();
  }

  /** The next thing to do, for someone who has never done it. */
  #advise(): string {
    const { shown, index } = this.#board;
    const { world, clock } = this.#editor.engine;
    const { nodes, links, whole } = shown;
    if (!whole) return `Showing ${links.length} of ${counted(index.size)}. Select a card to see what it is wired to.`;
    if (nodes.length === 0) return '';
    if (links.length > 0) {
      if (!graphs.has(world)) return `${counted(links.length)}, which cannot run without the plugin “behavior”.`;
      return `${counted(links.length)}. ${clock.paused ? 'Play the world to try it out.' : 'A wire lights up as it carries something.'}`;
    }
    if (!nodes.some((node) => CARDED.some((type) => node.has(type))))
      return 'Add behaviour to a card: “Is clicked” for a button, or “Swings open” for a door.';
    if (!nodes.some(notices)) return 'Select what should set it off, and add behaviour such as “Is clicked”.';
    if (nodes.length === 1) return 'Select the part that should answer, and add behaviour such as “Swings open”.';
    const bare = [...this.#board.cards.values()].find(({ rows }) => rows.length === 1);
    if (bare) return `Add behaviour to “${titleOf(bare.node)}”, such as “Swings open”.`;
    return 'Drag from a dot on the right of one card to a dot on the left of another.';
  }

  #say(text: string, kind: string, ...controls: HTMLElement[]): void {
    this.#advice = null;
    this.#status.replaceChildren(element('span', { class: kind, title: text }, text), ...controls);
  }

  /** Ends whatever is under way. Returns whether anything was. */
  #letGo(): boolean {
    const wasBusy = this.#advice === null;
    [this.#held, this.#chosen, this.#advice] = [null, undefined, ' '];
    this.#board.wires.select(undefined);
    this.#board.wires.drawLoose(null);
    this.#light();
    this.refresh();
    return wasBusy;
  }

  #edit(label: string, change: () => void): void {
    const hadFocus = this.root.matches(':focus-within');
    this.#letGo();
    try {
      this.#editor.edit(label, change);
    } catch (error) {
      this.#say(messageOf(error), 'problem');
    }
    this.refresh();
    if (hadFocus && !this.root.matches(':focus-within'))
      this.root.querySelector<HTMLElement>('.card [tabindex="0"]')?.focus({ preventScroll: true });
  }

  #menuFor({ node }: Card): MenuItem[] {
    const adding = RECIPES.map(({ group, label, note, type, add }) => {
      const run = (): void => this.#edit(`Add “${label}”`, () => add(node));
      const isOneOfSeveral = RECIPES.filter((other) => other.type === type).length > 1;
      return { group, label, note, run, disabled: node.has(type) && !isOneOfSeveral };
    });
    const removing = CARDED.filter((type) => node.has(type)).map((type) => {
      const [{ label, group }, another] = RECIPES.filter((recipe) => recipe.type === type);
      const text = `Remove “${another ? group : label}”`;
      const run = (): void => this.#edit(text, () => removeBehavior(node, type, this.#board.index));
      return { group: 'Take away', label: text, run };
    });
    return [...adding, ...removing];
  }

  // Making a wire

  /** The two ends, output first. A port that both takes and gives is whichever the other end leaves it to be. */
  #ends(other: Socket): [Socket, Socket] {
    const { socket, side } = this.#held ?? { socket: other, side: 'out' };
    const forwards = side === 'out' ? other.takes || !socket.takes : !other.gives && socket.gives;
    return forwards ? [socket, other] : [other, socket];
  }

  #fits(other: Socket): boolean {
    return !!this.#held && !misfitOf(...this.#ends(other), this.#board.shown.links);
  }

  #isHeld({ node, path }: Socket): boolean {
    return node === this.#held?.socket.node && path === this.#held.socket.path;
  }

  #light(): void {
    this.root.classList.toggle('wiring', !!this.#held);
    for (const { rows } of this.#board.cards.values()) {
      for (const { root, socket } of rows) {
        root.classList.toggle('fits', this.#fits(socket));
        root.classList.toggle('held', this.#isHeld(socket));
      }
    }
  }

  #pickUp(socket: Socket, side: 'in' | 'out'): void {
    this.#letGo();
    this.#held = { socket, side };
    this.#light();
    const next = this.root.querySelector('.fits')
      ? 'Now choose a port that is lit.'
      : 'No port fits it yet: add behaviour to a card.';
    this.#say(`A wire ${side === 'out' ? 'from' : 'to'} “${socket.label}”. ${next}`, '');
  }

  #carry(at: Point): void {
    if (!this.#held) return;
    const { socket, side } = this.#held;
    const start = this.#board.cards.get(socket.node)?.anchor(socket.path, side) ?? at;
    this.#board.wires.drawLoose(side === 'out' ? [start, at] : [at, start]);
  }

  /** A click, a tap or Enter begins a wire, and a second one ends it. */
  #press(socket: Socket): void {
    if (this.#held) this.#drop(this.#board.cards.get(socket.node), socket);
    else this.#pickUp(socket, socket.gives ? 'out' : 'in');
  }

  /** On a card but at no port, it goes to the first that fits. */
  #drop(card: Card | undefined, at: Socket | undefined): void {
    const other = at ?? card?.rows.find(({ socket }) => this.#fits(socket))?.socket;
    const ends = this.#held && other && !this.#isHeld(other) ? this.#ends(other) : null;
    this.#letGo();
    if (card && !other) this.#say(`No port of “${titleOf(card.node)}” fits. Add behaviour to it first.`, 'problem');
    if (!ends) return;
    const misfit = misfitOf(...ends, this.#board.index.of(ends[1].node));
    const wire = (change: () => void): void => this.#edit('Add a route', change);
    const ways = {
      toggle: () => button({ class: 'text' }, () => wire(() => connectByToggle(...ends)), 'Switch it each time'),
      constant: () => button({ class: 'text' }, () => this.#wireConstant(...ends), 'Set it to a value'),
    };
    if (misfit) this.#say(misfit.reason, 'problem', ...misfit.ways.map((way) => ways[way]()));
    else wire(() => connect(...ends));
  }

  #wireConstant(from: Socket, to: Socket): void {
    this.#edit('Add a route', () => connect(from, to, (heldAt(to) ?? null) as Json));
    this.#chooseAgain(from.node, from.path, to);
    this.#status.querySelector('input')?.select();
  }

  // A wire that is there

  /** An edit makes all wires anew. */
  #chooseAgain(source: Link['from'], output: string, { node, path }: Socket): void {
    const wire = this.#board.wires.all.findLast(
      ({ link: { from, to, route } }) =>
        from === source && route.output === output && to === node && route.input === path,
    );
    if (wire) this.#choose(wire);
  }

  #choose(wire: Wire): void {
    const { link } = wire;
    this.#letGo();
    this.#chosen = wire;
    this.#board.wires.select(wire);
    const input = this.#board.cards.get(link.to)?.rowAt(link.route.input)?.socket as Socket;
    const change = (value: Json): void => {
      this.#edit('Change a route', () => setConstant(link, value));
      this.#chooseAgain(link.from, link.route.output, input);
    };
    this.#say(
      wire.label,
      '',
      ...(link.route.value === null ? [] : [constantField(input, link.route.value, change)]),
      button({ class: 'text' }, () => this.#remove([link]), icon('bin'), 'Remove wire'),
    );
  }

  #remove(links: readonly Link[]): void {
    if (links.length > 0) this.#edit(links.length > 1 ? 'Remove routes' : 'Remove a route', () => disconnect(links));
  }
}
