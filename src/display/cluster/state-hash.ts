import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import type { Node } from '../../core/node.ts';
import { Components } from '../../core/plugin.ts';
import { fieldsOf } from '../../net/assets.ts';
import { UNSHARED } from '../../net/patch.ts';
import { type Naming, writeFields } from '../../net/values.ts';
import { toBytes } from '../../net/wire.ts';

/** Poses are compared to 10 µm, since each machine works clips out with its own sines. */
const PRECISION = 1e5;

const arrays = new WeakMap<object, Uint8Array>();

/** Vertices and pixels are hashed once. */
function shortened(value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return value;
  if (!arrays.has(value)) arrays.set(value, sha256(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)));
  return arrays.get(value);
}

/** Names each asset by a hash of the values that it first finds it with. */
export function namingByContent(node: Naming['node']): Naming {
  const assets = new Map<Asset, string>();
  const naming: Naming = {
    node,
    asset(asset) {
      if (!assets.has(asset)) {
        const fields = Object.entries(fieldsOf(asset, naming, [...asset.schema.fields.keys()]));
        assets.set(asset, bytesToHex(sha256(toBytes(fields.map(([, value]) => shortened(value))))));
      }
      return assets.get(asset) as string;
    },
  };
  return naming;
}

/** The names of the components that an engine can be sent. */
export function knownComponents(engine: CoreEngine): string[] {
  const types = engine.extensions(Components).filter((type) => !UNSHARED.has(type));
  return [...new Set(types.map(({ schema }) => schema.name))].sort();
}

/**
 * Of the time, and of each node as it is drawn: its place in the tree, its world transform, and those components, with
 * their assets. It reads the whole world, so it is for checks.
 */
export function stateHash(engine: CoreEngine, components: readonly string[] = knownComponents(engine)): string {
  const { store } = engine.world;
  const naming = namingByContent((node) => (node.alive ? node.id : null));
  const used = [...store.components.keys(), ...store.overrides.byType.keys()];
  const types = components.flatMap((name) => used.find(({ schema }) => schema.name === name) ?? []);
  const drawn = (node: Node, type: ComponentType): unknown[] => {
    const [values, { name, fields }] = [node.drawn(type), type.schema];
    return values ? [name, Object.values(writeFields(fields, values, fields.keys(), naming))] : [];
  };
  const hash = sha256.create().update(toBytes(engine.clock.time));
  for (const node of store.subtree(0)) {
    const pose = Float64Array.from(node.drawnMatrix, (value) => Math.round(value * PRECISION) + 0);
    const own = [node.id, node.parent?.id ?? null, node.name, node.drawnVisible, node.tags, node.properties, pose];
    hash.update(toBytes([own, types.flatMap((type) => drawn(node, type))]));
  }
  return bytesToHex(hash.digest().subarray(0, 8));
}
