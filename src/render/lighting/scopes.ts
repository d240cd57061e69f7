// Numbers the subtrees that lights are limited to, parents first. A light then reaches a run of numbers, however many scopes there are.
import { Change, type Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';

type Run = readonly [first: number, last: number];

const EVERYWHERE: Run = [0, 2 ** 22];

export class Scopes {
  #runs = new Map<Node, Run>();

  runOf(scope: Node | null): Run {
    return (scope && this.#runs.get(scope)) ?? EVERYWHERE;
  }

  /** That of the innermost scope that a node is in, or 0. */
  numberOf(node: Node): number {
    for (let at = this.#runs.size > 0 ? node : null; at; at = at.parent) {
      const run = this.#runs.get(at);
      if (run) return run[0];
    }
    return 0;
  }

  /** Calls `renumber` for each slot whose number may have changed, or once with none for all. */
  update(scopes: ReadonlySet<Node>, changes: Changes, renumber: (slot?: number) => void): void {
    const before = this.#runs;
    if (scopes.size + before.size === 0) return;
    const isSame = scopes.size === before.size && [...scopes].every((scope) => before.has(scope));
    if (isSame && !(changes.anyBits & Change.Parent)) return;
    this.#runs = numbered(scopes);
    if (!isSame || [...this.#runs].some(([scope, run]) => String(run) !== String(before.get(scope)))) renumber();
    else changes.forEachNode((node, bits) => bits & Change.Parent && node.traverse(({ index }) => renumber(index)));
  }
}

function numbered(scopes: ReadonlySet<Node>): Map<Node, Run> {
  const within = new Map<Node | null, Node[]>();
  for (const scope of scopes) {
    let outer = scope.parent;
    while (outer && !scopes.has(outer)) outer = outer.parent;
    if (!within.get(outer)?.push(scope)) within.set(outer, [scope]);
  }
  const runs = new Map<Node, Run>();
  let count = 0;
  const visit = (scope: Node): void => {
    const first = ++count;
    within.get(scope)?.forEach(visit);
    runs.set(scope, [first, count]);
  };
  within.get(null)?.forEach(visit);
  return runs;
}
