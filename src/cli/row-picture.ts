// The windows of a display, side by side in one picture.
import { encode } from 'fast-png';
import { CycloramaError } from '../core/errors.ts';
import type { DisplayLayout } from '../display/layout/types.ts';
import { quote } from '../files/faults.ts';
import { decodePng } from '../files/images/png.ts';
import { LARGEST_SIDE } from './flags.ts';

/** Where a window is in the picture, in pixels from its top left. */
export interface Place {
  name: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

const MOST_PIXELS = 2 ** 28;

/** Throws if the display is too large to be drawn. */
export function checkDrawable({ windows }: DisplayLayout, file: string): void {
  const refuse = (problem: string): CycloramaError =>
    new CycloramaError('too-large', problem, { file, remedy: 'Draw a copy of the display with smaller windows.' });
  const large = windows.find(({ size }) => Math.max(...size) > LARGEST_SIDE);
  if (large) throw refuse(`the window ${quote(large.name)} is past the limit of ${LARGEST_SIDE} pixels on a side`);
  const [width, height] = [
    windows.reduce((sum, { size }) => sum + size[0], 0),
    Math.max(...windows.map(({ size }) => size[1])),
  ];
  if (width * height > MOST_PIXELS)
    throw refuse(`a picture of ${width}x${height} is past the limit of ${MOST_PIXELS.toLocaleString('en-US')} pixels`);
}

/** Their tops are level, and it is black below the shorter ones. */
export function inRow(pictures: { name: string; png: Uint8Array }[]): {
  png: Uint8Array;
  width: number;
  height: number;
  windows: Place[];
} {
  let width = 0;
  const windows = pictures.map(({ name, png }) => {
    const header = new DataView(png.buffer, png.byteOffset);
    const place = { name, x: width, y: 0, width: header.getUint32(16), height: header.getUint32(20) };
    width += place.width;
    return place;
  });
  const height = Math.max(...windows.map((place) => place.height));
  if (pictures.length === 1) return { png: pictures[0].png, width, height, windows };
  const data = new Uint8Array(width * height * 3);
  for (const [index, place] of windows.entries()) {
    const rgba = decodePng(pictures[index].png).data;
    for (let y = 0, from = 0; y < place.height; y++) {
      for (let x = 0, to = (y * width + place.x) * 3; x < place.width; x++, from += 4, to += 3)
        for (let channel = 0; channel < 3; channel++) data[to + channel] = rgba[from + channel];
    }
  }
  return { png: encode({ width, height, channels: 3, data }), width, height, windows };
}
