import { Vector3 } from 'three';
import { inNode, quote } from '../faults.ts';
import { isObject } from '../gltf/entry.ts';
import type { ModelBuilder, Piece } from '../model-builder.ts';
import type { ComponentsData, FieldData, NodeData } from '../model-data.ts';
import { layOver } from '../physics-fields.ts';
import type { Element } from '../xml.ts';
import type { Attributes } from './document.ts';
import { cameraOf, type Lamp, lampOf, planeOf, propertiesOf } from './fittings.ts';
import type { MaterialLibrary } from './materials.ts';
import type { MeshLibrary } from './meshes.ts';
import {
  bodiesIn,
  bodyInProperties,
  isPhysical,
  type Physical,
  physicalElementOf,
  physicalOf,
  type Solid,
} from './physics.ts';
import { facing } from './targets.ts';

export interface SceneParts {
  builder: ModelBuilder;
  read: Attributes;
  meshes: MeshLibrary;
  materials: MaterialLibrary;
  /** For cameras with none of their own. */
  clipping: Element | undefined;
  /** This engine wrote it, so user data is never physics. */
  isOwn: boolean;
}

/** What a node has from those above it. */
interface Above {
  index: number;
  isInBody: boolean;
  isHidden: boolean;
}

const TOP: Above = { index: -1, isInBody: false, isHidden: false };
const ATTACHED = ['entity', 'plane', 'light', 'camera'];
const DIRECTIONS = ['normal', 'directionVector', 'direction'];
const PLACING = [
  'position',
  'rotation',
  'quaternion',
  'orientation',
  'scale',
  'lookTarget',
  'trackTarget',
  ...DIRECTIONS,
];

/** A node holds one of each. */
const kindOf = ({ name }: Element): string => (name === 'plane' ? 'entity' : name);

/** Adds a scene's nodes to a model, and notes what must wait until all are there. */
export class SceneNodes {
  readonly lamps: [node: number, lamp: Lamp][] = [];
  readonly targets: [node: number, target: Element][] = [];
  readonly animations: [node: number, animation: Element][] = [];
  readonly #parts: SceneParts;
  readonly #byName = new Map<string, number>();
  readonly #unread = new Set<string>();
  readonly #overlays: [node: number, component: Element][] = [];

  constructor(parts: SceneParts) {
    this.#parts = parts;
  }

  find(name: string): number | undefined {
    return this.#byName.get(name);
  }

