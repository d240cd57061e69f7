import type { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import { CycloramaError } from '../../core/errors.ts';
import { factSchema } from '../../core/facts.ts';
import type { Json } from '../../core/fields.ts';
import { decompose } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { IDENTITY_LOCAL } from '../../core/tree.ts';
import { quote } from '../../files/faults.ts';
import { Kept, PrefabInstance } from '../components.ts';
import type { Host, Warn } from '../host.ts';
import { restOf } from '../rest.ts';
import { type Entry, writeFacts, writeTransform } from './entries.ts';
import { derivedKey } from './format.ts';
import { dictionary, isEmpty, type JsonObject, own } from './json.ts';
import { deadHandle, unresolved } from './leftovers.ts';
import { type AnyRecord, mapFields, sameValue } from './mapping.ts';
import { partsOf } from './matching.ts';
import { placed } from './problems.ts';
import type { Instance, Scope } from './scope.ts';
import { type ValueWriter, writeFields } from './values.ts';
import type { AssetWriter } from './write-assets.ts';

/** A node that lies deeper is written at the top of the file, and its parent lists its id. */
const DEEPEST = 24;

/** Writes the entries of a scope's nodes: whole for the file's own, and as differences for the parts of other files. */
export class NodeWriter implements ValueWriter {
  readonly now: number;
  readonly exact: boolean;
  readonly #engine: Host;
  readonly #scope: Scope;
  readonly #assets: AssetWriter;
  readonly #warn: Warn;
  readonly #columns: [ComponentType, ReadonlyMap<Node, object>][];
  /** By a node's index. */
  readonly #entries: (Entry | undefined)[];
  readonly #depths: number[];
  readonly #hoisted: Entry[] = [];
  /** Parts that something refers to by id. */
  readonly #named = new Set<Node>();

  constructor(engine: Host, scope: Scope, assets: AssetWriter, exact: boolean, warn: Warn) {
    const { store } = engine.world;
    this.now = engine.clock.time;
    this.exact = exact;
    this.#engine = engine;
    this.#scope = scope;
    this.#assets = assets;
    this.#warn = warn;
    this.#entries = new Array(store.tree.end).fill(undefined);
    this.#depths = new Array(store.tree.end).fill(Infinity);
    const types = new Set([
      ...store.components.keys(),
      ...scope.instances.flatMap(({ baseline }) => [...baseline.components.keys()]),
    ]);
    this.#columns = [...types]
      .filter((type) => type !== Kept)
      .sort((a, b) => (a.schema.name < b.schema.name ? -1 : 1))
      .map((type) => [type, store.components.get(type) ?? new Map()]);
  }

  node(node: Node, path: string): Json {
    const key = this.#scope.keyOf(node);
    const isSaved = node.alive && node.world === this.#engine.world && this.#scope.has(node);
    if (isSaved) this.#named.add(node);
    if (isSaved || unresolved.has(node)) return key;
    if (node.alive)
      this.#warn(
        'unsaved-node',
        `${path} refers to ${quote(node.name || node.id)}, which is not saved, so it will count as destroyed.`,
      );
    return { destroyed: key };
  }

  asset(asset: Asset, path: string): unknown {
    return this.#assets.asset(asset, path);
  }

  /** Returns `nodes`. `top`, if it has a parent, keeps its pose in the world. */
  write(tops: readonly Node[], top: Node | undefined): unknown[] {
    const scope = this.#scope;
    const list = this.#list(tops, undefined, 0);
    for (const node of scope.nodes) {
      const instance = scope.instanceOf(node);
      const member = scope.memberOf(node);
      const entry = (this.#entries[node.index] as Entry | undefined) ?? {};
      this.#entries[node.index] = entry;
      if (member > 0) this.#depths[node.index] = this.#depths[(instance as Instance).root.index] + 1;
      placed(`node ${quote(node.name || node.id)}`, '', () =>
        this.#describe(node, entry, instance, member, node === top),
      );
      this.#addChildren(node, entry, instance, member);
    }
    return [...list, ...this.#hoisted];
  }

  #describe(node: Node, entry: Entry, instance: Instance | undefined, member: number, isTop: boolean): void {
    const base = instance?.baseline.facts[member] ?? factSchema.defaults;
    if (member === 0 || node.name !== base.name) entry.name = node.name;
    if (instance && member === 0) {
      entry.model = this.#assets.file(instance.file);
      if (instance.units !== 'auto') entry.units = instance.units;
      if (instance.up !== 'auto') entry.up = instance.up;
    }
    const local = isTop && node.parent ? decompose(node.worldMatrix) : restOf(node);
    writeTransform(entry, local, instance?.baseline.localOf(member) ?? IDENTITY_LOCAL);
    writeFacts(entry, node.facts, base);
    const components = this.#components(node, instance, member);
    if (components) entry.components = components;
  }

  #components(node: Node, instance: Instance | undefined, member: number): Entry | undefined {
    let json: Entry | undefined;
    for (const [type, byNode] of this.#columns) {
      const values = byNode.get(node) as AnyRecord | undefined;
      const base = instance && this.#baseOf(type, instance, member);
      if (values === base || (type === PrefabInstance && this.#scope.opened.has(node))) continue;
      const { name, fields } = type.schema;
      const changes = values ? writeFields(fields, values, base, this, name) : null;
      if (base && changes && isEmpty(changes)) continue;
      json ??= dictionary();
      if (name in json) {
        const remedy = 'Give each component type a name of its own.';
        throw new CycloramaError('duplicate-component', `it has two components named ${quote(name)}`, { remedy });
      }
      json[name] = changes;
    }
    for (const [name, kept] of this.#kept(node, instance, member, 'components')) {
      json ??= dictionary();
      const present = json[name];
      if (present === undefined) json[name] = kept;
      else if (present !== null && member >= 0) json[name] = { ...(kept as object), ...present };
    }
    // In the order that an engine which knows them would write.
    return json && node.has(Kept)
      ? Object.fromEntries(Object.entries(json).sort(([a], [b]) => (a < b ? -1 : 1)))
      : json;
  }

  /** As a new instance would have it now. */
  #baseOf(type: ComponentType, { baseline, root }: Instance, member: number): AnyRecord | undefined {
    const values = baseline.get(type, member) as AnyRecord | undefined;
    const { time = this.now, rootId } = baseline;
    const node = (other: Node): Node => {
      const id = root.id + other.id.slice(rootId.length);
      // A part that has been removed is still the one that is meant.
      return root.world.byId(id) ?? deadHandle(root.world, id);
    };
    const instant = time === this.now ? undefined : (at: number) => this.now + (at - time);
    return values && mapFields(type.schema.fields, values, { node, instant });
  }

  /** What is kept on a node, less what it has from a prefab. */
  #kept(node: Node, instance: Instance | undefined, member: number, key: 'components' | 'parts'): [string, unknown][] {
    const kept = node.get(Kept);
    if (!kept) return [];
    const base = instance?.baseline.get(Kept, member)?.[key];
    return Object.entries(kept[key] as JsonObject)
      .filter(([name, json]) => !sameValue(json, own(base, name)))
      .map(([name, json]) => [name, this.#assets.kept(json, kept.links)]);
  }

  #addChildren(node: Node, entry: Entry, instance: Instance | undefined, member: number): void {
    const scope = this.#scope;
    const children = node.children.filter((child) => scope.has(child));
    // Parts that are where their file puts them need no mention.
    let inPlace = 0;
    for (let last = member; instance && inPlace < children.length; inPlace++) {
      const index = scope.memberOf(children[inPlace]);
      if (
        scope.instanceOf(children[inPlace]) !== instance ||
        index <= last ||
        instance.baseline.parents[index] !== member
      )
        break;
      last = index;
    }
    const inherited = instance?.baseline.get(Kept, member)?.children.length ?? 0;
    const strays = node.get(Kept)?.children.slice(inherited) ?? [];
    if (inPlace === children.length && strays.length === 0) return;
    entry.children = [...this.#list(children.slice(inPlace), scope.keyOf(node), this.#depths[node.index]), ...strays];
  }

  /** The entries are filled in when their nodes' turns come. */
  #list(nodes: readonly Node[], above: string | undefined, depth: number): unknown[] {
    const twins = new Map<string, number>();
    return nodes.map((node) => {
      const key = this.#scope.keyOf(node);
      if (this.#scope.memberOf(node) > 0) return this.node(node, '');
      const isHoisted = depth >= DEEPEST;
      const twin = twins.get(node.name) ?? 0;
      const isDerived = !isHoisted && key === derivedKey(above, node.name, twin);
      if (isDerived) twins.set(node.name, twin + 1);
      const entry: Entry = isDerived ? {} : { id: key };
      this.#entries[node.index] = entry;
      this.#depths[node.index] = isHoisted ? 1 : depth + 1;
      if (isHoisted) this.#hoisted.push(entry);
      return isHoisted ? key : entry;
    });
  }

  /** Call once nothing more can refer to a part. */
  addParts(): void {
    for (const instance of this.#scope.instances) {
      const { root, baseline, members } = instance;
      const parts = dictionary();
      for (let index = 1; index < baseline.size; index++) {
        const node = members[index];
        if (!node && !members[baseline.parents[index]]) continue;
        const entry = node ? (this.#entries[node.index] as Entry) : { removed: true };
        if (isEmpty(entry) && !(this.#named.has(node as Node) && partsOf(baseline).twinsOf(index) > 1)) continue;
        parts[baseline.pathOf(index)] = { ...entry, was: partsOf(baseline).markOf(index) };
      }
      for (const [path, kept] of this.#kept(root, instance, 0, 'parts')) parts[freePath(path, parts)] = kept;
      if (!isEmpty(parts)) (this.#entries[root.index] as Entry).parts = parts;
    }
  }
}

/** An orphan's path may have passed to a twin. Its mark still tells which of them it was. */
function freePath(path: string, parts: object): string {
  let free = path;
  for (let count = 1; free in parts; count++) free = `${path.replace(/#\d+$/, '')}#${count}`;
  return free;
}
