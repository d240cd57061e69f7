import { isRightToLeft } from '../model.ts';

export interface Line {
  readonly text: string;
  /** Of its paragraph. */
  readonly rightToLeft: boolean;
}

/** Measures and breaks text. With no canvas, as in Node, it takes every letter to be half as wide as its size. */
export class Words {
  readonly #context = typeof OffscreenCanvas === 'undefined' ? null : new OffscreenCanvas(1, 1).getContext('2d');
  readonly #words = new Intl.Segmenter(undefined, { granularity: 'word' });
  readonly #letters = new Intl.Segmenter();
  #font = '';

  width(text: string, font: string): number {
    if (!this.#context) return (text.length * Number(/([\d.]+)px/.exec(font)?.[1])) / 2;
    if (font !== this.#font) this.#context.font = this.#font = font;
    return this.#context.measureText(text).width;
  }

  /** Where a caret may stand: never inside an accented letter or an emoji. */
  stops(text: string): number[] {
    return [...Array.from(this.#letters.segment(text), ({ index }) => index), text.length];
  }

  /** The last stop up to which `text` is no wider than that. */
  fit(text: string, font: string, width: number): number {
    const stops = this.stops(text);
    let [low, high] = [0, stops.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.width(text.slice(0, stops[middle]), font) <= width) low = middle;
      else high = middle - 1;
    }
    return stops[low];
  }

  shorten(text: string, font: string, width: number): string {
    if (this.width(text, font) <= width) return text;
    return `${text.slice(0, this.fit(text, font, width - this.width('…', font))).trimEnd()}…`;
  }

  wrap(text: string, font: string, width: number): readonly Line[] {
    return text.split(/\r\n?|\n/).flatMap((paragraph) => {
      const rightToLeft = isRightToLeft(paragraph);
      return this.#break(paragraph, font, width).map((line) => ({ text: line, rightToLeft }));
    });
  }

  #break(paragraph: string, font: string, width: number): string[] {
    const lines: string[] = [];
    let line = '';
    for (const piece of this.#pieces(paragraph)) {
      const word = piece.trimEnd();
      if (line && this.width(line + word, font) > width) {
        lines.push(line.trimEnd());
        line = '';
      }
      const isTooLong = !line && this.width(word, font) > width;
      if (!isTooLong) line += piece;
      for (const { segment } of isTooLong ? this.#letters.segment(piece) : []) {
        if (line && segment.trim() && this.width(line + segment, font) > width) {
          lines.push(line);
          line = '';
        }
        line += segment;
      }
    }
    return [...lines, line.trimEnd()];
  }

  /** A line may end after each: at a space or a hyphen, or between the words of a script that has no spaces. */
  #pieces(paragraph: string): string[] {
    const pieces = [''];
    let last = '';
    for (const { segment, isWordLike } of this.#words.segment(paragraph)) {
      const afterSpace = /[ \t]$/.test(last) && segment.trim() !== '';
      if (afterSpace || (isWordLike && /^[\p{L}\p{M}]+$|^[-–—、。，！？]$/u.test(last))) pieces.push(segment);
      else pieces[pieces.length - 1] += segment;
      last = segment;
    }
    return pieces;
  }
}
