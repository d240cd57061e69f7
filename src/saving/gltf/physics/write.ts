import { Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../../../core/component.ts';
import { decompose, type Vec3 } from '../../../core/math.ts';
import type { Node } from '../../../core/node.ts';
import { Faults } from '../../../files/faults.ts';
import { Entry } from '../../../files/gltf/entry.ts';
import { filtersOf } from '../../../files/gltf/physics/filters.ts';
import { jointOf } from '../../../files/gltf/physics/joints.ts';
import { OWN_FIELDS, RIGID_BODIES, SHAPES, STAND_IN } from '../../../files/gltf/physics/names.ts';
import { bodyOf, implicitShapeOf, surfaceOf } from '../../../files/gltf/physics/values.ts';
import type { FieldData } from '../../../files/model-data.ts';
import { remember } from '../../../files/remember.ts';
import type { Geometry, GeometryData } from '../../../geometry/geometry.ts';
import { Body, Collider, Joint } from '../../../physics/components/index.ts';
import { bodyAbove, type ColliderValues, resolveCollider } from '../../../physics/fit.ts';
import type { Item } from '../../meshes/contents.ts';
import { fieldsBeyond, type PhysicalValues, physicsOf } from '../../physics.ts';
import { isEmpty } from '../../world/json.ts';
import type { Gltf, NodeReference, Part } from '../document.ts';
import type { Meshes } from '../meshes.ts';
import { differing, type Nodes, type Place } from '../nodes.ts';
import { type Frame, jointParts } from './joints.ts';
import { type Volume, volumeOf } from './shapes.ts';

const IDENTITY = new Matrix4();
const isIdentity = ({ elements }: Matrix4): boolean =>
  elements.every((value, i) => Math.abs(value - IDENTITY.elements[i]) < 1e-12);
const matrixOf = ({ position, rotation }: Frame): Matrix4 =>
  new Matrix4().makeRotationFromQuaternion(rotation).setPosition(position);
const entryOf = (part: Part): Entry => new Entry(part, '', new Faults('glTF'));
const listed = (names: readonly string[]): readonly string[] | undefined => (names.length > 0 ? names : undefined);

/** A node's physics, and what a reader will make of the extensions on it. */
interface Written {
  node: Node;
  place: Place;
  values: PhysicalValues;
  readBack: Record<string, FieldData | undefined>;
  /** That of a collider on the node itself. */
  filter?: number;
}

/**
 * Writes the physics extensions. What needs a node of its own, as a collider with an offset does, goes on a stand-in, which
 * this engine's reader passes over. All that it would then miss is in the extras.
 */
export class PhysicsWriter {
  readonly #gltf: Gltf;
  readonly #nodes: Nodes;
  readonly #meshes: Meshes;
  readonly #shared = new Map<string, number>();
  readonly #holders = new Map<GeometryData | Geometry, NodeReference>();

  constructor(gltf: Gltf, nodes: Nodes, meshes: Meshes) {
    this.#gltf = gltf;
    this.#nodes = nodes;
    this.#meshes = meshes;
  }

  write(items: readonly Item[]): void {
    const { places } = this.#nodes;
    const all: Written[] = [];
    const [shaped, solid] = [new Set<Node | null>(), new Set<Node | null>()];
    for (const { node } of items) {
      const values = physicsOf(node, (other) => places.has(other), this.#gltf.warn);
      if (!values) continue;
      all.push({ node, place: places.get(node) as Place, values, readBack: {} });
      const role = values.of(Collider)?.role;
      if (role) shaped.add(bodyAbove(node));
      if (role && role !== 'trigger') solid.add(bodyAbove(node));
    }
    for (const written of all) {
      const { node, values } = written;
      const [body, collider, joint] = [values.of(Body), values.of(Collider), values.of(Joint)];
      if (body) this.#addMotion(written, body);
      if (collider || (body && !shaped.has(node))) this.#addColliders(written, collider);
      if (joint?.enabled) this.#addJoint(written, joint);
    }
    const filters = filtersOf(this.#gltf.list('collisionFilters').map(entryOf));
    for (const written of all) {
      if (written.filter !== undefined) Object.assign(written.readBack.Collider as FieldData, filters[written.filter]);
      this.#addExtras(written, solid.has(written.node));
    }
  }

  #physics(index: number): Part {
    return this.#gltf.extend(this.#gltf.list('nodes')[index], RIGID_BODIES);
  }

  /** Equal parts are listed once. */
  #share(list: string, part: Part): number {
    return remember(this.#shared, list + JSON.stringify(part), () => this.#gltf.add(list, part));
  }

  /** `parent` is -1 at the top. Shear is dropped. */
  #standIn(name: string, matrix: Matrix4, parent: number): number {
    const pose = decompose(matrix.elements);
    const part = {
      name,
      translation: differing(pose.slice(0, 3), [0, 0, 0]),
      rotation: differing(pose.slice(3, 7), [0, 0, 0, 1]),
      scale: differing(pose.slice(7, 10).map(Math.fround), [1, 1, 1]),
      extras: { [STAND_IN]: true },
    };
    return this.#nodes.addBare(part, parent);
  }

  #addMotion({ node, place, readBack }: Written, body: ComponentValues<typeof Body>): void {
    // A collider is static if it is in no motion.
    if (body.type === 'static' && !bodyAbove(node.parent)) return;
    const rotation = new Quaternion(...(this.#gltf.list('nodes')[place.outer].rotation ?? []));
    const inNode = (vector: Vec3): number[] | undefined =>
      body.type !== 'static' && vector.some(Boolean)
        ? new Vector3(...vector).applyQuaternion(rotation.clone().invert()).toArray()
        : undefined;
    const motion = {
      isKinematic: body.type !== 'dynamic' || undefined,
      mass: body.mass || undefined,
      centerOfMass: body.centerOfMass ?? undefined,
      inertiaDiagonal: body.inertia?.map(Math.abs),
      inertiaOrientation: differing(new Quaternion(...body.inertiaRotation).normalize().toArray(), [0, 0, 0, 1]),
      linearVelocity: inNode(body.velocity),
      angularVelocity: inNode(body.angularVelocity),
      gravityFactor: body.gravityScale === 1 ? undefined : body.gravityScale,
    };
    this.#physics(place.outer).motion = motion;
    readBack.Body = bodyOf(entryOf(motion), rotation);
  }

  /** With no collider, those that a body takes from its meshes. */
  #addColliders(written: Written, given: ColliderValues | undefined): void {
    const collider = given ?? Collider.schema.defaults;
    const { role, friction, restitution, frictionCombine, restitutionCombine } = collider;
    if (role === 'barrier') return;
    const volumes = resolveCollider(written.node).flatMap((fitted) => volumeOf(fitted) ?? []);
    const material = {
      staticFriction: friction,
      dynamicFriction: friction,
      restitution,
      frictionCombine: frictionCombine === 'auto' ? undefined : frictionCombine,
      restitutionCombine: restitutionCombine === 'auto' ? undefined : restitutionCombine,
    };
    const key = role === 'trigger' ? role : 'collider';
    const holders: NodeReference[] = [];
    for (const volume of volumes) {
      if ('data' in volume && volume.data.positions.length === 0) continue;
      const isOwn =
        given && volumes.length === 1 && isIdentity(volume.matrix) && ('implicit' in volume || volume.geometry);
      const holder = isOwn ? written.place.inner : this.#standIn(key, volume.matrix, written.place.inner);
      const collisionFilter = this.#filterOf(collider);
      const physicsMaterial = role === 'trigger' ? undefined : this.#share('physicsMaterials', material);
      this.#physics(holder)[key] = { geometry: this.#geometryOf(volume), physicsMaterial, collisionFilter };
      if (!isOwn) {
        if (role === 'trigger') holders.push(this.#gltf.refer(holder));
        continue;
      }
      const shape =
        'implicit' in volume
          ? implicitShapeOf(entryOf(volume.implicit))
          : { shape: volume.isConvex ? 'convex' : 'mesh', geometry: volume.geometry };
      written.readBack.Collider = { ...shape, role, ...(role === 'solid' && surfaceOf(entryOf(material))) };
      written.filter = collisionFilter;
    }
    if (holders.length > 1) this.#physics(written.place.inner).trigger = { nodes: holders };
  }

  #filterOf({ groups, collidesWith, ignores }: ColliderValues): number | undefined {
    if (groups.length + collidesWith.length + ignores.length === 0) return undefined;
    const others =
      collidesWith.length > 0
        ? { collideWithSystems: collidesWith.filter((name) => !ignores.includes(name)) }
        : { notCollideWithSystems: listed(ignores) };
    return this.#share('collisionFilters', { collisionSystems: listed(groups), ...others });
  }

  /** A mesh is named in both ways, since readers of the drafts before 2026 know only `node`, and later ones only `mesh`. */
  #geometryOf(volume: Volume): Part {
    if ('implicit' in volume) {
      this.#gltf.used.add(SHAPES);
      return { shape: this.#share('shapes', volume.implicit) };
    }
    const { data, isConvex } = volume;
    const mesh = this.#meshes.bare(data);
    const node = remember(this.#holders, data, () => this.#gltf.refer(this.#nodes.addApart({ mesh })));
    return { mesh, node, convexHull: isConvex || undefined };
  }

  /** A node outside the scene whose subtree is that geometry, `origin` and all. */
  #holderOf(geometry: Geometry): NodeReference | null {
    const { values } = geometry;
    if (values.positions.length === 0) return null;
    const isMoved = values.origin.some(Boolean);
    return remember(this.#holders, isMoved ? geometry : values, () => {
      const part = { mesh: this.#meshes.bare(values), translation: isMoved ? values.origin : undefined };
      return this.#gltf.refer(this.#nodes.addApart(isMoved ? { children: [this.#nodes.addApart(part)] } : part));
    });
  }

  #addJoint({ node, place, readBack }: Written, joint: ComponentValues<typeof Joint>): void {
    const { places } = this.#nodes;
    const wanted = joint.other ?? (bodyAbove(node) ?? node).parent;
    const holder = places.has(wanted) ? wanted : null;
    const { description, own, far } = jointParts(node, joint, holder);
    const [ownMatrix, farMatrix] = [matrixOf(own), matrixOf(far)];
    const isOwn = joint.other !== null && isIdentity(ownMatrix) && isIdentity(farMatrix);
    let connected = places.get(holder)?.inner ?? -1;
    if (!isOwn) connected = this.#standIn('joint frame', farMatrix, connected);
    this.#physics(isOwn ? place.inner : this.#standIn('joint', ownMatrix, place.inner)).joint = {
      connectedNode: this.#gltf.refer(connected),
      joint: this.#share('physicsJoints', description),
      enableCollision: joint.collide || undefined,
    };
    if (isOwn) readBack.Joint = { ...jointOf(entryOf(description)), other: joint.other, collide: joint.collide };
  }

  #addExtras({ place, values, readBack }: Written, isSolid: boolean): void {
    const { Body: body, ...rest } = fieldsBeyond(values, readBack, {
      node: (node) => this.#gltf.refer((this.#nodes.places.get(node) as Place).inner),
      geometry: (geometry) => this.#holderOf(geometry),
    });
    const add = (index: number, fields: Part): void => {
      const part = this.#gltf.list('nodes')[index];
      if (!isEmpty(fields)) part.extras = { ...part.extras, [OWN_FIELDS]: { ...part.extras?.[OWN_FIELDS], ...fields } };
    };
    // With no extras, a reader would take a body with no collider to touch nothing.
    if (body || (values.has(Body) && !isSolid)) add(place.outer, { Body: body ?? {} });
    add(place.inner, rest);
  }
}
