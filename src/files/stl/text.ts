import type { Faults } from '../faults.ts';
import { clamp, type Triple } from '../model-data.ts';
import { NumberList } from '../numbers.ts';
import { Words } from '../words.ts';
import type { Solid } from './solid.ts';

export function readText(bytes: Uint8Array, faults: Faults): Solid[] {
  const words = new Words(bytes, faults);
  const solids: Solid[] = [];
  do faults.limit('nodes', solids.push(readSolid(words)));
  while (words.more());
  return solids;
}

function readSolid(words: Words): Solid {
  words.what = 'the solid';
  const name = words.take('solid') ? words.restOfLine() : '';
  const color = words.take('color') ? ([0, 1, 2].map(() => clamp(words.number() || 0)) as Triple) : undefined;
  if (color) words.restOfLine();
  const positions = new NumberList(Float64Array);
  const starts = new NumberList(Uint32Array);
  starts.push(0);
  while (words.take('facet')) {
    words.what = 'a facet';
    // The order of the corners says which way it faces, and files often leave the normal at zero.
    if (words.take('normal')) for (let axis = 0; axis < 3; axis++) words.number();
    words.expect('outer');
    words.expect('loop');
    while (words.take('vertex')) for (let axis = 0; axis < 3; axis++) positions.push(words.number());
    starts.push(positions.length / 3);
    if (!takeEnd(words, 'endloop')) throw words.unexpected('"vertex" or "endloop"');
    if (!takeEnd(words, 'endfacet')) throw words.unexpected('"endfacet"');
  }
  words.what = 'the solid';
  if (!takeEnd(words, 'endsolid')) throw words.unexpected('"facet" or "endsolid"');
  words.restOfLine();
  return { name, positions: positions.values, starts: starts.values, color };
}

/** Some programs write `end solid`. */
function takeEnd(words: Words, word: string): boolean {
  return words.take(word) || (words.take('end') && words.take(word.slice(3)));
}
