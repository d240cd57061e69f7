import type { Asset } from '../core/asset.ts';
import type { CoreEngine } from '../core/engine.ts';
import { messageOf } from '../core/errors.ts';
import { applyNodes } from '../net/apply.ts';
import { applyEdits, createAsset } from '../net/assets.ts';
import type { NodeRecord } from '../net/patch.ts';
import type { Finding } from '../net/values.ts';
import { vocabularyOf } from '../saving/world/vocabulary.ts';
import type { Catalogue } from './catalogue.ts';
import { ASSET, type AssetRow, fromNodeKey, NODE, type NodeRow } from './rows.ts';

export interface Restored {
  /** By id: components that could not be applied, with their assets. They are stored again with their node. */
  readonly leftovers: Map<string, Pick<NodeRecord, 'add' | 'set'> & { uses: string[] }>;
  readonly placed: Map<string, number>;
  /** The stored assets that are in use, each with the values that its row has. */
  readonly assets: Map<Asset, object>;
  /** Those that rows refer to which were not applied. */
  readonly pinned: Set<string>;
}

/** Parents first, and siblings in the order in which they were placed. */
function inOrder(rows: ReadonlyMap<string, Required<Pick<NodeRow, 'record'>> & NodeRow>): NodeRecord[] {
  const depths = new Map<string, number>();
  const depthOf = (id: string): number => {
    const line: string[] = [];
    let at: string | null | undefined = id;
    for (; at && rows.has(at) && !depths.has(at); at = rows.get(at)?.record.parent)
      depths.set(line[line.push(at) - 1], 0);
    for (const [index, one] of line.reverse().entries()) depths.set(one, (depths.get(at ?? '') ?? 0) + index + 1);
    return depths.get(id) as number;
  };
  // A base node's place among its siblings counts only if it has a `parent`, so depth is enough to put parents first.
  const sorted = [...rows].sort(
    ([a, first], [b, second]) => depthOf(a) - depthOf(b) || (first.placed ?? 0) - (second.placed ?? 0),
  );
  return sorted.map(([, { record }]) => record);
}

/** Lays a room's stored changes over its base world. What no longer fits is a warning, and stays in the store. */
export function restore(
  engine: CoreEngine,
  catalogue: Catalogue,
  rows: ReadonlyMap<string, unknown>,
  baseNames: ReadonlyMap<string, string>,
): Restored {
  const { world } = engine;
  const vocabulary = vocabularyOf(engine);
  const restored: Restored = { leftovers: new Map(), placed: new Map(), assets: new Map(), pinned: new Set() };
  const warn = (what: string, why: string): void =>
    engine.reporter.warn('orphan-change', `A stored change to ${what} is kept but has no effect, as ${why}`, 'server');
  const made = new Map<string, Asset>();
  const finding: Finding = {
    node: (id) => world.byId(id),
    asset(id) {
      const row = rows.get(ASSET + id) as AssetRow | undefined;
      const known = made.get(id) ?? catalogue.find(id);
      if (known || !row) return known;
      const asset = createAsset(row.record, vocabulary, finding);
      catalogue.adopt(asset, id);
      restored.assets.set(asset, asset.values);
      return made.set(id, asset).get(id);
    },
  };

  const [gone, fitting]: [string[], Parameters<typeof inOrder>[0] & Map<string, NodeRow>] = [[], new Map()];
  for (const [key, value] of rows) {
    if (key.startsWith(ASSET)) {
      const { record, edited = [] } = value as AssetRow;
      const asset = catalogue.find(record.id);
      if (!asset) continue;
      const fields = edited.map((name) => [name, record.fields?.[name] ?? null]);
      try {
        if (edited.length > 0) applyEdits(asset, Object.fromEntries(fields), finding);
        restored.assets.set(asset, asset.values);
      } catch (error) {
        warn(`a ${asset.kind}`, messageOf(error));
      }
    } else if (key.startsWith(NODE)) {
      const [[id, name], row] = [fromNodeKey(key), value as NodeRow];
      const isThere = (baseNames.get(id) ?? null) === name;
      const fits = isThere && baseNames.get(row.record?.parent ?? '') === row.parentName;
      const what = `"${name || row.record?.facts?.name || id}"`;
      if (!fits && row.record) warn(what, `the scene no longer has ${isThere ? 'its parent' : 'that node'}.`);
      if (!fits) for (const asset of row.uses) restored.pinned.add(asset);
      else if (row.record) fitting.set(id, row);
      else gone.push(id);
    }
  }
  const fault = ({ id, add, set }: NodeRecord, name: string, error: unknown): void => {
    const kept = restored.leftovers.get(id) ?? { uses: fitting.get(id)?.uses ?? [] };
    if (add && name in add) kept.add = { ...kept.add, [name]: add[name] };
    else kept.set = { ...kept.set, [name]: set?.[name] ?? {} };
    restored.leftovers.set(id, kept);
    for (const asset of kept.uses) restored.pinned.add(asset);
    warn(`the component ${name}`, messageOf(error));
  };
  const missing = ({ id, facts }: NodeRecord): void => {
    for (const asset of fitting.get(id)?.uses ?? []) restored.pinned.add(asset);
    warn(`"${facts?.name || id}"`, 'the scene no longer has its parent.');
  };
  applyNodes({ gone, nodes: inOrder(fitting) }, { ...finding, world, types: vocabulary.components, fault, missing });
  for (const [id, { placed }] of fitting) if (placed !== undefined) restored.placed.set(id, placed);
  return restored;
}
