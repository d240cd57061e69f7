import { Box3, Matrix4, Triangle, type Vector3 } from 'three';
import type { FeelValues } from '../../scene/feel.ts';
import type { Tree } from './tree.ts';

const [corners, box] = [new Triangle(), new Box3()];

/** A mesh in the stylus's space. It glides to each new place, since a jump at each frame would be felt as a buzz. */
export class Solid {
  readonly id: number;
  feel: FeelValues;
  hollow = false;
  tree: Tree;
  /** While the stylus is within it, or has just pierced it, its surface is not felt. */
  open = false;
  /** It has just come, or jumped, and may have the stylus inside. */
  fresh = true;
  /** Holds it all through its glide. */
  readonly bounds = new Box3();
  readonly matrix = new Matrix4();
  readonly inverse = new Matrix4();
  /** No length grows by more than this through `inverse`. */
  shrink = 1;
  /** Whether the last `advance` moved it, and from where. */
  moved = false;
  readonly inverseBefore = new Matrix4();
  /** The tree that it had at the last step, if it has changed shape since. */
  treeBefore: Tree | null = null;
  readonly #from = new Matrix4();
  readonly #to = new Matrix4();
  #start = 0;
  #seconds = 1;
  #share = 1;

  constructor(id: number, tree: Tree, matrix: Matrix4, feel: FeelValues) {
    this.id = id;
    this.tree = tree;
    this.feel = feel;
    this.put(matrix);
  }

  /** Where its glide ends. */
  get destination(): Matrix4 {
    return this.#to;
  }

  get blocks(): boolean {
    const { stiffness, density, puncture } = this.feel;
    return !this.open && stiffness > 0 && (density === 0 || puncture !== null);
  }

  /** Moves it at once, pushing nothing. */
  put(matrix: Matrix4): void {
    this.#from.copy(matrix);
    this.#to.copy(matrix);
    this.#blend(1);
    this.measure();
    this.fresh = true;
  }

  /** `now` is the time of the last step. */
  glide(matrix: Matrix4, now: number, seconds: number): void {
    this.#blend(this.#shareAt(now));
    this.#from.copy(this.matrix);
    this.#to.copy(matrix);
    [this.#start, this.#seconds, this.#share] = [now, seconds, 0];
    this.measure();
  }

  measure(): void {
    this.bounds.makeEmpty();
    for (const { boxes } of [this.tree, this.treeBefore ?? this.tree]) {
      box.min.fromArray(boxes, 0);
      box.max.fromArray(boxes, 3);
      this.bounds.union(box.clone().applyMatrix4(this.#from)).union(box.applyMatrix4(this.#to));
    }
  }

  /** Only what is near the stylus is advanced, so it may have missed steps. */
  advance(before: number, now: number): void {
    this.moved = this.#share < 1;
    if (!this.moved) return;
    if (this.#share !== this.#shareAt(before)) this.#blend(this.#shareAt(before));
    this.inverseBefore.copy(this.inverse);
    this.#blend(this.#shareAt(now));
  }

  #shareAt(time: number): number {
    return this.#share === 1 ? 1 : Math.min((time - this.#start) / this.#seconds, 1);
  }

  #blend(share: number): void {
    const [from, to] = [this.#from.elements, this.#to.elements];
    for (let i = 0; i < 16; i++) this.matrix.elements[i] = from[i] + (to[i] - from[i]) * share;
    const m = this.inverse.copy(this.matrix).invert().elements;
    // The tree's boxes are widened along each axis, so the longest row is enough.
    let most = 0;
    for (let row = 0; row < 3; row++) most = Math.max(most, m[row] ** 2 + m[row + 4] ** 2 + m[row + 8] ** 2);
    this.shrink = Math.sqrt(most);
    this.#share = share;
  }

  /** Reused by the next call. */
  triangle(index: number, tree = this.tree): Triangle {
    tree.corner(index, 0, corners.a).applyMatrix4(this.matrix);
    tree.corner(index, 1, corners.b).applyMatrix4(this.matrix);
    tree.corner(index, 2, corners.c).applyMatrix4(this.matrix);
    return corners;
  }

  frontOf(triangle: Triangle, out: Vector3): Vector3 {
    return triangle.getNormal(out).multiplyScalar(Math.sign(this.matrix.determinant()));
  }
}
