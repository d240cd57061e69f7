// The syntax of OGRE's scripts: nested blocks, each with a line for each property.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Faults } from '../faults.ts';

export interface Block {
  /** Such as `material` or `pass`. */
  kind: string;
  name: string;
  /** The names of the blocks that it inherits from. */
  bases: string[];
  /** Each is its name and then its values. */
  properties: string[][];
  children: Block[];
}

export interface Script {
  /** Only those that are whole. */
  blocks: Block[];
  imports: string[];
  /** What is wrong with it, and where. */
  problem?: string;
}

const TOKENS = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\r\n]*"|\r\n?|[{}\n]|[^\s{}]+/g;

const unquoted = (word: string): string => (/^".*"$/.test(word) ? word.slice(1, -1) : word);

/** 3ds Max's exporters leave names with spaces unquoted, so all the words before a colon are the name. */
function blockOf(header: readonly string[]): Block {
  const words = header.flatMap((word) => (word.startsWith('"') ? word : word.split(/(:)/).filter(Boolean)));
  const [kind = '', ...rest] = words[0] === 'abstract' ? words.slice(1) : words;
  const colon = rest.includes(':') ? rest.indexOf(':') : rest.length;
  const [name, bases] = [rest.slice(0, colon), rest.slice(colon).filter((word) => word !== ':')].map((list) =>
    list.map(unquoted),
  );
  return { kind, name: name.join(' '), bases, properties: [], children: [] };
}

export function parseScript(bytes: Uint8Array, faults: Faults): Script {
  faults.limit('textBytes', bytes.length);
  const top = blockOf([]);
  const open = [{ block: top, line: 0 }];
  let problem: string | undefined;
  let [line, count] = [1, 0];
  // A line is a block's header only if a brace comes next, which may be lines later.
  let words: string[] = [];
  let hasEnded = false;
  const endProperty = (): void => {
    if (words.length > 0) open[open.length - 1].block.properties.push(words.map(unquoted));
    words = [];
  };
  for (const [token] of legacyHookDecode(bytes).matchAll(TOKENS)) {
    if (token.startsWith('//')) continue;
    if (/^(\/\*|[\r\n])/.test(token)) {
      const breaks = token.match(/\r\n?|\n/g)?.length ?? 0;
      line += breaks;
      hasEnded ||= breaks > 0;
      continue;
    }
    faults.limit('elements', ++count);
    if (token === '{') {
      faults.limit('propertyDepth', open.push({ block: blockOf(words), line }), `line ${line}`);
      words = [];
    } else if (token === '}') {
      endProperty();
      const closed = open.length > 1 ? open.pop() : undefined;
      if (closed) open[open.length - 1].block.children.push(closed.block);
      else problem ??= `line ${line}: this "}" closes nothing`;
    } else {
      if (hasEnded) endProperty();
      words.push(token);
    }
    hasEnded = false;
  }
  endProperty();
  if (open.length > 1) problem ??= `line ${open[1].line}: this "{" is never closed`;
  const imports = top.properties.flatMap((each) => (each[0] === 'import' && each[2] === 'from' ? (each[3] ?? []) : []));
  return { blocks: top.children, imports, problem };
}
