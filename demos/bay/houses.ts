// Houses of brick, plaster and half-timber. Each has its front at z = 0, facing +Z, and stands on y = 0.
import type { Random, Vec3 } from 'cyclorama';
import { type Finish, finish, type Mason, shaded } from './mason.ts';
import { lantern, OAK, STONE, TARRED } from './props.ts';

const BRICKS = ['#8f6250', '#7f584a', '#9c7660', '#a08866'].map((color) => finish('brick', color));
const PLASTERS = ['#d6cfbf', '#cfc0a2', '#dad6cc', '#c4ab80', '#c2a592'].map((color) => finish('plaster', color));
const TILES = ['#8f6148', '#7c5644', '#9a7254', '#6c5246'].map((color) => finish('pantiles', color));
const SHINGLES = ['#756e66', '#605e5c'].map((color) => finish('shingles', color));
const PAINTS = ['#46594c', '#495b66', '#69463f', '#564a3e', '#767e70'].map((color) => finish('timber', color));
const STOREY = 3;
const REVEAL = 0.2;

interface Style {
  readonly wall: Finish;
  readonly paint: Finish;
  readonly framed: boolean;
  readonly random: Random;
}

const pane = (random: Random): Finish => ({
  pattern: 'window',
  color: [0.5, 0.47, 0.4],
  life: random.next() < 0.38 ? random.range(0.35, 1) : 0,
});

/** Fills a hole in a wall, set back from it. */
function recess(
  mason: Mason,
  left: number,
  right: number,
  low: number,
  high: number,
  wall: Finish,
  back: Finish,
): void {
  // biome-ignore format: one shape a line
  const rim: Vec3[] = [[left, low, 0], [right, low, 0], [right, high, 0], [left, high, 0]];
  const sunk = rim.map(([x, y]): Vec3 => [x, y, -REVEAL]);
  for (let i = 0; i < 4; i++)
    mason.face([rim[i], rim[(i + 1) % 4], sunk[(i + 1) % 4], sunk[i]], wall, [0.9, 0.9, 0.45, 0.45]);
  mason.face(sunk, back, [1, 1, 0.6, 0.6]);
}

/** The front, top and underside of a band that stands out of a wall. */
function ledge(mason: Mason, left: number, right: number, y: number, height: number, out: number, look: Finish): void {
  const top = y + height;
  mason.wall(left, right, y, top, out, look);
  // biome-ignore format: one shape a line
  mason.face([[left, top, out], [right, top, out], [right, top, 0], [left, top, 0]], look);
  // biome-ignore format: one shape a line
  mason.face([[left, y, 0], [right, y, 0], [right, y, out], [left, y, out]], shaded(look, 0.6));
}

function shutters(mason: Mason, x: number, half: number, low: number, high: number, { paint, random }: Style): void {
  if (random.next() < 0.22) {
    // Hinged at the top, and propped open against the sun.
    // biome-ignore format: one shape a line
    const flap: Vec3[] = [[x - half, low + 0.3, 0.6], [x + half, low + 0.3, 0.6], [x + half, high, 0.03], [x - half, high, 0.03]];
    mason.face(flap, paint);
    mason.face(flap.reverse(), shaded(paint, 0.6));
    return;
  }
  for (const side of [-1, 1]) {
    const [hinge, tip, out] = [x + side * half, x + side * half * 1.9, random.range(0.06, 0.24)];
    // biome-ignore format: one shape a line
    const leaf: Vec3[] = [[hinge, low, 0.04], [tip, low, out], [tip, high, out], [hinge, high, 0.04]];
    mason.face(side > 0 ? leaf : leaf.reverse(), paint);
  }
}

