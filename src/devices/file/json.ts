import { createScanner } from 'jsonc-parser';
import { CycloramaError } from '../../core/errors.ts';
import type { Json } from '../../core/fields.ts';
import type { Faults } from '../../files/faults.ts';
import { parseJson } from '../../saving/world/json.ts';

/** JSON that may have comments, and a comma after a last item. They become spaces, so that errors keep their places. */
export function parseLooseJson(text: string, faults: Faults): Json {
  const scanner = createScanner(text);
  const tokens: string[] = [];
  let last = -1;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    const isComment = /^\/[/*]/.test(token) && !scanner.getTokenError();
    if ((token === ']' || token === '}') && tokens[last] === ',') tokens[last] = ' ';
    if (!isComment && token.trim() !== '') last = tokens.length;
    tokens.push(isComment ? token.replace(/[^\r\n]/g, ' ') : token);
  }
  try {
    return parseJson(tokens.join(''), faults);
  } catch (error) {
    if (!(error instanceof CycloramaError) || error.code !== 'file-malformed') throw error;
    throw new CycloramaError(error.code, error.problem, { ...error, remedy: 'Mend it there.' });
  }
}
