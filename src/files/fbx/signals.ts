// A property as a function of time, with the layers of a take laid over its value at rest.
import { Euler, type EulerOrder, Quaternion } from 'three';
import type { Curve } from '../curves/curve.ts';
import { clamp } from '../model-data.ts';
import type { FbxObject } from './document.ts';
import { curvesIn, type Layer, type Take, type Track } from './takes.ts';

/** What `at` returns is overwritten by its next call. */
export interface Signal<Value> {
  curves: Curve[];
  /** False if no take is given, or it leaves the property alone. */
  isDriven: boolean;
  at(time: number): Value;
}

/** Joins a layer's own values, at a weight, to those of the layers below, in place. */
type Join = (layer: Layer, below: number[], own: number[], weight: number) => void;

const read = (part: Track[number], time: number, fallback: number): number =>
  typeof part === 'object' ? part.at(time) : (part ?? fallback);

const joinNumbers: Join = ({ mode }, below, own, weight) => {
  for (let i = 0; i < below.length; i++) below[i] += (mode === 'add' ? own[i] : own[i] - below[i]) * weight;
};

const joinScales: Join = (layer, below, own, weight) => {
  if (layer.mode !== 'add' || !layer.multipliesScales) joinNumbers(layer, below, own, weight);
  else for (let i = 0; i < below.length; i++) below[i] *= Math.sign(own[i]) * Math.abs(own[i]) ** weight;
};

export function numbersSignal(
  take: Take | undefined,
  object: FbxObject,
  property: string,
  rest: readonly number[],
  join: Join = property === 'Lcl Scaling' ? joinScales : joinNumbers,
): Signal<number[]> {
  const strata = (take?.layers ?? []).flatMap((layer) => {
    const track = layer.tracks.get(object)?.get(property);
    return track ? { layer, track } : [];
  });
  const values = [...rest];
  function at(time: number): number[] {
    for (let i = 0; i < rest.length; i++) values[i] = rest[i];
    for (const { layer, track } of strata) {
      if (layer.mode === 'replace') for (let i = 0; i < rest.length; i++) values[i] = read(track[i], time, values[i]);
      else {
        const neutral = Number(join === joinScales && layer.multipliesScales);
        const own = values.map((value, i) => read(track[i], time, layer.mode === 'add' ? neutral : value));
        join(layer, values, own, clamp(read(layer.weight, time, 100) / 100));
      }
    }
    return values;
  }
  const curves = strata.flatMap(({ layer, track }) => curvesIn([...track, layer.weight]));
  return { curves, isDriven: strata.length > 0, at };
}

export function rotationSignal(take: Take | undefined, object: FbxObject, order: number): Signal<Quaternion> {
  const join: Join = (layer, below, own, weight) => {
    if (!layer.joinsRotations) return joinNumbers(layer, below, own, weight);
    const [turn, further] = [fromAngles(below, order), fromAngles(own, order)];
    if (layer.mode === 'add') turn.multiply(new Quaternion().slerp(further, weight));
    else turn.slerp(further, weight);
    const { x, y, z } = new Euler().setFromQuaternion(turn, ORDERS[order] ?? ORDERS[0]);
    below.splice(0, 3, ...[x, y, z].map((radians) => radians / DEGREE));
  };
  const angles = numbersSignal(
    take,
    object,
    'Lcl Rotation',
    object.properties.triple('Lcl Rotation') ?? [0, 0, 0],
    join,
  );
  const rotation = new Quaternion();
  return { ...angles, at: (time) => fromAngles(angles.at(time), order, rotation) };
}

/** By `RotationOrder`. FBX names the axis that is applied first, and three.js the one that is applied last. */
const ORDERS: EulerOrder[] = ['ZYX', 'YZX', 'XZY', 'ZXY', 'YXZ', 'XYZ'];
const DEGREE = Math.PI / 180;
const euler = new Euler();

export function fromAngles([x, y, z]: readonly number[], order = 0, out = new Quaternion()): Quaternion {
  return out.setFromEuler(euler.set(x * DEGREE, y * DEGREE, z * DEGREE, ORDERS[order] ?? ORDERS[0]));
}
