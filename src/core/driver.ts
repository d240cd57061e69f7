import type { Node } from './node.ts';

/** Derives poses from the clock. It may leave them unwritten until something reads them. */
export interface Driver {
  /** Writes every pose that something is drawn by. */
  sync(): void;
  /** Writes the poses of a node and its ancestors. */
  wake(node: Node): void;
  /** The node's transform is about to be written or overridden. */
  editing(node: Node): void;
  /** The node is about to be destroyed. It may come back with another transform, so nothing of it is to be kept. */
  leaving(node: Node): void;
  /** Puts back in a copy of its local transform what the node has when nothing drives it. */
  undrive(node: Node, local: Float64Array): void;
  /** Its morph weights, if they are driven. Good until the next call. */
  weightsOf(node: Node): ArrayLike<number> | undefined;
}
