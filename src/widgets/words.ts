import { CycloramaError, messageOf } from '../core/errors.ts';
import type { Node } from '../core/node.ts';
import { Mesh } from '../scene/components.ts';
import { Label } from '../ui/text/components.ts';

/** `castShadow` and `ParticleEffect` as `Cast shadow` and `Particle effect`. */
export function plainName(name: string): string {
  const words = name
    .replace(/(?<=[a-z])([A-Z])(?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/(?<=[a-z])-/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function titleOf(node: Node): string {
  if (node.facts.name || !node.alive) return node.facts.name || 'Unnamed';
  return node.get(Label)?.text.slice(0, 80) || (node.has(Mesh) ? 'Unnamed mesh' : 'Unnamed');
}

/** For a step's label: `“door”`, or `3 things`. */
export function titleOfAll(nodes: readonly Node[]): string {
  return nodes.length === 1 ? `“${titleOf(nodes[0])}”` : `${nodes.length.toLocaleString('en')} things`;
}

/** For someone who can see which field it is about. */
export function problemOf(error: unknown): string {
  if (!(error instanceof CycloramaError)) return messageOf(error);
  const problem = [error.file, error.problem].filter(Boolean).join(': ');
  return `${problem.charAt(0).toUpperCase()}${problem.slice(1)}. ${error.remedy}`;
}

/** Writes only a change, so that a steady panel costs no layout and keeps the user's selection of text. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}
