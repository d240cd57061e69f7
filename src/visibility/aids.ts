import type { Node } from '../core/node.ts';

/** Meshes that are drawn and never found, such as a hand's ray. */
export const intangibles = new WeakSet<Node>();

/** @internal Meshes that the user works the world with. */
export const handles = new WeakSet<Node>();

/** Whether a mesh only helps the user. It is never cut, nor hidden by what is isolated. */
export function isAid(node: Node): boolean {
  return intangibles.has(node) || handles.has(node);
}
