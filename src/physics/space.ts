import { type Box3, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { Unfit, type Warn } from './faults.ts';
import type { Pose } from './frames.ts';
import { Heap } from './heap.ts';
import { BodyIds, Numbers } from './ids.ts';
import { INDEX_MASK, SETTINGS_TEMP_SIZE } from './jolt/layout.ts';
import { type Jolt, type JoltApi, MEGABYTE, type Runtime } from './jolt/runtime.ts';
import { Scratch } from './jolt/scratch.ts';
import { type Filter, Layers, type Role, sameFilter } from './layers.ts';
import { Listener, MOST_FRICTION, type Surface } from './listener.ts';
import { REACH } from './origin.ts';
import { Separations } from './separations.ts';
import { Shapes } from './shapes.ts';
import { Solid, type SolidFacts } from './solid.ts';

export interface Limits {
  readonly maxBodies: number;
  readonly maxContacts: number;
}

export interface SolidPlan extends SolidFacts {
  readonly sector: Node | null;
  readonly role: Role;
  /** For all its parts, or for each. */
  readonly filter: Filter | readonly Filter[];
  readonly surface: Surface;
}

/** A constraint, with its place in the order of solving. */
export interface Link {
  readonly key: string;
  readonly constraint: Jolt.Constraint;
  readonly rank: number;
}

const NEARLY = 0.9;
const BODY_BYTES = 1024;
const LINK_BYTES = 4096;
/**
 * How far resting bodies may overlap, in metres. Jolt's own 2 cm shows on a table top, but in a great heap, where nobody sees it,
 * less costs a tenth of the step. So it grows with the number that are awake.
 */
const OVERLAP = { least: 0.004, most: 0.02, forEach: 1e-5 };
/** Bodies that are added one by one make Jolt's tree a chain, and in the end use up its nodes. */
const MOST_LOOSE_BODIES = 1000;

/** The bytes that a step works in. */
export function workingBytes({ maxBodies, maxContacts }: Limits): number {
  return 4 * MEGABYTE + maxContacts * 560 + maxBodies * 200;
}

/** Jolt's world: its bodies and constraints, and the room that they have. */
export class Space {
  readonly api: JoltApi;
  readonly jolt: Jolt.JoltInterface;
  readonly system: Jolt.PhysicsSystem;
  readonly bodies: Jolt.BodyInterface;
  readonly limits: Limits;
  readonly warn: Warn;
  readonly scratch: Scratch;
  readonly layers: Layers;
  readonly heap: Heap;
  readonly shapes: Shapes;
  readonly listener: Listener;
  readonly separations = new Separations(this);
  readonly ids = new BodyIds();
  /** By index. */
  readonly solids: (Solid | undefined)[] = [];
  /** Those that rest on what they do not touch, as a car does, with how far from their centres that may be. */
  readonly reaches = new Map<Solid, number>();
  readonly links = new Set<Link>();
  /** The world point that Jolt's single precision is relative to. */
  readonly origin = new Vector3();
  /** Filters that let everything through. */
  readonly any: { trees: Jolt.BroadPhaseLayerFilter; layers: Jolt.ObjectLayerFilter; shapes: Jolt.ShapeFilter };
  /** Whether something has been put so far from the origin that this may have to move before the next step. */
  hasStrays = false;
  count = 0;
  /** Rises whenever room is made. */
  removals = 0;
  readonly ranks = new Numbers();
  readonly #id: Jolt.BodyID;
  readonly #box: Jolt.AABox;
  readonly #collector: Jolt.CollideShapeBodyCollectorJS;
  #found: Solid[] = [];
  #loose = 0;

  constructor(runtime: Runtime, limits: Limits, warn: Warn) {
    const { api } = runtime;
    this.api = api;
    this.limits = limits;
    this.warn = warn;
    this.scratch = new Scratch(api);
    this.layers = new Layers(api);
    this.jolt = this.makeInterface(0, limits);
    this.system = this.jolt.GetPhysicsSystem();
    this.bodies = this.system.GetBodyInterfaceNoLock();
    this.heap = new Heap(runtime, this.jolt, warn);
    this.shapes = new Shapes(this);
    this.listener = new Listener(runtime, this.system, this.layers.pairs, limits.maxContacts);
    this.any = {
      trees: new api.BroadPhaseLayerFilter(),
      layers: new api.ObjectLayerFilter(),
      shapes: new api.ShapeFilter(),
    };
    this.#id = new api.BodyID();
    this.#box = new api.AABox();
    this.#collector = Object.assign(new api.CollideShapeBodyCollectorJS(), {
      Reset: () => {},
      AddHit: (address: number) => this.#found.push(this.solids[api.HEAPU32[address / 4] & INDEX_MASK] as Solid),
    });
  }

  makeInterface(threads: number, limits: Limits = { maxBodies: 4, maxContacts: 4 }): Jolt.JoltInterface {
    const { api, layers } = this;
    const settings = Object.assign(new api.JoltSettings(), {
      mMaxBodies: limits.maxBodies,
      mMaxContactConstraints: limits.maxContacts,
      mMaxBodyPairs: limits.maxContacts * 2,
      mMaxWorkerThreads: threads,
      mObjectLayerPairFilter: layers.pairs,
      mBroadPhaseLayerInterface: layers.trees,
      mObjectVsBroadPhaseLayerFilter: new api.ObjectVsBroadPhaseLayerFilter(),
    });
    api.HEAPU32[(api.getPointer(settings) + SETTINGS_TEMP_SIZE) / 4] = threads > 0 ? 16 : workingBytes(limits);
    return new api.JoltInterface(settings);
  }

  get awake(): number {
    const { api, system } = this;
    return system.GetNumActiveBodies(api.EBodyType_RigidBody) + system.GetNumActiveBodies(api.EBodyType_SoftBody);
  }

  /** Null suits it to the load. */
  allowOverlap(metres: number | null): void {
    const settings = this.system.GetPhysicsSettings();
    settings.mPenetrationSlop = metres ?? Math.min(Math.max(this.awake * OVERLAP.forEach, OVERLAP.least), OVERLAP.most);
    this.system.SetPhysicsSettings(settings);
  }

  solidWith(id: number): Solid | undefined {
    const solid = this.solids[id & INDEX_MASK];
    return solid?.id === id ? solid : undefined;
  }

  /** A world point, or a pose's point at `offset`, as Jolt has it. */
  pointOf(place: Vector3 | Pose, offset?: Vector3): Jolt.RVec3 {
    if (place instanceof Vector3) return this.scratch.point(place.clone().sub(this.origin));
    return this.pointOf(offset ? offset.clone().applyQuaternion(place.rotation).add(place.position) : place.position);
  }

  /** `adjust` may change the settings before the body is made. */
  addRigid(
    plan: SolidPlan,
    shape: Jolt.Shape,
    pose: Pose,
    adjust?: (settings: Jolt.BodyCreationSettings) => void,
  ): Solid {
    const { api } = this;
    const motion =
      plan.motion === 'dynamic'
        ? api.EMotionType_Dynamic
        : plan.motion === 'static'
          ? api.EMotionType_Static
          : api.EMotionType_Kinematic;
    return this.add(plan, (id, layer) => {
      const settings = new api.BodyCreationSettings(
        shape,
        this.pointOf(pose, plan.anchor),
        this.scratch.quat(pose.rotation),
        motion,
        layer,
      );
      settings.mFriction = Math.min(plan.surface.materials[0].friction, MOST_FRICTION);
      settings.mRestitution = plan.surface.materials[0].restitution;
      if (plan.motion === 'kinematic') {
        // Its mass is never used, but has to be given for shapes with no volume.
        settings.mOverrideMassProperties = api.EOverrideMassProperties_MassAndInertiaProvided;
        settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(this.scratch.xyz(1, 1, 1), 1);
      }
      adjust?.(settings);
      const body = this.bodies.CreateBodyWithID(id, settings);
      api.destroy(settings);
      return body;
    });
  }

  add(plan: SolidPlan, create: (id: Jolt.BodyID, layer: number) => Jolt.Body): Solid {
    const { api } = this;
    const { maxBodies } = this.limits;
    if (this.count >= maxBodies)
      throw new Unfit(`there are ${maxBodies} bodies already (the option maxBodies)`, 'physics-limit');
    if (this.count === Math.floor(maxBodies * NEARLY))
      this.warn('physics-limit', `Physics is near its limit of ${maxBodies} bodies. Raise the option maxBodies.`);
    this.heap.ask(BODY_BYTES);
    const filters = [plan.filter].flat();
    const isMixed = filters.some((filter) => !sameFilter(filter, filters[0]));
    const [layer, ...ofParts] = (isMixed ? [null, ...filters] : [filters[0]]).map((filter) =>
      this.layers.acquire(plan.sector, plan.role, filter),
    );
    api.HEAPU32[api.getPointer(this.#id) / 4] = this.ids.take(plan.key);
    const solid = new Solid(this, create(this.#id, layer.number), [layer, ...ofParts], plan);
    this.listener.dress(solid, plan.surface);
    this.bodies.AddBody(this.#id, plan.motion === 'static' ? api.EActivation_DontActivate : api.EActivation_Activate);
    this.solids[solid.index] = solid;
    this.count++;
    this.hasStrays ||= solid.centreOfMass.distanceTo(this.origin) > 2 * REACH;
    this.#loose++;
    this.tidy(MOST_LOOSE_BODIES);
    return solid;
  }

  remove(solid: Solid): void {
    // Latest first, so that a joint goes before what it relies on.
    for (const cleanUp of [...solid.onRemove].reverse()) cleanUp();
    const id = solid.body.GetID();
    this.bodies.RemoveBody(id);
    this.bodies.DestroyBody(id);
    this.solids[solid.index] = undefined;
    for (const layer of [solid.layer, ...solid.partLayers]) this.layers.release(layer);
    this.ids.release(solid.id);
    this.heap.relieve();
    solid.alive = false;
    this.count--;
    this.removals++;
  }

  /** Rebuilds Jolt's tree if more than so many bodies have been added since that was last done. */
  tidy(most: number): void {
    if (this.#loose <= most) return;
    this.system.OptimizeBroadPhase();
    this.#loose = 0;
  }

  link(key: string, create: () => Jolt.Constraint): Link {
    this.heap.ask(LINK_BYTES);
    const link = { key, constraint: create(), rank: this.ranks.take(key) };
    // Otherwise Jolt solves them in an order that depends on what came and went before.
    link.constraint.SetConstraintPriority(link.rank);
    this.system.AddConstraint(link.constraint);
    this.links.add(link);
    return link;
  }

  unlink(link: Link): void {
    this.system.RemoveConstraint(link.constraint);
    this.links.delete(link);
    this.ranks.release(link.rank);
  }

  /** The solids of a sector whose bounds touch a world box, by index. */
  solidsIn(box: Box3, sector: Node | null): Solid[] {
    const { scratch, any } = this;
    this.#found = [];
    this.#box.mMin = scratch.vector(box.min.clone().sub(this.origin));
    this.#box.mMax = scratch.vector(box.max.clone().sub(this.origin));
    this.system.GetBroadPhaseQuery().CollideAABox(this.#box, this.#collector, any.trees, any.layers);
    // The tree's boxes may be too wide, and by how much depends on threads.
    const inside = (solid: Solid): boolean => solid.layer.sector === sector && solid.bounds.intersectsBox(box);
    return this.#found.filter(inside).sort((a, b) => a.index - b.index);
  }

  /** Has what rests on or against a solid notice that it has changed. */
  wakeAround(solid: Solid): void {
    if (this.awake === this.count || solid.layer.role === 'trigger' || solid.layer.role === 'barrier') return;
    const box = solid.bounds.expandByScalar(0.05);
    const near = this.solidsIn(box, solid.layer.sector);
    for (const [other, reach] of this.reaches)
      if (other.layer.sector === solid.layer.sector && box.distanceToPoint(other.centreOfMass) < reach)
        near.push(other);
    for (const other of near) if (other.motion !== 'kinematic' && !other.awake) other.wake();
  }
}
