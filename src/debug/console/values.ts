import { type Field, invalid } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { innerOf } from './places.ts';

type AnyField = Field<unknown, never>;

const FLAGS = new Map([
  ['true', true],
  ['on', true],
  ['false', false],
  ['off', false],
]);

export function flagOf(word: string): boolean {
  const flag = FLAGS.get(word);
  if (flag === undefined) throw invalid('switch', 'on or off', word);
  return flag;
}

/** What is not a number is left as text, for a field to refuse by name. */
export function numberOf(word: string): number {
  return (word.trim() === '' || Number.isNaN(Number(word)) ? word : Number(word)) as number;
}

/** Reads typed words as the input of a field. With no field, they are JSON for a whole component. */
export function inputOf(words: readonly string[], given: AnyField | undefined, node: (word: string) => Node): unknown {
  const text = words.join(' ');
  const { kind, of } = given ? innerOf(given) : { kind: 'record', of: undefined };
  if (text === 'null' && (given?.kind === 'optional' || kind === 'node')) return null;
  if (kind === 'string' || kind === 'choice') return text;
  if (kind === 'node') return node(text);
  if (kind === 'boolean') return FLAGS.get(text) ?? text;
  if (kind === 'list' && of && !text.startsWith('[')) return words.map((word) => inputOf([word], of, node));
  const numbers = text.split(/[\s,]+/).map(numberOf);
  if (numbers.every((number) => typeof number === 'number')) return numbers.length > 1 ? numbers : numbers[0];
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The words that completion offers for a field. */
export function choicesFor(given: AnyField): string[] {
  const { kind, choices = [] } = innerOf(given);
  const own = kind === 'boolean' ? ['true', 'false'] : kind === 'choice' ? choices : [];
  return [...own, ...(given.kind === 'optional' ? ['null'] : [])];
}
