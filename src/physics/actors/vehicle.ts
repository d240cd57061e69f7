import { Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { Mesh } from '../../scene/components.ts';
import { Vehicle, Wheel } from '../components/index.ts';
import { label, Unfit } from '../faults.ts';
import { boxAround, piecesBelow } from '../fit.ts';
import { matrixBelow, placementOf, split } from '../frames.ts';
import type { Jolt, JoltApi } from '../jolt/runtime.ts';
import type { Solid } from '../solid.ts';
import type { Actor, Build, Kind, Memo } from './actor.ts';
import { membersOf, rigid } from './rigid.ts';

interface Mount {
  readonly node: Node;
  readonly values: ComponentValues<typeof Wheel>;
  /** From its parent's space to the body's rigid frame. */
  readonly toBody: Matrix4;
  /** Where its centre rests, in that frame. */
  readonly centre: Vector3;
  readonly radius: number;
  readonly width: number;
  /** How far its spring gives under its share of the weight. */
  readonly sag: number;
  /** The local pose that was last drawn. */
  drawn?: number[];
}

/** Jolt's defaults are for a car of this many kilograms. */
const USUAL_MASS = 1500;
const MOST_WHEELS = 64;
const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);

function mountOf({ node: top, use }: Build, node: Node, stretch: Matrix4): Mount {
  const values = node.get(Wheel) as Mount['values'];
  const toBody = matrixBelow(top, node.parent ?? top, use).premultiply(stretch);
  const own = new Matrix4().fromArray(node.matrix).premultiply(toBody);
  const size = boxAround(
    piecesBelow(node, use).map((piece) => ({ ...piece, matrix: piece.matrix.premultiply(own) })),
  ).getSize(new Vector3());
  const scale = stretch.getMaxScaleOnAxis();
  const radius = values.radius === null ? size.y / 2 : values.radius * scale;
  if (!(radius >= 0.001 && radius < 1000)) throw new Unfit(`its wheel ${label(node)} needs a radius, or a mesh to fit`);
  const width = Math.min(Math.max(values.width === null ? size.x || radius * 0.6 : values.width * scale, 0.002), 1000);
  return {
    node,
    values,
    toBody,
    centre: split(own.elements).position,
    radius,
    width,
    sag: 9.81 / (2 * Math.PI * values.frequency) ** 2,
  };
}

/** The wheels by axle, left first. One with no twin has -1 beside it. */
function axlesOf(mounts: readonly Mount[]): [number, number][] {
  const left = new Set(mounts.keys());
  const axles: [number, number][] = [];
  for (const i of left) {
    const { centre, radius } = mounts[i];
    const twin = [...left].find((other) => other > i && Math.abs(mounts[other].centre.z - centre.z) < radius / 2) ?? -1;
    left.delete(twin);
    axles.push(twin >= 0 && mounts[twin].centre.x < centre.x ? [twin, i] : [i, twin]);
  }
  return axles;
}

function scaleCurve(curve: Jolt.LinearCurve, points: readonly (readonly [number, number])[], grip: number): void {
  curve.Clear();
  for (const [slip, friction] of points) curve.AddPoint(slip, friction * Math.min(grip, 100));
}

const wheelsOf = (node: Node): Node[] => membersOf(node).filter((member) => member !== node && member.has(Wheel));

function drawWheel({ context }: Build, mount: Mount, rise: number, steered: number, rolled: number): void {
  const { node, toBody, centre } = mount;
  const position = centre.clone().addScaledVector(Y, rise);
  const frame = split(toBody.elements).rotation;
  const turn = new Quaternion().setFromAxisAngle(Y, steered).multiply(new Quaternion().setFromAxisAngle(X, -rolled));
  const rotation = frame
    .clone()
    .invert()
    .multiply(turn)
    .multiply(frame)
    .multiply(new Quaternion(...node.rotation));
  const pose = [...position.applyMatrix4(toBody.clone().invert()), ...rotation];
  context.smoothing.note(node, mount.drawn ?? pose, 0, pose, 0, true);
  mount.drawn = pose;
}

/** A `Vehicle`, which rides on its node's body. */
class Car implements Actor {
  readonly #build: Build;
  readonly #solid: Solid;
  readonly #mounts: readonly Mount[];
  readonly #constraint: Jolt.VehicleConstraint;
  readonly #controller: Jolt.WheeledVehicleController;

