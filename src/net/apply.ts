import type { ComponentType } from '../core/component.ts';
import { CycloramaError } from '../core/errors.ts';
import { factSchema } from '../core/facts.ts';
import { Change } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { FIRST_CHILD, NEXT, POSITION, ROTATION, SCALE } from '../kernels/layout.ts';
import { restOf } from '../saving/rest.ts';
import { IDENTITY, type NodeRecord, type Patch, UNSHARED } from './patch.ts';
import { type Finding, type Plain, readFields } from './values.ts';

/** How a patch meets one world. */
export interface Target extends Finding {
  readonly world: World;
  readonly types: ReadonlyMap<string, ComponentType>;
  /** A component could not be applied. Unless it throws, the rest goes on. */
  fault(record: NodeRecord, name: string, error: unknown): void;
  /** A record's node, or its parent, is not there. */
  missing(record: NodeRecord): void;
  /** Is told of each node before its record is applied. Returns whether it has seen to the position and rotation itself. */
  meet?(node: Node, record: NodeRecord): boolean;
}

/** Writes part of a local transform, unless it is so already. */
export function writeLocal(node: Node, bits: number, from: number, values: ArrayLike<number>): void {
  const local = restOf(node);
  let same = true;
  for (let at = 0; at < values.length && same; at++) same = Object.is(values[at], local[from + at]);
  if (same) return;
  const row = node.store.editLocal(node, bits);
  node.store.tree.locals.data.set(values, row + from);
}

function place(node: Node, parent: Node | null, { after }: NodeRecord): void {
  const { store } = node;
  const sibling = after ? node.world.byId(after) : undefined;
  const first = store.nodes[store.tree.link(parent?.index ?? 0, FIRST_CHILD)];
  const before = (after === null ? first : sibling?.parent === parent && store.relative(sibling, NEXT)) || undefined;
  if (node.parent === parent && (before === node || before === (store.relative(node, NEXT) ?? undefined))) return;
  node.setParent(parent, { before });
}

/** Returns the node, once it is where the record puts it. */
function locate(record: NodeRecord, { world }: Target): Node | undefined {
  const known = world.byId(record.id);
  if (record.parent === undefined) return known;
  const parent = record.parent === null ? null : world.byId(record.parent);
  if (parent === undefined || (!known && record.handle === undefined)) return undefined;
  const node = known ?? world.spawn({ id: record.id, parent });
  place(node, parent, record);
  return node;
}

function applyOwn(node: Node, record: NodeRecord, target: Target): void {
  const whole = record.handle !== undefined;
  const { position = whole && [0, 0, 0], rotation = whole && [0, 0, 0, 1], scale = whole && [1, 1, 1], facts } = record;
  if (!target.meet?.(node, record)) {
    if (position) writeLocal(node, Change.Position, POSITION, position);
    if (rotation) writeLocal(node, Change.Rotation, ROTATION, rotation);
  }
  if (scale) writeLocal(node, Change.Scale, SCALE, [...scale, ...IDENTITY.slice(SCALE + scale.length)]);
  if (facts || whole)
    node.store.setFacts(node, factSchema.merge(whole ? factSchema.defaults : node.facts, facts ?? {}));
}

function applyComponents(node: Node, record: NodeRecord, target: Target): void {
  const { store } = node;
  const write = (name: string, plain: Plain | null, whole: boolean): void => {
    try {
      const type = target.types.get(name);
      if (!type || UNSHARED.has(type)) {
        const remedy = 'Add it at `Components`, in a plugin that every machine installs.';
        throw new CycloramaError('unknown-component', `the component "${name}" is not known here`, { remedy });
      }
      const { schema } = type;
      const base = (!whole && node.get(type)) || schema.defaults;
      const values = plain && schema.merge(base, readFields(schema.fields, plain, target, name) as never);
      store.setComponent(node, type, values ?? undefined);
    } catch (error) {
      target.fault(record, name, error);
    }
  };
  if (record.handle !== undefined)
    for (const [type, byNode] of store.components)
      if (byNode.has(node) && !UNSHARED.has(type) && !record.add?.[type.schema.name])
        store.setComponent(node, type, undefined);
  for (const [name, plain] of Object.entries(record.add ?? {})) write(name, plain, true);
  for (const [name, plain] of Object.entries(record.set ?? {})) write(name, plain, false);
}

/** Applies a patch's nodes. Its assets must be known to `target` already. */
export function applyNodes({ gone = [], nodes: records = [] }: Patch, target: Target): void {
  const { world } = target;
  // What moves leaves first, so that it neither goes with its old parent nor ends up below itself.
  for (const { id, parent } of records) {
    const node = parent === undefined ? undefined : world.byId(id);
    if (node?.parent && node.parent.id !== parent) node.setParent(null);
  }
  for (const id of gone) world.byId(id)?.destroy();
  const nodes = records.map((record) => {
    const node = locate(record, target);
    if (node) applyOwn(node, record, target);
    else target.missing(record);
    return node;
  });
  // Components may refer to any of them.
  for (const [index, node] of nodes.entries()) if (node) applyComponents(node, records[index], target);
}
