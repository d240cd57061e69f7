import { LOCAL, POSITION, ROTATION, SCALE } from '../kernels/layout.ts';
import type { AssetRegistry } from './asset-registry.ts';
import type { Component, ComponentType } from './component.ts';
import { CycloramaError } from './errors.ts';
import { EventQueue } from './events.ts';
import { factSchema, type NodeFacts, type Properties } from './facts.ts';
import { checkNumbers, invalid } from './fields.ts';
import type { OutsideState, Transaction } from './history.ts';
import type { Cursor, CursorOptions } from './journal.ts';
import { decompose, type Mat4, type Quat, type Vec3 } from './math.ts';
import { checkComponents, Node } from './node.ts';
import { unknownKey } from './schema.ts';
import { Store } from './store.ts';

export interface SpawnOptions {
  name?: string;
  parent?: Node | null;
  position?: Vec3;
  rotation?: Quat;
  /** One number scales evenly. */
  scale?: Vec3 | number;
  /** A whole affine transform. `position`, `rotation` and `scale` replace their part of it. */
  matrix?: Mat4;
  visible?: boolean;
  tags?: readonly string[];
  properties?: Properties;
  /** A permanent id, where the node already has one elsewhere. */
  id?: string;
}

const SPAWN_KEYS = ['name', 'parent', 'position', 'rotation', 'scale', 'matrix', 'visible', 'tags', 'properties', 'id'];

/** The nodes of one world, with their components, assets, events and journal. */
export class World {
  /** Starts the id of each node made here. Each creator in a shared world needs its own. */
  readonly idPrefix: string;
  /** @internal */
  readonly store: Store = new Store(() => `${this.idPrefix}:asset${++this.#assetSerial}`);
  readonly assets: AssetRegistry = this.store.assets;
  readonly events: EventQueue = new EventQueue(() => this.store.journal.origin);
  #created = 0;
  /** Kept apart from `#created`, so that later ids do not depend on how many parts a model has. */
  #lastId = 0;
  #assetSerial = 0;
  /** @internal Destroyed handles that new nodes with their ids take over, so that a restore keeps code's references. */
  revivable: ReadonlyMap<string, Node> | undefined;
  /** @internal Gives the ids of new nodes, in place of the count. */
  newId: (() => string) | null = null;

  constructor({ idPrefix = 'w' }: { idPrefix?: string } = {}) {
    this.idPrefix = idPrefix;
  }

  /** The number of nodes. */
  get size(): number {
    return this.store.size;
  }

  get roots(): Node[] {
    return this.store.childrenOf(0);
  }

  spawn(options: SpawnOptions = {}, ...components: Component[]): Node {
    for (const key in options) if (!SPAWN_KEYS.includes(key)) throw unknownKey('spawn options', key, SPAWN_KEYS);
    const { name, visible, tags, properties, parent = null, position, rotation, matrix, id } = options;
    const scale = typeof options.scale === 'number' ? [options.scale, options.scale, options.scale] : options.scale;
    if (position !== undefined) checkNumbers(position, 3, 'position');
    if (rotation !== undefined) checkNumbers(rotation, 4, 'rotation');
    if (scale !== undefined) checkNumbers(scale, 3, 'scale');
    if (matrix !== undefined) checkNumbers(matrix, 16, 'matrix');
    checkComponents(components);
    const plain = (name ?? visible ?? tags ?? properties) === undefined;
    const facts = plain
      ? factSchema.defaults
      : factSchema.merge(factSchema.defaults, { name, visible, tags, properties });

    const node = this.#create(facts, parent, id);
    const locals = this.store.tree.locals.data;
    const row = node.index * LOCAL;
    if (matrix) locals.set(decompose(matrix), row);
    if (position) locals.set(position, row + POSITION);
    if (rotation) locals.set(rotation, row + ROTATION);
    if (scale) locals.set(scale, row + SCALE);
    for (const { type, values } of components) this.store.setComponent(node, type, values);
    return node;
  }

  #create(facts: NodeFacts, parent: Node | null, id?: string): Node {
    if (parent !== null) this.checkOwn(parent, 'parent');
    if (id !== undefined && (typeof id !== 'string' || this.store.byId.has(id))) {
      throw new CycloramaError('duplicate-id', `the id "${id}" is taken, or is not a string`, {
        remedy: 'Leave `id` out, and the world gives a new one.',
      });
    }
    if (id !== undefined) this.#countPast(id);
    const handle = id === undefined ? undefined : this.revivable?.get(id);
    const node = handle ?? new Node(this, ++this.#created, id ?? this.newId?.() ?? ++this.#lastId, facts);
    this.store.insert(node, parent, null);
    if (handle) this.store.setFacts(handle, facts);
    return node;
  }

