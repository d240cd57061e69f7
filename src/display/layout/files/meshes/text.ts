// The warp meshes that are lines of text.
import { MathUtils } from 'three';
import { type Faults, quote } from '../../../../files/faults.ts';
import { Words } from '../../../../files/words.ts';
import { decodeText } from '../../../../saving/world/json.ts';
import { gridIndices } from '../../corrections.ts';
import { aviation, planeOfAngles, turnAbout } from '../geometry.ts';
import { MeshBuilder, type MeshReader, moved } from './mesh.ts';

interface Line {
  text: string;
  place: string;
}

function* linesOf(bytes: Uint8Array, faults: Faults): Generator<Line> {
  let number = 0;
  for (const [, line] of decodeText(bytes, faults).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const text = line.trim();
    number++;
    if (text && !text.startsWith('#')) yield { text, place: `line ${number}` };
  }
}

/** The first `count` of some words, which must be numbers. */
function numbersOf(words: string[], count: number, { text, place }: Line, faults: Faults): number[] {
  const values = words.slice(0, count).map((word) => (word.trim() ? Number(word) : Number.NaN));
  if (values.length === count && values.every(Number.isFinite)) return values;
  throw faults.malformed(place, `${quote(text)} lacks the ${count} numbers that belong there`);
}

/** Paul Bourke's: a kind, a grid's size, then x (out to the aspect), y, u, v and intensity, all with Y up. */
export const readBourke: MeshReader = (bytes, faults, aspect) => {
  const words = new Words(bytes, faults);
  const [, columns, rows] = [words.number(), words.number(), words.number()];
  const mesh = new MeshBuilder(faults);
  mesh.checkGrid(columns, rows, words.place);
  words.what = 'a vertex';
  while (mesh.count < columns * rows) {
    const [x, y, u, v, level] = Array.from({ length: 5 }, () => words.number());
    mesh.add((x / aspect + 1) / 2, (1 - y) / 2, u, 1 - v, level);
  }
  return { warp: mesh.finish(gridIndices(columns, rows)) };
};

/** Positions from -1 to 1 and texture coordinates, with Y up. */
export const readObjWarp: MeshReader = (bytes, faults) => {
  const lists: Record<'v' | 'vt', number[][]> = { v: [], vt: [] };
  const mesh = new MeshBuilder(faults);
  const known = new Map<string, number>();
  const triangles: number[] = [];
  const vertexOf = (corner: string, { place }: Line): number => {
    const [first, second] = corner.split('/');
    const [v, vt] = [Number(first), Number(second || first)];
    const at = [v < 0 ? lists.v.length + v : v - 1, vt < 0 ? lists.vt.length + vt : vt - 1];
    const [position, uv] = [lists.v[at[0]], lists.vt[at[1]]];
    if (!position || !uv) throw faults.malformed(place, `${quote(corner)} names no vertex with a texture coordinate`);
    if (!known.has(`${at}`)) {
      known.set(`${at}`, mesh.count);
      mesh.add((position[0] + 1) / 2, (1 - position[1]) / 2, uv[0], 1 - uv[1]);
    }
    return known.get(`${at}`) as number;
  };
  for (const line of linesOf(bytes, faults)) {
    const [key, ...rest] = line.text.split('#')[0].trim().split(/\s+/);
    if (key === 'v' || key === 'vt') lists[key].push(numbersOf(rest, 2, line, faults));
    if (key !== 'f') continue;
    const corners = rest.map((corner) => vertexOf(corner, line));
    for (let i = 2; i < corners.length; i++) triangles.push(corners[0], corners[i - 1], corners[i]);
  }
  return { warp: mesh.finish(triangles) };
};

const DOME_COLUMNS = ['x', 'y', 'u', 'v', 'column', 'row'];

/** Domeprojection's table, with Y down. The lines before the first number are headings. */
export const readDomeprojection: MeshReader = (bytes, faults) => {
  const points: number[][] = [];
  let [columns, rows] = [0, 0];
  let order = [...DOME_COLUMNS.keys()];
  for (const line of linesOf(bytes, faults)) {
    const text = line.text.replaceAll('"', '');
    // With semicolons between cells, a comma is a decimal point.
    const cells = /[;\t]/.test(text) ? text.replaceAll(',', '.').split(/[;\t]/) : text.split(',');
    const names = cells.map((cell) => cell.trim().toLowerCase());
    if (DOME_COLUMNS.every((name) => names.includes(name))) order = DOME_COLUMNS.map((name) => names.indexOf(name));
    if (!names.some((name) => (points.length > 0 ? name : name && Number.isFinite(Number(name))))) continue;
    const point = numbersOf(
      order.map((index) => cells[index] ?? ''),
      6,
      line,
      faults,
    );
    [columns, rows] = [Math.max(columns, point[4] + 1), Math.max(rows, point[5] + 1)];
    points.push(point);
  }
  const mesh = new MeshBuilder(faults);
  mesh.checkGrid(columns, rows);
  const grid = new Map(points.map((point) => [point[5] * columns + point[4], point]));
  for (let i = 0; i < columns * rows; i++) {
    const point = grid.get(i);
    if (!point) throw faults.malformed(undefined, `column ${i % columns} of row ${Math.floor(i / columns)} is missing`);
    mesh.add(MathUtils.clamp(point[0], 0, 1), MathUtils.clamp(point[1], 0, 1), point[2], point[3]);
  }
  return { warp: mesh.finish(gridIndices(columns, rows)) };
};

