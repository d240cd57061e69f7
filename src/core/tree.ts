import { Arena, type Column, Rows } from '../kernels/arena.ts';
import { FIRST_CHILD, LINKS, LOCAL, MATRIX, NEXT, PARENT, PREVIOUS } from '../kernels/layout.ts';

export const IDENTITY_LOCAL: readonly number[] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0];
const IDENTITY_MATRIX = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

const STALE = 1;
/** Freed while in the list of stale nodes. Remembered so that its next owner is not listed twice. */
const LISTED = 2;

interface DrawnPoses {
  overrides: Column<Float64Array>;
  masks: Column<Uint8Array>;
  worlds: Column<Float64Array>;
}

/** @internal The hierarchy and its transforms, as flat arrays by node index. Index 0 is the root, and "none". */
export class Tree {
  readonly arena = new Arena();
  readonly #rows = new Rows(this.arena);
  readonly links = this.#rows.column(Uint32Array, LINKS);
  readonly locals = this.#rows.column(Float64Array, LOCAL);
  readonly worlds = this.#rows.column(Float64Array, MATRIX);
  /** After `flush`, the nodes that it refreshed. */
  readonly moved = this.#rows.column(Uint32Array);
  readonly #stale = this.#rows.column(Uint8Array);
  readonly #staleList = this.#rows.column(Uint32Array);
  #staleCount = 0;
  /** Made on the first private pose, so that worlds with none pay nothing. */
  #drawn: DrawnPoses | null = null;
  readonly #free: number[] = [];
  /** One more than the highest index ever used. */
  end = 1;
  /** While it is set, it gathers the nodes whose private poses are written. */
  posed: Set<number> | null = null;

  constructor() {
    this.worlds.data.set(IDENTITY_MATRIX);
  }

  /** World transforms with private poses applied. */
  get drawnWorlds(): Column<Float64Array> {
    return this.#drawn?.worlds ?? this.worlds;
  }

  /** Gives up the room that growing left spare. */
  trim(): void {
    this.#rows.trim(this.end);
  }

  allocate(): number {
    const index = this.#free.pop() ?? this.end++;
    this.#rows.reserve(this.end);
    this.locals.data.set(IDENTITY_LOCAL, index * LOCAL);
    return index;
  }

  /** Frees a node that has no children. */
  release(index: number): void {
    this.detach(index);
    if (this.#stale.data[index] === STALE) this.#stale.data[index] = LISTED;
    if (this.#drawn) this.#drawn.masks.data[index] = 0;
    this.#free.push(index);
  }

  link(index: number, which: number): number {
    return this.links.data[index * LINKS + which];
  }

  /** Makes a detached node a child of `parent`, ahead of the sibling `before`, or last if that is 0. */
  attach(index: number, parent: number, before: number): void {
    const links = this.links.data;
    const first = links[parent * LINKS + FIRST_CHILD];
    const follower = before || first || index;
    const previous = first === 0 ? index : links[follower * LINKS + PREVIOUS];
    links[follower * LINKS + PREVIOUS] = index;
    links[index * LINKS + PARENT] = parent;
    links[index * LINKS + NEXT] = before;
    links[index * LINKS + PREVIOUS] = previous;
    if (before === first) links[parent * LINKS + FIRST_CHILD] = index;
    else links[previous * LINKS + NEXT] = index;
    this.touch(index);
  }

  detach(index: number): void {
    const links = this.links.data;
    const parent = links[index * LINKS + PARENT];
    const next = links[index * LINKS + NEXT];
    const previous = links[index * LINKS + PREVIOUS];
    const first = links[parent * LINKS + FIRST_CHILD];
    links[(next || first) * LINKS + PREVIOUS] = previous;
    if (first === index) links[parent * LINKS + FIRST_CHILD] = next;
    else links[previous * LINKS + NEXT] = next;
  }

  /** The node after `index` in a parents-first walk of the subtree at `top`, or 0 at its end. */
  following(index: number, top: number, enter = true): number {
    let next = enter ? this.link(index, FIRST_CHILD) : 0;
    for (let at = index; next === 0 && at !== top; at = this.link(at, PARENT)) next = this.link(at, NEXT);
    return next;
  }

  contains(ancestor: number, index: number): boolean {
    let at = index;
    while (at !== 0 && at !== ancestor) at = this.link(at, PARENT);
    return at === ancestor;
  }

  /** Notes that the world transforms of a node's subtree are out of date. */
  touch(index: number): void {
    const stale = this.#stale.data;
    if (stale[index] === 0) this.#staleList.data[this.#staleCount++] = index;
    stale[index] = STALE;
  }

  /** Brings one world transform up to date, at the cost of its depth. */
  refresh(index: number): void {
    if (this.#staleCount === 0) return;
    this.#compose(this.arena.kernels.stalePath(index, this.links.at, this.#stale.at, this.moved.at));
  }

  /** Brings every world transform up to date, and returns how many are listed in `moved`. */
  flush(): number {
    if (this.#staleCount === 0) return 0;
    const { collectStale } = this.arena.kernels;
    const count = collectStale(this.#staleList.at, this.#staleCount, this.links.at, this.#stale.at, this.moved.at);
    this.#staleCount = 0;
    this.#compose(count);
    return count;
  }

  /** Draws a node with the parts of `local` that `mask` selects: 1 position, 2 rotation, 4 scale. */
  overridePose(index: number, local: readonly number[], mask: number): void {
    if (mask === 0 && !this.#drawn?.masks.data[index]) return;
    if (!this.#drawn) {
      this.#drawn = {
        overrides: this.#rows.column(Float64Array, LOCAL),
        masks: this.#rows.column(Uint8Array),
        worlds: this.#rows.column(Float64Array, MATRIX),
      };
      this.#drawn.worlds.data.set(this.worlds.data);
    }
    this.#drawn.overrides.data.set(local, index * LOCAL);
    this.#drawn.masks.data[index] = mask;
    this.posed?.add(index);
    this.touch(index);
  }

  /** Copies a node's private pose to `out`, and returns its mask. */
  privatePose(index: number, out: Float64Array, at: number): number {
    const mask = this.#drawn?.masks.data[index] ?? 0;
    const poses = this.#drawn?.overrides.data;
    if (poses && mask !== 0) for (let i = 0; i < LOCAL; i++) out[at + i] = poses[index * LOCAL + i];
    return mask;
  }

  #compose(count: number): void {
    const { compose } = this.arena.kernels;
    const { moved, links, locals } = this;
    compose(moved.at, count, links.at, locals.at, this.worlds.at, 0, 0);
    const drawn = this.#drawn;
    if (drawn) compose(moved.at, count, links.at, locals.at, drawn.worlds.at, drawn.overrides.at, drawn.masks.at);
  }
}

/** The three rows at `index` as a column-major 4x4 matrix, written into `out`. */
export function readMatrix(rows: Float64Array, index: number, out: number[] = new Array(16).fill(0)): number[] {
  for (let column = 0; column < 4; column++) {
    for (let row = 0; row < 3; row++) out[column * 4 + row] = rows[index * MATRIX + row * 4 + column];
    out[column * 4 + 3] = column === 3 ? 1 : 0;
  }
  return out;
}
