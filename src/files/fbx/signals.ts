// A property as a function of time, with the layers of a take laid over its value at rest.
import { Quaternion } from 'three';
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

interface Stratum {
  layer: Layer;
  track: Track;
  isBase: boolean;
}

const read = (part: Track[number], time: number, fallback: number): number =>
  typeof part === 'object' ? part.at(time) : (part ?? fallback);

const weightOf = ({ layer, isBase }: Stratum, time: number) =>
  isBase ? 1 : clamp(read(layer.weight, time, 100) / 100);

function strataOf(take: Take | undefined, object: FbxObject, property: string): Stratum[] {
  return (take?.layers ?? []).flatMap((layer, index) => {
    const track = layer.tracks.get(object)?.get(property);
    return track ? { layer, track, isBase: index === 0 } : [];
  });
}

function signalOf<Value>(strata: Stratum[], at: (time: number) => Value): Signal<Value> {
  const curves = strata.flatMap(({ layer, track }) => curvesIn([...track, layer.weight]));
  return { curves, isDriven: strata.length > 0, at };
}

function blend(stratum: Stratum, time: number, values: number[], isScale: boolean): void {
  const { layer, track, isBase } = stratum;
  const weight = weightOf(stratum, time);
  for (let i = 0; i < values.length; i++) {
    if (track[i] === undefined) continue;
    const value = read(track[i], time, 0);
    if (isBase) values[i] = value;
    else if (!layer.adds) values[i] += (value - values[i]) * weight;
    else if (isScale && layer.multipliesScales) values[i] *= Math.sign(value) * Math.abs(value) ** weight;
    else values[i] += value * weight;
  }
}

export function numbersSignal(
  take: Take | undefined,
  object: FbxObject,
  property: string,
  rest: readonly number[],
): Signal<number[]> {
  const strata = strataOf(take, object, property);
  const values = [...rest];
  return signalOf(strata, (time) => {
    for (let i = 0; i < rest.length; i++) values[i] = rest[i];
    for (const stratum of strata) blend(stratum, time, values, property === 'Lcl Scaling');
    return values;
  });
}

export function rotationSignal(take: Take | undefined, object: FbxObject, order: number): Signal<Quaternion> {
  const strata = strataOf(take, object, 'Lcl Rotation');
  const angles = numbersSignal(take, object, 'Lcl Rotation', object.properties.triple('Lcl Rotation') ?? [0, 0, 0]);
  const rotation = new Quaternion();
  if (strata.every(({ isBase, layer }) => isBase || !layer.joinsRotations))
    return signalOf(strata, (time) => fromAngles(angles.at(time), order, rotation));
  const rest = object.properties.triple('Lcl Rotation') ?? [0, 0, 0];
  return signalOf(strata, (time) => {
    fromAngles(rest, order, rotation);
    for (const stratum of strata) {
      const adds = stratum.layer.adds && !stratum.isBase;
      const own = rest.map((angle, axis) => read(stratum.track[axis], time, adds ? 0 : angle));
      const weight = weightOf(stratum, time);
      if (adds) rotation.multiply(new Quaternion().slerp(fromAngles(own, order), weight));
      else rotation.slerp(fromAngles(own, order), weight);
    }
    return rotation;
  });
}

/** By `RotationOrder`, the axes as they are applied. */
const ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 2, 0],
  [1, 0, 2],
  [2, 0, 1],
  [2, 1, 0],
];
const turn = new Quaternion();

export function fromAngles(degrees: readonly number[], order = 0, out = new Quaternion()): Quaternion {
  out.identity();
  for (const axis of ORDERS[order] ?? ORDERS[0]) {
    const half = (degrees[axis] * Math.PI) / 360;
    const sine = Math.sin(half);
    out.premultiply(turn.set(axis === 0 ? sine : 0, axis === 1 ? sine : 0, axis === 2 ? sine : 0, Math.cos(half)));
  }
  return out;
}
