// A presenter's private overrides, as something to send, and to lay over another machine's world.
import { Player } from '../../cameras/components.ts';
import type { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { field, type Json } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { type NodeOverride, OwnFields } from '../../core/overrides.ts';
import { Billboard } from '../../particles/components.ts';
import { vocabularyOf } from '../../saving/world/vocabulary.ts';
import { Camera } from '../../scene/components.ts';
import { ownerOf } from '../../scene/placement.ts';
import { Presence } from '../components.ts';
import { holderOf } from '../ownership.ts';
import { type Finding, type Naming, readFields, writeFields } from '../values.ts';

export interface Override {
  readonly node: Node;
  readonly type: ComponentType;
  readonly values: object;
}

/** Inside `values`, a node goes by its id, and a material by its place in `materials`. */
export const SHOWN_FIELDS = {
  overrides: field.list(field.record({ node: field.node(), type: field.string(), values: field.json() })),
  materials: field.list(field.asset<Asset>('material')),
};

export interface Shown {
  readonly overrides: readonly { readonly node: Node | null; readonly type: string; readonly values: Json }[];
  readonly materials: readonly (Asset | null)[];
}

const isShared = (node: Node): boolean => node.world.isRemote(node) || !!holderOf(node);

/** Cameras glide, players are hidden and cloth is drawn by overrides that each machine makes for itself. */
function isPresented({ node, type, values }: Override): boolean {
  let hasBulk = false;
  type.schema.forEachAsset(values, ({ kind }) => {
    hasBulk ||= kind !== 'material';
  });
  return !hasBulk && isShared(node) && !node.has(Camera) && !node.has(Player) && !ownerOf(node, Presence);
}

/** A billboard faces each viewer's own eye. */
const turnsItself = ({ node, type }: Pick<Override, 'node' | 'type'>): boolean =>
  type === OwnFields && node.has(Billboard);

/** Those of this machine that are for others to see, if it leads. */
export function presentOverrides({ world }: CoreEngine): Override[] {
  const all = [...world.store.overrides.byType].flatMap(([type, byNode]) =>
    [...byNode].map(([node, values]): Override => {
      const { rotation: _, ...others } = values as NodeOverride;
      return { node, type, values: turnsItself({ node, type }) ? others : values };
    }),
  );
  return all.filter((override) => Object.keys(override.values).length > 0 && isPresented(override));
}

/** Puts these in the place of `presentOverrides`. */
export function layOverrides(engine: CoreEngine, wanted: readonly Override[]): void {
  const { overrides } = engine.world.store;
  const put = (node: Node, type: ComponentType, values?: object): void => {
    const rotation = turnsItself({ node, type }) && overrides.get(node, OwnFields)?.rotation;
    overrides.put(node, type, rotation ? { ...values, rotation } : values);
  };
  for (const { node, type } of presentOverrides(engine)) put(node, type);
  for (const { node, type, values } of wanted) if (node.alive) put(node, type, values);
}

export function writeShown(overrides: readonly Override[]): Shown {
  const materials: Asset[] = [];
  const naming: Naming = {
    node: (node) => (node.alive && isShared(node) ? node.id : null),
    asset: (asset) => String(materials.includes(asset) ? materials.indexOf(asset) : materials.push(asset) - 1),
  };
  const written = overrides.map(({ node, type: { schema }, values }) => ({
    node,
    type: schema.name,
    values: writeFields(schema.fields, values, Object.keys(values), naming) as Json,
  }));
  return { overrides: written, materials };
}

/** Leaves out those whose node is gone, or whose component this machine does not know. */
export function readShown(engine: CoreEngine, { overrides, materials }: Shown): Override[] {
  const { components } = vocabularyOf(engine);
  const finding: Finding = { node: (id) => engine.world.byId(id), asset: (id) => materials[Number(id)] ?? undefined };
  return overrides.flatMap(({ node, type: name, values }) => {
    const type: ComponentType | undefined = name === OwnFields.schema.name ? OwnFields : components.get(name);
    if (!node?.alive || !type) return [];
    const { schema } = type;
    return { node, type, values: schema.merge({}, readFields(schema.fields, values, finding, name) as never) };
  });
}
