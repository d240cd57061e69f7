import { Quaternion } from 'three';
import { decompose } from '../../../core/math.ts';
import { inNode, quote } from '../../faults.ts';
import type { ComponentsData, FieldData } from '../../model-data.ts';
import { layOver } from '../../physics-fields.ts';
import type { GltfDocument } from '../document.ts';
import { type Entry, isObject } from '../entry.ts';
import { type Hierarchy, matrixOf } from '../hierarchy.ts';
import type { Primitives } from '../primitives.ts';
import { filtersOf, NOTHING } from './filters.ts';
import { jointOf } from './joints.ts';
import { CollisionMeshes } from './meshes.ts';
import { OLD_SHAPES, OWN_FIELDS, RIGID_BODIES, SHAPES } from './names.ts';
import { bodyOf, implicitShapeOf, surfacesOf } from './values.ts';

const ownFieldsOf = (node: Entry): Entry | undefined =>
  isObject(node.json.extras) && node.child('extras').has(OWN_FIELDS)
    ? node.child('extras').child(OWN_FIELDS)
    : undefined;

export function hasPhysics(node: Entry): boolean {
  return node.extension(RIGID_BODIES) !== undefined || ownFieldsOf(node) !== undefined;
}

/** Gives nodes the components that the physics extensions, and the engine's own extras, describe. */
export class PhysicsReader {
  readonly #document: GltfDocument;
  readonly #meshes: CollisionMeshes;
  readonly #placeOf: (node: Entry) => number;
  readonly #shapes: Entry[];
  readonly #materials: FieldData[];
  readonly #joints: Entry[];
  readonly #filters: FieldData[];

  /** `placeOf` gives a node's number in the model, and adds one that the scene leaves out. */
  constructor(document: GltfDocument, hierarchy: Hierarchy, primitives: Primitives, placeOf: (node: Entry) => number) {
    const { root } = document;
    const list = (key: string): Entry[] => root.extension(RIGID_BODIES)?.children(key) ?? [];
    this.#document = document;
    this.#meshes = new CollisionMeshes(document, hierarchy, primitives);
    this.#placeOf = placeOf;
    this.#shapes = (root.extension(SHAPES) ?? root.extension(OLD_SHAPES))?.children('shapes') ?? [];
    this.#materials = surfacesOf(list('physicsMaterials'), String(root.child('asset').json.generator));
    this.#joints = list('physicsJoints');
    this.#filters = filtersOf(list('collisionFilters'));
  }

  /** `placed` has each node that `hasPhysics`, with its number in the model. */
  async read(placed: readonly (readonly [Entry, number])[]): Promise<void> {
    const { nodes } = this.#document.model;
    const bare = new Set<number>();
    for (const [node, index] of placed) {
      const components = await this.#componentsOf(node, index).catch((error) => {
        throw inNode(typeof node.json.name === 'string' ? node.json.name : '', error);
      });
      const own = ownFieldsOf(node);
      if (own) await this.#layOver(components, own);
      else if (components.Body) bare.add(index);
      nodes[index].components = components;
    }
    // A body with no collider would take the shapes of its meshes, where the extension has it touch nothing.
    const bodies: number[] = [];
    const drawn = new Set<number>();
    for (const [index, { parent, components, mesh }] of nodes.entries()) {
      bodies[index] = components?.Body ? index : (bodies[parent] ?? -1);
      if (components?.Collider && components.Collider.role !== 'trigger') bare.delete(bodies[index]);
      if (mesh) drawn.add(bodies[index]);
    }
    for (const index of bare) if (drawn.has(index)) this.#addCollider(index, { collidesWith: [NOTHING] }, 'shape');
  }

  async #componentsOf(node: Entry, index: number): Promise<ComponentsData> {
    const physics = node.extension(RIGID_BODIES);
    const data = this.#document.model.nodes[index];
    const components: ComponentsData = {};
    data.components = components;
    if (!physics) return components;
    if (physics.has('motion')) {
      const rotation = new Quaternion().fromArray(decompose(matrixOf(data).elements), 3);
      components.Body = bodyOf(physics.child('motion'), rotation);
    }
    for (const role of ['collider', 'trigger']) {
      const volume = physics.child(role);
      // The parts of a compound trigger are triggers themselves.
      if (!physics.has(role) || (volume.has('nodes') && !volume.has('geometry'))) continue;
      const shape = await this.#shapeOf(volume);
      const collider = shape && {
        ...shape,
        role: role === 'trigger' ? role : 'solid',
        ...(volume.has('physicsMaterial') && volume.refer('physicsMaterial', this.#materials)),
        ...(volume.has('collisionFilter') && volume.refer('collisionFilter', this.#filters)),
      };
      if (collider) this.#addCollider(index, collider, role);
    }
    if (physics.has('joint')) {
      const joint = physics.child('joint');
      components.Joint = {
        ...jointOf(joint.refer('joint', this.#joints)),
        other: this.#placeOf(joint.refer('connectedNode', this.#document.all('nodes'))),
        collide: joint.boolean('enableCollision', false),
      };
    }
    return components;
  }

  /** A node holds one collider, so a second goes on a child with this name. */
  #addCollider(index: number, Collider: FieldData, name: string): void {
    const { nodes } = this.#document.model;
    const components = nodes[index].components as ComponentsData;
    if (components.Collider) nodes.push({ name, parent: index, components: { Collider } });
    else components.Collider = Collider;
  }

  async #shapeOf(volume: Entry): Promise<FieldData | undefined> {
    const document = this.#document;
    // Until October 2024 there was no `geometry` object, and meshes were shapes.
    const geometry = volume.has('geometry') || !volume.has('shape') ? volume.child('geometry') : volume;
    let [source, isConvex] = [geometry, geometry.boolean('convexHull', false)];
    if (geometry.has('shape')) {
      const shape = geometry.refer('shape', this.#shapes);
      const implicit = implicitShapeOf(shape);
      if (implicit) return implicit;
      const type = shape.string('type');
      if (!['mesh', 'trimesh', 'convex'].includes(type)) {
        document.warn('gltf-physics', volume, `it is left out, as the shape ${quote(type)} is not known.`);
        return undefined;
      }
      source = shape.child(type);
      isConvex ||= type === 'convex' || (shape.extension(RIGID_BODIES)?.boolean('convexHull', false) ?? false);
    } else if (!geometry.has('mesh') && !geometry.has('node')) throw geometry.fault('has no shape, mesh or node');
    const mesh = source.has('node')
      ? await this.#meshes.ofNode(source.refer('node', document.all('nodes')))
      : await this.#meshes.ofMesh(source.refer('mesh', document.all('meshes')));
    if (mesh !== undefined) return { shape: isConvex ? 'convex' : 'mesh', geometry: mesh };
    document.warn('gltf-physics', volume, 'it is left out, as its geometry has no vertices.');
    return undefined;
  }

  /** Both a node and a geometry are the number of a node. */
  async #layOver(components: ComponentsData, own: Entry): Promise<void> {
    const document = this.#document;
    for (const name of Object.keys(own.json)) {
      const given = own.child(name);
      const isKnown = await layOver(components, name, own.has(name) ? given.json : null, (kind, key) => {
        const node = given.refer(key, document.all('nodes'));
        return kind === 'node' ? this.#placeOf(node) : this.#meshes.ofNode(node);
      });
      if (!isKnown)
        document.warn('unknown-component', own, `${quote(name)} is left out, as it is not a component of physics.`);
    }
  }
}
