import { Box3, type Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { SCALE } from '../../kernels/layout.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { isRecordedAlone, isReplica, sideOf } from '../../scene/sharing.ts';
import { Skin } from '../../scene/skin.ts';
import { LimpPose } from '../components/characters.ts';
import { Collider, Joint, Ragdoll } from '../components/index.ts';
import { Unfit } from '../faults.ts';
import { matrixOf, type Placement, placementOf, setWorldPosition, split, worldMatrixOf } from '../frames.ts';
import type { Solid } from '../solid.ts';
import { type Actor, type Build, type Kind, type Memo, STEP } from './actor.ts';
import { type Bone, chooseBones, fleshOf, moved } from './bones.ts';
import { characterAbove, walker } from './character.ts';
import { COUPLINGS } from './constraints.ts';
import { hingesOf } from './hinges.ts';
import { couple } from './joint.ts';
import { blend, Limbs, type Locals } from './limbs.ts';
import { followPose, publishPose } from './limp.ts';
import { setMass } from './mass.ts';

type Values = ComponentValues<typeof Ragdoll>;

interface Limb {
  readonly bone: Bone;
  readonly solid: Solid;
  readonly stretch: Matrix4;
}

// A memo: the steps since it began to get up or -1, how far its carrier is above its lowest point, three poses, and the hinges.
const RISING = 0;
const LIFT = 1;
const POSES = 2;
/** How far a knee or an elbow folds, in radians. */
const FOLD = 2.3;
const X = new Vector3(1, 0, 0);

const recoverySteps = (node: Node): number => (node.get(Ragdoll) ?? Ragdoll.schema.defaults).recovery / STEP;

/** A `Ragdoll` while it is limp, and while it hands back. Clips play on, and it writes its pose over theirs. */
class Doll implements Actor {
  /** Follows the bodies, so that cameras do, and so that it gets up where it lies. */
  readonly drives: Node;
  readonly limbs: Limb[] = [];
  readonly #build: Build;
  readonly #joints: Limbs;
  /** With no clip; when it went limp; and at the last step. */
  readonly #rest: Locals;
  readonly #held: Locals;
  readonly #hinges: readonly number[];
  #pose: Locals;
  #rising: number;
  #lift: number;
  #place: Vector3;
  #animated: { instant: number; locals: Locals } | undefined;

  constructor(build: Build) {
    const { node } = build;
    const values = node.get(Ragdoll);
    const flesh = fleshOf(node);
    if (flesh.size === 0) throw new Unfit('a ragdoll needs a skin, or meshes, below it');
    const joints = new Limbs(node, flesh.keys());
    const size = joints.joints.length * SCALE;
    const memo = build.memo?.length === POSES + 3 * size + 3 * joints.joints.length ? build.memo : undefined;
    const kept = (pose: number): Locals | undefined => memo?.slice(POSES + pose * size, POSES + (pose + 1) * size);
    const goesOn = memo?.[RISING] === -1;
    for (const joint of joints.joints) build.keep(joint);
    this.#build = build;
    this.#joints = joints;
    this.drives = characterAbove(node) ?? node;
    this.#place = new Vector3(...this.drives.worldPosition);
    this.#rest = kept(0) ?? joints.readRest();
    this.#pose = kept(2) ?? joints.read();
    this.#held = ((goesOn || !values?.active) && kept(1)) || [...this.#pose];
    this.#hinges = memo?.slice(POSES + 3 * size) ?? hingesOf(joints, this.#rest);
    this.#rising = values?.active ? -1 : Math.max(memo?.[RISING] ?? Infinity, 0);
    this.#lift = memo?.[LIFT] ?? 0;
    const earlier = memo ? undefined : this.#aStepAgo();
    build.onDrop(() => joints.release(this.#rest));
    build.onDrop(() => node.alive && node.remove(LimpPose));
    if (values?.active) {
      const { stretch } = placementOf(node);
      this.#addBodies(chooseBones(flesh, joints.joints, joints.matrices(this.#held, stretch)), values, earlier);
      this.#addJoints(values, stretch);
      if (!goesOn) this.#lift = this.#place.y - this.#bounds().min.y;
    }
    this.update();
  }

  #aStepAgo(): Locals {
    const { clock } = this.#build.context;
    const now = clock.time;
    // Clips are functions of the clock.
    clock.time = now - STEP;
    const locals = this.#joints.read();
    clock.time = now;
    return locals;
  }

  #addBodies(bones: readonly Bone[], values: Values, earlier: Locals | undefined): void {
    const build = this.#build;
    const { node, key, context } = build;
    const { space } = context;
    const figure = this.#joints.matrices(this.#held, placementOf(node).stretch);
    const [now, before] = [this.#pose, earlier ?? this.#pose].map((locals) =>
      this.#joints.matrices(locals, worldMatrixOf(node)),
    );
    const carried = new Vector3().fromArray(build.memoOf(walker, this.drives) ?? [0, 0, 0]);
    const parts = bones.map((bone) => {
      const { stretch } = split((figure.get(bone.node) as Matrix4).elements);
      const hull = space.shapes.hull(
        moved(bone.points, stretch).flatMap((point) => point.toArray()),
        Collider.schema.defaults,
      );
      const shape = space.shapes.compound([
        { shape: hull.shape, position: hull.offset as Vector3, rotation: new Quaternion() },
      ]);
      build.onDrop(() => space.shapes.doubt([shape, hull.shape]));
      return { bone, stretch, shape, volume: shape.GetVolume() };
    });
    // Joints between very unequal masses stretch, so none is let be much lighter than the mean.
    const least = parts.reduce((sum, { volume }) => sum + volume, 0) / parts.length / 3;
    const total = parts.reduce((sum, { volume }) => sum + Math.max(volume, least), 0);
    const surface = { materials: [{ ...Collider.schema.defaults, friction: values.friction }], reports: false };
    for (const [i, { bone, stretch, shape, volume }] of parts.entries()) {
      const [pose, last] = [now, before].map((matrices) => split((matrices.get(bone.node) as Matrix4).elements));
      const plan = {
        key: `${key} ${i}`,
        node: bone.node,
        motion: 'dynamic',
        sector: sectorOf(node),
        role: 'moving',
        filter: values,
        surface,
      } as const;
      const solid = space.addRigid(plan, shape, pose, (settings) => {
        setMass(build, settings, shape, (values.mass * Math.max(volume, least)) / total);
        Object.assign(settings, {
          mLinearDamping: 0.05,
          mAngularDamping: 0.8,
          mMotionQuality: space.api.EMotionQuality_LinearCast,
        });
      });
      this.limbs.push({ bone, stretch, solid: build.own(solid) });
      const turn = pose.rotation.clone().multiply(last.rotation.clone().invert());
      const travel = solid.centreOfMass.sub(solid.centre.clone().applyMatrix4(matrixOf(last)));
      solid.setVelocity(
        travel.divideScalar(STEP).add(carried),
        new Vector3(turn.x, turn.y, turn.z).multiplyScalar((2 * Math.sign(turn.w)) / STEP),
      );
    }
  }

  #addJoints(values: Values, stretch: Matrix4): void {
    const build = this.#build;
    const { space } = build.context;
    const { limbs } = this;
    const [rest, held] = [this.#rest, this.#held].map((locals) => {
      const matrices = this.#joints.matrices(locals, stretch);
      return limbs.map(({ bone }) => split((matrices.get(bone.node) as Matrix4).elements));
    });
    const boxes = limbs.map(({ bone, stretch }, i) =>
      new Box3().setFromPoints(moved(bone.points, matrixOf(held[i]).multiply(stretch))),
    );
    for (const [i, { bone, solid }] of limbs.entries()) {
      const above = limbs.findLastIndex(
        (other, k) => k < i && bone.node.store.tree.contains(other.bone.node.index, bone.node.index),
      );
      const parent = Math.max(above, 0);
      // Limbs that overlap as it falls would fly apart.
      for (let k = 0; k < i; k++)
        if (k === parent || boxes[k].intersectsBox(boxes[i]))
          build.onDrop(space.separations.add(limbs[k].solid, solid));
      if (i === 0) continue;
      const holder = limbs[parent].solid;
      const hinge = new Vector3().fromArray(this.#hinges, this.#joints.joints.indexOf(bone.node) * 3);
      const isHinge = above >= 0 && hinge.lengthSq() > 0;
      if (limbs[i].stretch.elements[0] < 0) hinge.multiply(new Vector3(1, -1, -1));
      const axis = isHinge ? hinge : solid.centre.clone();
      const aim = new Quaternion().setFromUnitVectors(X, axis.lengthSq() > 0 ? axis.normalize() : X);
      const inParent = (poses: Placement[]): Quaternion =>
        poses[parent].rotation.clone().invert().multiply(poses[i].rotation).multiply(aim);
      const pivot = held[i].position.clone().applyMatrix4(matrixOf(held[parent]).invert());
      const ends = [
        { body: holder.body, position: pivot.sub(holder.centre), rotation: inParent(rest) },
        { body: solid.body, position: solid.centre.clone().negate(), rotation: aim },
      ];
      // The limits take in the pose that it falls from, or it would jerk into them.
      const bent = inParent(rest).invert().multiply(inParent(held));
      const [swung, twisted] = [X.clone().applyQuaternion(bent).angleTo(X), 2 * Math.atan(bent.x / (bent.w || 1e-9))];
      const limits = isHinge
        ? { min: Math.min(0, twisted), max: Math.max(FOLD, twisted) }
        : { max: Math.max(values.swing, swung), twist: Math.max(values.twist, Math.abs(twisted)) };
      const joint = { ...Joint.schema.defaults, ...limits, friction: solid.mass * solid.centre.length() };
      const make = COUPLINGS[isHinge ? 'hinge' : 'cone'];
      couple(build, `${build.key} ${i}`, [holder, solid], () => make(space, ends, joint)).drive?.(joint);
    }
  }

  #bounds(): Box3 {
    return this.limbs.reduce((box, { solid }) => box.union(solid.bounds), new Box3());
  }

  memo(): Memo {
    return [Math.min(this.#rising, 1e9), this.#lift, ...this.#rest, ...this.#held, ...this.#pose, ...this.#hinges];
  }

  moved(): boolean {
    const place = new Vector3(...this.drives.worldPosition);
    const shift = place.clone().sub(this.#place);
    this.#place = place;
    if (shift.length() < 1e-6) return true;
    for (const { solid } of this.limbs) {
      const { position, rotation } = solid.pose;
      solid.place({ position: position.add(shift), rotation });
    }
    return true;
  }

  afterStep(): void {
    const { node, context, renew } = this.#build;
    const { limbs } = this;
    if (this.#rising >= 0 && ++this.#rising >= recoverySteps(node)) renew();
    if (!limbs.some(({ solid }) => solid.awake)) return;
    if (!limbs.every(({ solid }) => Number.isFinite(solid.centreOfMass.length()))) {
      context.poses.broken.push(node);
      return;
    }
    this.#place = limbs[0].solid.centreOfMass.setY(this.#bounds().min.y + this.#lift);
    context.poses.move(this.drives, () => setWorldPosition(this.drives, this.#place));
    const before = this.#pose;
    const placed = new Map(
      limbs.map(({ bone, solid, stretch }) => [bone.node, matrixOf(solid.pose).multiply(stretch)]),
    );
    this.#pose = [...before];
    this.#joints.matrices(this.#pose, worldMatrixOf(node), (joint) => placed.get(joint));
    this.#joints.write(this.#pose);
    if (context.interpolates)
      for (const [i, joint] of this.#joints.joints.entries())
        context.smoothing.note(joint, before, i * SCALE, this.#pose, i * SCALE);
  }

  update(): void {
    const { node, context } = this.#build;
    this.#layPose();
    if (sideOf(context.world) === 'server' || isRecordedAlone(context.world)) publishPose(node, this.#joints.joints);
    else if (node.has(LimpPose)) node.remove(LimpPose);
  }

  #layPose(): void {
    const { node, context } = this.#build;
    const { clock } = context;
    if (this.#rising < 0) {
      // One that sleeps, with no clip to undo, leaves the journal alone.
      if (this.#joints.read().some((value, i) => value !== this.#pose[i])) this.#joints.write(this.#pose);
      return;
    }
    if (this.#animated?.instant !== clock.time)
      this.#animated = { instant: clock.time, locals: this.#joints.readAnimated(this.#rest) };
    const share = Math.min((this.#rising + clock.alpha) / recoverySteps(node) || 0, 1);
    this.#joints.write(blend(this.#pose, this.#animated.locals, share * share * (3 - 2 * share)));
  }
}

export const ragdoll: Kind<Doll> = {
  name: 'ragdoll',
  components: [Ragdoll],
  reads: [Ragdoll, Skin],
  wants: (node, memo) =>
    (node.get(Ragdoll)?.active === true || (memo !== undefined && Math.max(memo[RISING], 0) < recoverySteps(node))) &&
    !isReplica(node),
  build: (build) => new Doll(build),
};

export const limp: Kind = {
  name: 'limp pose',
  components: [LimpPose],
  reads: [LimpPose],
  wants: (node) => node.has(LimpPose),
  build: (build) => followPose(build, () => build.context.actor(ragdoll, build.node) !== undefined),
};
