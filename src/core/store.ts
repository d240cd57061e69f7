import { FIRST_CHILD, LOCAL, NEXT, PARENT, POSITION, ROTATION, SCALE } from '../kernels/layout.ts';
import type { Asset, AssetWatcher } from './asset.ts';
import { AssetRegistry } from './asset-registry.ts';
import type { ComponentType } from './component.ts';
import type { Driver } from './driver.ts';
import { CycloramaError } from './errors.ts';
import type { NodeFacts } from './facts.ts';
import { History } from './history.ts';
import { Change, Journal } from './journal.ts';
import type { Node } from './node.ts';
import { Overrides } from './overrides.ts';
import { changedKeys } from './schema.ts';
import { Tree } from './tree.ts';

/** What the kernels' 32-bit memory holds with room to spare. */
export const MAX_NODES = 4_000_000;

const FACT_BITS = { name: Change.Name, visible: Change.Visible, tags: Change.Tags, properties: Change.Properties };

/**
 * @internal The one place where a world is written. Each write is journalled, counts assets, and in a transaction
 * logs its inverse. An inverse allows for what later writes may have done, since any transaction can be reverted.
 */
export class Store {
  readonly tree = new Tree();
  /** By index. */
  readonly nodes: (Node | undefined)[] = [undefined];
  readonly components = new Map<ComponentType, Map<Node, object>>();
  readonly history = new History();
  readonly journal = new Journal(this.nodes, () => this.flushMoves());
  readonly overrides = new Overrides(this);
  /** What shared state uses. */
  readonly assets: AssetRegistry;
  /** The same, and what private overrides use. */
  readonly drawnAssets = new AssetRegistry({
    added: (asset) => this.journal.assetAdded(asset, true),
    edited: (asset, _before, keys) => this.journal.assetEdited(asset, keys, true),
    released: (asset) => this.journal.assetReleased(asset, true),
  });
  size = 0;
  driver: Driver | null = null;
  /** Set in a shared world. */
  isRemote: ((node: Node) => boolean) | null = null;
  /** Built on the first look-up, since most worlds never need their ids as text. */
  #byId: Map<string, Node> | null = null;

  constructor(newAssetId: () => string) {
    this.assets = new AssetRegistry(
      {
        added: (asset) => {
          this.drawnAssets.retain(asset);
          this.journal.assetAdded(asset, false);
        },
        edited: (asset, before, keys) => {
          this.history.log?.push(this.#assetRestorer(asset, before, keys));
          this.journal.assetEdited(asset, keys, false);
        },
        released: (asset) => {
          if (this.history.log) this.#watchOutOfUse(asset);
          this.drawnAssets.release(asset);
          this.journal.assetReleased(asset, false);
        },
      },
      newAssetId,
    );
  }

  /** A transaction that drops an asset's last use and then edits it must still be able to put it back. */
  #watchOutOfUse(asset: Asset): void {
    const watcher: AssetWatcher = {
      edited: (_, before, keys) => this.history.log?.push(this.#assetRestorer(asset, before, keys)),
    };
    asset.watchers = asset.watchers.concat(watcher);
    this.history.atEnd.push(() => {
      asset.watchers = asset.watchers.filter((other) => other !== watcher);
    });
  }

  #assetRestorer(asset: Asset, before: object, keys: readonly string[]): () => void {
    return () => {
      const now = asset.values;
      asset.replace(restored(now, before, keys));
      if (!this.assets.has(asset)) this.history.log?.push(this.#assetRestorer(asset, now, keys));
    };
  }

  get byId(): Map<string, Node> {
    this.#byId ??= new Map(this.nodes.flatMap((node) => (node ? [[node.id, node] as const] : [])));
    return this.#byId;
  }

  /** Brings one node's world transform up to date. */
  refresh(node: Node): void {
    this.driver?.wake(node);
    this.tree.refresh(node.index);
  }

  flushMoves(): void {
    this.driver?.sync();
    const count = this.tree.flush();
    this.journal.moved(this.tree.moved.data, count);
  }

  /** Gives a new or destroyed handle a place in the tree. */
  insert(node: Node, parent: Node | null, before: Node | null): void {
    if (this.size >= MAX_NODES) {
      throw new CycloramaError('too-many-nodes', `a world holds at most ${MAX_NODES} nodes`, {
        remedy: 'Merge small parts, or load less at once.',
      });
    }
    node.index = this.tree.allocate();
    this.nodes[node.index] = node;
    this.size++;
    this.#byId?.set(node.id, node);
    this.#attach(node, parent, before);
    this.journal.node(node.index, Change.Created);
    this.history.log?.push(() => node.alive && this.destroy(node));
  }

  #attach(node: Node, parent: Node | null, before: Node | null): void {
    const parentIndex = parent?.alive ? parent.index : 0;
    const isSibling = before?.alive && before !== node && this.tree.link(before.index, PARENT) === parentIndex;
    this.tree.attach(node.index, parentIndex, isSibling ? before.index : 0);
  }

  relative(node: Node, which: number): Node | null {
    return this.nodes[this.tree.link(node.index, which)] ?? null;
  }

  childrenOf(index: number): Node[] {
    const children: Node[] = [];
    for (let at = this.tree.link(index, FIRST_CHILD); at !== 0; at = this.tree.link(at, NEXT)) {
      children.push(this.nodes[at] as Node);
    }
    return children;
  }

  /** Parents first; index 0 gives the whole world. */
  subtree(top: number): Node[] {
    const found: Node[] = [];
    for (let at = top || this.tree.following(0, 0); at !== 0; at = this.tree.following(at, top)) {
      found.push(this.nodes[at] as Node);
    }
    return found;
  }

