import { renderGroup, uniform } from 'three/tsl';
import { type UniformNode, Vector3, Vector4 } from 'three/webgpu';

/** Those that are set between draws of whole views. */
export const shared3 = (): UniformNode<'vec3', Vector3> => uniform(new Vector3()).setGroup(renderGroup);
export const shared4 = (): UniformNode<'vec4', Vector4> => uniform(new Vector4()).setGroup(renderGroup);

/** What is left of a number past whole periods. Taken in doubles, it keeps a pattern still when the origin moves. */
export const wrapped = (value: number, period: number): number => value - Math.floor(value / period) * period;