  async addAll(root: Element): Promise<void> {
    const { builder, read } = this.#parts;
    for (const nodes of root.all('nodes')) {
      const transform = read.transformOf(nodes);
      const isMoved = Object.values(transform).some(Boolean);
      const above = isMoved
        ? { ...TOP, index: builder.addNode({ name: 'nodes', parent: -1, ...transform }, '<nodes>') }
        : TOP;
      await this.#addChildren(nodes, above);
    }
    await this.#addChildren(root, TOP);
    // Editors put lights and cameras outside all nodes.
    const environment = root.child('environment');
    for (const holder of [...root.all('nodes'), root, environment, ...(environment?.all('viewport') ?? [])]) {
      for (const child of holder?.children ?? [])
        if (ATTACHED.includes(child.name)) await this.#attach(child, TOP, false);
    }
    for (const [index, component] of this.#overlays) await this.#layOver(index, component);
  }

  async #addNode(element: Element, above: Above): Promise<void> {
    const { builder, read, isOwn } = this.#parts;
    const { name = '', label = name, id, visibility = '' } = element.attributes;
    const isHidden = read.flag(element, 'visible') === false || visibility.includes('hidden');
    const named = <T>(take: () => T): T => {
      try {
        return take();
      } catch (error) {
        throw inNode(name, error);
      }
    };
    const data: NodeData = {
      name: label,
      parent: above.index,
      ...named(() => read.transformOf(element)),
      visible: isHidden ? false : undefined,
      properties: propertiesOf(element),
    };
    const index = builder.addNode(data, `node ${quote(name)}`);
    for (const key of [name, id]) if (key && (key === name || !this.#byName.has(key))) this.#byName.set(key, index);
    const described = isPhysical(element)
      ? element
      : (physicalElementOf(element) ?? (isOwn ? undefined : bodyInProperties(data.properties, element.at)));
    const physical = described && named(() => physicalOf(described, above.isInBody, read));
    const here = {
      index,
      isInBody: above.isInBody || physical?.Body !== undefined,
      isHidden: above.isHidden || isHidden,
    };
    const holders = new Set([element, described ?? element]);
    const attached = [...holders].flatMap(({ children }) => children.filter((child) => ATTACHED.includes(child.name)));
    const entities = attached.filter((child) => child.name === 'entity');
    const counts = new Map<string, number>();
    for (const child of attached) counts.set(kindOf(child), (counts.get(kindOf(child)) ?? 0) + 1);
    for (const child of attached) {
      if (!physical?.isActor || child.name !== 'entity')
        await this.#attach(child, here, counts.get(kindOf(child)) === 1);
    }
    if (physical) await this.#addPhysics(index, physical, entities);
    this.#note(element, index);
    await this.#addChildren(element, here, described);
  }

  /** A body that is not the element's `own` stands for a node. */
  async #addChildren(element: Element, above: Above, own?: Element): Promise<void> {
    for (const child of [...element.all('node'), ...bodiesIn(element)])
      if (child !== own) await this.#addNode(child, above);
  }

  #note(element: Element, index: number): void {
    for (const child of element.children) {
      if (child.name === 'lookTarget' || child.name === 'trackTarget') this.targets.push([index, child]);
      if (child.name === 'component') this.#overlays.push([index, child]);
      if (child.name === 'animations') for (const each of child.all('animation')) this.animations.push([index, each]);
    }
  }

