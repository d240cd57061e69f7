import type { GeometryData } from '../../geometry/geometry.ts';
import type { NodeData, SkinData, Triple } from '../model-data.ts';
import { remember } from '../remember.ts';
import { type Accessors, readDoubles } from './accessors.ts';
import type { GltfDocument } from './document.ts';
import { type Entry, isObject } from './entry.ts';
import { convertCamera, convertLight, propertiesOf } from './fittings.ts';
import { Hierarchy, type Transform, transformOf, unitRotation } from './hierarchy.ts';
import { coveragesOf, type LevelGroup, settleLevels } from './levels.ts';
import { hasPhysics, PhysicsReader } from './physics/read.ts';
import type { Primitives } from './primitives.ts';

type Piece = Required<Pick<NodeData, 'name' | 'mesh'>>;

/** Walks the shown scene, and adds its nodes to the model. */
export class SceneBuilder {
  /** The number in the model of each material that is used. The key `undefined` is the one for bare vertex colours. */
  readonly materials = new Map<Entry | undefined, number>();
  /** Where each of the file's nodes is in the model, and which nodes hold its morphs' weights. A level may be in many places. */
  readonly placed = new Map<Entry, number[]>();
  readonly morphed = new Map<Entry, number[]>();
  /** The nodes that have each light or camera, by keys such as `lights 2`. */
  readonly fitted = new Map<string, number[]>();
  readonly #skins = new Map<Entry, number>();
  readonly #lastJoints = new Map<GeometryData, number>();
  readonly #document: GltfDocument;
  readonly #accessors: Accessors;
  readonly #primitives: Primitives;
  readonly #hierarchy: Hierarchy;
  readonly #lights: Entry[];
  readonly #levelGroups: LevelGroup[] = [];
  readonly #physical: [Entry, number][] = [];
  readonly #pieces = new Map<string, Promise<Piece[]>>();

  constructor(document: GltfDocument, accessors: Accessors, primitives: Primitives) {
    this.#document = document;
    this.#accessors = accessors;
    this.#primitives = primitives;
    this.#hierarchy = new Hierarchy(document);
    this.#lights = document.root.extension('KHR_lights_punctual')?.children('lights') ?? [];
  }

