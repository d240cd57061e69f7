import { CycloramaError } from '../core/errors.ts';
import { definePoint, type Point } from '../core/plugin.ts';
import type { Reader } from './reader.ts';
import type { Reading } from './reading.ts';
import { extensionOf } from './sources/paths.ts';
import type { Source } from './sources/source.ts';

/** Where plugins add formats. Of two readers that claim a file, the later is used. */
export const Readers: Point<Reader> = definePoint('readers');

/** By extension, or failing that by content. */
export async function chooseReader(
  readers: readonly Reader[],
  { name, fileName }: Source,
  reading: Reading,
): Promise<Reader> {
  const named = readers.findLast(({ extensions }) =>
    extensions.some((ending) => fileName.toLowerCase().endsWith(ending)),
  );
  if (named) return named;
  const head = await reading.head();
  const reader = readers.findLast((candidate) => candidate.recognizes?.(head));
  if (reader) return reader;
  const extension = extensionOf(fileName);
  const known = [...new Set(readers.flatMap(({ extensions }) => extensions))].join(', ');
  const [problem, remedy] = extension
    ? [`there is no reader for ${extension} files`, `Export it as one of ${known}.`]
    : ['its format is not recognised', `Give it a name that ends in one of ${known}.`];
  throw new CycloramaError('file-unsupported', problem, { file: name, remedy });
}
