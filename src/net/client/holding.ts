import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { Held } from '../components.ts';

/** A thing that is let go flies on here for this many milliseconds after the answer, until the server's poses are under way. */
const LINGER = 150;

/** Knows which shared nodes this machine moves: ahead of the server's word, and a little after. */
export class Holding {
  /** Those that it moves at present. */
  readonly predicted = new Set<Node>();
  /** What was last asked for each node, while that is unanswered. */
  readonly #asked = new Map<Node, { takes: boolean }>();
  readonly #lingering = new Map<Node, number>();
  readonly #world: World;
  readonly #you: () => string;
  readonly #ended: (node: Node) => void;

  /** `ended` is told of each that it no longer moves. */
  constructor(world: World, you: () => string, ended: (node: Node) => void) {
    this.#world = world;
    this.#you = you;
    this.#ended = ended;
  }

  holds(node: Node): boolean {
    return node.alive && (this.#asked.get(node)?.takes ?? node.get(Held)?.by === this.#you());
  }

  /** Also for what is below such a node. */
  predicts(node: Node): boolean {
    for (let at: Node | null = node; at && this.predicted.size > 0; at = at.parent)
      if (this.predicted.has(at)) return true;
    return false;
  }

  /** Returns what to call at the answer. */
  ask(node: Node, takes: boolean): () => void {
    const question = { takes };
    this.#asked.set(node, question);
    this.update();
    return () => {
      if (this.#asked.get(node) !== question) return;
      this.#asked.delete(node);
      if (!takes && this.predicted.has(node)) this.#lingering.set(node, performance.now() + LINGER);
      this.update();
    };
  }

  update(): void {
    const { store } = this.#world;
    const now = performance.now();
    const isMine = (node: Node): boolean =>
      this.holds(node) ||
      (node.alive && this.predicted.has(node) && (this.#asked.has(node) || (this.#lingering.get(node) ?? 0) > now));
    for (const node of this.predicted) {
      if (isMine(node)) continue;
      this.predicted.delete(node);
      this.#lingering.delete(node);
      if (node.alive) store.handOver(node);
      if (node.alive) this.#ended(node);
    }
    for (const node of [...this.#asked.keys(), ...(store.components.get(Held)?.keys() ?? [])]) {
      if (this.predicted.has(node) || !isMine(node)) continue;
      this.predicted.add(node);
      store.handOver(node);
    }
  }
}
