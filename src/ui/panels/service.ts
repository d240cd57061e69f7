import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { defineService, type Point } from '../../core/plugin.ts';

export interface Panels {
  /** Where panels with `show: 'auto'` are. A display that has no page sets it to `world`. */
  auto: 'page' | 'world';
  /**
   * Where a ray has to point to work a widget in the world, or null if it cannot be seen there. `part` is an item of a list
   * or a tree, a key of a text field's keyboard, or a share of a slider's track. For a panel it is `bar` or `close`.
   */
  pointOf(node: Node, part?: string | number): Vec3 | null;
}

/** `engine.get(Panels)`, once the plugin `ui()` is installed. */
export const Panels: Point<Panels> = defineService('panels');