/** One storey of one wall. A `fine` one has its openings cut into it. */
function storey(mason: Mason, width: number, floor: number, style: Style, fine: boolean, isTop: boolean): void {
  const { wall, paint, framed, random } = style;
  const bays = Math.max(Math.round(width / (fine ? 2.4 : 3.6)), 1);
  const [bay, y, edge] = [width / bays, floor * STOREY, width / 2];
  const [low, high, half] = [y + 0.9, y + 2.4, 0.5];
  const [foot, head] = [floor === 0 ? 0.5 : 0.95, isTop ? 0.5 : 0.9];
  const door = fine && floor === 0 ? Math.floor(random.range(0, bays)) : -1;
  mason.wall(-edge, edge, high, y + STOREY, 0, wall, 1, head);
  if (floor === 0) mason.wall(-edge, edge, -2, low, 0, wall, foot - 0.3, 1);
  else mason.wall(-edge, edge, y, low, 0, wall, foot, 1);
  if (!fine) mason.wall(-edge, edge, low, high, 0, wall);
  for (let i = 0; i <= bays; i++) {
    const [post, x] = [i * bay - edge, (i + 0.5) * bay - edge];
    if (fine) mason.wall(Math.max(x - bay + half, -edge), Math.min(x - half, edge), low, high, 0, wall);
    if (framed) mason.wall(Math.max(post - 0.13, -edge), Math.min(post + 0.13, edge), y, y + STOREY, 0.035, TARRED);
    if (i === bays) break;
    for (const side of framed ? [-1, 1] : []) {
      const [from, to] = [x + (side * bay) / 2, x + side * 0.1];
      // biome-ignore format: one shape a line
      mason.face([[from - 0.12, y, 0.025], [from + 0.12, y, 0.025], [to + 0.12, low, 0.025], [to - 0.12, low, 0.025]], TARRED);
    }
    if (fine) recess(mason, x - half, x + half, low, high, wall, pane(random));
    else mason.wall(x - half, x + half, low, high, 0.03, pane(random));
    if (i === door) {
      mason.box([x, -0.6, 0.02], [1.5, 3.15, 0.16], framed ? OAK : STONE);
      mason.wall(x - 0.55, x + 0.55, 0.1, 2.3, 0.11, shaded(paint, 0.7), 0.6, 1);
      mason.box([x, -0.8, 0.35], [1.7, 0.92, 0.6], STONE);
      if (random.next() < 0.4) lantern(mason, [x + 1, 2.3, 0.3]);
      continue;
    }
    if (fine && !framed) ledge(mason, x - half - 0.1, x + half + 0.1, low - 0.12, 0.12, 0.1, STONE);
    if (!framed && (fine || floor > 1)) shutters(mason, x, half, low, high, style);
  }
  if (framed) for (const at of [y, low - 0.14, y + STOREY - 0.2]) mason.wall(-edge, edge, at, at + 0.17, 0.045, TARRED);
  else if (fine && floor > 0) ledge(mason, -edge, edge, y - 0.08, 0.16, 0.07, shaded(wall, 1.15));
}

/** Its ridge runs along Z, about the origin, and its eaves are at y = 0. */
export function gabledRoof(mason: Mason, span: number, length: number, rise: number, roof: Finish, wall: Finish): void {
  const [half, end] = [span / 2, length / 2 + 0.3];
  const [out, drop] = [half + 0.5, (-0.3 * rise) / half];
  // The pitch eases towards the eaves.
  const [kneeX, kneeY] = [half * 0.72, rise * 0.28 + 0.14];
  for (const turn of [0, Math.PI]) {
    // biome-ignore format: one shape a line
    mason.at([0, 0, 0], turn, () => {
      mason.face([[out, drop + 0.14, end], [out, drop + 0.14, -end], [kneeX, kneeY, -end], [kneeX, kneeY, end]], roof, [0.7, 0.8, 1, 0.95]);
      mason.face([[kneeX, kneeY, end], [kneeX, kneeY, -end], [0, rise + 0.14, -end], [0, rise + 0.14, end]], roof, [0.95, 1, 1.15, 1.05]);
      mason.face([[out, drop, -end], [out, drop, end], [0, rise - 0.1, end], [0, rise - 0.1, -end]], TARRED);
      mason.face([[-half, 0, length / 2], [half, 0, length / 2], [0, rise, length / 2]], wall, [0.85, 0.85, 0.7]);
      mason.face([[0, rise - 0.2, end], [out, drop - 0.1, end], [out, drop + 0.16, end], [0, rise + 0.16, end]], OAK);
      mason.face([[-out, drop - 0.1, end], [0, rise - 0.2, end], [0, rise + 0.16, end], [-out, drop + 0.16, end]], OAK);
    });
  }
  // biome-ignore format: one shape a line
  mason.tube([[0, rise + 0.14, -end], [0, rise + 0.14, end]], 0.14, shaded(roof, 1.25));
}

