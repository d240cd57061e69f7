import type { Node } from '../core/node.ts';

/** Why something is left out of the simulation. It becomes a warning that names the node. */
export class Unfit extends Error {
  /** `physics-limit` means that it may fit later. */
  readonly code: 'bad-physics' | 'physics-limit';

  constructor(problem: string, code: Unfit['code'] = 'bad-physics') {
    super(problem);
    this.code = code;
  }
}

export function label(node: Node): string {
  return `"${(node.facts.name || node.id).slice(0, 80)}"`;
}

export type Warn = (code: string, message: string) => void;

export function repaired(warn: Warn, node: Node, problem: string): void {
  warn('physics-repaired', `Node ${label(node)}: ${problem}.`);
}
