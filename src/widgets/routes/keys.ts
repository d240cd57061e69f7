// The graph by keyboard. Cards are one stop of the tab key and wires the next, and arrows move within each.
import type { Board } from './board.ts';
import type { Link } from './links.ts';

export interface KeyActions {
  remove(links: readonly Link[]): void;
  /** Returns whether there was anything to let go of. */
  cancel(): boolean;
}

const ARROWS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOMS: Readonly<Record<string, number>> = { '+': 1.25, '=': 1.25, '-': 0.8 };
const STRIDE = 20;

function arrow(board: Board, { target, shiftKey }: KeyboardEvent, [right, down]: readonly [number, number]): void {
  const [{ card }, wires] = [board.find(target), board.wires.all.map(({ root }) => root)];
  if (wires.includes(target as SVGElement)) {
    wires.at((wires.indexOf(target as SVGElement) + right + down) % wires.length)?.focus({ preventScroll: true });
  } else if (!card) board.viewport.pan(-2 * STRIDE * right, -2 * STRIDE * down);
  else if (shiftKey) {
    board.moveCard(card, { x: card.box.x + STRIDE * right, y: card.box.y + STRIDE * down });
    board.viewport.reveal(card.head.getBoundingClientRect());
  } else {
    const { ordered } = board;
    const { stops } = ordered[ordered.indexOf(card) + right] ?? card;
    const line = card.stops.indexOf(target as HTMLElement) + down;
    stops[Math.max(0, Math.min(line, stops.length - 1))].focus({ preventScroll: true });
  }
}

/** The wire that has the focus, or those at the port that has it. */
function linksAt(board: Board, target: EventTarget | null): Link[] {
  const socket = board.find(target).row?.socket;
  const isAt = (node: unknown, path: string): boolean => node === socket?.node && path === socket?.path;
  return board.wires.all.flatMap(({ root, link }) =>
    root === target || isAt(link.from, link.route.output) || isAt(link.to, link.route.input) ? link : [],
  );
}

export function watchKeys(board: Board, actions: KeyActions): void {
  const { root } = board.viewport;
  root.addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) arrow(board, event, ARROWS[key]);
    else if (key in ZOOMS) board.viewport.zoom(ZOOMS[key]);
    else if (key === '0') board.tidy();
    else if (key === 'Delete' || key === 'Backspace') actions.remove(linksAt(board, target));
    else if (key === 'Enter' || key === ' ') return event.stopPropagation();
    else if (key !== 'Escape' || !actions.cancel()) return;
    // Delete must not go on to delete the selected node.
    event.stopPropagation();
    event.preventDefault();
  });
  root.addEventListener('focusin', ({ target }) => {
    const stop = target as HTMLElement;
    const family = stop.closest('.sheet > *');
    if (!family) return;
    for (const other of family.querySelectorAll('[tabindex="0"]')) other.setAttribute('tabindex', '-1');
    stop.tabIndex = 0;
    if (stop.matches(':focus-visible')) board.viewport.reveal(stop.getBoundingClientRect());
  });
}
