// A page's plants lie in blocks of neighbours, which are culled and put in order as wholes.
import { PAGE, RANKS, RECORD } from './record.ts';

/** Plants in a block. Its cards are one instance, since GPUs waste most of their time on instances of four vertices. */
export const BLOCK = 32;
/** What a page says of each block: the middle and half of the box of its feet, with X and Z in steps, and its lowest rank. */
export const BlockField = { X: 0, Y: 1, Z: 2, Across: 3, Up: 4, Along: 5, Rank: 6 } as const;
export const BLOCK_FIELDS = 7;

/** In squares. */
const STRIP = 8;
/** Plants that are thinned away at about one distance share blocks, in so many classes. */
const CLASSES = 4;

/** Where a square's plant comes in its page. The order winds up and down strips, once for each class, and never leaps. */
export function turnOf(square: number, rank: number): number {
  const [column, row, group] = [square % PAGE, Math.floor(square / PAGE), Math.floor((rank * CLASSES) / RANKS)];
  const strip = Math.floor(column / STRIP);
  const along = (strip * PAGE + (strip % 2 ? PAGE - 1 - row : row)) * STRIP + (column % STRIP);
  return group * PAGE * PAGE + (group % 2 ? PAGE * PAGE - 1 - along : along);
}

export function blocksOf(records: Float32Array): Float32Array {
  const blocks: number[] = [];
  for (let first = 0; first < records.length; first += BLOCK * RECORD) {
    const [low, high] = [Array<number>(4).fill(Infinity), Array<number>(4).fill(-Infinity)];
    for (let at = first; at < Math.min(first + BLOCK * RECORD, records.length); at += RECORD) {
      const parts = [records[at] >> 8, records[at + 1], records[at + 2] >> 8, records[at + 3] & (RANKS - 1)];
      for (let i = 0; i < 4; i++) {
        low[i] = Math.min(low[i], parts[i]);
        high[i] = Math.max(high[i], parts[i]);
      }
    }
    const [middles, halves] = [1, -1].map((sign) => [0, 1, 2].map((axis) => (high[axis] + sign * low[axis]) / 2));
    blocks.push(...middles, ...halves, low[3]);
  }
  return Float32Array.from(blocks);
}
