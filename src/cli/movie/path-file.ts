import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { CycloramaError } from '../../core/errors.ts';
import { field } from '../../core/fields.ts';
import { Faults, withFile } from '../../files/faults.ts';
import { POINT_FIELDS } from '../../movie/path-fields.ts';
import { decodeText, parseJson } from '../../saving/world/json.ts';
import type { GivenPath } from '../../viewer/record/movie-shot.ts';

const points = field.list(field.record({ ...POINT_FIELDS, node: field.optional(field.string()) }));

/** What --path stands for. A file wins over a node of the same name. */
export async function readPath(given: string): Promise<GivenPath> {
  if (!statSync(given, { throwIfNoEntry: false })?.isFile()) {
    if (/\.json$/i.test(given))
      throw new CycloramaError('not-found', 'no such file', { file: given, remedy: 'Check --path.' });
    return { points: given.split(',').map((name) => ({ node: name.trim() })) };
  }
  const faults = new Faults(given);
  try {
    return {
      file: given,
      points: points.parse(parseJson(decodeText(await readFile(given), faults), faults) as never, 'path'),
    };
  } catch (error) {
    throw withFile(given, error);
  }
}
