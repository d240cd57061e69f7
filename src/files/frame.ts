import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Quat } from '../core/math.ts';
import type { ChannelData, ModelData, NodeData } from './model-data.ts';
import { reframeComponents } from './reframe-physics.ts';

export const METRES = { m: 1, mm: 0.001, cm: 0.01, in: 0.0254, ft: 0.3048 };

/** What takes a file's units and axes to the engine's: a scale, then a turn. */
export interface Frame {
  factor: number;
  turn?: Quat;
}

/** (x, y, z) becomes (x, z, -y). */
export const Z_UP: Quat = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

type Transform = Pick<NodeData, 'position' | 'rotation' | 'scale' | 'matrix'>;

/** Turns between axes are quarter turns, so rounding gives their matrices exactly. */
function matrixOf({ factor, turn = [0, 0, 0, 1] }: Frame): Matrix4 {
  const matrix = new Matrix4().makeRotationFromQuaternion(new Quaternion(...turn));
  const exact = matrix.elements.map((value) =>
    Math.abs(value - Math.round(value)) < 1e-9 ? Math.round(value) : value,
  );
  return matrix.fromArray(exact).scale(new Vector3(factor, factor, factor));
}

/** Positions, rotations or scales of a topmost part, end to end, in the engine's frame. Slopes convert as values do. */
export function reframeValues(property: string, values: ArrayLike<number>, frame: Frame): Float64Array<ArrayBuffer> {
  const out = Float64Array.from(values);
  const [matrix, turn] = [matrixOf(frame), new Quaternion(...(frame.turn ?? [0, 0, 0, 1]))];
  for (let i = 0; property === 'position' && i < out.length; i += 3)
    new Vector3().fromArray(out, i).applyMatrix4(matrix).addScalar(0).toArray(out, i);
  for (let i = 0; property === 'rotation' && i < out.length; i += 4)
    new Quaternion().fromArray(out, i).premultiply(turn).toArray(out, i);
  return property === 'scale' ? out.map((value) => value * frame.factor) : out;
}

/** The transform of a topmost part in the engine's frame. */
export function reframeTransform({ matrix, position, rotation, scale }: Transform, frame: Frame): Transform {
  if (frame.factor === 1 && !frame.turn) return { matrix, position, rotation, scale };
  if (matrix) return { matrix: new Matrix4().fromArray(matrix).premultiply(matrixOf(frame)).elements };
  const convert = <T extends number[]>(property: string, values: T): T =>
    Array.from(reframeValues(property, values, frame)) as T;
  return {
    position: convert('position', position ?? [0, 0, 0]),
    rotation: convert('rotation', rotation ?? [0, 0, 0, 1]),
    scale: convert('scale', scale ?? [1, 1, 1]),
  };
}

/** For a reader whose format states its units or axes: converts the topmost parts, their channels and all lengths. */
export function reframe(model: ModelData, frame: Frame): void {
  model.stated = frame;
  const scaled = (length?: number): number | undefined => length && length * frame.factor;
  for (const node of model.nodes) {
    const { light, camera } = node;
    if (node.parent < 0) Object.assign(node, reframeTransform(node, frame));
    node.components &&= reframeComponents(model.nodes, node, frame);
    if (light) light.range *= frame.factor;
    if (camera)
      node.camera = { ...camera, near: scaled(camera.near), far: scaled(camera.far), height: scaled(camera.height) };
  }
  const convert = (channel: ChannelData): ChannelData =>
    model.nodes[channel.node].parent < 0
      ? { ...channel, values: reframeValues(channel.property, channel.values, frame) }
      : channel;
  for (const clip of model.clips) clip.channels = clip.channels.map(convert);
}

/** What the user says of a file. `auto` takes the file's word, or else metres and Y. */
export interface UnitsAndUp {
  units: 'auto' | keyof typeof METRES;
  up: 'auto' | 'y' | 'z';
}

/** The frame for a `ModelInstance`. What the user says replaces what the file states, which its reader has applied. */
export function frameOf({ units, up, model }: UnitsAndUp & { model?: { stated?: Frame } | null }): Frame {
  const { factor = 1, turn = [0, 0, 0, 1] } = model?.stated ?? {};
  const change = new Quaternion(...(up === 'z' ? Z_UP : [])).multiply(new Quaternion(...turn).invert());
  return {
    factor: units === 'auto' ? 1 : METRES[units] / factor,
    turn: up === 'auto' || Math.abs(change.w) > 1 - 1e-12 ? undefined : (change.toArray() as Quat),
  };
}
