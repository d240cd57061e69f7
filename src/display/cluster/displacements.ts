import type { Node } from '../../core/node.ts';
import type { Store } from '../../core/store.ts';
import { LOCAL, ROTATION, SCALE } from '../../kernels/layout.ts';
import { restOf } from '../../saving/rest.ts';
import type { DrawnPatch } from './protocol.ts';

/** As `Tree.overridePose` has them. */
const [POSITION_BIT, ROTATION_BIT] = [1, 2];

const scratch = new Float64Array(LOCAL);

/**
 * Finds the poses that are drawn but are no node's own: what physics draws between two steps, private poses, and what a
 * ragdoll or a script has laid over a clip's pose for one frame.
 */
export class Displacements {
  readonly #store: Store;
  #overClips = new Set<Node>();

  constructor(store: Store) {
    this.#store = store;
  }

  has(node: Node): boolean {
    return this.#overClips.has(node) || this.#store.tree.privatePose(node.index, scratch, 0) !== 0;
  }

  /** Those that have changed since the last call. `written` are the nodes whose transforms have. */
  take(written: readonly Node[]): DrawnPatch {
    const { tree, nodes } = this.#store;
    const changed = new Set([...this.#overClips].filter(({ alive }) => alive));
    this.#overClips = new Set(written.filter((node) => this.#isOverClip(node)));
    for (const node of this.#overClips) changed.add(node);
    for (const index of tree.posed ?? []) if (nodes[index]) changed.add(nodes[index]);
    tree.posed = new Set();
    return this.of([...changed]);
  }

  #isOverClip(node: Node): boolean {
    const [rest, locals] = [restOf(node), this.#store.tree.locals.data];
    for (let k = 0; k < SCALE; k++) if (!Object.is(rest[k], locals[node.index * LOCAL + k])) return true;
    return false;
  }

  of(nodes: readonly Node[]): DrawnPatch {
    if (nodes.length === 0) return {};
    const { tree } = this.#store;
    const [displaced, displacements] = [new Uint32Array(2 * nodes.length), new Float64Array(LOCAL * nodes.length)];
    for (let i = 0; i < nodes.length; i++) {
      const [node, at] = [nodes[i], i * LOCAL];
      let mask = tree.privatePose(node.index, displacements, at);
      if (this.#overClips.has(node)) {
        const local = this.#store.localOf(node);
        if (!(mask & POSITION_BIT)) displacements.set(local.subarray(0, ROTATION), at);
        if (!(mask & ROTATION_BIT)) displacements.set(local.subarray(ROTATION, SCALE), at + ROTATION);
        mask |= POSITION_BIT | ROTATION_BIT;
      }
      displaced[2 * i] = node.index;
      displaced[2 * i + 1] = mask;
    }
    return { displaced, displacements };
  }
}
