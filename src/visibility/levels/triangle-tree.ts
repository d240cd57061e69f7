const LEAF_SIZE = 4;

/** Boxes around halves of halves of a mesh's triangles, for finding the cheapest one near a point. */
export class TriangleTree {
  /** Each triangle's place in the indices. A node holds a run of these, and each child half of that run. */
  readonly #order: Uint32Array;
  /** Lower and upper corners. The children of node n are 2n and 2n + 1. */
  readonly #boxes: Float32Array;
  #point: Float64Array = new Float64Array(3);
  #cost: (at: number) => number = () => 0;
  #least = 0;
  #enough = 0;
  /** The triangle that the last search settled on. The next one tries it first. */
  found = 0;

  constructor(positions: Float32Array, indices: Uint32Array) {
    const count = indices.length / 3;
    const centres = new Float32Array(indices.length);
    this.#order = new Uint32Array(count);
    for (let at = 0; at < indices.length; at += 3) {
      this.#order[at / 3] = at;
      for (let i = 0; i < 9; i++) centres[at + (i % 3)] += positions[indices[at + Math.floor(i / 3)] * 3 + (i % 3)];
    }
    this.#boxes = new Float32Array(12 * 2 ** Math.ceil(Math.log2(Math.max(1, count / LEAF_SIZE))));
    const build = (node: number, start: number, end: number): void => {
      const boxes = this.#boxes;
      const box = node * 6;
      if (end - start <= LEAF_SIZE) {
        boxes.fill(Infinity, box, box + 3).fill(-Infinity, box + 3, box + 6);
        for (let i = start * 3; i < end * 3; i++) {
          const vertex = indices[this.#order[Math.floor(i / 3)] + (i % 3)] * 3;
          for (let axis = 0; axis < 3; axis++) {
            boxes[box + axis] = Math.min(boxes[box + axis], positions[vertex + axis]);
            boxes[box + axis + 3] = Math.max(boxes[box + axis + 3], positions[vertex + axis]);
          }
        }
        return;
      }
      const middle = (start + end) >>> 1;
      halve(this.#order, centres, start, end);
      build(node * 2, start, middle);
      build(node * 2 + 1, middle, end);
      for (let i = 0; i < 3; i++) boxes[box + i] = Math.min(boxes[box * 2 + i], boxes[box * 2 + 6 + i]);
      for (let i = 3; i < 6; i++) boxes[box + i] = Math.max(boxes[box * 2 + i], boxes[box * 2 + 6 + i]);
    };
    build(1, 0, count);
  }

  /** The least cost of any triangle, or the first that is `enough`. No cost may be below the squared distance. */
  search(point: Float64Array, cost: (at: number) => number, enough: number): number {
    this.#least = cost(this.found);
    if (this.#least <= enough) return this.#least;
    this.#point = point;
    this.#cost = cost;
    this.#enough = enough;
    this.#visit(1, 0, this.#order.length);
    return this.#least;
  }

  #visit(node: number, start: number, end: number): void {
    if (end - start <= LEAF_SIZE) {
      for (let i = start; i < end; i++) {
        const cost = this.#cost(this.#order[i]);
        if (!(cost < this.#least)) continue;
        this.#least = cost;
        this.found = this.#order[i];
      }
      return;
    }
    const middle = (start + end) >>> 1;
    const left = this.#squaredDistance(node * 2);
    const right = this.#squaredDistance(node * 2 + 1);
    for (let turn = 0; turn < 2 && this.#least > this.#enough; turn++) {
      if (left <= right === (turn === 0)) {
        if (left < this.#least) this.#visit(node * 2, start, middle);
      } else if (right < this.#least) this.#visit(node * 2 + 1, middle, end);
    }
  }

  #squaredDistance(node: number): number {
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const below = this.#boxes[node * 6 + axis] - this.#point[axis];
      const gap = below > 0 ? below : this.#point[axis] - this.#boxes[node * 6 + axis + 3];
      if (gap > 0) sum += gap * gap;
    }
    return sum;
  }
}

/** Reorders a run so that its first half lies before its second, along the axis where it is longest. */
function halve(order: Uint32Array, centres: Float32Array, start: number, end: number): void {
  let axis = 0;
  let longest = 0;
  const stride = Math.ceil((end - start) / 31);
  for (let candidate = 0; candidate < 3; candidate++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = start; i < end; i += stride) {
      low = Math.min(low, centres[order[i] + candidate]);
      high = Math.max(high, centres[order[i] + candidate]);
    }
    if (high - low > longest) axis = candidate;
    longest = Math.max(longest, high - low);
  }
  const middle = (start + end) >>> 1;
  for (let first = start, last = end - 1; first < last; ) {
    const pivot = centres[order[middle] + axis];
    let i = first;
    let j = last;
    while (i <= j) {
      while (centres[order[i] + axis] < pivot) i++;
      while (centres[order[j] + axis] > pivot) j--;
      if (i > j) break;
      const held = order[i];
      order[i++] = order[j];
      order[j--] = held;
    }
    if (j < middle) first = i;
    if (middle < i) last = j;
  }
}
