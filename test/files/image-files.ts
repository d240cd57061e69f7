// Images from Pillow, and float images written from their specifications. `rows` hold [r, g, b] pixels, top row first.
import { execFileSync } from 'node:child_process';
import { PYTHON } from '../support/needs.ts';

export const pillow = (code, ...args) =>
  execFileSync(PYTHON, ['-c', `import sys\nfrom PIL import Image\n${code}`, ...args], { maxBuffer: 1 << 26 });

const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const text = (value) => Buffer.from(`${value}\0`);

/** Uncompressed scan lines of 32-bit floats. */
export function exrFile(rows) {
  const attribute = (name, type, ...parts) => [text(name), text(type), ints(Buffer.concat(parts).length), ...parts];
  const window = ints(0, 0, rows[0].length - 1, rows.length - 1);
  const header = Buffer.concat([
    ints(20000630, 2),
    ...attribute('channels', 'chlist', ...[...'BGR'].flatMap((name) => [text(name), ints(2, 0, 1, 1)]), text('')),
    ...attribute('compression', 'compression', Buffer.of(0)),
    ...attribute('dataWindow', 'box2i', window),
    ...attribute('displayWindow', 'box2i', window),
    ...attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    text(''),
  ]);
  const lines = rows.map((row, y) =>
    Buffer.concat([ints(y, row.length * 12), ...[2, 1, 0].map((channel) => floats(...row.map((rgb) => rgb[channel])))]),
  );
  const table = lines.map((line, y) => ints(header.length + 8 * rows.length + y * line.length, 0));
  return Buffer.concat([header, ...table, ...lines]);
}

/** Flat RGBE. */
export function hdrFile(rows) {
  const pixels = rows.flat().flatMap((rgb) => {
    const exponent = Math.floor(Math.log2(Math.max(...rgb))) + 1;
    return [...rgb.map((value) => (value / 2 ** exponent) * 256), exponent + 128];
  });
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${rows.length} +X ${rows[0].length}\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(pixels)]);
}
