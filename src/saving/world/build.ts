import { factSchema } from '../../core/facts.ts';
import { invalid, type Json } from '../../core/fields.ts';
import { Change } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { quote } from '../../files/faults.ts';
import type { UnitsAndUp } from '../../files/frame.ts';
import { Model } from '../../files/model.ts';
import type { Origin } from '../../files/origin.ts';
import { baseName, withoutExtension } from '../../files/sources/paths.ts';
import { type Placement, spawnModel } from '../../files/spawn.ts';
import { LOCAL } from '../../kernels/layout.ts';
import { Camera, Mesh } from '../../scene/components.ts';
import { PrefabInstance } from '../components.ts';
import { AS_STATED, type Baseline, baselineOfModel } from './baseline.ts';
import { documents, type WorldDocument } from './document.ts';
import { readFacts, readTransform, reframeLocal } from './entries.ts';
import { derivedKey, NODE_KEYS, PART_KEYS, PLACING_KEYS } from './format.ts';
import { Ids } from './ids.ts';
import { arrayAt, isObject, type JsonObject, objectAt, own, stringAt } from './json.ts';
import { type FileLeftovers, fileLeftovers } from './leftovers.ts';
import { Library, type Placeable } from './library.ts';
import { partsOf } from './matching.ts';
import { applyOrder } from './order.ts';
import { Prefab } from './prefab.ts';
import { inFile, keyPath, malformed, placed, suggestion } from './problems.ts';
import { ComponentReader } from './read-components.ts';

const WHOLE_LOCAL = Change.Position | Change.Rotation | Change.Scale;

export function prefabOf(document: WorldDocument, isolated = false): Prefab {
  const { engine, origin, lit } = document;
  const library = new Library(document, isolated, prefabOf);
  const make = ({ id, name, parent, units, up }: Placement): Node => {
    const root = engine.world.spawn({ id, name, parent });
    const leftovers = new Build(library, root).run({ units, up });
    fileLeftovers.set(root, leftovers);
    return root;
  };
  return new Prefab(engine, {
    origin,
    needs: needsOf(document),
    lit,
    make,
    valuesOf: (asset) => library.valuesOf(asset),
  });
}

function needsOf(top: WorldDocument): Origin[] {
  const needs = new Set([top.origin]);
  for (const outer of needs)
    for (const { origin } of documents.get(outer)?.files.values() ?? []) if (origin) needs.add(origin);
  return [...needs].slice(1);
}

/** Where an entry stands in the file. */
interface Spot {
  readonly path: string;
  /** The id, within the file, of the node that it describes. */
  readonly key: string;
  /** The file that the node, or the nearest above it, was placed from. */
  readonly nearby: Placeable | undefined;
}

/** Makes the nodes of one instance of a world file: first the tree, and then the components, which may refer to any of it. */
export class Build {
  readonly components: ComponentReader;
  readonly #ids: Ids;
  readonly #library: Library;
  readonly #document: WorldDocument;
  readonly #world: World;
  readonly #root: Node | null;
  readonly #dressing: [Node, JsonObject, Spot][] = [];
  readonly #removed: Node[] = [];
  #idLengths = 0;