  /** A given id may be one that this creator counted out in an earlier run, and must not be counted out again. */
  #countPast(id: string): void {
    const count = id.startsWith(`${this.idPrefix}:`) ? id.slice(this.idPrefix.length + 1) : '';
    if (/^\d{1,15}$/.test(count)) this.#lastId = Math.max(this.#lastId, Number(count));
  }

  /** An id for a node to be spawned later, so that it does not depend on which load finishes first. */
  reserveId(): string {
    return `${this.idPrefix}:${++this.#lastId}`;
  }

  /** @internal The count in the latest id. A restore sets it, so that a replay gives out the same ids. */
  get lastId(): number {
    return this.#lastId;
  }
  set lastId(count: number) {
    this.#lastId = count;
  }

  /** @internal Makes a node from facts that have been checked. */
  admit(id: string, facts: NodeFacts, parent: Node | null): Node {
    return this.#create(facts, parent, id);
  }

  /** @internal Has some nodes count as the latest made, in this order. */
  renumber(nodes: readonly Node[], serials = nodes.map(() => ++this.#created)): void {
    const before = nodes.map(({ serial }) => serial);
    for (const [index, node] of nodes.entries()) node.serial = serials[index];
    this.store.history.log?.push(() => this.renumber(nodes, before));
  }

  byId(id: string): Node | undefined {
    return this.store.byId.get(id);
  }

  /**
   * Whether another machine decides where a node is: on a client, each shared node that it does not hold, and on a server, each
   * that a participant does. A system that simulates should leave such a node alone.
   */
  isRemote(node: Node): boolean {
    return this.store.isRemote?.(node) ?? false;
  }

  /** The first node with that name, parents first. */
  find(name: string): Node | undefined {
    return this.findBelow(0, name);
  }

  /** Follows names separated by `/` down from the roots. Give an array where a name holds a `/`. */
  findPath(path: string | readonly string[]): Node | undefined {
    return this.followPath(this.roots, path);
  }

  findTagged(tag: string): Node[] {
    return this.store.subtree(0).filter((node) => node.tags.includes(tag));
  }

  /** The nodes that have all these components, in the order of their creation. */
  query(type: ComponentType, ...others: ComponentType[]): Node[] {
    const nodes = [...(this.store.components.get(type)?.keys() ?? [])];
    return nodes.filter((node) => others.every((other) => node.has(other))).sort(byAge);
  }

  /** As `query`, also counting nodes that have the component only as a private override. */
  queryDrawn(type: ComponentType): Node[] {
    const overridden = this.store.overrides.byType.get(type);
    return overridden ? [...new Set([...this.query(type), ...overridden.keys()])].sort(byAge) : this.query(type);
  }

  /** Visits every node, parents first, as they stood at the call. */
  traverse(visit: (node: Node) => void): void {
    for (const node of this.store.subtree(0)) if (node.alive) visit(node);
  }

  /** Opens a reader's own place in the journal. Close it when done. */
  cursor(options: CursorOptions = {}): Cursor {
    return this.store.journal.open(options, options.drawn ? this.store.drawnAssets : this.assets);
  }

  /** Marks the writes and events of `change` as coming from `origin`, whose own cursor does not see them. */
  withOrigin<T>(origin: string, change: () => T): T {
    const { journal } = this.store;
    const outer = journal.origin;
    journal.origin = origin;
    try {
      return change();
    } finally {
      journal.origin = outer;
    }
  }

  /** Runs `change`, keeping the old values. If it throws, its writes are undone and its events dropped. */
  transaction(change: () => void): Transaction {
    const dropEvents = this.events.mark();
    try {
      return this.store.history.run(change);
    } catch (error) {
      dropEvents();
      throw error;
    }
  }

  /** Has transactions snapshot and restore some state outside components. Returns a function that ends that. */
  registerState<Snapshot>(state: OutsideState<Snapshot>): () => void {
    this.store.history.states.add(state);
    return () => this.store.history.states.delete(state);
  }

  /** Destroys every node. */
  clear(): void {
    for (const root of this.roots) root.destroy();
  }

  /** @internal */
  checkOwn(node: Node, place: string): void {
    if (!(node instanceof Node) || node.store !== this.store) throw invalid(place, 'a node of this world', node);
  }

  /** @internal */
  findBelow(top: number, name: string): Node | undefined {
    const { tree, nodes } = this.store;
    let at = tree.following(top, top);
    while (at !== 0 && nodes[at]?.facts.name !== name) at = tree.following(at, top);
    return nodes[at];
  }

  /** @internal Twins are all followed, since the rest of the path may lie under any of them. */
  followPath(start: Node[], path: string | readonly string[]): Node | undefined {
    let matches: Node[] | undefined;
    for (const name of typeof path === 'string' ? path.split('/').filter(Boolean) : path) {
      matches = (matches?.flatMap((node) => node.children) ?? start).filter((node) => node.name === name);
    }
    return matches?.[0];
  }

  /** @internal */
  cloneSubtree(top: Node, parent: Node | null): Node {
    const { store } = this;
    const copies = new Map<Node | null, Node>();
    const copiedIds = new Map<string, string>();
    for (const node of store.subtree(top.index)) {
      // A room takes only the ids that it has handed out.
      const id = this.newId ? undefined : copiedPartId(node.id, copiedIds);
      const copy = this.#create(node.facts, copies.get(node.parent) ?? parent, id);
      copiedIds.set(node.id, copy.id);
      store.tree.locals.data.set(store.restLocalOf(node), copy.index * LOCAL);
      copies.set(node, copy);
    }
    for (const [type, byNode] of store.components) {
      for (const [node, copy] of copies) {
        const values = node && byNode.get(node);
        if (values)
          store.setComponent(
            copy,
            type,
            type.schema.mapNodes(values, (target) => copies.get(target) ?? target),
          );
      }
    }
    return copies.get(top) as Node;
  }
}

/** A part keeps its path below the copy of its model, as it would in a second load. */
function copiedPartId(id: string, copiedIds: ReadonlyMap<string, string>): string | undefined {
  for (let end = id.lastIndexOf('/'); end > 0; end = id.lastIndexOf('/', end - 1)) {
    const above = copiedIds.get(id.slice(0, end));
    if (above !== undefined) return above + id.slice(end);
  }
}

function byAge(a: Node, b: Node): number {
  return a.serial - b.serial;
}
