import { Matrix3, type Matrix4, Vector3 } from 'three';
import type { ComponentType, ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { Lod, Mesh } from '../../scene/components.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Body, Character, Collider, Ragdoll, SoftBody, Vehicle, Wheel } from '../components/index.ts';
import { bodyAbove } from '../fit.ts';
import { matrixBelow, placementOf, samePose, sameStretch } from '../frames.ts';
import type { Jolt } from '../jolt/runtime.ts';
import { toVector } from '../jolt/scratch.ts';
import { bounded, type Solid } from '../solid.ts';
import type { Actor, Build, Kind, Memo } from './actor.ts';
import { type Assembly, assemble } from './assembly.ts';
import { setInertia, setMass } from './mass.ts';
import { Pursuit } from './pursuit.ts';

type BodyValues = ComponentValues<typeof Body>;

const STATIC: BodyValues = { ...Body.schema.defaults, type: 'static' };
const FOLLOWING = { type: 'kinematic', velocity: [0, 0, 0], angularVelocity: [0, 0, 0] } as const;
/** Jolt's own limits are those of a game: 500 m/s, and 47 rad/s. */
const FASTEST = 2000;
const FASTEST_SPIN = 180;
/** How many times its own size a body's centre of mass may be from its middle. */
const FARTHEST_CENTRE = 20;

/** The nodes on and below a body's that are part of it, parents first. */
export function membersOf(top: Node): Node[] {
  const members = [top];
  for (const member of members)
    for (const child of member.children)
      if (![Body, Character, SoftBody].some((type) => child.has(type))) members.push(child);
  return members;
}

/** The nearest node above that physics moves, or that moves by itself. */
export function carrierOf(node: Node): Node | null {
  let at = node.parent;
  while (
    at &&
    (at.get(Body)?.type ?? 'static') === 'static' &&
    !at.has(Character) &&
    !at.has(Ragdoll) &&
    !at.has(SoftBody)
  )
    at = at.parent;
  return at;
}

/** A `Body`, or a solid `Collider` that is in none. */
export class Rigid implements Actor {
  readonly solid: Solid;
  readonly stretch: Matrix4;
  readonly drives: Node | undefined;
  readonly beforeStep: (() => void) | undefined;
  readonly draw: (() => void) | undefined;
  readonly #build: Build;
  /** Of one that is kinematic, and led by its node rather than by a velocity. */
  readonly #led: Pursuit | undefined;
  /** Its node's local transform at the last step or frame, while the program is writing that. */
  #lastLocal: Float64Array | undefined;

  constructor(build: Build) {
    const { node, context, memo } = build;
    const given = node.get(Body) ?? STATIC;
    const isRemote = given.type !== 'static' && context.world.isRemote(node);
    const values = isRemote && !context.understudies.has(node) ? { ...given, ...FOLLOWING } : given;
    const { type } = values;
    const placement = placementOf(node);
    const members = node.has(Body) ? membersOf(node) : [node];
    const colliders = members.filter((member) => member.get(Collider)?.role === 'solid');
    const fitted = colliders.length > 0 || node.has(Collider) ? colliders : [node];
    const assembly = assemble(build, fitted, placement.stretch, given.type === 'dynamic') ?? this.#nothing(build);
    this.#build = build;
    this.stretch = placement.stretch;
    this.solid = build.own(
      context.space.addRigid(
        {
          ...{ key: build.key, node, motion: type, parts: assembly.parts, anchor: assembly.anchor },
          ...{ sector: sectorOf(node), role: type === 'static' ? 'static' : 'moving', filter: assembly.colliders },
          surface: { materials: assembly.colliders, reports: values.reportContacts },
        },
        type === 'dynamic' ? this.#balanced(assembly, values, members) : assembly.shape,
        placement,
        (settings) => this.#adjust(settings, values, assembly.shape),
      ),
    );
    if (type === 'static') {
      if (context.steps > 0) context.space.wakeAround(this.solid);
      return;
    }
    if (!isRemote) this.drives = node;
    if (type === 'dynamic') setInertia(build, this.solid, values);
    if (type === 'kinematic' && [...values.velocity, ...values.angularVelocity].every((part) => part === 0)) {
      this.#led = new Pursuit(context, this.solid, isRemote);
      if (memo?.[6] === 1) this.#led.start();
      this.beforeStep = this.#followNode;
      this.draw = this.#rememberLocal;
      return;
    }
    if (!isRemote) context.poses.follow(this.solid, this.stretch, carrierOf(node) !== null);
    if (memo && type === 'dynamic') this.#resume(memo);
    else this.#launch(values);
  }

  #resume(memo: Memo): void {
    const { solid } = this;
    const { scratch } = this.#build.context.space;
    solid.setVelocity(new Vector3().fromArray(memo), new Vector3().fromArray(memo, 3));
    if (memo.length !== 13) return;
    const [force, torque] = [7, 10].map((at) => bounded(new Vector3().fromArray(memo, at)));
    solid.body.AddForce(scratch.vector(force.clampLength(0, solid.mass * 1e7)));
    solid.body.AddTorque(scratch.vector(torque.clampLength(0, solid.mass * 1e7)));
  }

  #nothing({ context, node }: Build): Assembly {
    const { api, shapes } = context.space;
    const { shape } = shapes.shared('nothing', () => ({ shape: shapes.keep(new api.EmptyShape()) }));
    return { shape, anchor: new Vector3(), parts: [node], colliders: [Collider.schema.defaults] };
  }

  /** With its centre of mass where it is wanted. A vehicle's is level with its axles, or it would roll over in a turn. */
  #balanced({ shape, anchor }: Assembly, { centerOfMass }: BodyValues, members: readonly Node[]): Jolt.Shape {
    const { node, context, use } = this.#build;
    const { api, shapes, scratch } = context.space;
    const own = toVector(shape.GetCenterOfMass()).add(anchor);
    const wheel = node.has(Vehicle) ? members.find((member) => member.has(Wheel)) : undefined;
    const axle = wheel && new Vector3().applyMatrix4(matrixBelow(node, wheel, use).premultiply(this.stretch));
    const wanted = centerOfMass
      ? new Vector3(...centerOfMass).applyMatrix4(this.stretch)
      : axle && own.clone().setY(axle.y);
    if (!wanted) return shape;
    const reach = FARTHEST_CENTRE * shape.GetLocalBounds().GetSize().Length() || 1;
    if (!(wanted.sub(own).length() <= reach))
      this.#build.repaired('its centre of mass is far outside it, so it has been brought nearer');
    const moved = shapes.keep(
      new api.OffsetCenterOfMassShape(shape, scratch.vector(bounded(wanted).clampLength(0, reach))),
    );
    this.#build.onDrop(() => shapes.doubt([moved]));
    return moved;
  }

  #adjust(settings: Jolt.BodyCreationSettings, values: BodyValues, shape: Jolt.Shape): void {
    const { api } = this.#build.context.space;
    if (values.type === 'static') return;
    settings.mMaxLinearVelocity = FASTEST;
    settings.mMaxAngularVelocity = FASTEST_SPIN;
    settings.mAllowSleeping =
      values.sleeps && (values.type === 'dynamic' || Math.hypot(...values.velocity, ...values.angularVelocity) === 0);
    if (values.type !== 'dynamic') return;
    settings.mGravityFactor = Math.min(Math.max(values.gravityScale, -1e3), 1e3);
    settings.mLinearDamping = Math.min(values.damping, 1e6);
    settings.mAngularDamping = Math.min(values.angularDamping, 1e6);
    if (values.continuous && shape.GetInnerRadius() > 0) settings.mMotionQuality = api.EMotionQuality_LinearCast;
    // Otherwise it hops and veers at the edges between the triangles of a flat floor. For what lies on many of them it costs too much.
    settings.mEnhancedInternalEdgeRemoval = shape.GetSubType() === api.EShapeSubType_Sphere;
    setMass(this.#build, settings, shape, values.mass);
  }

  #launch({ velocity, angularVelocity }: BodyValues, keys?: ReadonlySet<string>): void {
    const { solid } = this;
    const { parent } = solid.node;
    const inWorld = (vector: readonly number[]): Vector3 => {
      const given = new Vector3().fromArray(vector);
      return parent && given.lengthSq() > 0 ? given.applyQuaternion(placementOf(parent).rotation) : given;
    };
    solid.setVelocity(
      keys?.has('velocity') === false ? solid.velocity : inWorld(velocity),
      keys?.has('angularVelocity') === false ? solid.spin : inWorld(angularVelocity),
    );
  }

  memo(): Memo | undefined {
    const { solid } = this;
    const { body, motion } = solid;
    if (motion === 'static') return undefined;
    // What has been applied for the coming step.
    const pushes =
      motion === 'dynamic' ? [...toVector(body.GetAccumulatedForce()), ...toVector(body.GetAccumulatedTorque())] : [];
    return [
      ...solid.velocity,
      ...solid.spin,
      Number(this.#led?.isBehind ?? false),
      ...(pushes.some(Boolean) ? pushes : []),
    ];
  }

  edit(type: ComponentType, keys: ReadonlySet<string>): boolean {
    const { node } = this.solid;
    const values = node.get(Body);
    if (type !== Body || values?.type !== 'dynamic' || (this.#led && node.world.isRemote(node))) return false;
    // If it has to be built again, its memo carries this over.
    this.#launch(values, keys);
    return [...keys].every((key) => key === 'velocity' || key === 'angularVelocity');
  }

  moved(directly: boolean): boolean {
    const { solid } = this;
    const { context, node } = this.#build;
    const placement = placementOf(node);
    if (!sameStretch(placement.stretch, this.stretch)) return false;
    if (this.#led) {
      this.#led.start();
      if (!directly) this.#lastLocal = undefined;
    } else if (
      context.understudies.has(node) ||
      samePose(placement, solid.pose, solid.centreOfMass.distanceTo(context.space.origin) + solid.centre.length())
    )
      return true;
    else if (solid.motion === 'static') context.shift(solid, placement);
    else if (!directly && solid.motion === 'dynamic' && this.#isOnItsOwn()) context.poses.disagree(solid);
    else {
      context.space.wakeAround(solid);
      solid.place(placement);
      context.poses.agree(solid);
    }
    return true;
  }

  /** A body is put wherever its group is put, but it does not travel with a kinematic body or a character above it. */
  #isOnItsOwn(): boolean {
    const carrier = carrierOf(this.solid.node);
    return carrier !== null && carrier.get(Body)?.type !== 'dynamic';
  }

  warp(matrix: Matrix4): void {
    const linear = new Matrix3().setFromMatrix4(matrix);
    const { velocity, spin } = this.solid;
    this.solid.setVelocity(
      velocity.applyMatrix3(linear),
      spin.applyMatrix3(linear).divideScalar(matrix.getMaxScaleOnAxis()),
    );
  }

  #rememberLocal(): void {
    const { node } = this.solid;
    if (this.#led?.isBehind || !this.#lastLocal) this.#lastLocal = node.store.localOf(node);
  }

  #followNode(): void {
    const { context, node } = this.#build;
    const led = this.#led as Pursuit;
    if (!led.isBehind) {
      led.rest();
      return;
    }
    const before = this.#lastLocal;
    this.#rememberLocal();
    if (led.step(placementOf(node)) && before && this.#lastLocal && context.interpolates)
      context.smoothing.note(node, before, 0, this.#lastLocal, 0);
  }
}

export const rigid: Kind<Rigid> = {
  name: 'body',
  components: [Body, Collider],
  reads: [Body, Collider, Mesh, Lod],
  wants: (node) =>
    !node.has(SoftBody) &&
    !node.has(Character) &&
    (node.has(Body) || (node.get(Collider)?.role === 'solid' && !bodyAbove(node))),
  build: (build) => new Rigid(build),
};
