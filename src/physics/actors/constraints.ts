// Jolt's constraint for each type of joint. Frames are in the bodies' own spaces, about their centres of mass.
import { Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Joint } from '../components/index.ts';
import type { Pose } from '../frames.ts';
import type { Jolt } from '../jolt/runtime.ts';
import { toQuaternion } from '../jolt/scratch.ts';
import type { Space } from '../space.ts';

export type JointValues = ComponentValues<typeof Joint>;

/** One side of a joint. */
export interface End extends Pose {
  readonly body: Jolt.Body;
}

export interface Coupling {
  readonly constraint: Jolt.TwoBodyConstraint;
  /** The impulse with which the last step held the two ends together. */
  strain(): number;
  position?(): number;
  /** Takes the motor and the friction from the values. */
  drive?(values: JointValues): void;
}

const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);
export const UNLIMITED = 3.4028234663852886e38;
const clamp = (value: number, most = 1e9): number => Math.min(Math.max(value, -most), most);

/** The two ends, with the names that a type of settings has for their points and axes. */
export function createConstraint<Settings extends Jolt.TwoBodyConstraintSettings, Made extends Jolt.TwoBodyConstraint>(
  { api, scratch }: Space,
  settings: Settings,
  Type: new (...args: never[]) => Made,
  ends: readonly End[],
  [point, ...axes]: readonly string[],
): Made {
  const fields = settings as unknown as Record<string, unknown>;
  fields.mSpace = api.EConstraintSpace_LocalToBodyCOM;
  for (const [side, { position, rotation }] of ends.entries()) {
    fields[`${point}${side + 1}`] = scratch.point(position);
    for (const [i, axis] of axes.entries())
      fields[`${axis}${side + 1}`] = scratch.vector([X, Y][i].clone().applyQuaternion(rotation));
  }
  const constraint = api.castObject(settings.Create(ends[0].body, ends[1].body), Type);
  api.destroy(settings);
  return constraint;
}

export function soften(
  { api }: Space,
  spring: Jolt.SpringSettings,
  { stiffness, damping }: Pick<JointValues, 'stiffness' | 'damping'>,
): void {
  if (stiffness === null) return;
  spring.mMode = api.ESpringMode_StiffnessAndDamping;
  // To Jolt, a stiffness of 0 is a hard limit.
  spring.mStiffness = clamp(Math.max(stiffness, 1e-6), 1e15);
  spring.mDamping = clamp(damping, 1e15);
}

export function limitMotor(motor: Jolt.MotorSettings, maxForce: number | null): void {
  const most = Math.min(maxForce ?? UNLIMITED, UNLIMITED);
  Object.assign(motor, { mMinForceLimit: -most, mMaxForceLimit: most, mMinTorqueLimit: -most, mMaxTorqueLimit: most });
}

/** Readies a motor, and returns its state. One that holds a position is a stiff spring that does not overshoot. */
function motorFor({ api }: Space, settings: Jolt.MotorSettings, { motor, maxForce }: JointValues): Jolt.EMotorState {
  limitMotor(settings, maxForce);
  Object.assign(settings.mSpringSettings, { mFrequency: 8, mDamping: 1 });
  return { off: api.EMotorState_Off, velocity: api.EMotorState_Velocity, position: api.EMotorState_Position }[motor];
}

/** Jolt's limits lie on either side of zero, so they are counted from the middle of the range. */
function rangeOf({ min, max }: JointValues, widest: number): { middle: number; low: number; high: number } {
  if (min === null && max === null) return { middle: 0, low: -widest, high: widest };
  if (widest > Math.PI && (min === null || max === null))
    return { middle: clamp(min ?? max ?? 0), low: min === null ? -widest : 0, high: max === null ? widest : 0 };
  const [low, high] = [clamp(min ?? -widest), clamp(max ?? widest)];
  // Jolt refuses a range of nothing.
  const half = Math.min(Math.max(Math.abs(high - low) / 2, 1e-6), widest);
  return { middle: (low + high) / 2, low: -half, high: half };
}

function hinge(space: Space, [first, second]: readonly End[], values: JointValues): Coupling {
  const { api } = space;
  const { middle, low, high } = rangeOf(values, Math.PI);
  const settings = Object.assign(new api.HingeConstraintSettings(), { mLimitsMin: low, mLimitsMax: high });
  soften(space, settings.mLimitsSpringSettings, values);
  const turned = { ...first, rotation: first.rotation.clone().multiply(new Quaternion().setFromAxisAngle(X, middle)) };
  const constraint = createConstraint(
    space,
    settings,
    api.HingeConstraint,
    [turned, second],
    ['mPoint', 'mHingeAxis', 'mNormalAxis'],
  );
  return {
    constraint,
    strain: () => constraint.GetTotalLambdaPosition().Length(),
    position: () => constraint.GetCurrentAngle() + middle,
    drive(now) {
      constraint.SetMaxFrictionTorque(clamp(now.friction));
      constraint.SetMotorState(motorFor(space, constraint.GetMotorSettings(), now));
      constraint.SetTargetAngularVelocity(clamp(now.target));
      // Jolt takes whole turns off one at a time, which for a huge angle never ends.
      const angle = now.target - middle;
      constraint.SetTargetAngle(high < Math.PI ? clamp(angle, Math.PI) : Math.atan2(Math.sin(angle), Math.cos(angle)));
    },
  };
}