  /** Ids start with the root's. With no root, the file's nodes become the world's roots, under the ids that it gives. */
  constructor(library: Library, root: Node | null) {
    this.#library = library;
    this.#document = library.document;
    this.#world = library.document.engine.world;
    this.#root = root;
    this.#ids = new Ids(library.document, root);
    this.components = new ComponentReader(library, this.#ids);
  }

  run(placing: UnitsAndUp = AS_STATED): FileLeftovers {
    const { json, faults, engine } = this.#document;
    return inFile(faults.file, () => {
      const before = new Set(this.#root ? [] : this.#world.store.subtree(0));
      this.#addChildren(json.nodes, this.#root, { path: 'nodes', key: '', nearby: undefined }, true);
      this.#ids.arrange();
      for (const node of this.#removed) if (node.alive) node.destroy();
      this.#library.settle();
      for (const [node, entry, spot] of this.#dressing)
        if (node.alive) this.components.read(node, entry, spot.path, spot.nearby);
      if (placing.units !== 'auto' || placing.up !== 'auto')
        for (const node of this.#root?.children ?? []) this.#editLocal(node, (local) => reframeLocal(local, placing));

      const made = this.#world.store.subtree(this.#root?.index ?? 0).filter((node) => !before.has(node));
      applyOrder(json.order, made, (key) => this.#ids.find(key));
      const camera = json.camera === undefined ? undefined : this.#ids.node(json.camera, 'camera');
      if (camera?.alive && !camera.has(Camera))
        throw malformed('camera', `${quote(json.camera as string)} has no Camera`, 'Add one to its components.');
      for (const node of made) {
        if (!node.has(Camera)) continue;
        if (this.#root) engine.observer.fromFiles.set(node, node === camera);
        else engine.observer.fromFiles.delete(node);
      }
      return { schema: json.$schema, children: this.#ids.strays, camera };
    });
  }

  #addChildren(json: Json | undefined, parent: Node | null, { path, key, nearby }: Spot, isTop = false): void {
    const twins = new Map<string, number>();
    const items = arrayAt(json, path).map((item, index) => {
      if (typeof item === 'string') return item;
      const place = `${path}[${index}]`;
      if (!isObject(item)) throw invalid(place, 'a node, or the id of one', item);
      this.components.checkKeys(item, NODE_KEYS, place);
      const url = item.model === undefined ? undefined : stringAt(item.model, `${place}.model`);
      const name = stringAt(item.name ?? withoutExtension(baseName(url ?? '')), `${place}.name`);
      const ownKey = this.#keyOf(item, name, isTop ? undefined : key, twins, place);
      const file = url === undefined ? undefined : this.#library.file(url);
      const spot = { path: place, key: ownKey, nearby: file ?? nearby };
      return file ? this.#place(item, file, name, parent, spot) : this.#addNode(item, parent, spot);
    });
    if (items.some((item) => typeof item === 'string')) this.#ids.arrangements.push({ parent, items, path });
  }

  #keyOf(json: JsonObject, name: string, above: string | undefined, twins: Map<string, number>, path: string): string {
    let key = json.id === undefined ? undefined : stringAt(json.id, `${path}.id`);
    if (key !== undefined && this.#world.byId(this.#ids.prefix + key))
      throw malformed(`${path}.id`, `${quote(key)} is the id of another node`, 'Give each its own.');
    while (key === undefined) {
      const twin = twins.get(name) ?? 0;
      twins.set(name, twin + 1);
      const derived = derivedKey(above, name, twin);
      if (!this.#world.byId(this.#ids.prefix + derived)) key = derived;
    }
    this.#idLengths += key.length;
    this.#document.faults.limit('pathBytes', this.#idLengths);
    return key;
  }

  #addNode(json: JsonObject, parent: Node | null, spot: Spot): Node {
    for (const key of PLACING_KEYS)
      if (json[key] !== undefined)
        throw malformed(`${spot.path}.${key}`, 'it needs a model', 'Give the node a "model".');
    const node = this.#world.admit(
      this.#ids.prefix + spot.key,
      readFacts(json, factSchema.defaults, spot.path),
      parent,
    );
    // A new node is journalled whole, and undone whole.
    readTransform(json, node.store.tree.locals.data.subarray(node.index * LOCAL), spot.path);
    this.#continue(node, json, spot);
    return node;
  }

  #place(json: JsonObject, file: Placeable, name: string, parent: Node | null, spot: Spot): Node {
    const { schema } = PrefabInstance;
    const { units, up } = schema.merge(schema.defaults, { units: json.units, up: json.up } as UnitsAndUp, spot.path);
    const placement = { id: this.#ids.prefix + spot.key, name, parent, units, up };
    const root = placed(spot.path, '', () =>
      file instanceof Model ? spawnModel(this.#world, file, placement) : file.spawn(placement),
    );
    if (json.parts !== undefined) {
      const baseline =
        file instanceof Model ? baselineOfModel(file, placement, root) : (file.baseline(placement) as Baseline);
      this.#overrideParts(root, objectAt(json.parts, `${spot.path}.parts`), baseline, spot);
    }
    this.#override(root, json, spot);
    return root;
  }

  #overrideParts(root: Node, json: JsonObject, baseline: Baseline, { path, key, nearby }: Spot): void {
    const entries = Object.entries(json).map(([part, given]) => {
      const place = keyPath(`${path}.parts`, part);
      const entry = objectAt(given, place);
      this.components.checkKeys(entry, PART_KEYS, place);
      return { part, place, entry, was: entry.was === undefined ? undefined : stringAt(entry.was, `${place}.was`) };
    });
    const parts = partsOf(baseline);
    const found = parts.match(new Map(entries.map(({ part, was }) => [part, was])));
    const orphans = entries.filter(({ part }) => !found.has(part));
    for (const { part, place, entry } of entries) {
      const now = found.get(part);
      if (now !== part) this.#ids.aliases.set(`${key}/${part}`, now === undefined ? null : `${key}/${now}`);
      if (now === undefined) continue;
      const node = this.#world.byId(`${root.id}/${now}`) as Node;
      if (entry.removed !== undefined && typeof entry.removed !== 'boolean')
        throw invalid(`${place}.removed`, 'true or false', entry.removed);
      if (entry.removed) this.#removed.push(node);
      this.#override(node, entry, { path: place, key: `${key}/${part}`, nearby });
    }
    if (orphans.length === 0) return;
    this.components.keep(root, 'parts', Object.fromEntries(orphans.map(({ part, entry }) => [part, entry])));
    // A file that is not to be had has been named already.
    for (const { part, was } of nearby?.origin ? orphans : []) {
      const hint = was === undefined && this.#ids.mayHint() ? suggestion(part, parts.paths) : '';
      const problem = `${quote(nearby?.origin?.fileName ?? '')} has no part ${quote(part)}`;
      this.#document.warn(
        'orphan-override',
        `${path}: ${problem}. Its override is kept, but has no effect. ${hint}`.trim(),
      );
    }
  }

  #override(node: Node, json: JsonObject, spot: Spot): void {
    node.store.setFacts(node, readFacts(json, node.facts, spot.path));
    this.#editLocal(node, (local) => readTransform(json, local, spot.path));
    this.#checkMesh(node, own(json.components, 'Mesh'), spot);
    this.#continue(node, json, spot);
  }

  /** A part that gains a second material hands its mesh to its children. */
  #checkMesh(node: Node, mesh: Json | undefined, { path }: Spot): void {
    if (!isObject(mesh) || 'geometry' in mesh || node.has(Mesh) || !node.children.some((child) => child.has(Mesh)))
      return;
    const problem = `${quote(node.name)} has no mesh of its own. Its override of Mesh is kept, but has no effect`;
    const remedy = 'Override the parts below it, or give it a GroupMaterial with "override": true.';
    this.#document.warn('orphan-override', `${path}: ${problem}. ${remedy}`);
  }

  #editLocal(node: Node, edit: (local: Float64Array) => unknown): void {
    const { store } = node;
    const local = store.restLocalOf(node);
    if (edit(local) === false) return;
    const row = store.editLocal(node, WHOLE_LOCAL);
    store.tree.locals.data.set(local, row);
  }

  #continue(node: Node, json: JsonObject, spot: Spot): void {
    if (json.components !== undefined || json.play !== undefined) this.#dressing.push([node, json, spot]);
    if (json.children !== undefined) this.#addChildren(json.children, node, { ...spot, path: `${spot.path}.children` });
  }
}