function balcony(mason: Mason, width: number, paint: Finish, roof: Finish): void {
  const edge = width / 2 - 0.15;
  mason.box([0, STOREY - 0.15, 0.8], [2 * edge, 0.18, 1.6], OAK);
  mason.box([0, STOREY + 0.95, 1.52], [2 * edge, 0.09, 0.1], paint);
  for (let x = -edge; x < edge; x += 0.28) mason.wall(x, x + 0.08, STOREY, STOREY + 0.95, 1.52, paint);
  for (const x of [-edge, 0, edge]) mason.box([x, -0.6, 1.5], [0.16, 2 * STOREY - 0.1, 0.16], paint);
  // biome-ignore format: one shape a line
  const cover: Vec3[] = [[-edge - 0.2, 5.2, 1.9], [edge + 0.2, 5.2, 1.9], [edge + 0.2, 5.95, 0], [-edge - 0.2, 5.95, 0]];
  mason.face(cover, roof);
  mason.face(cover.reverse(), TARRED);
}

function awning(mason: Mason, width: number, cloth: Finish): void {
  const pointAt = (u: number, v: number): Vec3 => [
    (u - 0.5) * width * 0.8,
    2.25 + 0.65 * v - 0.2 * Math.sin(Math.PI * u) * Math.sin(Math.PI * (0.2 + 0.8 * v)),
    2.4 * (1 - v),
  ];
  mason.sheet(4, 3, pointAt, cloth, { both: true });
  for (const x of [-0.4, 0.4]) mason.box([x * width, -0.5, 2.4], [0.07, 2.8, 0.07], OAK);
}

export function house(mason: Mason, random: Random, width: number, depth: number, floors: number, fine: boolean): void {
  const chance = (share: number): boolean => random.next() < share;
  const weathered = (looks: Finish[]): Finish => shaded(random.pick(looks), random.range(0.8, 1.1));
  const [brick, plaster, paint] = [BRICKS, PLASTERS, PAINTS].map(weathered);
  const roof = weathered(chance(0.72) ? TILES : SHINGLES);
  const framed = chance(0.27);
  const wall = framed || chance(0.42) ? plaster : brick;
  const jetty = framed ? 0.4 : 0;
  for (let floor = 0; floor < floors; floor++) {
    const style = { wall: framed && floor === 0 ? brick : wall, paint, framed: framed && floor > 0, random };
    const [out, isTop] = [floor > 0 ? jetty : 0, floor === floors - 1];
    mason.at([0, 0, out], 0, () => storey(mason, width, floor, style, fine, isTop));
    mason.at([0, 0, -depth], Math.PI, () => storey(mason, width, floor, style, false, isTop));
    for (const side of [-1, 1])
      mason.at([(side * width) / 2, 0, (out - depth) / 2], (side * Math.PI) / 2, () =>
        storey(mason, depth + out, floor, style, false, isTop),
      );
  }
  if (framed) ledge(mason, -width / 2, width / 2, STOREY - 0.2, 0.25, jetty + 0.06, TARRED);

  const [eaves, showsGable, length] = [floors * STOREY, width < 8.6, depth + jetty];
  const rise = (showsGable ? width : length) * random.range(0.44, 0.6);
  mason.at([0, eaves, (jetty - depth) / 2], showsGable ? 0 : Math.PI / 2, () =>
    gabledRoof(mason, showsGable ? width : length, showsGable ? length : width, rise, roof, wall),
  );
  if (showsGable) {
    mason.wall(-0.45, 0.45, eaves + 0.4, eaves + 1.6, jetty + 0.04, pane(random));
    if (fine) mason.box([0, eaves + rise * 0.66, jetty + 0.5], [0.16, 0.16, 1.2], OAK);
  }
  for (const x of showsGable ? [] : [-width / 4, width / 4]) {
    mason.box([x, eaves + 0.3, -1.7], [1.3, 1.7, 2.4], wall);
    mason.wall(x - 0.4, x + 0.4, eaves + 1, eaves + 1.9, -0.48, pane(random));
    mason.at([x, eaves + 2, -2], 0, () => gabledRoof(mason, 1.3, 3, 0.75, roof, wall));
  }
  const [x, z] = showsGable
    ? [random.range(-1.5, 1.5), -depth * random.range(0.3, 0.8)]
    : [width / 2 - 0.6, -depth / 2];
  const stack = rise + random.range(0.8, 1.7);
  mason.box([x, eaves, z], [0.8, stack, 1.2], brick);
  mason.box([x, eaves + stack, z], [1, 0.2, 1.4], shaded(brick, 0.5));
  if (!fine) return;
  if (!framed && chance(0.4)) balcony(mason, width, paint, roof);
  else if (chance(0.4)) awning(mason, width, finish('canvas', random.pick(['#cfc3a5', '#a5623f']), 0.08));
}
