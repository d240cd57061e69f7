import { type CameraSetting, seededRandom, type Vec3 } from '../stages/setting.ts';

export const MODEL = '/shared/corpus/gltf/draco/Fox/glTF/Fox.gltf';
/** The model is in centimetres. */
export const SCALE = 0.01;
const CLIPS = 3;
/** Metres between neighbours. A fox is 1.55 long. */
const GAP = 1.6;

export interface HerdSettings {
  columns: number;
  rows: number;
}

export interface Character {
  position: Vec3;
  /** Radians about Y. */
  heading: number;
  clip: number;
  /** The share of its clip at which it starts. */
  phase: number;
}

/** A grid of characters that just fills the view, seen from above and in front. */
export function describeHerd({ columns, rows }: HerdSettings): { characters: Character[]; camera: CameraSetting } {
  const random = seededRandom();
  const characters = Array.from({ length: columns * rows }, (_, i): Character => {
    const [column, row] = [(i % columns) - (columns - 1) / 2, Math.floor(i / columns) - (rows - 1) / 2];
    return {
      position: [column * GAP, 0, row * GAP],
      heading: random(0, 2 * Math.PI),
      clip: i % CLIPS,
      phase: random(0, 1),
    };
  });
  const width = (columns + 1) * GAP;
  return {
    characters,
    camera: { eye: [0, 0.62 * width, 0.5 * width], target: [0, 0, 0.06 * width], fov: 50, near: 0.1, far: 500 },
  };
}

/** Returns a function from a frame's number to its seconds: the gap since the last, or one frame where numbers start again. */
export function frameClock(): (frame: number) => number {
  let last = 0;
  return (frame) => {
    const frames = frame >= last ? frame - last : 1;
    last = frame;
    return frames / 60;
  };
}