  /** It goes on its node if it is the only one of its kind there and needs no transform, and otherwise on a child. */
  async #attach(element: Element, holder: Above, isAlone: boolean): Promise<void> {
    const { builder, read, clipping } = this.#parts;
    const { name = element.name } = element.attributes;
    const isHidden = !holder.isHidden && read.flag(element, 'visible') === false;
    const placing = element.name === 'plane' ? [] : element.children.filter((child) => PLACING.includes(child.name));
    const place = `${element.name} ${quote(name)}`;
    let { index } = holder;
    if (!isAlone || isHidden || placing.length > 0) {
      const transform = read.transformOf(element);
      const direction = read.vector(placing.find((child) => DIRECTIONS.includes(child.name)));
      if (direction?.some(Boolean)) transform.rotation ??= facing(new Vector3(...direction));
      index = builder.addNode({ name, parent: index, ...transform, visible: isHidden ? false : undefined }, place);
      this.#note(element, index);
    }
    const node = builder.model.nodes[index];
    const properties = propertiesOf(element);
    if (properties) node.properties = { ...properties, ...node.properties };
    if (element.name === 'light') this.lamps.push([index, lampOf(element, read)]);
    else if (element.name === 'camera') node.camera = cameraOf(element, clipping, read);
    else await this.#addMesh(element, index, place);
  }

  async #addMesh(element: Element, index: number, place: string): Promise<void> {
    const { builder, read, meshes, materials } = this.#parts;
    const { meshFile, materialFile, materialName, material = materialName } = element.attributes;
    if (element.name === 'entity' && !meshFile) throw read.fault(element, 'has no meshFile');
    const mesh = meshFile
      ? await meshes.load(meshFile)
      : { pieces: builder.addSoup(planeOf(element, read), place), materials: [] };
    if (!mesh) return;
    const isScript = materialFile?.toLowerCase().endsWith('.material');
    if (materialFile && isScript) await materials.addScript(materialFile);
    const overrides = new Map<number | undefined, string | undefined>();
    for (const sub of (element.child('subentities') ?? element).all('subentity'))
      overrides.set(read.number(sub, 'index'), sub.attributes.materialName);
    const numbers = new Map<number, number | undefined>();
    for (const { part } of mesh.pieces) {
      const name = overrides.get(part) || material || (!isScript && materialFile) || mesh.materials[part] || '';
      numbers.set(part, await materials.numberOf(name, meshFile));
    }
    const { nodes } = builder.model;
    const firstChild = nodes.length;
    builder.attach(index, mesh.pieces, (part) => numbers.get(part), place);
    const shadows = {
      castShadow: read.flag(element, 'castShadows'),
      receiveShadow: read.flag(element, 'receiveShadows'),
    };
    for (const node of [nodes[index], ...nodes.slice(firstChild)]) if (node.mesh) Object.assign(node.mesh, shadows);
  }

  async #geometryOf(files: readonly string[]): Promise<number | undefined> {
    const { meshes } = this.#parts;
    const pieces: Piece[] = [];
    for (const file of files) for (const piece of (await meshes.load(file))?.pieces ?? []) pieces.push(piece);
    return meshes.joined(pieces);
  }

  async #addPhysics(index: number, physical: Physical, entities: Element[]): Promise<void> {
    const { builder } = this.#parts;
    const { Body, others, unread, isActor } = physical;
    const node = builder.model.nodes[index];
    const meshFiles = entities.flatMap(({ attributes }) => attributes.meshFile ?? []);
    for (const key of unread)
      if (!this.#unread.has(key)) {
        this.#unread.add(key);
        builder.warn(
          'unread-physics',
          `${quote(key)}, in the physics of ${quote(node.name)}, is not known and is left out.`,
        );
      }
    node.components = { ...(Body && { Body }), ...(await this.#solidOf(node, physical, isActor ? meshFiles : [])) };
    // A node holds one collider.
    for (const other of others) {
      const components = await this.#solidOf(node, other, meshFiles);
      builder.addNode({ name: 'shape', parent: index, components }, `node ${quote(node.name)}`);
    }
  }

  /** With no collision file, it has the shape of `meshFiles`. */
  async #solidOf(node: NodeData, { Collider, file }: Solid, meshFiles: readonly string[]): Promise<ComponentsData> {
    const isReadable = file !== undefined && /\.(mesh|xml)$/i.test(file);
    if (file !== undefined && !isReadable) {
      const problem = `The collision file ${quote(file)} of ${quote(node.name)} cannot be read, so its own mesh is used`;
      this.#parts.builder.warn('collision-file', `${problem}. PhysX's .nxs is a closed format: name a .mesh.xml.`);
    }
    const geometry = (await this.#geometryOf(isReadable ? [file] : [])) ?? (await this.#geometryOf(meshFiles));
    return Collider || geometry !== undefined ? { Collider: { ...Collider, geometry } } : {};
  }

  /** A node is its id or its name, and a geometry a mesh's file. */
  async #layOver(index: number, element: Element): Promise<void> {
    const { builder, read } = this.#parts;
    const { name = '', fields = '{}' } = element.attributes;
    let given: unknown;
    try {
      given = JSON.parse(fields);
    } catch {}
    if (given !== null && !isObject(given)) throw read.fault(element, 'needs a JSON object for its fields');
    const node = builder.model.nodes[index];
    node.components ??= {};
    const isKnown = await layOver(node.components, name, given, (kind, key) => {
      const reference = String((given as FieldData)[key]);
      if (kind === 'asset') return this.#geometryOf([reference]);
      if (this.#byName.has(reference)) return this.#byName.get(reference);
      throw read.fault(element, `names the node ${quote(reference)}, which is not in the scene`);
    });
    if (!isKnown) builder.warn('component', `${quote(name)} is left out, as it is not a component of physics.`);
  }
}
