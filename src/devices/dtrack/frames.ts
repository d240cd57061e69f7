// ART DTrack's text: one frame in each datagram.
import { Matrix4, Quaternion } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { Pose } from '../roles.ts';

export const MILLIMETRE = 0.001;
const MOST_BUTTONS = 64;
const MOST_AXES = 16;

export interface Thing {
  readonly device: 'body' | 'marker' | 'flystick';
  readonly id: number;
  /** In metres. Null while it is not seen. */
  readonly pose: Pose | null;
  readonly buttons?: readonly boolean[];
  readonly axes?: readonly number[];
}

export interface DtrackFrame {
  readonly counter: number | null;
  /** By the controller's clock, in seconds. */
  readonly sent: number | null;
  readonly things: readonly Thing[];
  /** The keywords of lines that made no sense, of which nothing was taken. */
  readonly malformed: readonly string[];
}

type Blocks = readonly (readonly number[])[];

function isCount(value: number, most: number): boolean {
  return Number.isInteger(value) && value >= 0 && value <= most;
}

function numbersIn(text: string): number[] {
  return text.trim() === '' ? [] : text.trim().split(/\s+/).map(Number);
}

/** A quality of -1 means that it is not seen, and its matrix is then all zeros. */
function poseOf(quality: number, place: readonly number[], cells: readonly number[] | null): Pose | null {
  const position = [0, 1, 2].map((axis) => place[axis] / 1000) as unknown as Vec3;
  if (!(quality >= 0) || !position.every(Number.isFinite)) return null;
  if (!cells) return { position, rotation: [0, 0, 0, 1] };
  const [a, b, c, d, e, f, g, h, i] = cells;
  const matrix = new Matrix4(a, d, g, 0, b, e, h, 0, c, f, i, 0, 0, 0, 0, 1);
  if (!(Math.abs(matrix.determinant() - 1) < 0.5)) return null;
  return { position, rotation: new Quaternion().setFromRotationMatrix(matrix).normalize().toArray() };
}

function bitsOf(words: readonly number[], length: number): boolean[] {
  return Array.from({ length }, (_, bit) => ((words[bit >> 5] >>> (bit & 31)) & 1) === 1);
}

function flystick([[id, quality, buttons, axisCount], place, cells, controls]: Blocks): Thing | null {
  if (!isCount(buttons, MOST_BUTTONS) || !isCount(axisCount, MOST_AXES)) return null;
  const words = Math.ceil(buttons / 32);
  if (controls.length < words + axisCount || !controls.every(Number.isFinite)) return null;
  const axes = controls.slice(words, words + axisCount);
  return { device: 'flystick', id, pose: poseOf(quality, place, cells), buttons: bitsOf(controls, buttons), axes };
}

/** Four buttons, and then a hat: down, left, up, right. */
function oldFlystick([[id, quality, bits], place, cells]: Blocks): Thing {
  const all = bitsOf([bits], 8);
  const [down, left, up, right] = all.slice(4).map(Number);
  const pose = poseOf(quality, place, cells);
  return { device: 'flystick', id, pose, buttons: all.slice(0, 4), axes: [right - left, up - down] };
}

/** For each keyword: the least numbers in each block of a thing, and its reader. */
const LINES = new Map<string, [number[], (blocks: Blocks) => Thing | null]>([
  ['6d', [[2, 3, 9], ([[id, quality], place, cells]) => ({ device: 'body', id, pose: poseOf(quality, place, cells) })]],
  ['3d', [[2, 3], ([[id, quality], place]) => ({ device: 'marker', id, pose: poseOf(quality, place, null) })]],
  ['6df2', [[4, 3, 9, 0], flystick]],
  ['6df', [[3, 3, 9], oldFlystick]],
]);

/** `head` holds the counts before the first block, of which the last says how many things follow. */
function thingsOf(keyword: string, rest: string): Thing[] | null {
  const [sizes, read] = LINES.get(keyword) as [number[], (blocks: Blocks) => Thing | null];
  const [head, ...opened] = rest.split('[');
  const count = numbersIn(head).at(-1) ?? -1;
  if (!isCount(count, opened.length / sizes.length) || !opened.every((block) => block.includes(']'))) return null;
  const things: Thing[] = [];
  for (let index = 0; index < count; index++) {
    const blocks = sizes.map((_, at) => numbersIn(opened[index * sizes.length + at].split(']')[0]));
    const thing =
      sizes.every((size, at) => blocks[at].length >= size) && isCount(blocks[0][0], 2 ** 31) && read(blocks);
    if (!thing) return null;
    things.push(thing);
  }
  return things;
}

/** Null if no line of it is DTrack's. */
export function readFrame(text: string): DtrackFrame | null {
  const stamps = new Map<string, number>();
  const lines = new Map<string, Thing[] | null>();
  for (const line of text.split(/[\r\n\0]+/)) {
    const [, keyword, rest] = /^\s*(\w+)\s(.*)/s.exec(line) ?? [];
    if (LINES.has(keyword)) lines.set(keyword, thingsOf(keyword, rest));
    else if (keyword === 'fr' || keyword === 'ts' || keyword === 'ts2') {
      const [value, micros = 0] = numbersIn(rest);
      if (Number.isFinite(value + micros)) stamps.set(keyword, keyword === 'ts2' ? value + micros / 1e6 : value);
    }
  }
  if (stamps.size + lines.size === 0) return null;
  if (lines.get('6df2')?.length) lines.delete('6df');
  return {
    counter: stamps.get('fr') ?? null,
    sent: stamps.get('ts2') ?? stamps.get('ts') ?? null,
    things: [...lines.values()].flatMap((things) => things ?? []),
    malformed: [...lines].filter(([, things]) => !things).map(([keyword]) => keyword),
  };
}

/** How far behind a frame may be and still be taken for a late one, and how many such mean a restart after all. */
const [LATE_FRAMES, LATE_RUN] = [100, 3];

/** Returns a function that says whether a frame is newer than the last. UDP may repeat them, or bring them out of order. */
export function frameOrder(): (counter: number | null) => boolean {
  let [newest, late] = [Number.NEGATIVE_INFINITY, 0];
  return (counter) => {
    if (counter === null) return true;
    // A sender whose counter stands still has its frames taken from then on.
    if (counter <= newest && newest - counter < LATE_FRAMES && ++late <= LATE_RUN) return false;
    if (counter !== newest) late = 0;
    newest = counter;
    return true;
  };
}
