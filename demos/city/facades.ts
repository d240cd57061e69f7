import { type Material, material, type Vec3 } from 'cyclorama';
import { blend, hash, paint, shade } from './making.ts';

/** An image shows this many bays and storeys, so that neighbouring windows differ. */
export const BAYS = 4;

interface Style {
  wall: Vec3;
  frame: Vec3;
  glass: Vec3;
  /** Half of a window's width, and its bottom and top, as shares of a bay. */
  window: Vec3;
  /** Rows of bricks or stones in a storey. */
  courses?: number;
  /** How much of a mirror the glass is, from 0 to 1. */
  mirror?: number;
}

const MATT: Vec3 = [255, 225, 0];
const BLIND: Vec3 = [205, 196, 176];

function masonry({ wall, courses = 0 }: Style, x: number, y: number): Vec3 {
  if (courses === 0) return wall;
  const row = y * courses;
  const along = (x * courses) / 2 + (Math.floor(row) % 2) / 2;
  const isJoint = row % 1 < courses / 128 || along % 1 < courses / 256;
  return isJoint ? blend(wall, [150, 144, 134], 0.45) : shade(wall, 0.95 + 0.1 * hash(along, row));
}

/** Takes a place in bays and storeys. */
function isGlass({ window: [half, bottom, top] }: Style, x: number, y: number): boolean {
  const [off, up] = [Math.abs((x % 1) - 0.5), y % 1];
  return off > 0.008 && off < half - 0.016 && up > bottom + 0.016 && up < top - 0.016;
}

function colorOf(style: Style, x: number, y: number): Vec3 {
  const [half, bottom, top] = style.window;
  const [off, up] = [Math.abs((x % 1) - 0.5), y % 1];
  if (isGlass(style, x, y)) {
    const glass = shade(style.glass, 0.82 + 0.3 * hash(x + 9, y));
    if (style.mirror) return glass;
    const isBlind = top - up < (hash(x, y + 5) - 0.5) * (top - bottom) * 1.3;
    return shade(isBlind ? blend(glass, BLIND, 0.65) : glass, top - up < 0.05 ? 0.55 : 1);
  }
  if (off < half && up > bottom && up < top) return style.frame;
  if (style.courses && off < half + 0.03) {
    if ((up > bottom - 0.035 && up < bottom) || (up > top && up < top + 0.06)) return [214, 206, 190];
    if (up > bottom - 0.055 && up < bottom) return shade(style.wall, 0.62);
  }
  return masonry(style, x, y);
}

function facade(style: Style): Material {
  const gloss: Vec3 = [255, 28, 255 * (style.mirror ?? 0.25)];
  const colorMap = paint(512, 512, (x, y) => colorOf(style, x * BAYS, y * BAYS));
  // Every bay has the same finish.
  const finish = {
    texture: paint(128, 128, (x, y) => (isGlass(style, x, y) ? gloss : MATT)),
    scale: [BAYS, BAYS] as const,
  };
  return material({ colorMap, roughnessMap: finish, metallicMap: finish, roughness: 1, metallic: 1 });
}

const WHITE: Vec3 = [232, 230, 222];
const DARK: Vec3 = [48, 52, 58];
const PANE: Vec3 = [62, 80, 98];

const HOUSES: Style[] = [
  { wall: [158, 82, 60], frame: WHITE, glass: PANE, window: [0.21, 0.26, 0.78], courses: 32 },
  { wall: [216, 198, 164], frame: DARK, glass: PANE, window: [0.22, 0.22, 0.8], courses: 8 },
  { wall: [122, 88, 72], frame: WHITE, glass: PANE, window: [0.28, 0.28, 0.78], courses: 32 },
  { wall: [226, 222, 212], frame: DARK, glass: PANE, window: [0.32, 0.2, 0.82] },
  { wall: [206, 154, 98], frame: WHITE, glass: PANE, window: [0.2, 0.24, 0.8], courses: 4 },
];
const TOWERS: Style[] = [
  { wall: [44, 52, 60], frame: DARK, glass: [96, 124, 144], window: [0.5, 0.1, 1], mirror: 0.9 },
  { wall: [170, 180, 186], frame: WHITE, glass: [150, 186, 200], window: [0.5, 0.14, 1], mirror: 0.9 },
  { wall: [58, 78, 98], frame: DARK, glass: [118, 160, 196], window: [0.5, 0.2, 1], mirror: 0.9 },
  { wall: [214, 212, 204], frame: DARK, glass: [92, 134, 140], window: [0.5, 0.34, 0.9], mirror: 0.8 },
  { wall: [196, 184, 164], frame: DARK, glass: [84, 100, 120], window: [0.32, 0, 0.86], mirror: 0.7 },
];

const SIGNS: Vec3[] = [
  [142, 40, 40],
  [34, 82, 66],
  [36, 58, 104],
  [200, 150, 56],
];

/** One storey: a shop with a sign in each bay, and a door in every other. */
function shops(): Material {
  const front: Style = {
    wall: [168, 162, 152],
    frame: DARK,
    glass: [74, 90, 100],
    window: [0.42, 0.12, 0.7],
    mirror: 1,
  };
  const door: Style = { ...front, window: [0.3, 0, 0.7] };
  const styleAt = (bay: number): Style => (bay % 2 < 1 ? front : door);
  const colorMap = paint(512, 128, (x, y) => {
    const bay = x * BAYS;
    const isSign = y > 0.74 && y < 0.9 && Math.abs((bay % 1) - 0.5) < 0.45;
    return isSign ? SIGNS[Math.floor(bay)] : colorOf(styleAt(bay), bay, y);
  });
  const finish = paint(512, 128, (x, y) => (isGlass(styleAt(x * BAYS), x * BAYS, y) ? [255, 28, 150] : MATT));
  return material({ colorMap, roughnessMap: finish, metallicMap: finish, roughness: 1, metallic: 1 });
}

export function makeFacades(): { houses: Material[]; towers: Material[]; shops: Material } {
  return { houses: HOUSES.map(facade), towers: TOWERS.map(facade), shops: shops() };
}
