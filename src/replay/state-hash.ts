import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { ComponentType } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import { namingByContent } from '../display/cluster/state-hash.ts';
import { SharedModel } from '../files/model.ts';
import { SCALE } from '../kernels/layout.ts';
import { Presence } from '../net/components.ts';
import { writeFields } from '../net/values.ts';
import { toBytes } from '../net/wire.ts';
import { restOf } from '../saving/rest.ts';
import { onGrid } from './frames.ts';
import { AS_REPLAYED, isRecordedItself, nameNode, recordedId, recordedTypes } from './scope.ts';

/**
 * Of all that a recording holds of a world: each node's id, place in the tree, facts, transform and components, with their
 * assets. Poses count to 2^-16. Fields that only some roles see count only with `secrets`. It reads the whole world.
 */
export function stateHash(engine: CoreEngine, { secrets = false }: { secrets?: boolean } = {}): string {
  const { tree, nodes, components } = engine.world.store;
  const naming = namingByContent(nameNode);
  const types = recordedTypes(engine)
    .filter((type) => type !== SharedModel && components.get(type)?.size)
    .sort((a, b) => (a.schema.name < b.schema.name ? -1 : 1));
  const written = (node: Node, type: ComponentType): unknown[] => {
    const [values, { name, fields }] = [node.get(type), type.schema];
    if (!values) return [];
    const keys = [...fields].flatMap(([key, { roles }]) => (roles && !secrets ? [] : key));
    return [name, writeFields(fields, type === Presence ? { ...values, ...AS_REPLAYED } : values, keys, naming)];
  };
  const hash = sha256.create();
  for (let at = tree.following(0, 0), counts = true; at !== 0; at = tree.following(at, 0, counts)) {
    const node = nodes[at] as Node;
    counts = isRecordedItself(node);
    if (!counts) continue;
    const local = Array.from(restOf(node), (value, index) => (index < SCALE ? onGrid(value) : value + 0));
    const place = [recordedId(node.id), node.parent && recordedId(node.parent.id)];
    const facts = [node.name, node.visible, node.tags, node.properties];
    hash.update(toBytes([place, facts, local, types.flatMap((type) => written(node, type))]));
  }
  return bytesToHex(hash.digest().subarray(0, 16));
}
