import { Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../../../core/component.ts';
import type { Node } from '../../../core/node.ts';
import type { Joint } from '../../../physics/components/index.ts';
import type { Part } from '../document.ts';

type Values = ComponentValues<typeof Joint>;
type Kind = 'linear' | 'angular';

export interface Frame {
  position: Vector3;
  rotation: Quaternion;
}

/** A motor is a spring stiff enough to reach its target in about a tenth of a second, critically damped. */
const MOTOR = { stiffness: 1600, damping: 80 };
const ALL = [0, 1, 2];

const lock = (kind: Kind, axes: number[]): Part => ({ [`${kind}Axes`]: axes, min: 0, max: 0 });

function limit(
  kind: Kind,
  axes: readonly number[],
  { min, max, stiffness, damping }: Pick<Values, 'min' | 'max' | 'stiffness' | 'damping'>,
): Part[] {
  if (axes.length === 0 || (min === null && max === null)) return [];
  const bounds = { min: min ?? undefined, max: max ?? undefined };
  return [
    {
      [`${kind}Axes`]: [...new Set(axes)],
      ...bounds,
      stiffness: stiffness ?? undefined,
      damping: damping || undefined,
    },
  ];
}

function drive({ kind, axis, mode, position, velocity, stiffness, damping, maxForce }: Values['drives'][number]): Part {
  const spring = { positionTarget: position, velocityTarget: velocity, stiffness, damping };
  return { type: kind, axis, mode, maxForce: maxForce ?? undefined, ...spring };
}

/** Friction is a weak motor that tries to stand still. */
function motorOf({ motor, target, maxForce, friction }: Values, kind: Kind, axis: number): Part[] {
  if (motor === 'off' && friction === 0) return [];
  return [
    drive({
      kind,
      axis,
      mode: 'acceleration',
      position: motor === 'position' ? 0 - target : 0,
      velocity: motor === 'velocity' ? 0 - target : 0,
      stiffness: motor === 'position' ? MOTOR.stiffness : 0,
      damping: MOTOR.damping,
      maxForce: motor === 'off' ? friction : maxForce,
    }),
  ];
}

/** `length` is what a distance joint has now. The extension measures the other way round, so signs change. */
function describe(joint: Values, axis: number, length: number): { limits: Part[]; drives: Part[] } {
  const across = ALL.filter((each) => each !== axis);
  const [min, max] = [joint.max, joint.min].map((bound) => (bound === null ? null : 0 - bound));
  const pinned = lock('linear', ALL);
  switch (joint.type) {
    case 'fixed':
      return { limits: [pinned, lock('angular', ALL)], drives: [] };
    case 'point':
      return { limits: [pinned], drives: [] };
    case 'hinge': {
      const limits = [pinned, lock('angular', across), ...limit('angular', [axis], { ...joint, min, max })];
      return { limits, drives: motorOf(joint, 'angular', axis) };
    }
    case 'slider': {
      const limits = [lock('linear', across), lock('angular', ALL), ...limit('linear', [axis], { ...joint, min, max })];
      return { limits, drives: motorOf(joint, 'linear', axis) };
    }
    case 'cone': {
      const { twist } = joint;
      const twisting = { min: twist === null ? null : 0 - twist, max: twist, stiffness: null, damping: 0 };
      const limits = [
        pinned,
        ...limit('angular', across, { ...joint, min: null }),
        ...limit('angular', [axis], twisting),
      ];
      return { limits, drives: motorOf(joint, 'angular', axis) };
    }
    case 'distance': {
      const isRod = joint.min === null && joint.max === null;
      return { limits: limit('linear', ALL, isRod ? { ...joint, min: length, max: length } : joint), drives: [] };
    }
    case 'custom':
      return {
        limits: joint.limits.flatMap((each) => limit(each.kind, each.axes, each)),
        drives: joint.drives.map(drive),
      };
  }
}

/** A joint's description, its frame in its own node, and its other frame in `holder`, or in the world if that is null. */
export function jointParts(
  node: Node,
  joint: Values,
  holder: Node | null,
): { description: Part; own: Frame; far: Frame } {
  const direction = new Vector3(...joint.axis).normalize();
  const principal = direction.toArray().indexOf(1);
  const hasAxis = ['hinge', 'slider', 'cone'].includes(joint.type) && direction.lengthSq() > 0;
  const turn = new Quaternion();
  if (hasAxis && principal < 0) turn.setFromUnitVectors(new Vector3(1, 0, 0), direction);
  const holderMatrix = holder ? new Matrix4().fromArray(holder.worldMatrix) : new Matrix4();
  const pivot = new Vector3(...joint.anchor).applyMatrix4(new Matrix4().fromArray(node.worldMatrix));
  const far: Frame = { position: new Vector3(), rotation: new Quaternion() };
  if (joint.otherFrame) {
    far.position.set(...joint.otherFrame.position);
    far.rotation.set(...joint.otherFrame.rotation).normalize();
  } else if (joint.type !== 'distance') {
    far.position.copy(pivot).applyMatrix4(holderMatrix.clone().invert());
    far.rotation.set(...node.worldRotation).premultiply(new Quaternion(...(holder?.worldRotation ?? [])).invert());
  }
  far.rotation.multiply(turn);
  const length = far.position.clone().applyMatrix4(holderMatrix).distanceTo(pivot);
  const { limits, drives } = describe(joint, Math.max(principal, 0), length);
  const description = { limits, drives: drives.length > 0 ? drives : undefined };
  return { description, own: { position: new Vector3(...joint.anchor), rotation: turn }, far };
}
