import { Matrix3, type Matrix4, Quaternion, Vector3 } from 'three';
import { Player } from '../../cameras/components.ts';
import type { ComponentType, ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { hasUser } from '../../scene/sharing.ts';
import { steadied } from '../components/characters.ts';
import { Character, Collider, Ragdoll } from '../components/index.ts';
import { Unfit } from '../faults.ts';
import { placementOf, scaleOf, setWorldPosition } from '../frames.ts';
import type { Jolt } from '../jolt/runtime.ts';
import { toVector } from '../jolt/scratch.ts';
import type { CharacterState } from '../service.ts';
import { bounded, type Solid } from '../solid.ts';
import { Swimmer } from '../water/swimming.ts';
import { type Actor, type Build, type Kind, type Memo, STEP } from './actor.ts';
import { LONGEST_SWEEP } from './pursuit.ts';
import { carrierOf } from './rigid.ts';
import { type Filters, normalAlong, throughWall } from './senses.ts';

type Values = ComponentValues<typeof Character>;

/** Tallest first. */
const STANCES = ['stand', 'crouch', 'crawl'] as const;
/** Changes to the rest are read at each step. */
const BUILT_IN = [
  'height',
  'crouchHeight',
  'crawlHeight',
  'radius',
  'skin',
  'maxSlope',
  'mass',
  'strength',
  'groups',
  'collidesWith',
  'ignores',
];
const UPRIGHT = new Quaternion();
/** So that cloth slides off it. */
const SLICK = { ...Collider.schema.defaults, friction: 0 };
const FASTEST = 200;
/** In m/s. It presses on ground that rises or has only begun to sink, or a deck that slowed would leave it in the air. */
const CLING = 0.25;
/** In radians. Jolt takes a limit of next to nothing for no limit. */
const LEAST_SLOPE = 0.02;

function headingOf(node: Node | null): number {
  const matrix = node?.worldMatrix;
  return (matrix && Math.atan2(matrix[8], matrix[10])) || 0;
}

/** A `Character`: Jolt's virtual one, which finds its way, and a kinematic body for others to meet. */
export class Walker implements Actor {
  readonly solid: Solid;
  readonly state: Jolt.CharacterVirtual;
  readonly drives: Node;
  readonly #build: Build;
  readonly #scale: number;
  readonly #shapes: readonly Jolt.Shape[];
  readonly #heights: readonly number[];
  readonly #steps: Jolt.ExtendedUpdateSettings;
  readonly #filters: Filters;
  /** The velocity of what it last stood on, which it keeps in the air. */
  readonly #carried = new Vector3();
  readonly #swimmer: Swimmer;
  #stance: number;
  #speed: number;
  #isOnEdge: boolean;
  /** Its node's position in its parent, as physics last knew it. */
  readonly #local: Vector3;
  /** Which way its parent faced after the last step, and how far that has turned a passenger since. */
  #heading: number;
  #swung: number;
  /** What the present step has done to it. */
  #stride = { hasMoved: false, turn: 0 };

  constructor(build: Build) {
    const { node, context, key, memo } = build;
    const { space, world } = context;
    const { api, scratch, shapes, layers } = space;
    const values = node.get(Character) as Values;
    const { position, stretch } = placementOf(node);
    const scale = scaleOf(stretch).y;
    if (!(scale > 1e-3 && scale < 1e4)) throw new Unfit(`a character cannot have a scale of ${scale}`);
    this.#build = build;
    this.drives = node;
    this.#scale = scale;
    this.#local = new Vector3(...node.position);
    this.#heights = [values.height, values.crouchHeight, values.crawlHeight].map(
      (height) => Math.min(height, values.height) * scale,
    );
    this.#stance = Math.min(Math.max(Math.trunc(memo?.[6] ?? STANCES.indexOf(values.stance)), 0), 2);
    this.#speed = memo?.[7] ?? 0;
    this.#isOnEdge = memo?.[8] === 1;
    this.#swung = memo?.[9] ?? 0;
    this.#heading = headingOf(node.parent) - this.#swung;
    this.#swimmer = new Swimmer(context, this.#heights[0], scale, memo?.[10]);
    const radius = Math.min(values.radius * scale, this.#heights[0] / 2);
    const capsules = this.#heights.map((height) => {
      const fitting = Math.min(radius, height / 2);
      return shapes.of({ shape: 'capsule', radius: fitting, topRadius: fitting, height }, Collider.schema.defaults)
        .shape;
    });
    this.#shapes = capsules.map((shape, i) =>
      shapes.compound([{ shape, position: new Vector3(0, this.#heights[i] / 2, 0), rotation: UPRIGHT }]),
    );
    for (const shape of this.#shapes) shape.AddRef();
    build.onDrop(() => {
      for (const shape of this.#shapes) shape.Release();
      shapes.doubt([...this.#shapes, ...capsules]);
    });

    const sector = sectorOf(node);
    // It stops what is lighter, and is shoved by what is heavier.
    const surface = { materials: [SLICK], reports: false, yieldsTo: Math.max(values.mass, 1e-6) };
    const plan = { key, node, motion: 'kinematic', sector, role: 'character', filter: values, surface } as const;
    this.solid = build.own(space.addRigid(plan, this.#shapes[this.#stance], { position, rotation: UPRIGHT }));
    const layer = layers.acquire(sector, 'walker', values);
    build.onDrop(() => layers.release(layer));
    space.heap.ask(64 * 1024);

    const settings = new api.CharacterVirtualSettings();
    settings.mShape = this.#shapes[this.#stance];
    settings.mMass = Math.min(values.mass, 1e9);
    settings.mMaxStrength = Math.min(values.strength, 1e12);
    settings.mMaxSlopeAngle = Math.max(values.maxSlope, LEAST_SLOPE);
    settings.mCharacterPadding = Math.min(values.skin, values.radius) * scale;
    settings.mPredictiveContactDistance = 0.1 * scale;
    settings.mEnhancedInternalEdgeRemoval = true;
    // Only what touches its lower cap can hold it up.
    settings.mSupportingVolume.SetNormal(scratch.xyz(0, 1, 0));
    settings.mSupportingVolume.SetConstant(-radius);
    this.state = new api.CharacterVirtual(settings, space.pointOf(position), scratch.quat(UPRIGHT), space.system);
    this.#steps = new api.ExtendedUpdateSettings();
    this.#steps.mWalkStairsMinStepForward = 0.02 * scale;
    this.#steps.mWalkStairsStepForwardTest = 0.6 * radius;
    const byLayer = new api.DefaultObjectLayerFilter(layers.pairs, layer.number);
    const notItsOwn = Object.assign(new api.BodyFilterJS(), {
      ShouldCollide: (id: number) =>
        !world.store.tree.contains(node.index, (space.solidWith(api.HEAPU32[id / 4]) as Solid).node.index),
      ShouldCollideLocked: () => true,
    });
    this.#filters = [space.any.trees, byLayer, notItsOwn, space.any.shapes, space.jolt.GetTempAllocator()];
    api.destroy(settings);
    build.onDrop(() => {
      for (const object of [this.state, this.#steps, byLayer, notItsOwn]) api.destroy(object);
    });
    if (memo) {
      this.velocity = new Vector3().fromArray(memo);
      this.#carried.fromArray(memo, 3);
    }
  }

  get velocity(): Vector3 {
    return toVector(this.state.GetLinearVelocity());
  }
  set velocity(velocity: Vector3) {
    this.state.SetLinearVelocity(
      this.#build.context.space.scratch.vector(bounded(velocity).clampLength(0, FASTEST * this.#scale)),
    );
  }

  get ground(): Solid | undefined {
    return this.#grounded
      ? this.#build.context.space.solidWith(this.state.GetGroundBodyID().GetIndexAndSequenceNumber())
      : undefined;
  }

  get #grounded(): boolean {
    return this.#isOnEdge || this.state.GetGroundState() === this.#build.context.space.api.EGroundState_OnGround;
  }

  /** Rolling off the edge of a stair, Jolt takes it to be on a cliff. Not so, if there is a floor within a step below. */
  #findsFloor(step: number): boolean {
    const { space } = this.#build.context;
    if (step === 0 || this.state.GetGroundState() !== space.api.EGroundState_OnSteepGround) return false;
    const normal = normalAlong(
      space,
      this.#filters,
      this.#position.add(new Vector3(0, step, 0)),
      new Vector3(0, -2 * step, 0),
    );
    return normal !== null && Math.abs(normal.y) >= this.state.GetCosMaxSlopeAngle();
  }

  get #position(): Vector3 {
    return toVector(this.state.GetPosition()).add(this.#build.context.space.origin);
  }

  /** In its own lengths a second. */
  get pace(): number {
    return this.#speed / this.#scale;
  }

  describe(): CharacterState {
    const stance = this.#stance;
    return {
      grounded: this.#grounded,
      ground: this.ground?.node ?? null,
      stance: STANCES[stance],
      height: this.#heights[stance],
      speed: this.#speed,
      swimming: this.#swimmer.swimming,
      submerged: this.#swimmer.submerged,
    };
  }

  memo(): Memo {
    const rest = [this.#stance, this.#speed, Number(this.#isOnEdge), this.#swung, this.#swimmer.memo];
    return [...this.velocity, ...this.#carried, ...rest];
  }

  edit(_type: ComponentType, keys: ReadonlySet<string>): boolean {
    return !BUILT_IN.some((key) => keys.has(key));
  }

  moved(): boolean {
    const { position, stretch } = placementOf(this.drives);
    const distance = position.distanceTo(this.#position);
    const wasWritten = !this.#local.equals(new Vector3(...this.drives.position));
    const follows = wasWritten || distance > LONGEST_SWEEP || !this.#isPassenger;
    this.#local.set(...this.drives.position);
    this.#noteHeading(follows);
    if (follows && distance > 1e-6) this.#place(position);
    if (follows && distance > this.#heights[0]) this.state.RefreshContacts(...this.#filters);
    return Math.abs(scaleOf(stretch).y - this.#scale) < 1e-6 * this.#scale;
  }

  #noteHeading(follows: boolean): void {
    const heading = headingOf(this.drives.parent);
    if (follows) this.#heading = heading;
    this.#swung = heading - this.#heading;
  }

  /** Whether its parent moves the ground under it. That ground carries it, so it does not go with its parent as well. */
  get #isPassenger(): boolean {
    return carrierOf(this.drives) !== null || (this.#sharesParent && this.ground?.motion === 'kinematic');
  }

  get #sharesParent(): boolean {
    const { parent, store } = this.drives;
    const ground = parent && this.ground;
    return Boolean(parent && ground && store.tree.contains(parent.index, ground.node.index));
  }

  /** What it stands on has been moved by `matrix`, and perhaps its parent with that. */
  carry(matrix: Matrix4, withParent: boolean): void {
    if (withParent && !this.#isPassenger) return;
    const forward = new Vector3(0, 0, 1).transformDirection(matrix);
    const position = this.#position.applyMatrix4(matrix);
    this.#place(position);
    this.#writePosition();
    this.#turn(Math.atan2(forward.x, forward.z));
  }

  #writePosition(): void {
    setWorldPosition(this.drives, this.#position);
    this.#local.set(...this.drives.position);
  }

  warp(matrix: Matrix4): void {
    this.velocity = this.velocity.applyMatrix3(new Matrix3().setFromMatrix4(matrix));
    this.#carried.set(0, 0, 0);
    const move = new Vector3(...(this.drives.get(Character) as Values).move);
    this.drives.set(Character, {
      move: move.clone().transformDirection(matrix).multiplyScalar(move.length()).toArray(),
    });
  }

  #place(position: Vector3): void {
    this.state.SetPosition(this.#build.context.space.pointOf(position));
    this.solid.place({ position, rotation: UPRIGHT });
  }

  #turn(angle: number): void {
    if (Math.abs(angle) > 1e-9) this.drives.rotateY(angle);
  }

  beforeStep(): void {
    const { opening, centreOfMass } = this.solid;
    if (opening)
      throughWall(this.#build.context.space, this.state, this.#filters, centreOfMass, opening, () => this.#walk());
    else this.#walk();
  }

  #walk(): void {
    const { context, node } = this.#build;
    const { state } = this;
    const { scratch } = context.space;
    const values = node.get(Character) as Values;
    this.#stride = { hasMoved: false, turn: 0 };
    // It finds its feet before it first moves.
    if (state.GetActiveContacts().empty() && this.velocity.y === 0) state.RefreshContacts(...this.#filters);
    const swimmer = this.#swimmer;
    const rise = this.velocity.y - this.#carried.y;
    swimmer.feel(values, this.solid.layer.sector, this.#position, this.#grounded, rise);
    const stance = STANCES.indexOf(values.stance);
    this.#takeStance(swimmer.covers(this.#heights[stance]) ? 0 : stance);
    state.UpdateGroundVelocity();
    const { ground } = this;
    const velocity = swimmer.swimming ? this.#swim(values) : this.#steer(values);
    const isWeightless = values.flying || swimmer.swimming;
    const walks = !isWeightless && velocity.y - this.#carried.y < 1e-3;
    const step = values.flying ? 0 : Math.min(values.stepHeight * this.#scale, this.#heights[this.#stance] / 3);
    this.#steps.mWalkStairsStepUp = scratch.xyz(0, step, 0);
    this.#steps.mStickToFloorStepDown = scratch.xyz(0, walks ? -step : 0, 0);
    const heaves = walks && ground !== undefined && this.#carried.y !== 0 && this.#carried.y > -2 * CLING * this.#scale;
    this.velocity = heaves
      ? toVector(state.GetGroundNormal())
          .multiplyScalar(-CLING * this.#scale)
          .add(velocity)
      : velocity;
    const start = this.#position;
    state.ExtendedUpdate(STEP, scratch.xyz(0, isWeightless ? 0 : context.gravity.y, 0), this.#steps, ...this.#filters);
    if (heaves) this.velocity = velocity;
    const position = this.#position;
    if (!Number.isFinite(position.length())) {
      this.#place(start);
      this.velocity = new Vector3();
      return;
    }
    this.#isOnEdge = walks && this.#findsFloor(step);
    const made = position.clone().sub(start).divideScalar(STEP);
    // Jolt leaves the velocity as it was asked for, even against a ceiling.
    if (!walks && velocity.y > 0 && made.y < velocity.y / 2) this.velocity = this.velocity.setY(Math.max(made.y, 0));
    this.#speed = Math.hypot(made.x - this.#carried.x, made.z - this.#carried.z);
    this.#noteHits(velocity);
    const spin = ground && ground.motion !== 'static' ? ground.spin.y * STEP : 0;
    this.#stride = { hasMoved: !position.equals(start), turn: spin + this.#towards(values) };
    if (this.#stride.hasMoved) this.solid.place({ position, rotation: UPRIGHT });
    if (values.jump) node.set(Character, { jump: false });
  }

  /** Gets as near to the wanted one as there is room for. */
  #takeStance(wanted: number): void {
    const { api, bodies } = this.#build.context.space;
    for (let stance = wanted; stance !== this.#stance; stance++) {
      const slack = stance > this.#stance ? 3e38 : 1.5 * this.state.GetCharacterPadding();
      if (!this.state.SetShape(this.#shapes[stance], slack, ...this.#filters)) continue;
      this.#stance = stance;
      bodies.SetShape(this.solid.body.GetID(), this.#shapes[stance], false, api.EActivation_Activate);
      this.solid.centre.set(0, this.#heights[stance] / 2, 0);
      return;
    }
  }

  #steer(values: Values): Vector3 {
    const gravity = this.#build.context.gravity.y * this.#scale;
    const own = this.velocity.sub(this.#carried);
    const stands = !values.flying && this.#grounded && own.y < 0.1 * this.#scale;
    const change = bounded(new Vector3(...values.move))
      .multiplyScalar(this.#scale * this.#swimmer.pace)
      .sub(own);
    const grip = stands || values.flying ? 1 : values.airControl;
    if (!values.flying) change.y = 0;
    own.add(change.clampLength(0, values.acceleration * this.#scale * grip * STEP));
    if (values.flying) this.#carried.set(0, 0, 0);
    else if (!stands) own.y += gravity * STEP;
    else {
      this.#carried.copy(toVector(this.state.GetGroundVelocity()));
      // Half a step of gravity makes up for the stepping, so that it rises by just that height.
      own.y = values.jump
        ? Math.max(Math.sqrt(Math.max(-2 * gravity * values.jumpHeight * this.#scale, 0)) + (gravity * STEP) / 2, 0)
        : 0;
    }
    return own.add(this.#carried);
  }

  #swim(values: Values): Vector3 {
    const { flow } = this.#swimmer;
    // It keeps its own stroke as one wave follows another, but enters the water with the speed that it had.
    const own = this.velocity.sub(this.#swimmer.hasEntered ? flow : this.#carried);
    this.#carried.copy(flow);
    this.#swimmer.swim(own, values, values.jump && this.#isAgainstWall());
    return own.add(flow);
  }

  #isAgainstWall(): boolean {
    const contacts = this.state.GetActiveContacts();
    for (let i = 0; i < contacts.size(); i++)
      if (contacts.at(i).mHadCollision && Math.abs(contacts.at(i).mContactNormal.GetY()) < 0.7) return true;
    return false;
  }

  /** How far it turns in this step, to face where it wants to go. */
  #towards({ move: [x, , z], turnSpeed }: Values): number {
    if (turnSpeed === 0 || steadied.has(this.drives) || Math.hypot(x, z) < 0.01) return 0;
    const facing = new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...this.drives.worldRotation));
    const angle = Math.atan2(facing.z * x - facing.x * z, facing.x * x + facing.z * z);
    return Math.min(Math.max(angle, -turnSpeed * STEP), turnSpeed * STEP);
  }

  /** Only now are the bodies above its node where this step has taken them. */
  afterStep(): void {
    const { context, node } = this.#build;
    const isPassenger = this.#isPassenger;
    this.#noteHeading(!isPassenger);
    const turn = this.#stride.turn - this.#swung;
    this.#noteHeading(true);
    const writes =
      this.#stride.hasMoved || (isPassenger && this.#position.distanceTo(new Vector3(...node.worldPosition)) > 1e-6);
    if (!writes && Math.abs(turn) <= 1e-9) return;
    context.poses.move(node, () => {
      if (writes) this.#writePosition();
      this.#turn(turn);
    });
  }

  #noteHits(velocity: Vector3): void {
    const { space, touches } = this.#build.context;
    const contacts = this.state.GetActiveContacts();
    for (let i = 0; i < contacts.size(); i++) {
      const contact = contacts.at(i);
      const other =
        contact.mHadCollision && !contact.mWasDiscarded && space.solidWith(contact.mBodyB.GetIndexAndSequenceNumber());
      if (!other) continue;
      const normal = toVector(contact.mContactNormal);
      const speed = toVector(contact.mLinearVelocity).sub(velocity).dot(normal);
      touches.note('character', this.solid, other, toVector(contact.mPosition), normal, speed);
    }
  }
}

/** The node with the `Character` that a node is on or below. */
export function characterAbove(node: Node | null): Node | null {
  let at = node;
  while (at && !at.has(Character)) at = at.parent;
  return at;
}

export function isLimp(character: Node): boolean {
  return character.world.query(Ragdoll).some((doll) => doll.get(Ragdoll)?.active && characterAbove(doll) === character);
}

export const walker: Kind<Walker> = {
  name: 'character',
  components: [Character],
  reads: [Character],
  // A room's own `Player` is only the pattern for each participant's, and is in nobody's way.
  wants: (node) =>
    node.has(Character) && (node.has(Player) ? hasUser(node) : !node.world.isRemote(node)) && !isLimp(node),
  build: (build) => new Walker(build),
};