  move(node: Node, parent: Node | null, before: Node | null): void {
    if (this.history.log) {
      const [oldParent, oldNext] = [this.relative(node, PARENT), this.relative(node, NEXT)];
      this.history.log.push(() => {
        const wouldLoop = node.alive && oldParent?.alive && this.tree.contains(node.index, oldParent.index);
        if (node.alive && !wouldLoop) this.move(node, oldParent, oldNext);
      });
    }
    this.tree.detach(node.index);
    this.#attach(node, parent, before);
    this.journal.node(node.index, Change.Parent);
  }

  destroy(top: Node): void {
    for (const node of this.subtree(top.index).reverse()) {
      this.driver?.leaving(node);
      const overrides = [...this.overrides.byType].map(([type, byNode]) => [type, byNode.get(node)] as const);
      for (const [type] of overrides) this.overrides.put(node, type, undefined);
      for (const [type, byNode] of this.components) if (byNode.has(node)) this.#write(node, type, undefined);
      if (this.history.log) this.history.log.push(this.#reviver(node, overrides));
      this.journal.destroyed(node);
      this.tree.release(node.index);
      this.nodes[node.index] = undefined;
      this.#byId?.delete(node.id);
      this.size--;
      node.index = 0;
    }
  }

  #reviver(node: Node, overrides: (readonly [ComponentType, object | undefined])[]): () => void {
    const [parent, next, local] = [this.relative(node, PARENT), this.relative(node, NEXT), this.restLocalOf(node)];
    return () => {
      // Only a given id can have taken its place, and giving one builds the map.
      if (node.alive || this.#byId?.has(node.id)) return;
      this.insert(node, parent, next);
      this.tree.locals.data.set(local, node.index * LOCAL);
      for (const [type, values] of overrides) this.overrides.put(node, type, values);
    };
  }

  /** Says that another machine, or this one, now moves a node and all below it. */
  handOver(top: Node): void {
    for (const { index } of this.subtree(top.index)) this.journal.node(index, Change.Control);
    this.history.log?.push(() => top.alive && this.handOver(top));
  }

  localOf(node: Node): Float64Array {
    this.driver?.wake(node);
    return this.tree.locals.data.slice(node.index * LOCAL, (node.index + 1) * LOCAL);
  }

  /** The local transform that is saved and sent: what clips drive is as it was before they played. */
  restLocalOf(node: Node): Float64Array {
    const local = this.tree.locals.data.slice(node.index * LOCAL, (node.index + 1) * LOCAL);
    this.driver?.undrive(node, local);
    return local;
  }

  /** Call before writing the parts of a local transform that `bits` name. Returns where its row starts. */
  editLocal(node: Node, bits: number): number {
    this.driver?.editing(node);
    if (this.history.log) this.#logLocal(node, bits);
    this.tree.touch(node.index);
    this.journal.node(node.index, bits);
    return node.index * LOCAL;
  }

  #logLocal(node: Node, bits: number): void {
    const before = this.restLocalOf(node);
    this.history.log?.push(() => {
      if (!node.alive) return;
      const row = this.editLocal(node, bits);
      const locals = this.tree.locals.data;
      if (bits & Change.Position) locals.set(before.subarray(POSITION, ROTATION), row + POSITION);
      if (bits & Change.Rotation) locals.set(before.subarray(ROTATION, SCALE), row + ROTATION);
      if (bits & Change.Scale) locals.set(before.subarray(SCALE), row + SCALE);
    });
  }

  /** While true, a value that is set to what it is counts as a change, since another machine may have another. */
  journalsRestated = false;

  setFact<Key extends keyof NodeFacts>(node: Node, key: Key, value: NodeFacts[Key]): void {
    const before = node.facts[key];
    if (before === value && !this.journalsRestated) return;
    node.facts = { ...node.facts, [key]: value };
    this.journal.node(node.index, FACT_BITS[key]);
    this.history.log?.push(() => node.alive && this.setFact(node, key, before));
  }

  setFacts(node: Node, facts: NodeFacts): void {
    for (const key in facts) this.setFact(node, key as keyof NodeFacts, facts[key as keyof NodeFacts]);
  }

  /** Adds, replaces or, with undefined, removes a component. */
  setComponent(node: Node, type: ComponentType, values: object | undefined): void {
    const before = this.components.get(type)?.get(node);
    if (before === values) return;
    const keys = before && values && changedKeys(before, values);
    if (keys?.length === 0) return;
    this.#write(node, type, values, keys);
    this.journal.component(node, type, keys);
  }

  #write(node: Node, type: ComponentType, values: object | undefined, keys?: readonly string[]): void {
    const byNode = this.components.get(type) ?? new Map<Node, object>();
    this.components.set(type, byNode);
    const before = byNode.get(node);
    if (values) byNode.set(node, values);
    else byNode.delete(node);
    this.history.log?.push(() => {
      const now = byNode.get(node);
      if (!node.alive || (keys && !now)) return;
      this.setComponent(node, type, keys && now && before ? restored(now, before, keys) : before);
    });
    if (values) type.schema.forEachAsset(values, this.assets.retain);
    if (before) type.schema.forEachAsset(before, this.assets.release);
  }
}

/** `now` with only some fields put back, so that later writes to the others survive a revert. */
function restored(now: object, before: object, keys: readonly string[]): object {
  const old = keys.map((key) => [key, (before as Record<string, unknown>)[key]]);
  return Object.freeze({ ...now, ...Object.fromEntries(old) });
}
