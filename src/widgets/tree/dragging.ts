import type { Node } from '../../core/node.ts';
import type { Editor } from '../../edit/editor.ts';
import { reparent, siblingsOf } from '../../edit/nodes.ts';
import { isWithin } from '../../scene/placement.ts';
import { attempt } from '../actions.ts';
import { titleOfAll } from '../words.ts';
import type { Row } from './row.ts';

const START_PIXELS = 6;
/** Within so many pixels of the list's ends, it scrolls. */
const EDGE = 24;
/** The share of a row, at its top and its bottom, that stands for the gap there. */
const GAP = 0.27;

type Where = 'before' | 'into' | 'after';

/** Lets rows be dragged onto one another, or between two. A finger drags by the row's icon, since it scrolls by the rest. */
export function dragRows(list: HTMLElement, editor: Editor, rows: readonly Row[]): void {
  list.addEventListener('pointerdown', (press) => {
    const target = press.target as Element;
    const held = rows.find(({ root }) => root.contains(target))?.node;
    if (!held || press.button !== 0 || target.closest(press.pointerType === 'touch' ? '.name, small, input' : 'input'))
      return;
    const nodes = editor.selection.includes(held) ? editor.selection : [held];
    const ended = new AbortController();
    const { signal } = ended;
    let drop: { row: Row; onto: Node; where: Where } | undefined;
    const end = (): void => {
      ended.abort();
      drop?.row.root.removeAttribute('data-drop');
    };
    const move = ({ clientX, clientY }: PointerEvent): void => {
      if (
        !list.hasPointerCapture(press.pointerId) &&
        Math.hypot(clientX - press.clientX, clientY - press.clientY) < START_PIXELS
      )
        return;
      list.setPointerCapture(press.pointerId);
      const { top, bottom } = list.getBoundingClientRect();
      list.scrollBy(0, clientY < top + EDGE ? -EDGE : clientY > bottom - EDGE ? EDGE : 0);
      drop?.row.root.removeAttribute('data-drop');
      drop = undefined;
      for (const row of rows) {
        const { y, height } = row.root.getBoundingClientRect();
        const [share, onto] = [(clientY - y) / height, row.node];
        if (!(share >= 0 && share < 1) || !onto?.alive || nodes.some((node) => node.alive && isWithin(onto, node)))
          continue;
        const isOpen = row.root.ariaExpanded === 'true';
        drop = { row, onto, where: share < GAP ? 'before' : share > 1 - GAP && !isOpen ? 'after' : 'into' };
        row.root.dataset.drop = drop.where;
      }
    };
    const release = (): void => {
      end();
      if (!drop) return;
      const { onto, where } = drop;
      const others = siblingsOf(onto).filter((node) => !nodes.includes(node));
      const before = { before: onto, after: others[others.indexOf(onto) + 1], into: undefined }[where];
      const change = (): void => {
        reparent(nodes, where === 'into' ? onto : onto.parent, before);
        editor.select(nodes);
      };
      attempt(list, () => editor.edit(`Move ${titleOfAll(nodes)}`, change));
    };
    addEventListener('pointermove', move, { signal });
    addEventListener('pointerup', release, { signal });
    addEventListener('pointercancel', end, { signal });
    addEventListener('keydown', ({ key }) => key === 'Escape' && end(), { signal, capture: true });
  });
}
