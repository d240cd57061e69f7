import type { Legend } from '../../core/debugging.ts';
import { element } from '../../widgets/dom.ts';
import type { Tab } from '../../widgets/tabs.ts';

export interface Pane extends Tab {
  /** Some ten times a second, while it shows. */
  refresh?(): void;
  dispose?(): void;
}

export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** A region that the keyboard can scroll. */
export function scroller(label: string, className: string, ...children: Node[]): HTMLElement {
  return element(
    'div',
    { class: `scroll ${className}`, role: 'group', tabindex: '0', 'aria-label': label },
    ...children,
  );
}

export function legendOf(legend: Legend): HTMLElement {
  const items = legend.map(([meaning, color]) => {
    const swatch = element('i');
    swatch.style.backgroundColor = color;
    return element('li', {}, swatch, meaning);
  });
  return element('ul', { class: 'legend' }, ...items);
}

/** Has `parent` hold that many children, keeping those that it has. */
export function resize(parent: Element, length: number, make: () => Element): void {
  while (parent.children.length > length) parent.lastElementChild?.remove();
  while (parent.children.length < length) parent.append(make());
}