function slider(space: Space, [first, second]: readonly End[], values: JointValues): Coupling {
  const { api } = space;
  const { middle, low, high } = rangeOf(values, UNLIMITED);
  const settings = Object.assign(new api.SliderConstraintSettings(), { mLimitsMin: low, mLimitsMax: high });
  soften(space, settings.mLimitsSpringSettings, values);
  const slid = {
    ...first,
    position: X.clone().applyQuaternion(first.rotation).multiplyScalar(middle).add(first.position),
  };
  const constraint = createConstraint(
    space,
    settings,
    api.SliderConstraint,
    [slid, second],
    ['mPoint', 'mSliderAxis', 'mNormalAxis'],
  );
  return {
    constraint,
    strain() {
      const across = constraint.GetTotalLambdaPosition();
      return Math.hypot(across.GetComponent(0), across.GetComponent(1), constraint.GetTotalLambdaPositionLimits());
    },
    position: () => constraint.GetCurrentPosition() + middle,
    drive(now) {
      constraint.SetMaxFrictionForce(clamp(now.friction));
      constraint.SetMotorState(motorFor(space, constraint.GetMotorSettings(), now));
      constraint.SetTargetVelocity(clamp(now.target));
      constraint.SetTargetPosition(clamp(now.target - middle));
    },
  };
}

function cone(space: Space, ends: readonly End[], { max, twist }: JointValues): Coupling {
  const { api, scratch } = space;
  const [swing, most] = [max, twist].map((angle) => Math.min(Math.max(angle ?? Math.PI, 0), Math.PI));
  const limits = {
    mNormalHalfConeAngle: swing,
    mPlaneHalfConeAngle: swing,
    mTwistMinAngle: -most,
    mTwistMaxAngle: most,
  };
  const settings = Object.assign(new api.SwingTwistConstraintSettings(), limits);
  const constraint = createConstraint(space, settings, api.SwingTwistConstraint, ends, [
    'mPosition',
    'mTwistAxis',
    'mPlaneAxis',
  ]);
  return {
    constraint,
    strain: () => constraint.GetTotalLambdaPosition().Length(),
    position: () => X.clone().applyQuaternion(toQuaternion(constraint.GetRotationInConstraintSpace())).angleTo(X),
    drive(now) {
      constraint.SetMaxFrictionTorque(clamp(now.friction));
      constraint.SetTwistMotorState(motorFor(space, constraint.GetTwistMotorSettings(), now));
      constraint.SetTargetAngularVelocityCS(scratch.xyz(clamp(now.target), 0, 0));
      constraint.SetTargetOrientationCS(scratch.quat(new Quaternion().setFromAxisAngle(X, now.target)));
    },
  };
}

function distance(
  space: Space,
  ends: readonly End[],
  values: Pick<JointValues, 'min' | 'max' | 'stiffness' | 'damping'>,
): Coupling {
  const { api } = space;
  const least = clamp(Math.max(values.min ?? 0, 0));
  const limits = { mMinDistance: least, mMaxDistance: Math.max(clamp(values.max ?? 1e9), least) };
  const settings = Object.assign(new api.DistanceConstraintSettings(), limits);
  soften(space, settings.mLimitsSpringSettings, values);
  const constraint = createConstraint(space, settings, api.DistanceConstraint, ends, ['mPoint']);
  return { constraint, strain: () => Math.abs(constraint.GetTotalLambdaPosition()) };
}

function point(space: Space, ends: readonly End[]): Coupling {
  const constraint = createConstraint(space, new space.api.PointConstraintSettings(), space.api.PointConstraint, ends, [
    'mPoint',
  ]);
  return { constraint, strain: () => constraint.GetTotalLambdaPosition().Length() };
}

/** Jolt's own fixed constraint does not tell its strain. */
function fixed(space: Space, ends: readonly End[]): Coupling {
  const { api } = space;
  const settings = new api.SixDOFConstraintSettings();
  for (let axis = 0; axis < 6; axis++) settings.MakeFixedAxis(axis);
  const constraint = createConstraint(space, settings, api.SixDOFConstraint, ends, ['mPosition', 'mAxisX', 'mAxisY']);
  return { constraint, strain: () => constraint.GetTotalLambdaPosition().Length() };
}

/** Each takes the other end first, with X along the axis. */
export const COUPLINGS = { fixed, hinge, slider, cone, distance, point };
