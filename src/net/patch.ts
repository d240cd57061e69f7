// A change list. The same form is a room's base world, its updates, its stored rows and a client's transactions.
import { Tweens } from '../animation/tween.ts';
import type { ComponentType } from '../core/component.ts';
import { factSchema, type NodeFacts } from '../core/facts.ts';
import { Change, type Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { ModelInstance } from '../files/model.ts';
import { FIRST_CHILD, LOCAL, NEXT, PARENT, PREVIOUS, ROTATION, SCALE, SHEAR } from '../kernels/layout.ts';
import { Kept, PrefabInstance } from '../saving/components.ts';
import { restOf } from '../saving/rest.ts';
import type { Role } from './components.ts';
import { type Naming, type Plain, unusualKeys, writeFields } from './values.ts';

export interface NodeRecord {
  id: string;
  /** Makes the record whole: the node is created if need be, and what is left out has its default. */
  handle?: number;
  parent?: string | null;
  /** The sibling that it follows, or null to be first. Without this it goes last. */
  after?: string | null;
  position?: number[];
  rotation?: number[];
  /** With shear, six numbers. */
  scale?: number[];
  facts?: Partial<NodeFacts>;
  /** Whole components, by name, with the fields that are not their defaults. Null takes one away. */
  add?: Record<string, Plain | null>;
  /** Changed fields. */
  set?: Record<string, Plain>;
}

/** With a `kind` it defines an asset: by its fields, by a generator, or as an entry of a pack. Without, it edits one. */
export interface AssetRecord {
  id: string;
  kind?: string;
  fields?: Plain;
  generator?: string;
  args?: readonly unknown[];
  pack?: string;
}

export interface Patch {
  /** Each comes after those that it refers to. */
  assets?: AssetRecord[];
  gone?: string[];
  /** Parents come first. */
  nodes?: NodeRecord[];
  /** Assets that nothing uses any more. */
  dropped?: string[];
}

/** What has changed about one node. */
export interface Marks {
  bits: number;
  components?: Map<ComponentType, ReadonlySet<string>>;
  /** The only components to write, if not all are. */
  types?: readonly ComponentType[];
}

/** They tie a node to a file, which only the server has. */
export const UNSHARED: ReadonlySet<ComponentType> = new Set([ModelInstance, PrefabInstance, Kept]);
export const MOTION = Change.Position | Change.Rotation;
export const PLACED = Change.Created | Change.Parent;

const FACTS = { name: Change.Name, visible: Change.Visible, tags: Change.Tags, properties: Change.Properties };
export const SHARED_BITS = 2 * Change.Components - 1;
export const IDENTITY: readonly number[] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0];

/** @internal */
export function marksOn({ bits, components }: Changes, node: Node): Marks {
  const marks: Marks = { bits: bits[node.index] & SHARED_BITS };
  if (!(marks.bits & Change.Components)) return marks;
  marks.components = new Map();
  for (const [type, byNode] of components)
    if (byNode.has(node)) marks.components.set(type, byNode.get(node) as Set<string>);
  return marks;
}

export function marksOf(changes: Changes): Map<Node, Marks> {
  const marks = new Map<Node, Marks>();
  changes.forEachNode((node, bits) => bits & SHARED_BITS && marks.set(node, marksOn(changes, node)));
  return marks;
}

/** Which fields a record holds: those that all may see, every one, or only those that a role sees beyond the first. */
export type Sight = 'public' | 'all' | Role;

/** A tween tells the values of its field. */
function publicTweens(node: Node): object | undefined {
  const { items } = node.get(Tweens) ?? {};
  const types = [...node.store.components.keys()];
  const isPublic = ({ property }: { property: string }): boolean => {
    const [name, key] = property.split('.');
    return !types.some(({ schema }) => schema.name === name && schema.fields.get(key)?.roles);
  };
  return items && { items: items.filter(isPublic) };
}

