// Mouse, pen and fingers: drags and pinches. A press that does not move is left to be a click.
import type { Board } from './board.ts';
import type { Card } from './card.ts';
import type { Point } from './layout.ts';
import type { Socket } from './sockets.ts';

/** What dragging a wire calls for. */
export interface WireDrag {
  pickUp(socket: Socket, side: 'in' | 'out'): void;
  /** `at` is on the sheet. */
  carry(at: Point): void;
  drop(card: Card | undefined, socket: Socket | undefined): void;
}

interface Drag {
  start?(): void;
  move(at: Point, before: Point): void;
  end?(at: Point | null): void;
  tap?(): void;
}

/** Pixels that a click may stray. */
const SLOP = 5;

const pointOf = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });
const gap = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

function dragFor(event: PointerEvent, board: Board, wire: WireDrag): Drag {
  const { viewport } = board;
  const { card, row } = event.button === 0 ? board.find(event.target) : {};
  if (row) {
    const isAtInput = (event.target as Element).matches('.in') || !row.socket.gives;
    return {
      start: () => wire.pickUp(row.socket, isAtInput ? 'in' : 'out'),
      move(at) {
        // Past an edge, the sheet comes to meet the wire.
        const { left, top, right, bottom } = viewport.root.getBoundingClientRect();
        const beyond = (low: number, high: number): number => (Math.max(low, 0) + Math.min(high, 0)) / 3;
        const [x, y] = [beyond(left - at.x, right - at.x), beyond(top - at.y, bottom - at.y)];
        if (x || y) viewport.pan(x, y);
        wire.carry(viewport.toSheet(at));
      },
      end(at) {
        const under = at ? (viewport.root.getRootNode() as Document).elementsFromPoint(at.x, at.y) : [];
        const found = under.map((one) => board.find(one)).find((one) => one.card);
        wire.drop(found?.card, found?.row?.socket);
      },
    };
  }
  if (!card) {
    // A pan keeps a wire in hand, so that a far port can be fetched.
    const tap = event.target === viewport.root ? () => wire.drop(undefined, undefined) : undefined;
    return { move: (at, before) => viewport.pan(at.x - before.x, at.y - before.y), tap };
  }
  return {
    move({ x, y }, before) {
      const { scale } = viewport;
      board.moveCard(card, { x: card.box.x + (x - before.x) / scale, y: card.box.y + (y - before.y) / scale });
    },
  };
}

export function watchPointers(board: Board, wire: WireDrag): void {
  const { viewport } = board;
  const { root } = viewport;
  const down = new Map<number, Point>();
  let drag: Drag | undefined;
  let moving = false;
  const finish = (at: Point | null): void => {
    if (moving) drag?.end?.(at);
    else if (at) drag?.tap?.();
    [drag, moving] = [undefined, false];
  };

  root.addEventListener('pointerdown', (event) => {
    if (event.isPrimary) down.clear();
    down.set(event.pointerId, pointOf(event));
    finish(null);
    if (down.size === 1) drag = dragFor(event, board, wire);
  });
  root.addEventListener('pointermove', (event) => {
    const [at, before] = [pointOf(event), down.get(event.pointerId)];
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (!before || event.buttons === 0 || (!moving && !other && gap(at, before) < SLOP)) return;
    down.set(event.pointerId, at);
    root.setPointerCapture(event.pointerId);
    if (other) {
      viewport.zoom(gap(at, other) / gap(before, other) || 1, other);
      return;
    }
    if (!moving) drag?.start?.();
    moving = true;
    drag?.move(at, before);
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    root.addEventListener(type, (event) => {
      if (down.delete(event.pointerId)) finish(type === 'pointerup' ? pointOf(event) : null);
    });
  }
  const wheel = (event: WheelEvent): void => {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
    const step = Math.max(-0.2, Math.min(0.2, -event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)));
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) viewport.pan(-event.deltaX, 0);
    else viewport.zoom(Math.exp(step), pointOf(event));
  };
  root.addEventListener('wheel', wheel, { passive: false });
}