/** Scalable Display's: settings, vertices in pixels, and faces in brackets. */
export const readScalable: MeshReader = (bytes, faults) => {
  const settings = new Map<string, number>();
  const mesh = new MeshBuilder(faults);
  const triangles: number[] = [];
  for (const line of linesOf(bytes, faults)) {
    const words = line.text.replace(/^\[\s*|\]$/g, '').split(/\s+/);
    if (line.text.startsWith('[')) triangles.push(...numbersOf(words, 3, line, faults));
    else if (/^[a-z]/i.test(words[0])) settings.set(words[0], Number(words[1]));
    else {
      const [x, y, level, s, t] = numbersOf(words, 5, line, faults);
      mesh.add(x, y, 1 - t, s, level / 255);
    }
  }
  const get = (key: string, usual = 0): number => settings.get(key) ?? usual;
  if (get('VERTICES') !== mesh.count || get('FACES') * 3 !== triangles.length)
    throw faults.malformed(undefined, 'it has not as many VERTICES and FACES as it says');
  const [width, height] = [get('NATIVEXRES'), get('NATIVEYRES')];
  const [left, bottom] = [get('ORTHO_LEFT'), get('ORTHO_BOTTOM')];
  const [across, up] = [get('ORTHO_RIGHT', 1) - left, get('ORTHO_TOP', 1) - bottom];
  if (!(Math.abs(width * height * across * up) > 0))
    throw faults.malformed(undefined, 'its NATIVEXRES, NATIVEYRES or ORTHO settings leave no area');
  const warp = mesh.finish(triangles);
  const positions = moved(warp.positions, (x, y) => [(x / width - left) / across, 1 - (y / height - bottom) / up]);
  const view = (...keys: string[]): number[] => keys.map((key) => get(`PERSPECTIVE_${key}`));
  const [[pitch, yaw, roll], [x, y, z]] = [view('PITCH', 'YAW', 'ROLL'), view('XOFFSET', 'YOFFSET', 'ZOFFSET')];
  const angles = view('LEFT', 'RIGHT', 'BOTTOM', 'TOP');
  const plane = planeOfAngles(angles, turnAbout(pitch, yaw, roll, 'ZYX'), undefined, [x, y, z]);
  return { warp: { ...warp, positions }, projection: angles.some(Boolean) ? plane : undefined };
};

/** Sky-Skan's: settings, a grid's size, then x, y, u and v with Y down. -1 marks a vertex that is not drawn. */
export const readSkySkan: MeshReader = (bytes, faults) => {
  const settings = new Map<string, number>();
  const tweak = (key: string): number => Math.max(0, settings.get(`${key} Tweak`) ?? 0) || 1;
  const mesh = new MeshBuilder(faults);
  let grid: number[] | undefined;
  for (const line of linesOf(bytes, faults)) {
    const [key, value] = line.text.split('=');
    if (value !== undefined) settings.set(key.trim(), Number(value));
    else if (grid) {
      const [x, y, u, v] = numbersOf(key.split(/\s+/), 4, line, faults);
      mesh.add(x, y, u * tweak('U'), v * tweak('V'), x === -1 || y === -1 ? -1 : 1);
    } else if (/^\d/.test(key)) grid = numbersOf(key.split(/\s+/), 2, line, faults);
  }
  const keys = ['Dome Azimuth', 'Dome Elevation', 'Horizontal FOV', 'Vertical FOV'];
  const [azimuth, elevation, across, stated] = keys.map((key) => settings.get(key) ?? Number.NaN);
  if (!grid || !Number.isFinite(azimuth + elevation) || !(across > 0))
    throw faults.malformed(undefined, `a Sky-Skan mesh needs a grid, ${keys.slice(0, 3).join(', ')}`);
  mesh.checkGrid(grid[0], grid[1]);
  if (mesh.count < grid[0] * grid[1]) throw faults.truncated(undefined, `it has only ${mesh.count} vertices`);
  // With no vertical angle, the picture is taken to be 2048 by 1200.
  const usual = MathUtils.radToDeg(2 * Math.atan((1200 / 2048) * Math.tan(MathUtils.degToRad(across / 2))));
  const [x, y] = [(across * tweak('Horizontal')) / 2, ((stated > 0 ? stated : usual) * tweak('Vertical')) / 2];
  const projection = planeOfAngles([-x, x, -y, y], aviation(azimuth, elevation, 0));
  return { warp: mesh.finish(gridIndices(grid[0], grid[1])), projection, head: [0, 0, 0] };
};