  constructor(build: Build) {
    const { node, context, key } = build;
    const { space } = context;
    const { api } = space;
    const chassis = context.actor(rigid, node);
    if (chassis?.solid.motion !== 'dynamic') throw new Unfit('a vehicle needs a dynamic Body');
    const wheels = wheelsOf(node);
    if (wheels.length === 0 || wheels.length > MOST_WHEELS)
      throw new Unfit(`a vehicle needs from 1 to ${MOST_WHEELS} nodes with a Wheel below it`);
    build.relyOn(chassis.solid);
    this.#build = build;
    this.#solid = chassis.solid;
    this.#mounts = wheels.map((wheel) => mountOf(build, wheel, chassis.stretch));
    const { sector, ...filter } = this.#solid.partLayers[0] ?? this.#solid.layer;
    const layer = space.layers.acquire(sector, 'wheel', filter);
    build.onDrop(() => space.layers.release(layer));
    const link = space.link(key, () => this.#create(api));
    this.#constraint = api.castObject(link.constraint, api.VehicleConstraint);
    this.#constraint.SetVehicleCollisionTester(new api.VehicleCollisionTesterCastCylinder(layer.number, 0.1));
    this.#controller = api.castObject(this.#constraint.GetController(), api.WheeledVehicleController);
    const listener = new api.VehicleConstraintStepListener(this.#constraint);
    space.system.AddStepListener(listener);
    const reaches = this.#mounts.map(
      ({ centre, radius, sag }) => centre.distanceTo(chassis.solid.centre) + radius + sag,
    );
    space.reaches.set(chassis.solid, Math.max(...reaches));
    build.onDrop(() => {
      space.reaches.delete(chassis.solid);
      chassis.solid.wake();
      space.system.RemoveStepListener(listener);
      api.destroy(listener);
      space.unlink(link);
    });
    this.#solid.wake();
    if (build.memo?.length === 3 + 2 * wheels.length) this.#resume(build.memo);
  }

  get #wheels(): Jolt.Wheel[] {
    return this.#mounts.map((_, i) => this.#constraint.GetWheel(i));
  }

  /** So that an edit, a portal or a move of the origin does not lock its wheels and stall it. */
  memo(): Memo {
    const gears = this.#controller.GetTransmission();
    return [
      ...[this.#controller.GetEngine().GetCurrentRPM(), gears.GetCurrentGear(), gears.GetClutchFriction()],
      ...this.#wheels.flatMap((wheel) => [wheel.GetAngularVelocity(), wheel.GetRotationAngle()]),
    ];
  }

  #resume([revs, gear, clutch, ...turning]: Memo): void {
    const within = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
    const gears = this.#controller.GetTransmission();
    this.#controller.GetEngine().SetCurrentRPM(revs);
    gears.Set(within(Math.trunc(gear), -1, gears.mGearRatios.size()), within(clutch, 0, 1));
    for (const [i, wheel] of this.#wheels.entries()) {
      wheel.SetAngularVelocity(within(turning[2 * i], -1e6, 1e6));
      wheel.SetRotationAngle(turning[2 * i + 1] % (2 * Math.PI));
    }
  }

