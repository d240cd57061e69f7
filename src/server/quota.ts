import { Asset } from '../core/asset.ts';
import { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { refuse } from '../net/commands.ts';
import { Ownable } from '../net/components.ts';
import { settingsOf } from '../net/ownership.ts';
import type { Participant } from '../net/participant.ts';

interface Holdings {
  nodes: number;
  bytes: number;
}

/** Of records, which never change: roughly their own bytes, and the assets that they refer to. */
const weights = new WeakMap<object, { bytes: number; assets: Asset[] }>();

function weigh(record: object): { bytes: number; assets: Asset[] } {
  const known = weights.get(record);
  if (known) return known;
  const weight = { bytes: 0, assets: [] as Asset[] };
  const add = (value: unknown): void => {
    if (value instanceof Asset) weight.assets.push(value);
    else if (typeof value === 'string') weight.bytes += value.length;
    else if (ArrayBuffer.isView(value)) weight.bytes += value.byteLength;
    else if (typeof value !== 'object' || value === null || value instanceof Node) weight.bytes += 1;
    else if (Array.isArray(value)) value.forEach(add);
    else for (const entry of Object.entries(value)) entry.forEach(add);
  };
  for (const value of Object.values(record)) add(value);
  weights.set(record, weight);
  return weight;
}

export function holdingsOf({ store }: World, { id }: Participant): Holdings {
  const nodes = new Set<Node>();
  const records = new Set<object>();
  // What they made counts though they give it away, or there would be no bound.
  const isTheirs = (node: Node): boolean => node.get(Ownable)?.owner === id || node.id.startsWith(`${id}.`);
  for (const node of store.components.get(Ownable)?.keys() ?? [])
    if (isTheirs(node) && !nodes.has(node)) node.traverse((one) => nodes.add(one));
  for (const node of nodes) {
    records.add(node.facts);
    for (const byNode of store.components.values()) if (byNode.has(node)) records.add(byNode.get(node) as object);
  }
  let bytes = 0;
  for (const record of records) {
    bytes += weigh(record).bytes;
    for (const { values } of weigh(record).assets) records.add(values);
  }
  return { nodes: nodes.size, bytes };
}

/** Someone who is past a quota, by gifts or trade, may still make what they have smaller. */
export function checkQuota(world: World, sender: Participant, before: Holdings): void {
  const [{ quota, quotaMegabytes }, { nodes, bytes }] = [settingsOf(world), holdingsOf(world, sender)];
  if (nodes > Math.max(quota, before.nodes))
    refuse(quota ? `you may own at most ${quota} nodes` : 'only hosts build here');
  if (bytes > Math.max(quotaMegabytes * 1e6, before.bytes))
    refuse(`what you own may take at most ${quotaMegabytes} MB`);
}
