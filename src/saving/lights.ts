import type { ComponentValues } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { Light } from '../scene/components.ts';

/** A node's light as a format with only points, spots and suns can hold it. What that changes is warned of. */
export function punctualLight(
  node: Node,
  warn: (code: string, message: string) => void,
): ComponentValues<typeof Light> | undefined {
  const light = node.get(Light);
  const name = JSON.stringify(node.name || node.id);
  if (light?.scope) warn('light-changed', `Light ${name} loses its scope, and lights everything.`);
  if (light?.type !== 'area') return light;
  warn('light-changed', `Area light ${name} is written as a wide spot light.`);
  return { ...light, type: 'spot', innerAngle: 0, outerAngle: Math.PI / 2 };
}
