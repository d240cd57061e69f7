/** The least stretch of a paragraph that the browser can shape apart from its neighbours. */
export interface Word {
  readonly text: string;
  /** Its place in the paragraph, in code units. */
  readonly start: number;
  /** It takes room, but not at the end of a line. */
  readonly space: boolean;
  /** Whether a line may start with it. */
  readonly breaks: boolean;
}

const SPACE = '\\t \\u1680\\u2000-\\u2006\\u2008-\\u200b\\u205f\\u3000';
const EMOJI_TAIL = '(?:[\\p{M}\\p{Emoji_Modifier}\\u{e0020}-\\u{e007f}]|\\u200d\\p{Extended_Pictographic})*';
const EMOJI = `\\p{RI}{1,2}|(?:\\p{Extended_Pictographic}|[#*0-9](?=[\\ufe0f\\u20e3]))${EMOJI_TAIL}`;
/** Characters that stand alone, with a break allowed on either side. */
const IDEOGRAPH =
  '\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}\\p{sc=Bopo}\\uac00-\\ud7a3\\u3001-\\u303f\\u30fb\\u30fc\\uff01-\\uffef';
const HYPHEN = '\\-\\u2010\\u2013\\u2014';
const LETTER = `[^${SPACE}${IDEOGRAPH}${HYPHEN}\\p{Nd}\\p{RI}\\p{Extended_Pictographic}]`;
// Digits stand alone too, so that all numbers are made of the same ten pictures.
const WORD = new RegExp(
  `([${SPACE}])|(${EMOJI}|[${IDEOGRAPH}]\\p{M}*)|\\p{Nd}\\p{M}*|(?:(?![#*][\\ufe0f\\u20e3])${LETTER})+[${HYPHEN}]?|[^]`,
  'gu',
);
/** Scripts that put no spaces between words, so that it takes the browser's dictionary to find them. */
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;
const NEVER_FIRST =
  /^[\p{Pe}\p{Pf}!%,.:;?…、。々・ー！％，．：；？ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮゝゞヽヾๆฯ་།\u00a0\u2060]/u;
const NEVER_LAST = /[\p{Ps}\p{Pi}$£¥＄￥\u00a0\u2060]$/u;
const HYPHENATED = new RegExp(`.[${HYPHEN}]$`, 'u');
/** A longer word is drawn in parts, which bounds the cost of shaping each. In code units. */
const LONGEST = 96;

let segmenters: Record<'word' | 'grapheme', Intl.Segmenter> | undefined;

function segments(text: string, granularity: 'word' | 'grapheme'): string[] {
  segmenters ??= { word: new Intl.Segmenter('en', { granularity: 'word' }), grapheme: new Intl.Segmenter('en') };
  return Array.from(segmenters[granularity].segment(text), ({ segment }) => segment);
}

/** Cuts text between characters as a reader sees them, into the longest parts that fit. Each has at least one. */
export function cutToFit(text: string, fits: (part: string) => boolean): string[] {
  const parts: string[] = [];
  for (const grapheme of segments(text, 'grapheme')) {
    if (parts.length > 0 && fits(parts[parts.length - 1] + grapheme)) parts[parts.length - 1] += grapheme;
    else parts.push(grapheme);
  }
  return parts;
}

/** Splits a paragraph. The words' texts add up to it. */
export function wordsOf(paragraph: string): Word[] {
  const words: Word[] = [];
  let [start, wasLoose] = [0, false];
  const add = (text: string, space: boolean, loose: boolean): void => {
    const last = words.at(-1);
    const mayPart = last && (loose || wasLoose || HYPHENATED.test(last.text));
    const breaks =
      !space && Boolean(last?.space || (mayPart && !NEVER_FIRST.test(text) && !NEVER_LAST.test(last.text)));
    words.push({ text, start, space, breaks });
    [start, wasLoose] = [start + text.length, loose];
  };
  for (const [text, space, loose] of paragraph.matchAll(WORD)) {
    if (UNSPACED.test(text)) for (const word of segments(text, 'word')) add(word, false, UNSPACED.test(word));
    else if (text.length > LONGEST)
      for (const part of cutToFit(text, ({ length }) => length <= LONGEST)) add(part, false, false);
    else add(text, space !== undefined, loose !== undefined);
  }
  return words;
}
