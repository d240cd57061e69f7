import { type ComponentType, defineComponent } from './component.ts';
import { field } from './fields.ts';
import { Change } from './journal.ts';
import type { Quat, Vec3 } from './math.ts';
import type { Node } from './node.ts';
import type { Store } from './store.ts';

/** The parts of a node itself that can be overridden privately. */
export interface NodeOverride {
  visible?: boolean;
  position?: Vec3;
  rotation?: Quat;
  scale?: Vec3;
}

/** @internal Lets a node's own overrides be validated and kept as a component's are. */
export const OwnFields: ComponentType<Required<NodeOverride>, NodeOverride> = defineComponent('Node', {
  visible: field.boolean(),
  position: field.vec3(),
  rotation: field.quat(),
  scale: field.vec3(),
});

/** @internal Values that one participant lays over the shared ones. They are drawn, and never saved or sent. */
export class Overrides {
  readonly byType = new Map<ComponentType, Map<Node, object>>();
  /** Is asked before each change, and may turn it down. */
  permits: ((node: Node, type: ComponentType) => boolean) | null = null;
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  get<Values extends object>(node: Node, type: ComponentType<Values>): Partial<Values> | undefined {
    return this.byType.get(type)?.get(node);
  }

  /** Replaces a node's override of one type; undefined removes it. */
  put(node: Node, type: ComponentType, values: object | undefined): void {
    const { drawnAssets, journal, tree } = this.#store;
    const before = this.get(node, type);
    if (before === values || this.permits?.(node, type) === false) return;
    const byNode = this.byType.get(type) ?? new Map<Node, object>();
    this.byType.set(type, byNode);
    if (values) byNode.set(node, values);
    else byNode.delete(node);
    if (byNode.size === 0) this.byType.delete(type);
    if (values) type.schema.forEachAsset(values, drawnAssets.retain);
    if (before) type.schema.forEachAsset(before, drawnAssets.release);

    if (type !== OwnFields) {
      journal.component(node, type, Object.keys({ ...before, ...values }), true);
      return;
    }
    const { visible, position, rotation, scale } = (values ?? {}) as NodeOverride;
    const local = [...(position ?? [0, 0, 0]), ...(rotation ?? [0, 0, 0, 1]), ...(scale ?? [1, 1, 1]), 0, 0, 0];
    if (position ?? rotation ?? scale) this.#store.driver?.editing(node);
    tree.overridePose(node.index, local, (position ? 1 : 0) | (rotation ? 2 : 0) | (scale ? 4 : 0));
    if (visible !== (before as NodeOverride | undefined)?.visible) journal.node(node.index, Change.Visible, true);
  }
}
