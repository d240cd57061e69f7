// What the chunks of a `.run` file hold. Nodes, assets and values have the forms that rooms send.
import type { NodeRecord } from '../net/patch.ts';
import { POSE } from '../net/poses.ts';
import type { Plain } from '../net/values.ts';

export interface Head {
  /** When it began, in ISO 8601. */
  date: string;
  seed: string;
  /** The id of the camera that was in use. */
  camera: string | null;
  /** Whether the world's lights are an author's, which a viewer leaves alone. */
  lit: boolean;
}

export interface RankedRecord extends NodeRecord {
  /** Comes with `parent`. Siblings are in the order of their ranks. */
  rank?: number;
}

/** A position and a rotation. */
export type Pose = readonly number[];

/** What has changed since the frame before. The base is a frame laid over nothing, and a key is one laid over the base. */
export interface Frame {
  /** Seconds into the run, and of the engine's clock. */
  time: number;
  clock: number;
  gone?: string[];
  nodes?: RankedRecord[];
  /** The changed fields of assets. */
  edits?: [id: string, fields: Plain][];
  /** Nodes that have simply moved, each with a pose on the grid. */
  poses?: Map<string, Pose>;
}

/** Some of the base's nodes. Each part but the last has `more`. */
export type BasePart = Frame & { more?: true };

export interface RecordedEvent {
  time: number;
  name: string;
  /** The id of the node that it happened to. */
  node?: string;
  value: unknown;
}

/** About a second of frames. `moved` has, for each node, its place in `ids` and its steps from its last pose in the block. */
export interface Block {
  ids: string[];
  frames: (Omit<Frame, 'poses'> & { moved: Uint8Array })[];
}

/** Steps to a metre, and to 1 in a quaternion. A power of two, so that a pose on the grid is exact. */
const GRID = 2 ** 16;
/** In metres. Past it, a difference of two poses might not be a safe integer. */
const FARTHEST = 2 ** 34;

export const onGrid = (value: number): number => Math.round(value * GRID) / GRID + 0;
export const fitsGrid = (pose: Pose): boolean => pose.every((value) => Math.abs(value) < FARTHEST);

/** Zigzag, then seven bits to a byte, lowest first. It uses no bit operators on the number, which may pass 32 bits. */
function writeWhole(value: number, out: number[]): void {
  let rest = value < 0 ? -2 * value - 1 : 2 * value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) out.push(128 + (rest % 128));
  out.push(rest);
}

function readWholes(bytes: Uint8Array): number[] {
  const values: number[] = [];
  for (let at = 0, value = 0, weight = 1; at < bytes.length; at++) {
    value += (bytes[at] & 127) * weight;
    weight *= 128;
    if (bytes[at] >= 128) continue;
    values.push(value % 2 === 1 ? -(value + 1) / 2 : value / 2);
    value = 0;
    weight = 1;
  }
  return values;
}

export function packFrames(frames: readonly Frame[]): Block {
  const seen = new Map<string, { place: number; last?: Pose }>();
  const packed = frames.map(({ poses, ...rest }) => {
    const moved: number[] = [];
    for (const [id, pose] of poses ?? []) {
      const own = seen.get(id) ?? { place: seen.size };
      writeWhole(own.place, moved);
      for (let i = 0; i < POSE; i++) writeWhole((pose[i] - (own.last?.[i] ?? 0)) * GRID, moved);
      seen.set(id, { place: own.place, last: pose });
    }
    return { ...rest, moved: new Uint8Array(moved) };
  });
  return { ids: [...seen.keys()], frames: packed };
}

export function unpackFrames({ ids, frames }: Block): Frame[] {
  const last: Pose[] = [];
  return frames.map(({ moved: bytes, ...rest }) => {
    const [moved, poses] = [readWholes(bytes), new Map<string, Pose>()];
    for (let at = 0; at < moved.length; at += 1 + POSE) {
      const [place, pose] = [moved[at], [] as number[]];
      for (let i = 0; i < POSE; i++) pose.push((last[place]?.[i] ?? 0) + moved[at + 1 + i] / GRID);
      if (typeof ids[place] !== 'string' || !fitsGrid(pose)) throw new Error('a pose is not valid');
      last[place] = pose;
      poses.set(ids[place], pose);
    }
    return { ...rest, poses };
  });
}
