import { Quaternion, Vector3 } from 'three';
import type { Cursor } from '../cursor.ts';
import { areRising, Curve } from '../curves/curve.ts';
import type { Triple } from '../model-data.ts';
import { chunkMap, chunksOf, floatIn, nameIn, tripleIn } from './chunks.ts';

const FRAMES_A_SECOND = 30;
const Id = {
  segment: 0xb008,
  header: 0xb010,
  instanceName: 0xb011,
  pivot: 0xb013,
  position: 0xb020,
  rotation: 0xb021,
  scale: 0xb022,
  roll: 0xb024,
  number: 0xb030,
};
const KINDS = new Map<number, KeyNode['kind']>([
  [0xb002, 'mesh'],
  [0xb003, 'fitting'],
  [0xb004, 'target'],
  [0xb005, 'fitting'],
  [0xb006, 'target'],
  [0xb007, 'fitting'],
]);

/** A node of the hierarchy, with its keys. */
export interface KeyNode {
  kind: 'mesh' | 'fitting' | 'target';
  /** The name of the object that it places. */
  object: string;
  name: string;
  number: number;
  parentNumber: number;
  pivot: Triple;
  /** A curve for each number, or none. */
  position: Curve[];
  scale: Curve[];
  roll: Curve[];
  rotation: Turns | undefined;
}

export interface Keyframer {
  nodes: KeyNode[];
  /** Seconds. */
  span?: [start: number, end: number];
}

export function readKeyframer(keyframer: Cursor): Keyframer {
  const result: Keyframer = { nodes: [] };
  let count = 0;
  for (const [id, chunk] of chunksOf(keyframer)) {
    if (id === Id.segment) result.span = [chunk.i32() / FRAMES_A_SECOND, chunk.i32() / FRAMES_A_SECOND];
    if (id > 0xb000 && id < Id.segment) count++;
    const kind = KINDS.get(id);
    const chunks = kind && chunkMap(chunk);
    const header = chunks?.get(Id.header);
    if (!kind || !chunks || !header) continue;
    const [instance, pivot, rotation] = [Id.instanceName, Id.pivot, Id.rotation].map((each) => chunks.get(each));
    const object = nameIn(header);
    const turns = rotation ? keysIn(rotation, 4) : [];
    header.skip(4);
    result.nodes.push({
      kind,
      object,
      name: (instance && nameIn(instance)) || object,
      number: chunks.get(Id.number)?.i16() ?? count - 1,
      parentNumber: header.i16(),
      pivot: pivot ? tripleIn(pivot) : [0, 0, 0],
      position: splinesIn(chunks.get(Id.position), 3),
      scale: splinesIn(chunks.get(Id.scale), 3),
      roll: splinesIn(chunks.get(Id.roll), 1),
      rotation: turns.length > 0 ? new Turns(turns) : undefined,
    });
  }
  return result;
}

interface Key {
  time: number;
  /** Tension, continuity, bias, and the ease in and out. */
  shape: number[];
  values: number[];
}

function keysIn(track: Cursor, width: number): Key[] {
  track.skip(10);
  const count = track.u32();
  track.need(count * (6 + width * 4));
  const keys = Array.from({ length: count }, (): Key => {
    const [time, given] = [track.i32() / FRAMES_A_SECOND, track.u16()];
    const shape = [1, 2, 4, 8, 16].map((bit) => (given & bit ? floatIn(track) : 0));
    return { time, shape, values: Array.from({ length: width }, () => floatIn(track)) };
  });
  if (!areRising(timesOf(keys)))
    throw track.faults.malformed(track.place, `the keys of ${track.what} are not in order`);
  return keys;
}

const timesOf = (keys: Key[]) => Float64Array.from(keys, ({ time }) => time);

/** Kochanek and Bartels's splines. */
function splinesIn(track: Cursor | undefined, width: number): Curve[] {
  const keys = track ? keysIn(track, width) : [];
  const times = timesOf(keys);
  return Array.from({ length: keys.length > 0 ? width : 0 }, (_, part) => {
    const values = keys.map((key) => key.values[part]);
    const chord = (key: number) => (values[key + 1] - values[key]) / (times[key + 1] - times[key]);
    /** `side` is 1 on leaving the key, and -1 on arriving. */
    function slope(key: number, side: number): number {
      const [tension, continuity, bias] = keys[key].shape;
      if (key === 0 || key + 1 === keys.length) return (1 - tension) * chord(Math.max(0, key - 1));
      const before = (values[key] - values[key - 1]) * (1 + side * continuity) * (1 + bias);
      const after = (values[key + 1] - values[key]) * (1 - side * continuity) * (1 - bias);
      return ((1 - tension) * (before + after)) / (times[key + 1] - times[key - 1]);
    }
    const curve = new Curve(times, values);
    for (let key = 0; key + 1 < keys.length; key++) curve.setSlopes(key, slope(key, 1), slope(key + 1, -1));
    return curve;
  });
}

/** Each key is a clockwise turn about an axis from the key before, which may be more than a full circle. */
export class Turns {
  /** Counts the keys passed. */
  readonly progress: Curve;
  readonly #keys: Key[];
  readonly #reached: Quaternion[] = [];

  constructor(keys: Key[]) {
    this.#keys = keys;
    this.progress = new Curve(timesOf(keys), [...keys.keys()]);
    for (const key of keys.keys()) this.#reached.push(this.#towards(key, 1));
  }

  at(time: number): Quaternion {
    const passed = this.progress.at(time);
    const key = Math.ceil(passed);
    return this.#towards(key, 1 - (key - passed));
  }

  #towards(key: number, share: number): Quaternion {
    const [angle, x, y, z] = this.#keys[key].values;
    const turn = new Quaternion().setFromAxisAngle(new Vector3(x, y, z).normalize(), -angle * share).normalize();
    return key > 0 ? turn.multiply(this.#reached[key - 1]) : turn;
  }
}
