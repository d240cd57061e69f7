// A tree over a mesh's triangles that is built a little at a time, between the loop's steps.
import type { Vector3 } from 'three';

/** Work that can be put down and taken up again. */
export type Job<Result> = Generator<void, Result, void>;

const LEAF = 6;
/** Items between two chances to stop. */
const SLICE = 1024;
const BITS = 10;

/** A segment, widened by `reach`. A visit may shorten or narrow it. */
export interface Probe {
  readonly from: Vector3;
  readonly motion: Vector3;
  reach: number;
  /** The share of `motion` that still matters. */
  limit: number;
  visit(triangle: number): void;
}

export interface Triangles {
  readonly positions: Float32Array;
  readonly indices: Uint32Array | Uint16Array | undefined;
}

interface Shape {
  /** The triangles, in the order of the leaves. */
  readonly order: Uint32Array;
  /** For a leaf, its first triangle and their count. For a branch, the first of its two children and 0. */
  readonly links: Uint32Array;
  readonly size: number;
}

function* sliced(count: number, work: (from: number, to: number) => void): Job<void> {
  for (let from = 0; from < count; from += SLICE) {
    work(from, Math.min(from + SLICE, count));
    yield;
  }
}

/** Puts two zeros between each two of ten bits. */
function spread(value: number): number {
  let bits = (value | (value << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}

/** Each triangle's place on a Morton curve. */
function* curveCodes({ positions, indices }: Triangles, count: number): Job<Uint32Array> {
  const [low, high] = [new Float64Array(3).fill(Infinity), new Float64Array(3).fill(-Infinity)];
  yield* sliced(positions.length, (from, to) => {
    for (let i = from; i < to; i++) {
      low[i % 3] = Math.min(low[i % 3], positions[i]);
      high[i % 3] = Math.max(high[i % 3], positions[i]);
    }
  });
  const scale = (2 ** BITS - 1) / (Math.max(...high.map((value, axis) => value - low[axis])) || 1);
  const codes = new Uint32Array(count);
  yield* sliced(count, (from, to) => {
    for (let i = from; i < to; i++) {
      for (let axis = 0; axis < 3; axis++) {
        let sum = 0;
        for (let at = i * 3; at < i * 3 + 3; at++) sum += positions[(indices ? indices[at] : at) * 3 + axis];
        codes[i] |= spread(((sum / 3 - low[axis]) * scale) & (2 ** BITS - 1)) << axis;
      }
    }
  });
  return codes;
}

/** A radix sort. Returns the codes in order, and where each came from. */
function* sorted(unsorted: Uint32Array): Job<[Uint32Array, Uint32Array]> {
  const { length } = unsorted;
  let [codes, order, nextCodes, nextOrder]: Uint32Array[] = [unsorted, ...[0, 0, 0].map(() => new Uint32Array(length))];
  for (let shift = 0; shift < 3 * BITS; shift += BITS) {
    const starts = new Uint32Array(2 ** BITS + 1);
    const [source, places, toCodes, toPlaces] = [codes, order, nextCodes, nextOrder];
    yield* sliced(length, (from, to) => {
      for (let i = from; i < to; i++) starts[((source[i] >> shift) & (2 ** BITS - 1)) + 1]++;
    });
    for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
    yield* sliced(length, (from, to) => {
      for (let i = from; i < to; i++) {
        const at = starts[(source[i] >> shift) & (2 ** BITS - 1)]++;
        toCodes[at] = source[i];
        toPlaces[at] = shift === 0 ? i : places[i];
      }
    });
    [codes, order, nextCodes, nextOrder] = [nextCodes, nextOrder, codes, order];
  }
  return [codes, order];
}

/** Where the highest bit that differs in a run of codes first turns on. */
function splitOf(codes: Uint32Array, first: number, count: number): number {
  const differing = codes[first] ^ codes[first + count - 1];
  if (differing === 0) return first + (count >> 1);
  const bit = 1 << (31 - Math.clz32(differing));
  let [low, high] = [first, first + count - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (codes[middle] & bit) high = middle;
    else low = middle;
  }
  return high;
}

function* shapeOf(triangles: Triangles): Job<Shape> {
  const count = Math.floor((triangles.indices?.length ?? triangles.positions.length / 3) / 3);
  const [codes, order] = yield* sorted(yield* curveCodes(triangles, count));
  const links = new Uint32Array(4 * count + 2);
  links[1] = count;
  let size = count > 0 ? 1 : 0;
  // Depth first, so that what is near in space is near in memory.
  for (let stack = [0], done = 0; size > 0 && stack.length > 0; done++) {
    const node = stack.pop() as number;
    const [first, length] = [links[node * 2], links[node * 2 + 1]];
    if (done % SLICE === 0) yield;
    if (length <= LEAF) continue;
    const split = splitOf(codes, first, length);
    links[node * 2] = size;
    links[node * 2 + 1] = 0;
    links[size * 2] = first;
    links[size * 2 + 1] = split - first;
    links[size * 2 + 2] = split;
    links[size * 2 + 3] = first + length - split;
    stack.push(size + 1, size);
    size += 2;
  }
  return { order, links, size };
}

function enclose({ positions, indices }: Triangles, { order, links }: Shape, boxes: Float32Array, node: number): void {
  const [first, count] = [links[node * 2], links[node * 2 + 1]];
  for (let axis = 0; axis < 3; axis++) {
    let low = count ? Infinity : Math.min(boxes[first * 6 + axis], boxes[first * 6 + axis + 6]);
    let high = count ? -Infinity : Math.max(boxes[first * 6 + axis + 3], boxes[first * 6 + axis + 9]);
    for (let i = first; i < first + count; i++) {
      for (let at = order[i] * 3, end = at + 3; at < end; at++) {
        const value = positions[(indices ? indices[at] : at) * 3 + axis];
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    boxes[node * 6 + axis] = low;
    boxes[node * 6 + axis + 3] = high;
  }
}

/** A path has a level for each bit of a code, and one for each halving of equal codes. */
const [pending, entries] = [new Uint32Array(128), new Float64Array(128)];
const ray = new Float64Array(7);

/** Where the ray enters a box, or infinity. */
function entry(boxes: Float32Array, node: number): number {
  let [near, far] = [0, Infinity];
  for (let axis = 0; axis < 3; axis++) {
    const a = (boxes[node * 6 + axis] - ray[6] - ray[axis]) * ray[axis + 3];
    const b = (boxes[node * 6 + axis + 3] + ray[6] - ray[axis]) * ray[axis + 3];
    near = Math.max(near, Math.min(a, b));
    far = Math.min(far, Math.max(a, b));
  }
  return near <= far ? near : Infinity;
}

export class Tree implements Triangles {
  readonly positions: Float32Array;
  readonly indices: Triangles['indices'];
  /** The first six numbers hold the whole. */
  readonly boxes: Float32Array;
  /** The most that a vertex has moved along an axis since the tree that this one was refitted from, or null. */
  shift: number | null = null;
  readonly #shape: Shape;

  private constructor({ positions, indices }: Triangles, shape: Shape) {
    this.positions = positions;
    this.indices = indices;
    this.#shape = shape;
    this.boxes = new Float32Array(Math.max(shape.size, 1) * 6);
  }

  /** If only vertices have moved since `before`, its shape is kept and just the boxes are worked out. */
  static *build(triangles: Triangles, before: Tree | null = null): Job<Tree> {
    const { positions, indices } = triangles;
    const kept = before?.indices === indices && before?.positions.length === positions.length ? before : null;
    const shape = kept ? kept.#shape : yield* shapeOf(triangles);
    const tree = new Tree(triangles, shape);
    yield* sliced(shape.size * 4, (from, to) => {
      for (let i = from / 4; i < to / 4; i++) enclose(triangles, shape, tree.boxes, shape.size - 1 - i);
    });
    if (!kept) return tree;
    let shift = 0;
    yield* sliced(positions.length, (from, to) => {
      for (let i = from; i < to; i++) shift = Math.max(shift, Math.abs(positions[i] - kept.positions[i]));
    });
    tree.shift = shift;
    return tree;
  }

  corner(triangle: number, corner: number, out: Vector3): Vector3 {
    const at = triangle * 3 + corner;
    return out.fromArray(this.positions, (this.indices ? this.indices[at] : at) * 3);
  }

  /** Visits at least the triangles that the probe touches, the nearer ones first. */
  search(probe: Probe): void {
    const { boxes } = this;
    const { links, order, size } = this.#shape;
    for (let axis = 0; axis < 3; axis++) {
      ray[axis] = probe.from.getComponent(axis);
      ray[axis + 3] = 1 / (probe.motion.getComponent(axis) || 1e-200);
    }
    ray[6] = probe.reach;
    pending[0] = 0;
    entries[0] = entry(boxes, 0);
    for (let top = size > 0 ? 0 : -1; top >= 0; ) {
      const node = pending[top];
      if (!(entries[top--] <= probe.limit)) continue;
      const [first, count] = [links[node * 2], links[node * 2 + 1]];
      for (let i = first; i < first + count; i++) probe.visit(order[i]);
      ray[6] = probe.reach;
      if (count > 0) continue;
      const [left, right] = [entry(boxes, first), entry(boxes, first + 1)];
      pending[++top] = left < right ? first + 1 : first;
      entries[top] = Math.max(left, right);
      pending[++top] = left < right ? first : first + 1;
      entries[top] = Math.min(left, right);
    }
  }
}
