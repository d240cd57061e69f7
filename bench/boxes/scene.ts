// The `crowd` and `unique` scenes as plain numbers: right-handed, Y up, linear colours. Every engine builds from this.
import { type CameraSetting, colorOfHue, seededRandom, type Vec3 } from '../stages/setting.ts';

export interface BoxesSettings {
  groups: number;
  /** Each box has a geometry and a material of its own; otherwise eight of each are shared. */
  unique: boolean;
}

export interface Box {
  /** Relative to its group. */
  position: Vec3;
  /** An index into `sizes`. */
  geometry: number;
  /** An index into `colors`. */
  material: number;
}

export interface Group {
  position: Vec3;
  /** Turns about +Y, by `turnAt(frame)`. */
  turns: boolean;
  boxes: Box[];
}

export interface BoxesScene {
  sizes: Vec3[];
  colors: Vec3[];
  groups: Group[];
  camera: CameraSetting;
}

export const WIDTH = 160;
export const HEIGHT = 90;
export const BOXES_IN_GROUP = 10;

const SPACING = 8;
const SHARED_KINDS = 8;

/** Radians about +Y. */
export function turnAt(frame: number): number {
  return frame * 0.02;
}

export function describeBoxes({ groups: groupCount, unique }: BoxesSettings): BoxesScene {
  const random = seededRandom();
  const kinds = unique ? groupCount * BOXES_IN_GROUP : SHARED_KINDS;
  const sizes = Array.from({ length: kinds }, (): Vec3 => [random(0.8, 2), random(0.8, 2), random(0.8, 2)]);
  const colors = Array.from({ length: kinds }, (_, index) => colorOfHue(unique ? random(0, 1) : index / kinds));
  const side = Math.ceil(Math.sqrt(groupCount));
  const extent = side * SPACING;
  const along = (cell: number) => (cell + 0.5) * SPACING - extent / 2;

  const groups = Array.from({ length: groupCount }, (_, group): Group => {
    const kind = (box: number) => (unique ? group * BOXES_IN_GROUP + box : Math.floor(random(0, kinds)));
    return {
      position: [along(group % side), 0, along(Math.floor(group / side))],
      turns: group % 10 === 0,
      boxes: Array.from({ length: BOXES_IN_GROUP }, (_, box) => ({
        position: [random(-3, 3), random(0, 3), random(-3, 3)],
        geometry: kind(box),
        material: kind(box),
      })),
    };
  });

  // Inside the field and looking across it, from the place that leaves about 62% of the boxes in view.
  const eye: Vec3 = [0, 16, extent * 0.393 - 14];
  const target: Vec3 = [0, 0, eye[2] - 40];
  return { sizes, colors, groups, camera: { eye, target, fov: 60, near: 0.5, far: 2000 } };
}
