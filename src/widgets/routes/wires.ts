import type { Node } from '../../core/node.ts';
import { type Card, titleOf } from './card.ts';
import { curve, detour, type Point } from './layout.ts';
import type { Link } from './links.ts';

export interface Wire {
  readonly link: Link;
  /** In words, from end to end. */
  readonly label: string;
  readonly root: SVGElement;
  readonly glow: Animation;
}

const GLOW_MS = 700;

function drawn(tag: string, attributes: Record<string, string>, ...children: SVGElement[]): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The lines between cards, and the loose one that is being dragged. */
export class Wires {
  readonly root = drawn('svg', { class: 'wires', role: 'group', 'aria-label': 'Wires' });
  all: readonly Wire[] = [];
  readonly #cards: ReadonlyMap<Node, Card>;
  readonly #loose = drawn('path', { class: 'loose' });

  constructor(cards: ReadonlyMap<Node, Card>) {
    this.#cards = cards;
  }

  #end(node: Node, path: string): string {
    return `${titleOf(node)}: ${this.#cards.get(node)?.rowAt(path)?.socket.label ?? path}`;
  }

  show(links: readonly Link[]): void {
    const labels = links.map(
      ({ from, to, route }) => `${this.#end(from, route.output)} → ${this.#end(to, route.input)}`,
    );
    const isSame = ({ link, label }: Wire, index: number): boolean => link === links[index] && label === labels[index];
    if (links.length === this.all.length && this.all.every(isSame) && this.#loose.parentNode) return;
    this.all = links.map((link, index) => {
      const attributes = {
        class: 'wire',
        role: 'button',
        tabindex: index > 0 ? '-1' : '0',
        'aria-label': labels[index],
      };
      const paths = ['grip', 'line', 'glow'].map((name) => drawn('path', { class: name }));
      const glow = new Animation(new KeyframeEffect(paths[2], { opacity: [1, 1, 0] }, GLOW_MS));
      return { link, label: labels[index], root: drawn('g', attributes, ...paths), glow };
    });
    this.root.replaceChildren(...this.all.map(({ root }) => root), this.#loose);
  }

  /** After cards have moved. */
  draw(): void {
    let lane = 0;
    for (const { link, root } of this.all) {
      const [source, target] = [this.#cards.get(link.from), this.#cards.get(link.to)] as Card[];
      const [from, to] = [source.anchor(link.route.output, 'out'), target.anchor(link.route.input, 'in')];
      const floor = Math.max(...[source, target].map(({ box }) => box.y + box.height));
      const path = to.x > from.x - 20 ? curve(from, to) : detour(from, to, floor, lane++);
      for (const child of root.children) child.setAttribute('d', path);
    }
  }

  drawLoose(ends: readonly [Point, Point] | null): void {
    this.#loose.setAttribute('d', ends ? curve(...ends) : '');
  }

  select(chosen: Wire | undefined): void {
    for (const wire of this.all) wire.root.classList.toggle('selected', wire === chosen);
  }

  /** Lights those that start at some ports of a node. */
  pulse(node: Node, paths: ReadonlySet<string>): void {
    for (const { link, glow } of this.all) {
      if (link.from !== node || !paths.has(link.route.output)) continue;
      glow.currentTime = 0;
      glow.play();
    }
  }
}
