import type { ComponentValues } from '../core/component.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Look } from './components.ts';

/** Overrides one field of a node's look. The function returned undoes that, unless a script has since set the field. */
export function overrideLook(
  node: Node,
  key: keyof ComponentValues<typeof Look>,
  value: Vec3 | number | boolean,
): () => void {
  const current = () => node.store.overrides.get(node, Look) ?? {};
  const before = current()[key];
  node.override(Look, { [key]: value });
  const ours = current()[key];
  return () => {
    if (!node.alive) return;
    const { [key]: now, ...others } = current();
    if (now !== ours) return;
    const kept = before === undefined ? others : { ...others, [key]: before };
    node.clearOverride(Look);
    if (Object.keys(kept).length > 0) node.override(Look, kept);
  };
}
