// The presets' rooms, as windows in metres.
import { field, invalid, type Json } from '../../core/fields.ts';
import type { Vec2, Vec3 } from '../../core/math.ts';
import { objectAt } from '../../saving/world/json.ts';
import type { PresetName, ProjectionDescription, ScreenDescription, WindowDescription } from './description.ts';
import { degrees, later, length, pixels, read } from './fields.ts';
import { FARTHEST, LONGEST_SIDE } from './limits.ts';
import { STANDING_HEAD } from './projections.ts';

export interface Shape {
  follow: 'camera' | 'rig';
  windows: WindowDescription[];
  /** The first window unless given. */
  control?: string;
}

type Side = 'front' | 'left' | 'right' | 'floor' | 'ceiling' | 'back';

/** Side by side, the walls then read as one panorama. */
const ROW: Side[] = ['left', 'front', 'right', 'back', 'floor', 'ceiling'];
const PATH = 'preset';
const COMMON = { type: later, resolution: field.optional(pixels([1, 1])) };

/** 1080 rows of square pixels. */
function resolutionFor(width: number, height: number): Vec2 {
  return [Math.min(Math.max(Math.round((1080 * width) / height), 1), LONGEST_SIDE), 1080];
}

function upright(left: number, bottom: number, width: number, height: number, z: number): ProjectionDescription {
  return { lowerLeft: [left, bottom, z], lowerRight: [left + width, bottom, z], upperLeft: [left, bottom + height, z] };
}

function standing(unit: number) {
  return { distance: length(unit, 2), bottom: field.optional(length(unit, 0, -FARTHEST)) };
}

/** Centred on the eyes, unless that would sink it into the floor. */
function bottomFor(height: number): number {
  return Math.max(0, STANDING_HEAD[1] - height / 2);
}

function wall(input: unknown, unit: number): Shape {
  const given = read(
    { ...COMMON, ...standing(unit), width: length(unit, 3.2), height: length(unit, 1.8) },
    input,
    PATH,
  );
  const { width, height, distance } = given;
  const projection = upright(-width / 2, given.bottom ?? bottomFor(height), width, height, -distance);
  const size = given.resolution ?? resolutionFor(width, height);
  return { follow: 'camera', windows: [{ name: 'wall', size, projection }] };
}

function tiledWall(input: unknown, unit: number): Shape {
  const count = (initial: number) => field.number({ default: initial, min: 1, max: 32, integer: true });
  const tile = { width: length(unit, 1.2), height: length(unit, 0.675) };
  const joints = { bezel: length(unit, 0, 0), overlap: length(unit, 0, 0), oneWindow: field.boolean() };
  const given = read(
    { ...COMMON, ...standing(unit), ...tile, ...joints, columns: count(3), rows: count(2) },
    input,
    PATH,
  );
  const { columns, rows, width, height, bezel, overlap, distance } = given;
  if (overlap > 0 && (bezel > 0 || overlap > Math.min(width, height) / 2))
    throw invalid(`${PATH}.overlap`, 'at most half a tile, and no bezel with it', overlap / unit);
  const [stepX, stepY] = [width, height].map((side) => side + 2 * bezel - overlap);
  const left = -(stepX * (columns - 1) + width) / 2;
  const bottom = given.bottom ?? bottomFor(stepY * (rows - 1) + height);
  const size = given.resolution ?? resolutionFor(width, height);
  const screens = Array.from({ length: columns * rows }, (_, index): ScreenDescription => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const [x, y] = [overlap / width, overlap / height];
    return {
      name: `r${row + 1}c${column + 1}`,
      projection: upright(left + column * stepX, bottom + (rows - 1 - row) * stepY, width, height, -distance),
      correction: { overlap: [column ? x : 0, column < columns - 1 ? x : 0, row < rows - 1 ? y : 0, row ? y : 0] },
      ...(given.oneWindow && { viewport: [column / columns, row / rows, 1 / columns, 1 / rows] }),
    };
  });
  const whole: WindowDescription = { name: 'wall', size: [size[0] * columns, size[1] * rows], screens };
  return { follow: 'camera', windows: given.oneWindow ? [whole] : screens.map((screen) => ({ ...screen, size })) };
}

function boxFields(unit: number) {
  return { ...COMMON, width: length(unit, 3), height: length(unit, 3), depth: field.optional(length(unit, 3)) };
}