function writeComponents(node: Node, marks: Marks, naming: Naming, sight: Sight, record: NodeRecord): void {
  const created = marks.bits & Change.Created;
  const secret = sight !== 'public' && sight !== 'all';
  for (const type of marks.types ?? (created ? node.store.components : marks.components)?.keys() ?? []) {
    const values = type === Tweens && sight === 'public' ? publicTweens(node) : node.get(type);
    if (UNSHARED.has(type) || (!values && (created || secret))) continue;
    const { name, fields } = type.schema;
    const changed = marks.components?.get(type);
    const whole = !values || !changed || changed.size === fields.size;
    const keys = (whole ? unusualKeys(fields, values ?? type.schema.defaults) : [...changed]).filter((key) => {
      const { roles } = fields.get(key) ?? {};
      return sight === 'all' || (secret ? roles?.includes(sight) : !roles);
    });
    const plain = values && writeFields(fields, values, keys, naming);
    if (whole && !secret) record.add = { ...record.add, [name]: plain ?? null };
    else if (plain && keys.length > 0) record.set = { ...record.set, [name]: plain };
  }
}

function isUnusual(local: Float64Array, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (local[at] !== IDENTITY[at]) return true;
  return false;
}

function numbersOf(local: Float64Array, from: number, to: number): number[] {
  const numbers = new Array<number>(to - from);
  for (let at = from; at < to; at++) numbers[at - from] = local[at];
  return numbers;
}

export function recordOf(node: Node, marks: Marks, naming: Naming, sight: Sight): NodeRecord {
  const { bits } = marks;
  const record: NodeRecord = { id: node.id };
  writeComponents(node, marks, naming, sight, record);
  if (sight !== 'public' && sight !== 'all') return record;
  const created = bits & Change.Created;
  const local = restOf(node);
  const part = (bit: number, from: number, to: number): number[] | undefined =>
    (created ? isUnusual(local, from, to) : bits & bit) ? numbersOf(local, from, to) : undefined;
  if (created) record.handle = 0;
  if (bits & PLACED) record.parent = node.parent?.id ?? null;
  record.position = part(Change.Position, 0, ROTATION);
  record.rotation = part(Change.Rotation, ROTATION, SCALE);
  record.scale = part(Change.Scale, SCALE, isUnusual(local, SHEAR, LOCAL) ? LOCAL : SHEAR);
  const facts = created
    ? unusualKeys(factSchema.fields, node.facts)
    : Object.entries(FACTS).flatMap(([key, bit]) => (bits & bit ? [key] : []));
  if (facts.length > 0) record.facts = writeFields(factSchema.fields, node.facts, facts, naming);
  return record;
}

/** Lists the nodes with parents first, and each run of newly placed siblings in order. It says which sibling each follows. */
export function inOrder(marks: ReadonlyMap<Node, Marks>): Map<Node, Node | null | undefined> {
  const listed = new Map<Node, Node | null | undefined>();
  const isPlaced = (node: Node | null): node is Node => node !== null && ((marks.get(node)?.bits ?? 0) & PLACED) !== 0;
  const before = (node: Node): Node | null => {
    const { tree } = node.store;
    return tree.link(tree.link(node.index, PARENT), FIRST_CHILD) === node.index
      ? null
      : node.store.relative(node, PREVIOUS);
  };
  const listRun = (one: Node): void => {
    let first = one;
    for (let at = before(first); isPlaced(at); at = before(at)) first = at;
    const run: Node[] = [];
    let next: Node | null = first;
    for (; isPlaced(next); next = next.store.relative(next, NEXT)) run.push(next);
    for (const node of run) listed.set(node, next ? before(node) : undefined);
  };
  for (const node of marks.keys()) {
    const line: Node[] = [];
    for (let at: Node | null = node; isPlaced(at) && !listed.has(at); at = at.parent) line.push(at);
    for (const top of line.reverse()) listRun(top);
    if (!listed.has(node)) listed.set(node, undefined);
  }
  return listed;
}

/** The records of some changed nodes, in the order in which they are to be applied. */
export function recordsOf(marks: ReadonlyMap<Node, Marks>, naming: Naming, sight: Sight): NodeRecord[] {
  const records: NodeRecord[] = [];
  for (const [node, after] of inOrder(marks)) {
    const record = recordOf(node, marks.get(node) as Marks, naming, sight);
    const follows = after && naming.node(after);
    if (record.parent !== undefined && (follows || after === null)) record.after = follows;
    if (Object.values(record).filter((value) => value !== undefined).length > 1) records.push(record);
  }
  return records;
}
