import type { Vocabulary } from '../../behavior/graph/ports.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { element } from '../dom.ts';
import { Card, type CardActions, lineHeight, type Row } from './card.ts';
import { around, arrange, type Box, type Point } from './layout.ts';
import { LinkIndex, MOST_CARDS, type Neighbourhood } from './links.ts';
import { CARDED, notices } from './recipes.ts';
import { socketsOf } from './sockets.ts';
import { Viewport } from './viewport.ts';
import { Wires } from './wires.ts';

/** Keeps cards and wires true to a world. It writes nothing to that. */
export class Board {
  readonly viewport = new Viewport();
  readonly index: LinkIndex;
  readonly cards = new Map<Node, Card>();
  readonly wires = new Wires(this.cards);
  shown: Neighbourhood = { nodes: [], links: [], unseen: new Map(), whole: true };
  readonly #world: World;
  readonly #vocabulary: Vocabulary;
  readonly #actions: CardActions;
  readonly #layer = element('div');
  #selection: readonly Node[] = [];
  /** What each stage was last worked out from. */
  readonly #basis = { neighbours: '', layout: '', view: '', selection: '' };

  constructor(world: World, vocabulary: Vocabulary, actions: CardActions) {
    [this.#world, this.#vocabulary, this.#actions] = [world, vocabulary, actions];
    this.index = new LinkIndex(world);
    this.viewport.sheet.append(this.#layer, this.wires.root);
    this.viewport.sheet.style.setProperty('--row', `${lineHeight()}px`);
  }

  /** From left to right, and then downwards. */
  get ordered(): Card[] {
    return [...this.cards.values()].sort((a, b) => a.box.x - b.box.x || a.box.y - b.box.y);
  }

  find(target: EventTarget | null): { card?: Card; row?: Row } {
    const holds = ({ root }: { root: Element }): boolean => target instanceof Element && root.contains(target);
    const card = [...this.cards.values()].find(holds);
    return { card, row: card?.rows.find(holds) };
  }

  #changed(stage: 'neighbours' | 'layout' | 'view' | 'selection', ...basis: unknown[]): boolean {
    const before = this.#basis[stage];
    this.#basis[stage] = JSON.stringify(basis);
    return before !== this.#basis[stage];
  }

  /** One more than can be shown, without a sort of thousands. */
  #unwired(): Node[] {
    const found = new Set<Node>();
    for (const type of CARDED) {
      for (const node of this.#world.store.components.get(type)?.keys() ?? []) {
        if (found.add(node).size > MOST_CARDS) return [...found];
      }
    }
    return [...found];
  }

  follow(selection: readonly Node[]): void {
    this.#selection = selection;
    const [rewired, others] = [this.index.update(), this.#unwired()];
    const ids = [selection, others].map((nodes) => nodes.map(({ id }) => id));
    const isStale = this.#changed('neighbours', ids, this.#world.size) || this.shown.nodes.some(({ alive }) => !alive);
    if (rewired || isStale) this.shown = this.index.around(selection, others);
    this.#showCards();
    const drawn = this.wires.all;
    this.wires.show(this.shown.links);
    if (this.#arrange() || drawn !== this.wires.all) this.wires.draw();
    this.#keepInView();
    for (const card of this.cards.values()) this.wires.pulse(card.node, card.read());
  }

  #showCards(): void {
    const { nodes, links, unseen } = this.shown;
    for (const [node, card] of this.cards) if (!nodes.includes(node) && this.cards.delete(node)) card.root.remove();
    for (const node of nodes) {
      const card = this.cards.get(node) ?? new Card(node, this.#actions);
      if (!this.cards.has(node)) this.#layer.append(card.root);
      this.cards.set(node, card);
      const wired = {
        outputs: new Set(links.flatMap(({ from, route }) => (from === node ? route.output : []))),
        inputs: new Set(links.flatMap(({ to, route }) => (to === node ? route.input : []))),
      };
      const sockets = socketsOf(node, this.#vocabulary, wired, card.unfolded);
      card.show(sockets, wired, unseen.get(node) ?? 0, this.#selection.includes(node));
    }
    // The cards are one stop of the tab key.
    if (this.cards.size > 0 && !this.#layer.querySelector('[tabindex="0"]')) this.ordered[0].head.tabIndex = 0;
  }

  /** Returns whether anything may have moved. */
  #arrange(): boolean {
    // What notices stands on the left even before it is wired, so that its first wire runs forwards. Of a part of a large
    // graph, the selection and its nearest neighbours come first.
    const steadily = (a: Node, b: Node): number => Number(notices(b)) - Number(notices(a)) || a.serial - b.serial;
    const nodes = this.shown.whole ? this.shown.nodes.toSorted(steadily) : this.shown.nodes;
    const cards = nodes.map((node) => this.cards.get(node) as Card);
    const edges = this.shown.links.map(({ from, to }) => [nodes.indexOf(from), nodes.indexOf(to)] as const);
    const { clientWidth, clientHeight } = this.viewport.root;
    const aspect = Math.round(clientWidth / clientHeight) || 3;
    const lines = cards.map(({ node, rows }) => [node.id, rows.map(({ socket }) => socket.path)]);
    if (!this.#changed('layout', lines, edges, aspect)) return false;
    const heights = cards.map(({ box }) => box.height);
    const boxes = arrange(heights, edges, aspect);
    for (const [index, card] of cards.entries()) if (!card.pinned) card.moveTo(boxes[index]);
    return true;
  }

  get #extent(): Box {
    return around([...this.cards.values()].map(({ box }) => box));
  }

  #keepInView(): void {
    const { viewport, ordered } = this;
    const { clientWidth, clientHeight } = viewport.root;
    if (ordered.length === 0 || clientWidth === 0) return;
    const subject = this.cards.get(this.#selection[0]);
    const places = ordered.map(({ node, box, pinned, unfolded }) => [
      node.id,
      pinned || [box.x, unfolded || box.height],
    ]);
    const isNew = this.#changed('view', clientWidth, clientHeight, places);
    if (isNew && !viewport.steered) viewport.fit(this.#extent, (subject ?? ordered[0]).box);
    if (this.#changed('selection', subject?.node.id) && subject) viewport.reveal(subject.root.getBoundingClientRect());
  }

  moveCard(card: Card, to: Point): void {
    card.pinned = this.viewport.steered = true;
    card.moveTo(to);
    this.wires.draw();
  }

  /** Puts every card back in its place, and shows them all. */
  tidy(): void {
    for (const card of this.cards.values()) card.pinned = false;
    this.#basis.layout = '';
    this.follow(this.#selection);
    this.viewport.steered = false;
    if (this.cards.size > 0) this.viewport.fit(this.#extent);
  }
}
