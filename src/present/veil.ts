import type { ComponentType } from '../core/component.ts';
import type { Node } from '../core/node.ts';

type Fields = Record<string, unknown>;

/** Lays private overrides beside those of others, and takes off only its own. */
export class Veil {
  readonly #laid = new Map<ComponentType, Map<Node, Fields>>();

  lay(node: Node, type: ComponentType, values: Fields): void {
    const byNode = this.#laid.get(type) ?? new Map<Node, Fields>();
    const { overrides } = node.store;
    this.#laid.set(type, byNode.set(node, { ...byNode.get(node), ...values }));
    overrides.put(node, type, Object.freeze({ ...overrides.get(node, type), ...values }));
  }

  lift(): void {
    for (const [type, byNode] of this.#laid)
      for (const [node, ours] of byNode) {
        if (!node.alive) continue;
        const { overrides } = node.store;
        const others = Object.entries(overrides.get(node, type) ?? {}).filter(([key, value]) => ours[key] !== value);
        overrides.put(node, type, others.length > 0 ? Object.freeze(Object.fromEntries(others)) : undefined);
      }
    // What is destroyed keeps its overrides, for an undo to bring back.
    for (const byNode of this.#laid.values()) for (const node of byNode.keys()) if (node.alive) byNode.delete(node);
  }
}