  #create(api: JoltApi): Jolt.VehicleConstraint {
    const { scratch } = this.#build.context.space;
    const mounts = this.#mounts;
    const heft = this.#solid.mass / USUAL_MASS;
    const settings = new api.VehicleConstraintSettings();
    settings.mForward = scratch.xyz(0, 0, -1);
    for (const mount of mounts) settings.mWheels.push_back(this.#wheelSettings(api, mount, heft));

    const controller = new api.WheeledVehicleControllerSettings();
    const [axles, size] = [axlesOf(mounts), mounts[0].radius / 0.3];
    controller.mEngine.mInertia = 0.5 * heft * size ** 2;
    controller.mTransmission.mClutchStrength = 10 * heft * size ** 2;
    controller.mTransmission.mSwitchTime = 0.2;
    const drives = (wheel: number): number => (mounts[wheel]?.values.driven ? wheel : -1);
    const driven = axles.map((axle) => axle.map(drives)).filter((axle) => axle.some((wheel) => wheel >= 0));
    for (const [left, right] of driven) {
      const differential = Object.assign(new api.VehicleDifferentialSettings(), {
        mLeftWheel: left,
        mRightWheel: right,
      });
      differential.mEngineTorqueRatio = 1 / driven.length;
      controller.mDifferentials.push_back(differential);
      api.destroy(differential);
    }
    for (const [left, right] of axles.filter(([, twin]) => twin >= 0)) {
      const bar = Object.assign(new api.VehicleAntiRollBar(), {
        mLeftWheel: left,
        mRightWheel: right,
        mStiffness: 1000 * heft,
      });
      settings.mAntiRollBars.push_back(bar);
      api.destroy(bar);
    }
    settings.mController = controller;
    const constraint = new api.VehicleConstraint(this.#solid.body, settings);
    api.destroy(settings);
    return constraint;
  }

  #wheelSettings(api: JoltApi, { values, centre, radius, width, sag }: Mount, heft: number): Jolt.WheelSettingsWV {
    const { scratch } = this.#build.context.space;
    const [load, rate] = [this.#solid.mass / this.#mounts.length, 2 * Math.PI * values.frequency];
    const [travel, size] = [Math.min(values.travel, 100), radius / 0.3];
    const wheel = Object.assign(new api.WheelSettingsWV(), {
      mPosition: scratch.vector(centre.clone().addScaledVector(Y, travel).sub(this.#solid.anchor)),
      mWheelForward: scratch.xyz(0, 0, -1),
      ...{ mRadius: radius, mWidth: width, mSuspensionMinLength: 0, mSuspensionMaxLength: travel + sag },
      ...{ mMaxSteerAngle: values.steering, mInertia: 0.9 * heft * size ** 2 },
      ...{ mMaxBrakeTorque: 1500 * heft * size, mMaxHandBrakeTorque: values.handbrake ? 4000 * heft * size : 0 },
    });
    const spring = { mStiffness: load * rate ** 2, mDamping: 2 * Math.min(values.damping, 100) * load * rate };
    Object.assign(wheel.mSuspensionSpring, { mMode: api.ESpringMode_StiffnessAndDamping, ...spring });
    // Jolt takes the geometric mean with the ground's friction, so these give about 1 on ordinary ground.
    scaleCurve(
      wheel.mLongitudinalFriction,
      [
        [0, 0],
        [0.06, 2.4],
        [0.2, 2],
      ],
      values.grip ** 2,
    );
    scaleCurve(
      wheel.mLateralFriction,
      [
        [0, 0],
        [3, 2.4],
        [20, 2],
      ],
      values.grip ** 2,
    );
    return wheel;
  }

  /** The controls are read at each step. */
  edit(type: unknown): boolean {
    this.#solid.wake();
    return type === Vehicle && this.#build.node.has(Vehicle);
  }

  beforeStep(): void {
    const solid = this.#solid;
    const { throttle, steer, brake, handbrake, torque } = this.#build.node.get(Vehicle) ?? Vehicle.schema.defaults;
    const speed = -solid.velocity.applyQuaternion(solid.pose.rotation.invert()).z;
    const against = throttle * speed < 0 && Math.abs(speed) > 0.5;
    this.#controller.GetEngine().mMaxTorque = Math.min(
      torque ?? (solid.mass / 3) * (this.#mounts[0].radius / 0.3),
      1e12,
    );
    this.#controller.SetDriverInput(
      against ? 0 : throttle,
      steer,
      Math.max(brake, against ? Math.abs(throttle) : 0),
      handbrake,
    );
    if (throttle !== 0 || steer !== 0) solid.wake();
  }

  afterStep(): void {
    for (const [i, mount] of this.#mounts.entries()) {
      const wheel = this.#constraint.GetWheel(i);
      const rise = Math.min(mount.values.travel, 100) - wheel.GetSuspensionLength();
      drawWheel(this.#build, mount, rise, wheel.GetSteerAngle(), wheel.GetRotationAngle());
    }
  }
}

/** A `Vehicle` that another machine moves. Its wheels are only drawn turning. */
function rolling(build: Build): Actor {
  const { node } = build;
  const start = placementOf(node);
  const mounts = wheelsOf(node).map((wheel) => mountOf(build, wheel, start.stretch));
  let [last, travelled] = [start.position, 0];
  return {
    edit: (type) => type === Vehicle && node.has(Vehicle),
    afterStep() {
      const { position, rotation } = placementOf(node);
      const { steer } = node.get(Vehicle) ?? Vehicle.schema.defaults;
      travelled += last.sub(position).applyQuaternion(rotation.invert()).z;
      last = position;
      for (const mount of mounts) drawWheel(build, mount, 0, -steer * mount.values.steering, travelled / mount.radius);
    },
  };
}

export const vehicle: Kind = {
  name: 'vehicle',
  components: [Vehicle],
  reads: [Vehicle, Wheel, Mesh],
  wants: (node) => node.has(Vehicle),
  build: (build) => (build.context.world.isRemote(build.node) ? rolling(build) : new Car(build)),
};
