import { Matrix4, Quaternion, Vector3 } from 'three';
import { decompose } from '../../core/math.ts';
import type { NodeData, Triple } from '../model-data.ts';
export interface Target {
  /** All that move alike. */
  nodes: readonly number[];
  property: string;
  /** Its value when no clip plays. A channel that never leaves it is dropped. */
  rest: ArrayLike<number>;
}

/** A pose is ten numbers: a position, a rotation and a scale. */
export const POSE_SIZE = 10;

export type Transform = Pick<NodeData, 'position' | 'rotation' | 'scale' | 'matrix'>;

export function transformOfPose(pose: ArrayLike<number>): Transform {
  const part = (at: number): Triple => [pose[at], pose[at + 1], pose[at + 2]];
  return { position: part(0), rotation: [...part(3), pose[6]], scale: part(7) };
}

/** The targets of a motion that writes a pose. */
export function poseTargets(nodes: readonly number[], rest: ArrayLike<number>): Target[] {
  return Object.entries(transformOfPose(rest)).map(([property, values]) => ({ nodes, property, rest: values }));
}

/** Leaves out any shear. */
export function poseOfMatrix({ elements }: Matrix4): number[] {
  return decompose(elements).slice(0, POSE_SIZE);
}

export function matrixOf({ matrix, position, rotation, scale }: Transform): Matrix4 {
  if (matrix) return new Matrix4().fromArray(matrix);
  const size = new Vector3(...(scale ?? [1, 1, 1]));
  return new Matrix4().compose(new Vector3(...(position ?? [])), new Quaternion(...(rotation ?? [])), size);
}
