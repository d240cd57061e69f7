// glTF's joints: any limits and drives on the six ways in which one frame can move from another.
import { Quaternion, Vector3 } from 'three';
import type { Space } from '../space.ts';
import {
  COUPLINGS,
  type Coupling,
  createConstraint,
  type End,
  type JointValues,
  limitMotor,
  soften,
  UNLIMITED,
} from './constraints.ts';

/** Takes X to Y, Y to Z, and Z to X. */
const CYCLE = new Quaternion(0.5, 0.5, 0.5, 0.5);
const ANGULAR = 3;

/** Jolt twists about X and swings about the others. This is the axis that is best made X. */
function twistAxisOf({ limits, drives }: JointValues): number {
  const angular = limits.filter(({ kind }) => kind === 'angular');
  const cone = angular.find(({ axes }) => axes.length === 2);
  if (cone) return 3 - cone.axes[0] - cone.axes[1];
  const room = [0, 1, 2].map((axis) => {
    const limit = angular.find(({ axes }) => axes.includes(axis));
    const driven = drives.some((drive) => drive.kind === 'angular' && drive.axis === axis);
    return (limit?.max ?? Math.PI) - (limit?.min ?? -Math.PI) + (driven ? 1e-3 : 0);
  });
  return room.indexOf(Math.max(...room));
}

function sixWays(space: Space, given: readonly End[], values: JointValues, limits: JointValues['limits']): Coupling {
  const { api, scratch } = space;
  const twistAxis = twistAxisOf(values) % 3;
  const slotOf = (kind: string, axis: number): number =>
    ((axis - twistAxis + 3) % 3) + (kind === 'angular' ? ANGULAR : 0);
  const ends = given.map((end) => ({ ...end, rotation: end.rotation.clone() }));
  for (const { rotation } of ends) for (let i = 0; i < twistAxis; i++) rotation.multiply(CYCLE);

  const settings = new api.SixDOFConstraintSettings();
  const isCone = limits.some(({ kind, axes }) => kind === 'angular' && axes.length > 1);
  settings.mSwingType = isCone ? api.ESwingType_Cone : api.ESwingType_Pyramid;
  for (const limit of limits) {
    const { kind, axes } = limit;
    const widest = kind === 'angular' ? Math.PI : UNLIMITED;
    const high = Math.min(limit.max ?? widest, widest);
    const low = axes.length > 1 ? -high : Math.max(limit.min ?? -widest, -widest);
    const isSoft = kind === 'linear' && limit.stiffness !== null;
    for (const slot of axes.map((axis) => slotOf(kind, axis))) {
      // Jolt takes an empty range to mean "held at zero", with no spring.
      if (low >= high && low === 0 && !isSoft) settings.MakeFixedAxis(slot);
      else settings.SetLimitedAxis(slot, low, Math.max(high, low + 1e-5));
      if (isSoft) soften(space, settings.get_mLimitsSpringSettings(slot), limit);
    }
  }
  const constraint = createConstraint(space, settings, api.SixDOFConstraint, ends, ['mPosition', 'mAxisX', 'mAxisY']);

  const drive = ({ drives }: JointValues): void => {
    const [places, speeds] = [new Array<number>(6).fill(0), new Array<number>(6).fill(0)];
    for (let slot = 0; slot < 6; slot++) constraint.SetMotorState(slot, api.EMotorState_Off);
    for (const { kind, axis, mode, position, velocity, stiffness, damping, maxForce } of drives) {
      if (stiffness + damping === 0) continue;
      const slot = slotOf(kind, axis);
      const motor = constraint.GetMotorSettings(slot);
      limitMotor(motor, maxForce);
      soften(space, motor.mSpringSettings, { stiffness, damping });
      if (mode === 'acceleration') motor.mSpringSettings.mMode = api.ESpringMode_MassNormalizedStiffnessAndDamping;
      constraint.SetMotorState(slot, api.EMotorState_PositionAndVelocity);
      [places[slot], speeds[slot]] = [position, velocity].map((value) => Math.min(Math.max(value, -1e9), 1e9));
    }
    const turn = new Vector3().fromArray(places, ANGULAR);
    constraint.SetTargetPositionCS(scratch.vector(new Vector3().fromArray(places)));
    constraint.SetTargetVelocityCS(scratch.vector(new Vector3().fromArray(speeds)));
    constraint.SetTargetOrientationCS(
      scratch.quat(new Quaternion().setFromAxisAngle(turn.clone().normalize(), turn.length())),
    );
    constraint.SetTargetAngularVelocityCS(scratch.vector(new Vector3().fromArray(speeds, ANGULAR)));
  };
  return { constraint, drive, strain: () => constraint.GetTotalLambdaPosition().Length() };
}

/** The ends are this node's first. Each function makes one constraint. */
export function customCouplings(space: Space, ends: readonly End[], values: JointValues): (() => Coupling)[] {
  const isDistance = ({ kind, axes, max }: JointValues['limits'][number]): boolean =>
    kind === 'linear' && axes.length === 3 && max !== 0;
  const boxed = values.limits.filter((limit) => !isDistance(limit));
  return [
    () => sixWays(space, ends, values, boxed),
    ...values.limits.filter(isDistance).map((limit) => () => COUPLINGS.distance(space, ends, limit)),
  ];
}
