import { Quaternion } from 'three';
import type { Node } from '../core/node.ts';
import { type NodeOverride, OwnFields } from '../core/overrides.ts';
import type { World } from '../core/world.ts';
import { LOCAL, ROTATION, SCALE } from '../kernels/layout.ts';

/** A position and a rotation before the step, and the same after it. */
const STRIDE = 2 * SCALE;
const POSITION_BIT = 1;
const ROTATION_BIT = 2;

/** Draws what the last fixed step moved part of the way from where it was. The world's own transforms are left alone. */
export class Smoothing {
  readonly #world: World;
  #nodes: Node[] = [];
  #poses = new Float64Array(64 * STRIDE);
  /** Those whose poses are only drawn, and are not their nodes' own. */
  readonly #private = new Set<Node>();
  /** Those that are drawn out of place at present. */
  #shown: Node[] = [];
  readonly #local = new Array<number>(LOCAL).fill(0);

  constructor(world: World) {
    this.#world = world;
  }

  beginStep(): void {
    if (this.#nodes.length > 0) this.#nodes = [];
    if (this.#private.size > 0) this.#private.clear();
  }

  /** Each pose is a position and a rotation. Of two notes for a node, the later holds. */
  note(
    node: Node,
    from: ArrayLike<number>,
    fromAt: number,
    to: ArrayLike<number>,
    toAt: number,
    isPrivate = false,
  ): void {
    const at = this.#nodes.length * STRIDE;
    if (at === this.#poses.length) {
      const bigger = new Float64Array(at * 2);
      bigger.set(this.#poses);
      this.#poses = bigger;
    }
    this.#nodes.push(node);
    for (let i = 0; i < SCALE; i++) {
      this.#poses[at + i] = from[fromAt + i];
      this.#poses[at + SCALE + i] = to[toAt + i];
    }
    if (isPrivate) this.#private.add(node);
  }

  /** It has jumped, so there is nothing to draw it between. */
  skip(node: Node): void {
    const local = node.store.localOf(node);
    this.note(node, local, 0, local, 0);
  }

  get idle(): boolean {
    return this.#nodes.length + this.#shown.length === 0;
  }

  draw(alpha: number): void {
    const { tree, overrides } = this.#world.store;
    const own = overrides.byType.get(OwnFields) as Map<Node, NodeOverride> | undefined;
    const isFree = (node: Node): boolean => {
      const override = own?.get(node);
      return node.alive && !(override?.position ?? override?.rotation ?? override?.scale);
    };
    const [local, poses, nodes] = [this.#local, this.#poses, this.#nodes];
    if (this.#shown !== nodes)
      for (const node of this.#shown) if (isFree(node)) tree.overridePose(node.index, local, 0);
    this.#shown = nodes;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      if (!isFree(node)) continue;
      const [from, to] = [i * STRIDE, i * STRIDE + SCALE];
      let mask = POSITION_BIT | ROTATION_BIT;
      if (!this.#private.has(node)) {
        // What has been written since the step is drawn as it is.
        const locals = tree.locals.data;
        for (let k = 0; k < SCALE; k++)
          if (alpha === 1 || locals[node.index * LOCAL + k] !== poses[to + k])
            mask &= k < ROTATION ? ROTATION_BIT : POSITION_BIT;
      }
      for (let k = 0; k < ROTATION; k++) local[k] = poses[from + k] + (poses[to + k] - poses[from + k]) * alpha;
      const numbers = poses as unknown as number[];
      Quaternion.slerpFlat(local, ROTATION, numbers, from + ROTATION, numbers, to + ROTATION, alpha);
      tree.overridePose(node.index, local, mask);
    }
  }
}
