// Where cards and wires go. Signals run from left to right.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export const CARD_WIDTH = 200;
const GAP = { x: 76, y: 26 };

/** Each vertex's column: one past the furthest that feeds it. An edge that closes a cycle does not count. */
function columnsOf(group: readonly number[], feeders: readonly number[][]): Map<number, number> {
  const columns = new Map<number, number>();
  const visit = (vertex: number): number => {
    if (!columns.has(vertex)) {
      columns.set(vertex, -1);
      columns.set(vertex, Math.max(-1, ...feeders[vertex].map(visit)) + 1);
    }
    return columns.get(vertex) as number;
  };
  // From the last, so that a cycle is cut just before its first member.
  for (const vertex of group.toReversed()) visit(vertex);
  return columns;
}

/** Places one connected group about its own corner. Each card goes level with what feeds it, or as near as there is room. */
function placeGroup(group: readonly number[], feeders: readonly number[][], boxes: readonly Box[]): void {
  const columns = columnsOf(group, feeders);
  for (let column = 0; column <= Math.max(...columns.values()); column++) {
    const level = (vertex: number): number => {
      const earlier = feeders[vertex].filter((other) => (columns.get(other) as number) < column);
      return earlier.length > 0 ? Math.min(...earlier.map((other) => boxes[other].y)) : 0;
    };
    let free = 0;
    for (const vertex of group.filter((one) => columns.get(one) === column).sort((a, b) => level(a) - level(b))) {
      Object.assign(boxes[vertex], { x: column * (CARD_WIDTH + GAP.x), y: Math.max(free, level(vertex)) });
      free = boxes[vertex].y + boxes[vertex].height + GAP.y;
    }
  }
}

export function around(boxes: readonly Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

/** Connected cards go in columns, and their groups in rows that suit a view `aspect` times as wide as it is high. */
export function arrange(
  heights: readonly number[],
  edges: readonly (readonly [number, number])[],
  aspect: number,
): Box[] {
  const boxes = heights.map((height) => ({ x: 0, y: 0, width: CARD_WIDTH, height }));
  const feeders = heights.map((_, vertex) => edges.flatMap(([from, to]) => (to === vertex && from !== to ? from : [])));
  const waiting = new Set(heights.keys());
  const groups: Box[][] = [];
  for (const first of waiting) {
    const reached = new Set([first]);
    for (const vertex of reached) {
      waiting.delete(vertex);
      for (const ends of edges) if (ends.includes(vertex)) reached.add(ends[0]).add(ends[1]);
    }
    const group = [...reached].sort((a, b) => a - b);
    placeGroup(group, feeders, boxes);
    groups.push(group.map((vertex) => boxes[vertex]));
  }
  const area = groups.map(around).reduce((sum, { width, height }) => sum + (width + GAP.x) * (height + GAP.y), 0);
  const widest = 1.3 * Math.sqrt(area * aspect);
  let [x, y, bottom] = [0, 0, 0];
  for (const group of groups) {
    const { width, height } = around(group);
    if (x > 0 && x + width > widest) [x, y] = [0, bottom + 2 * GAP.y];
    for (const box of group) Object.assign(box, { x: box.x + x, y: box.y + y });
    [x, bottom] = [x + width + GAP.x, Math.max(bottom, y + height)];
  }
  return boxes;
}

export function curve(from: Point, to: Point): string {
  const pull = Math.max(Math.abs(to.x - from.x) / 2, 30);
  return `M${from.x} ${from.y}C${from.x + pull} ${from.y} ${to.x - pull} ${to.y} ${to.x} ${to.y}`;
}

/** For a wire that goes back: round beneath `floor`, in one of a few lanes, so that it does not vanish behind its cards. */
export function detour(from: Point, to: Point, floor: number, lane: number): string {
  const out = 12 + 4 * (lane % 4);
  const [right, left, low, r] = [from.x + out, to.x - out, floor + out - 4, 8];
  return [
    `M${from.x} ${from.y}H${right - r}q${r} 0 ${r} ${r}V${low - r}q0 ${r} ${-r} ${r}`,
    `H${left + r}q${-r} 0 ${-r} ${-r}V${to.y + r}q0 ${-r} ${r} ${-r}H${to.x}`,
  ].join('');
}