  async build(): Promise<void> {
    const { root, model } = this.#document;
    const { scene, roots } = this.#hierarchy.shown();
    model.properties = propertiesOf(root, scene);
    for (const node of roots) await this.#addNode(node, -1);
    model.skins = [];
    for (const skin of this.#skins.keys()) model.skins.push(await this.#readSkin(skin));
    if (this.#physical.length > 0) {
      const placeOf = (node: Entry): number => this.#placeOf(node);
      await new PhysicsReader(this.#document, this.#hierarchy, this.#primitives, placeOf).read(this.#physical);
    }
    settleLevels(model, this.#levelGroups);
  }

  /** Lights, cameras and physics are left out of `coarse` nodes, where they would repeat those of the finest level. */
  async #addNode(node: Entry, parent: number, coarse = false, transform = transformOf(node)): Promise<void> {
    const document = this.#document;
    const mesh = node.has('mesh') ? node.refer('mesh', document.all('meshes')) : undefined;
    const camera = node.has('camera') ? node.refer('camera', document.all('cameras')) : undefined;
    const light = node.extension('KHR_lights_punctual')?.refer('light', this.#lights);
    const data: NodeData = {
      name: node.string('name', '') || (mesh ?? camera ?? light)?.string('name', '') || '',
      parent,
      ...transform,
      visible: node.extension('KHR_node_visibility')?.boolean('visible', true),
      properties: propertiesOf(mesh, node),
      camera: camera && !coarse ? convertCamera(camera) : undefined,
      light: light && !coarse ? convertLight(light) : undefined,
    };
    document.spend('nodes', 1, node);
    const index = document.model.nodes.push(data) - 1;
    remember(this.placed, node, () => []).push(index);
    if (!coarse && hasPhysics(node)) this.#physical.push([node, index]);
    if (data.camera) remember(this.fitted, `cameras ${node.json.camera}`, () => []).push(index);
    if (data.light)
      remember(this.fitted, `lights ${node.extension('KHR_lights_punctual')?.json.light}`, () => []).push(index);
    const group = this.#openLevels(node, index);
    const holder = group?.levels[0] ?? index;
    if (mesh) await this.#addMesh(node, mesh, holder);
    for (const child of this.#hierarchy.childrenOf(node)) await this.#addNode(child, holder, coarse);
    if (!group) return;
    for (const level of this.#hierarchy.levelsOf(node)) {
      group.levels.push(document.model.nodes.length);
      await this.#addNode(level, group.node, true, this.#hierarchy.levelTransform(level, node));
    }
  }

  /** If a node has levels, adds the group of them and the first, which takes the node's mesh and children. */
  #openLevels(node: Entry, parent: number): LevelGroup | undefined {
    const document = this.#document;
    const { length } = this.#hierarchy.levelsOf(node);
    if (length === 0) return undefined;
    const coverages = coveragesOf(node, length + 1);
    if (coverages === null)
      document.warn(
        'gltf-lod',
        node,
        'MSFT_screencoverage is ignored, as it is not a number from 0 up for each level.',
      );
    document.spend('nodes', 2, node);
    const { nodes } = document.model;
    const group = { node: nodes.length, levels: [nodes.length + 1], coverages: coverages ?? undefined };
    nodes.push({ name: 'levels', parent }, { name: 'finest', parent: group.node });
    this.#levelGroups.push(group);
    return group;
  }

  async #addMesh(node: Entry, mesh: Entry, index: number): Promise<void> {
    const { nodes } = this.#document.model;
    const instancing = node.extension('EXT_mesh_gpu_instancing');
    const skinned = node.has('skin');
    const pieces = await remember(this.#pieces, mesh.place + skinned, () => this.#piecesOf(mesh, skinned));
    const [skin, weights] = [this.#skinOf(node, mesh, pieces), this.#weightsOf(node, mesh, pieces)];
    const extraNodes = pieces.length > 1 ? pieces.length : 0;
    const attach = (holder: number) => {
      if (skin !== undefined || weights) Object.assign(nodes[holder], { skin, weights });
      if (weights) remember(this.morphed, node, () => []).push(holder);
      if (pieces.length === 1) nodes[holder].mesh = pieces[0].mesh;
      else for (const piece of pieces) nodes.push({ ...piece, parent: holder });
    };
    if (!instancing) {
      this.#document.spend('nodes', extraNodes, node);
      attach(index);
      return;
    }
    for (const transform of await this.#instances(instancing.child('attributes'), 1 + extraNodes)) {
      attach(nodes.push({ name: mesh.string('name', '') || 'instance', parent: index, ...transform }) - 1);
    }
  }

  async #piecesOf(mesh: Entry, skinned: boolean): Promise<Piece[]> {
    const document = this.#document;
    const pieces: Piece[] = [];
    const { extras } = mesh.json;
    const morphNames = isObject(extras) && Array.isArray(extras.targetNames) ? extras.targetNames : [];
    for (const primitive of mesh.children('primitives')) {
      const geometry = await this.#primitives.geometry(primitive, skinned, morphNames);
      if (geometry === undefined) continue;
      const entry = primitive.has('material') ? primitive.refer('material', document.all('materials')) : undefined;
      const needsOne = entry !== undefined || document.model.geometries[geometry].colors !== undefined;
      const material = needsOne ? remember(this.materials, entry, () => this.materials.size) : undefined;
      pieces.push({ name: entry?.string('name', '') || 'primitive', mesh: { geometry, material } });
    }
    return pieces;
  }

  async #instances(attributes: Entry, nodesEach: number): Promise<Transform[]> {
    const read = (key: string, size: number) =>
      attributes.has(key) ? this.#accessors.read(attributes, key, [size]) : undefined;
    const tables = [await read('TRANSLATION', 3), await read('ROTATION', 4), await read('SCALE', 3)];
    const counts = new Set(tables.flatMap((table) => table?.count ?? []));
    if (counts.size > 1) throw attributes.fault('its accessors differ in count');
    const [count = 1] = counts;
    this.#document.spend('nodes', count * nodesEach, attributes);
    const columns = tables.map((table) => table && readDoubles(table));
    if (columns.some((column) => column && !column.every(Number.isFinite)))
      throw attributes.fault('holds a number that is not finite');
    const [positions, rotations, scales] = columns;
    const triple = (values: Float64Array, i: number): Triple => [values[i * 3], values[i * 3 + 1], values[i * 3 + 2]];
    return Array.from({ length: count }, (_, i) => ({
      position: positions && triple(positions, i),
      rotation: rotations && unitRotation(rotations.subarray(i * 4, i * 4 + 4)),
      scale: scales && triple(scales, i),
    }));
  }

  /** Those that the node or its mesh gives, for as many morphs as its pieces have; undefined if they have none. */
  #weightsOf(node: Entry, mesh: Entry, pieces: readonly Piece[]): number[] | undefined {
    const { geometries } = this.#document.model;
    const count = pieces.reduce(
      (most, piece) => Math.max(most, geometries[piece.mesh.geometry].morphs?.length ?? 0),
      0,
    );
    const holder = node.has('weights') ? node : mesh;
    const given = holder.numbers(
      'weights',
      holder.list('weights').map(() => 0),
    );
    return count > 0 ? Array.from({ length: count }, (_, i) => given[i] ?? 0) : undefined;
  }

  #skinOf(node: Entry, mesh: Entry, pieces: readonly Piece[]): number | undefined {
    if (!node.has('skin')) return undefined;
    const { geometries } = this.#document.model;
    const skin = node.refer('skin', this.#document.all('skins'));
    const { length } = skin.list('joints');
    const used = pieces.map((piece) => geometries[piece.mesh.geometry]).filter(({ joints }) => joints);
    for (const geometry of used) {
      const last = remember(this.#lastJoints, geometry, () => geometry.joints?.reduce((a, b) => Math.max(a, b)) ?? 0);
      if (last >= length) throw mesh.fault(`JOINTS_0 names joint ${last} of a skin of ${length}`);
    }
    return used.length > 0 ? remember(this.#skins, skin, () => this.#skins.size) : undefined;
  }

  async #readSkin(skin: Entry): Promise<SkinData> {
    const bones = skin.referAll('joints', this.#document.all('nodes'));
    this.#document.spend('decodedBytes', bones.length * 256, skin);
    const table = skin.has('inverseBindMatrices')
      ? await this.#accessors.read(skin, 'inverseBindMatrices', [16])
      : undefined;
    if (table && table.count < bones.length) throw skin.fault(`has ${table.count} matrices for ${bones.length} joints`);
    const inverseBinds = table
      ? readDoubles({ ...table, count: bones.length })
      : new Float64Array(bones.length * 16).map((_, i) => Number((i % 16) % 5 === 0));
    if (!inverseBinds.every(Number.isFinite))
      throw skin.fault('holds a number that is not finite', 'inverseBindMatrices');
    return { joints: bones.map((bone) => this.#placeOf(bone)), inverseBinds };
  }

  /** Adds, bare, a skin's joint or a connected node that the shown scene leaves out. */
  #placeOf(node: Entry): number {
    return remember(this.placed, node, () => {
      const above = this.#hierarchy.parentOf(node);
      const parent = above ? this.#placeOf(above) : -1;
      this.#document.spend('nodes', 1, node);
      return [this.#document.model.nodes.push({ name: node.string('name', ''), parent, ...transformOf(node) }) - 1];
    })[0];
  }
}