/** Some sides of a box whose floor has its middle at the origin. The floor's top and the ceiling's bottom meet the front. */
function box(
  sides: Side[],
  given: { width: number; height: number; depth: number | null; resolution: Vec2 | null },
): Shape {
  const { width, height: y, resolution } = given;
  const depth = given.depth ?? width;
  const [x, z] = [width / 2, depth / 2];
  // biome-ignore format: a table
  const corners: Record<Side, [Vec3, Vec3, Vec3, number, number]> = {
    front: [[-x, 0, -z], [x, 0, -z], [-x, y, -z], width, y],
    left: [[-x, 0, z], [-x, 0, -z], [-x, y, z], depth, y],
    right: [[x, 0, -z], [x, 0, z], [x, y, -z], depth, y],
    floor: [[-x, 0, z], [x, 0, z], [-x, 0, -z], width, depth],
    ceiling: [[-x, y, -z], [x, y, -z], [-x, y, z], width, depth],
    back: [[x, 0, z], [-x, 0, z], [x, y, z], width, y],
  };
  const windows = ROW.filter((name) => sides.includes(name)).map((name) => {
    const [lowerLeft, lowerRight, upperLeft, across, up] = corners[name];
    return { name, size: resolution ?? resolutionFor(across, up), projection: { lowerLeft, lowerRight, upperLeft } };
  });
  return { follow: 'rig', windows, control: 'front' };
}

function l(input: unknown, unit: number): Shape {
  const given = read({ ...boxFields(unit), side: field.choice('floor', 'left', 'right') }, input, PATH);
  return box(['front', given.side], given);
}

function caveOf(usual: number): (input: unknown, unit: number) => Shape {
  const sides = field.number({ default: usual, min: 3, max: 6, integer: true });
  const order: Side[] = ['front', 'left', 'right', 'floor', 'ceiling', 'back'];
  return (input, unit) => {
    const given = read({ ...boxFields(unit), sides }, input, PATH);
    return box(order.slice(0, given.sides), given);
  };
}

function dome(input: unknown): Shape {
  const tiltDegrees = field.number({ min: -180, max: 180 });
  const given = read({ ...COMMON, fov: degrees(180, 360), tiltDegrees }, input, PATH);
  const projection = { type: 'fisheye', fov: given.fov, pitchDegrees: 90 - given.tiltDegrees } as const;
  return { follow: 'camera', windows: [{ name: 'dome', size: given.resolution ?? [2048, 2048], projection }] };
}

function cylinder(input: unknown, unit: number): Shape {
  const fields = { radius: length(unit, 3), height: length(unit, 3), arc: degrees(360, 360) };
  const given = read({ ...COMMON, ...fields, bottom: standing(unit).bottom }, input, PATH);
  const { radius, height, arc } = given;
  const centre = [0, (given.bottom ?? bottomFor(height)) + height / 2, 0] as const;
  const size = given.resolution ?? [4096, Math.ceil(Math.min((4096 * 180 * height) / (Math.PI * arc * radius), 4096))];
  const projection = { type: 'cylinder', centre, radius, height, arc } as const;
  return { follow: 'camera', windows: [{ name: 'cylinder', size, projection }] };
}

function equirectangular(input: unknown): Shape {
  const size = read(COMMON, input, PATH).resolution ?? [4096, 2048];
  return { follow: 'camera', windows: [{ name: 'sphere', size, projection: { type: 'equirectangular' } }] };
}

const SHAPES: Record<PresetName, (input: unknown, unit: number) => Shape> = {
  wall,
  'tiled-wall': tiledWall,
  l,
  cave: caveOf(4),
  cave3: caveOf(3),
  cave4: caveOf(4),
  cave5: caveOf(5),
  cave6: caveOf(6),
  dome,
  cylinder,
  equirectangular,
};

export const PRESET_NAMES = Object.keys(SHAPES) as [PresetName, ...PresetName[]];

/** `unit` is the metres in each of the options' lengths. */
export function shapeOf(input: unknown, unit: number): Shape & { name: PresetName } {
  const options = typeof input === 'string' ? { type: input } : objectAt(input as Json, PATH);
  const name = field.choice(...PRESET_NAMES).parse(options.type as never, options === input ? `${PATH}.type` : PATH);
  return { name, ...SHAPES[name](options, unit) };
}
