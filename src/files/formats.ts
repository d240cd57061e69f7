import { CycloramaError } from '../core/errors.ts';
import { definePoint, type Point } from '../core/plugin.ts';
import type { Reader } from './reader.ts';
import { extensionOf } from './sources/paths.ts';
import type { Source } from './sources/place.ts';

/** Where plugins add formats. Of two readers that claim a file, the later is used. */
export const Readers: Point<Reader> = definePoint('readers');

type Format = Pick<Reader, 'extensions' | 'recognizes'>;

export function formatNamed<T extends Format>(formats: readonly T[], fileName: string): T | undefined {
  return formats.findLast(({ extensions }) => extensions.some((ending) => fileName.toLowerCase().endsWith(ending)));
}

/** By extension, or failing that by content. */
export async function chooseFormat<T extends Format>(
  formats: readonly T[],
  { name, fileName }: Source,
  readHead: () => Promise<Uint8Array>,
): Promise<T> {
  const named = formatNamed(formats, fileName);
  if (named) return named;
  const head = await readHead();
  const format = formats.findLast((candidate) => candidate.recognizes?.(head));
  if (format) return format;
  const extension = extensionOf(fileName);
  const known = [...new Set(formats.flatMap(({ extensions }) => extensions))].join(', ');
  const [problem, remedy] = extension
    ? [`there is no reader for ${extension} files`, `Export it as one of ${known}.`]
    : ['its format is not recognised', `Give it a name that ends in one of ${known}.`];
  throw new CycloramaError('file-unsupported', problem, { file: name, remedy });
}
