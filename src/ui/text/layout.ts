import bidiFactory from 'bidi-js';
import type { Vec2 } from '../../core/math.ts';
import { type Anchor, PLACES } from './components.ts';
import { cutToFit, type Word, wordsOf } from './words.ts';

/** All lengths here are in ems. */
export interface Setting {
  /** Lines wrap at this. */
  readonly width: number;
  readonly align: 'start' | 'center' | 'end' | 'left' | 'right';
  readonly direction: 'auto' | 'ltr' | 'rtl';
}

/** How far some text of one direction moves the pen. */
export type Measure = (text: string, rtl: boolean) => number;

/** A word of one direction, with its left end. */
export interface PlacedWord {
  readonly text: string;
  readonly rtl: boolean;
  readonly line: number;
  x: number;
}

export interface Layout {
  /** Line by line, from the left. */
  readonly words: readonly PlacedWord[];
  readonly lines: number;
  /** Of the widest line. */
  readonly width: number;
}

interface Run extends Omit<Word, 'start'> {
  /** Unicode's embedding level: odd ones read from the right. */
  readonly level: number;
  readonly advance: number;
}

const PARAGRAPH_END = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;
const MAY_TURN =
  /[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const UNSEEN = /[\p{Cc}\p{Bidi_Control}]/gu;
const TAB_SPACES = 4;
/** So that text fits the width that it was measured to have. */
const SLACK = 1e-6;

let bidi: ReturnType<typeof bidiFactory> | undefined;

/** Breaks text into lines, and puts each line's words in the order that they are seen. */
export function layOut(text: string, setting: Setting, measure: Measure): Layout {
  const words: PlacedWord[] = [];
  const lines: { first: number; width: number; shift: number }[] = [];
  for (const paragraph of text.split(PARAGRAPH_END)) {
    const { levels, rtl } = levelsOf(paragraph, setting.direction);
    const shift = { left: 0, center: 0.5, right: 1, start: Number(rtl), end: Number(!rtl) }[setting.align];
    for (const runs of wrap(runsOf(paragraph, levels, setting.width, measure), setting.width)) {
      const line = { first: words.length, width: 0, shift };
      for (const { text, space, level, advance } of levels ? inSeenOrder(runs) : runs) {
        if (!space && text) words.push({ text, rtl: level % 2 === 1, line: lines.length, x: line.width });
        line.width += advance;
      }
      lines.push(line);
    }
  }
  const width = lines.reduce((widest, line) => Math.max(widest, line.width), 0);
  for (const word of words) word.x += (width - lines[word.line].width) * lines[word.line].shift;
  return { words, lines: lines.length, width };
}

const shareOf = (anchor: Anchor, low: string, high: string): number =>
  anchor.includes(low) ? 0 : anchor.includes(high) ? 1 : 0.5;

/** Each anchor as shares of a box, across and down from its top left. */
export const SHARES = Object.fromEntries(
  PLACES.map((anchor): [Anchor, Vec2] => [
    anchor,
    [shareOf(anchor, 'left', 'right'), shareOf(anchor, 'top', 'bottom')],
  ]),
) as Record<Anchor, Vec2>;

/** No levels means that all reads from the left. */
function levelsOf(paragraph: string, direction: Setting['direction']): { levels: Uint8Array | null; rtl: boolean } {
  if (direction !== 'rtl' && !MAY_TURN.test(paragraph)) return { levels: null, rtl: false };
  bidi ??= bidiFactory();
  // bidi-js reads code units, so each character of two is replaced by a pair that runs the same way.
  const standIn = (pair: string): string => (!/\p{L}/u.test(pair) ? '!!' : MAY_TURN.test(pair) ? 'אא' : 'aa');
  const { levels, paragraphs } = bidi.getEmbeddingLevels(paragraph.replace(/[^\0-\uffff]/gu, standIn), direction);
  return { levels, rtl: paragraphs[0]?.level === 1 };
}

/** Words, cut where their direction changes and where they are too wide for any line. */
function runsOf(paragraph: string, levels: Uint8Array | null, width: number, measure: Measure): Run[] {
  const runs: Run[] = [];
  for (const { text: word, start, space, breaks } of wordsOf(paragraph)) {
    for (let from = 0, to = 0; from < word.length; from = to) {
      const level = levels?.[start + from] ?? 0;
      for (to = levels ? from + 1 : word.length; to < word.length && levels?.[start + to] === level; ) to++;
      const text = word === '\t' ? ' '.repeat(TAB_SPACES) : word.slice(from, to).replace(UNSEEN, '');
      const advanceOf = (part: string): number => measure(part, level % 2 === 1);
      const fits = (part: string): boolean => advanceOf(part) <= width + SLACK;
      for (const [index, part] of (space || fits(text) ? [text] : cutToFit(text, fits)).entries())
        runs.push({ text: part, space, breaks: breaks && from + index === 0, level, advance: advanceOf(part) });
    }
  }
  return runs;
}

/** Each line takes all that fits. With no place to break, it ends between any two runs. */
function wrap(runs: readonly Run[], width: number): Run[][] {
  const lines: Run[][] = [];
  for (let first = 0; first < runs.length || lines.length === 0; ) {
    let [end, lastBreak, used] = [first, first, 0];
    for (; end < runs.length; end++) {
      if (runs[end].breaks) lastBreak = end;
      used += runs[end].advance;
      if (end > first && !runs[end].space && used > width + SLACK) break;
    }
    if (end < runs.length && lastBreak > first) end = lastBreak;
    const line = runs.slice(first, end);
    while (line.at(-1)?.space) line.pop();
    lines.push(line);
    first = end;
  }
  return lines;
}

/** Rule L2 of Unicode's bidirectional algorithm: from the deepest level up, each stretch that deep is reversed. */
function inSeenOrder(runs: Run[]): Run[] {
  for (let level = runs.reduce((deepest, run) => Math.max(deepest, run.level), 0); level > 0; level--) {
    for (let from = 0, to = 0; from < runs.length; from = to + 1) {
      for (to = from; runs[to]?.level >= level; ) to++;
      for (let [a, b] = [from, to - 1]; a < b; a++, b--) [runs[a], runs[b]] = [runs[b], runs[a]];
    }
  }
  return runs;
}
