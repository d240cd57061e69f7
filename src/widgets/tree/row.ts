import type { Node } from '../../core/node.ts';
import { element } from '../dom.ts';
import { type IconName, icon } from '../icons.ts';
import { hasChildren, iconOf } from '../node-icon.ts';
import { setText, titleOf } from '../words.ts';

const INDENT = 14;
const DEEPEST_INDENT = 9;

export interface RowState {
  depth: number;
  /** Undefined among the results of a search. */
  open: boolean | undefined;
  selected: boolean;
}

/** One line of the tree. It is given another node as the list scrolls. */
export class Row {
  readonly root: HTMLElement;
  readonly name = element('span', { class: 'name' });
  node: Node | undefined;
  readonly #kind = element('span', { class: 'kind' });
  readonly #place = element('small');
  readonly #eye = element('span', { class: 'eye', title: 'Hide or show' });
  #shown = '';

  constructor(id: string) {
    const twisty = element('span', { class: 'twisty' }, icon('right'));
    this.root = element('div', { role: 'treeitem', id }, twisty, this.#kind, this.name, this.#place, this.#eye);
  }

  show(node: Node, { depth, open, selected }: RowState): void {
    this.node = node;
    const kind: IconName = iconOf(node);
    const expanded = open === undefined || !hasChildren(node) ? null : String(open);
    const place = open === undefined && node.parent ? titleOf(node.parent) : '';
    const { visible, shown } = node;
    const state = [titleOf(node), kind, expanded, place, depth, selected, visible, shown].join('\n');
    if (state === this.#shown) return;
    this.#shown = state;
    setText(this.name, titleOf(node));
    setText(this.#place, place);
    this.name.title = titleOf(node);
    this.#kind.replaceChildren(icon(kind));
    this.#eye.replaceChildren(icon(visible ? 'views' : 'hidden'));
    this.root.style.paddingLeft = `${Math.min(depth, DEEPEST_INDENT) * INDENT}px`;
    this.root.classList.toggle('off', !visible);
    this.root.classList.toggle('dim', !shown || !node.name);
    Object.assign(this.root, {
      ariaLevel: String(depth + 1),
      ariaExpanded: expanded,
      ariaSelected: String(selected),
      ariaDescription: visible ? null : 'hidden',
    });
  }
}
