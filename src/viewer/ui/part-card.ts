import { type Hit, Mesh, type Node } from '../../index.ts';
import { lands } from '../../scene/land.ts';
import { button, definitions, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import type { Mark } from '../inside/marks.ts';
import { count, lengths } from './format.ts';

const MOST_PARENTS = 3;
const MARKS: [Mark, string][] = [
  ['isolate', 'Isolate'],
  ['xray', 'X-ray'],
  ['outline', 'Outline'],
];
const PLACE = new Intl.NumberFormat('en', { maximumFractionDigits: 3, useGrouping: false, signDisplay: 'negative' });

function namesOver(node: Node): string[] {
  const names: string[] = [];
  for (let at: Node | null = node; at; at = at.parent) if (at.name) names.push(at.name);
  return names;
}

/** Names the selected part, and gives its chief figures. */
export class PartCard {
  readonly root = element('section', { class: 'part surface', 'aria-label': 'Selected part', hidden: '' });
  readonly #close: HTMLElement;
  readonly #marks: [Mark, HTMLElement][];
  #shown: Hit | null = null;

  constructor(deselect: () => void, toggle: (mark: Mark) => void) {
    this.#marks = MARKS.map(([mark, label]) => [mark, button({ class: 'text' }, () => toggle(mark), label)]);
    this.root.setAttribute('aria-live', 'polite');
    this.#close = button({ 'aria-label': 'Deselect' }, deselect, icon('close'));
  }

  /** It touches the page only on a change. */
  show(hit: Hit | null, has: (mark: Mark) => boolean): void {
    for (const [mark, made] of hit ? this.#marks : [])
      if (made.ariaPressed !== String(has(mark))) made.ariaPressed = String(has(mark));
    if (hit === this.#shown) return;
    this.#shown = hit;
    this.root.hidden = !hit;
    if (!hit) return;
    const { node, point } = hit;
    const [nearest, ...parents] = namesOver(node);
    const name = node.name || (nearest ? `Part of ${nearest}` : `Part ${node.id}`);
    const { geometry, material } = node.drawn(Mesh) ?? {};
    const bounds = geometry?.bounds;
    const matrix = node.drawnMatrix;
    const stretch = (axis: number): number => Math.hypot(...matrix.slice(4 * axis, 4 * axis + 3));
    const rows = [
      ['In', parents.slice(0, MOST_PARENTS).reverse().join(' / ')],
      ['Material', material?.values.name ?? ''],
      ['Triangles', count((geometry ?? lands.get(node.store)?.of(node))?.triangleCount ?? 0)],
      // Along the part's own axes, as its box is drawn.
      ['Size', bounds ? lengths(...bounds.max.map((high, axis) => (high - bounds.min[axis]) * stretch(axis))) : ''],
      ['Point', point.map((value) => PLACE.format(value)).join(', ')],
    ] as const;
    this.root.replaceChildren(
      element('div', { class: 'head' }, element('h2', {}, name), this.#close),
      definitions(rows.filter(([, value]) => value)),
      element('div', { class: 'marks' }, ...this.#marks.map(([, made]) => made)),
    );
  }
}
